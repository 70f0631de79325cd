"""A local practice gym for AI agents on real apps."""

__version__ = "0.1.0"
