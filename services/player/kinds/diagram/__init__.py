"""Diagrams in the Player: a session in the real editor, and tasks made from drawings."""
