"""Reads the files of a diagram task."""
