"""Turns what differs between two drawings into conditions and actions, one subject to a module."""
