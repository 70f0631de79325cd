"""Runs an agent on many instances, and keeps what it takes to verify the result."""
