"""A run's calls in one numbering, that of `calls.jsonl`, each with what it did to the board."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from practonaut.base.sent_values import unstringed
from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import item_changes
from practonaut.report.pages.changes import Change, apply_entry
from practonaut.report.pages.names import NamedBoard
from practonaut.report.pages.pictures import Picture
from practonaut.report.pages.requests import pointer_path, request_in_words
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.host_pb2 import Call

# These commit the text that a pixel agent is still typing, which is its last input's doing.
_SETTLING = ("check_result", "finish")
_INPUTS = ("click", "drag", "type", "key", "scroll")
# So many calls are shown on either side of one that is at fault.
_CONTEXT = 2
_MOST_CHANGES = 8


@dataclass
class Row:
    """One call, as the page tells it."""

    number: int
    call: Call
    words: str
    pointer: list[Point]
    changes: list[Change] = field(default_factory=list)
    # The numbers of the errors that it caused, and the changes of its own that did so.
    errors: list[int] = field(default_factory=list)
    at_fault: set[Change] = field(default_factory=set)
    screenshot: Picture | None = None
    # Why its screenshot is not shown, if it had one.
    no_screenshot: str = ""

    @property
    def shown_changes(self) -> list[Change]:
        later = self.changes[_MOST_CHANGES:]
        return self.changes[:_MOST_CHANGES] + [one for one in later if one in self.at_fault]


class CallLog:
    def __init__(self, calls: Sequence[Call], entries: Sequence[Entry]) -> None:
        self.calls = calls
        self._entries = entries
        self._revisions = [call.revision for call in calls]

    def number_of(self, revision: int) -> int | None:
        """Of the call that made an entry. None if the log lacks it."""
        at = bisect_left(self._revisions, revision)
        if at < len(self.calls) and self.calls[at].tool not in _SETTLING:
            return at + 1
        inputs = (n for n in range(at, 0, -1) if self.calls[n - 1].tool in _INPUTS)
        return next((number for number in inputs if not self.calls[number - 1].code), None)

    def chosen(self, at_fault: Collection[int], most: int) -> set[int]:
        """The calls at fault, whatever `most` is; then their neighbours, the first and the last."""
        every = range(1, len(self.calls) + 1)
        if len(every) <= most:
            return set(every)
        if not most:
            return set(at_fault)
        near = {n + step for n in at_fault for step in range(-_CONTEXT, _CONTEXT + 1)}
        half = most // 2
        return {n for n in near if n in every} | {*every[:half], *every[len(every) - half :]}

    def rows(self, numbers: Collection[int], board: NamedBoard, palette: Palette) -> list[Row]:
        """Plays the whole history on the board, and puts these calls into words on the way."""
        made_by = defaultdict(list)
        for entry in self._entries:
            made_by[self.number_of(entry.revision)].append(entry)
        rows = []
        for number, call in enumerate(self.calls, 1):
            if number in numbers:
                rows.append(_row(number, call, made_by[number], board, palette))
            else:
                for entry in made_by[number]:
                    board.apply(entry.diff)
        return rows


def _row(
    number: int, call: Call, entries: Sequence[Entry], board: NamedBoard, palette: Palette
) -> Row:
    arguments = unstringed(call.arguments)
    in_vain = not any(item_changes(entry.diff) for entry in entries)
    words = request_in_words(call.tool, arguments, in_vain, board)
    changes = [change for entry in entries for change in apply_entry(entry, board, palette)]
    return Row(number, call, words, pointer_path(call.tool, arguments), changes)


def changes_behind(row: Row, revision: int, ids: Collection[str]) -> list[Change]:
    """Those changes of a call that caused an error about these items."""
    own = [change for change in row.changes if change.revision == revision]
    direct = [change for change in own if change.id in ids]
    by_arrow = [change for change in own if not set(change.ends).isdisjoint(ids)]
    # A file may change much at once, and what is about other items would mislead.
    whole = own if len(own) <= _MOST_CHANGES and (row.call.tool != "submit" or not ids) else []
    return direct or by_arrow or whole
