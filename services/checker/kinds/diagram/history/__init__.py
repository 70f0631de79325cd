"""Replays the actions of a history on a board, and gives the board at any revision."""
