"""The checker: it replays, parses, judges and explains. It shares no reader or model with the host."""

# Goes up with each change that can change a verdict.
VERSION = 1
