"""Puts the pieces that a CLI prints of its model's messages together into turns."""

from typing import Any

from practonaut.report.transcript import ToolCall, Turn


class Messages:
    """Takes the pieces in the order in which they were printed."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._is_open = False

    def add_words(self, *, text: str = "", reasoning: str = "") -> None:
        turn = self._open_turn()
        words = {"text": turn.text + text, "reasoning": turn.reasoning + reasoning}
        self.turns[-1] = turn.model_copy(update=words)

    def add_call(self, name: str, arguments: Any) -> None:
        self._open_turn().calls.append(ToolCall(name=name, arguments=arguments))

    def end_turn(self) -> None:
        """A tool has answered, so whatever comes next is a new message."""
        self._is_open = False

    def _open_turn(self) -> Turn:
        if not self._is_open:
            self.turns.append(Turn(calls=[]))
            self._is_open = True
        return self.turns[-1]
