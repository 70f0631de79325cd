"""The host's model of an app: pure functions from a board and an action to its effect."""
