"""The checker: it replays, parses, judges and explains. It shares no reader or model with the host."""
