"""A local practice gym for AI agents on real apps."""

__version__ = "0.1.0"
# Goes up with each change that can change a verdict.
CHECKER_VERSION = 1
