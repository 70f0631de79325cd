"""Judges diagrams."""
