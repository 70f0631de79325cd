"""Reads, writes and generates the tasks of diagram editors."""
