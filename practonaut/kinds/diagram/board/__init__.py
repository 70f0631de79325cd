"""Boards, and the plain functions on them that every process shares."""
