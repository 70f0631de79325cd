"""Puts a run's actions and changes into words, with items named as its errors name them."""

from collections.abc import Mapping
from typing import Any

from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.items import item_changes
from practonaut.kinds.diagram.reports.changes import apply_entry
from practonaut.kinds.diagram.reports.names import NamedBoard
from practonaut.report.pages.calls import Change
from practonaut.report.pages.words import quote
from practonaut.v1.history_pb2 import Entry

# Any other text among an action's parameters may refer to an item.
_FREE_TEXTS = ("label", "name", "condition")
_MOST_LISTED = 8


class BoardNarrator:
    """The `Narrator` of diagrams."""

    def __init__(self, board: NamedBoard, palette: Palette) -> None:
        self._board = board
        self._palette = palette

    def describe(self, entry: Entry) -> list[Change]:
        return apply_entry(entry, self._board, self._palette)

    def skip(self, entry: Entry) -> None:
        self._board.apply(entry.diff)

    def has_effect(self, entry: Entry) -> bool:
        return bool(item_changes(entry.diff))

    def describe_action(self, name: str, params: Mapping[str, Any]) -> str:
        """Such as `move step "Pay" (x 10, y 20)`."""
        words = [name.replace("_", " ")]
        if "id" in params:
            words.append(self._value("id", params["id"]))
        others = [f"{key} {self._value(key, params[key])}" for key in params if key != "id"]
        if others:
            words.append(f"({', '.join(others)})")
        return " ".join(words)

    def _value(self, key: str, value: Any) -> str:
        match value:
            case str():
                return quote(value) if key in _FREE_TEXTS else self._board.meaning_of(value)
            case float():
                return f"{value:g}"
            case list():
                names = [self._value(key, one) for one in value[:_MOST_LISTED]]
                return ", ".join(names if len(value) <= _MOST_LISTED else [*names, "…"])
            case dict():
                return "…"
        return str(value)
