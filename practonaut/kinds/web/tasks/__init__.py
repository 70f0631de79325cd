"""Reads and writes the tasks of web apps."""
