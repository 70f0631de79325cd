"""Decides what a caller leaves open: where a step goes, and which way an arrow runs."""
