"""The host: the only writer of sessions, histories and budgets. It never evaluates a goal."""
