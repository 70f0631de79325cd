"""The checker: it replays, parses, judges and explains. It shares no model with the host."""
