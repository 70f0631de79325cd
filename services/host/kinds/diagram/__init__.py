"""A session on a diagram."""
