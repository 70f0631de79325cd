"""A run's calls in one numbering, that of `calls.jsonl`, each with what it changed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from practonaut.base.canvas import Point
from practonaut.base.sent_values import unstringed
from practonaut.kinds.contract.reports import Narrator
from practonaut.report.pages.gallery import Picture
from practonaut.report.pages.requests import pointer_path, request_in_words
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.host_pb2 import Call

# Any other call can only bring to light what one of these did: a text that was still being typed,
# or a save that an app made later.
_CHANGING = frozenset(
    {"act", "act_batch", "undo", "reset", "submit", "click", "drag", "type", "key", "scroll"}
)
# So many calls are shown on either side of one that is at fault.
_CONTEXT = 2
_MOST_CHANGES = 8


@dataclass(frozen=True)
class Change:
    """One thing that an entry of the history did, as a sentence."""

    revision: int
    text: str
    # What changed, by the id that errors have for it.
    id: str = ""
    # Other things that an error about this change may name.
    related_ids: tuple[str, ...] = ()
    # It tells the action itself, such as a click, and the entry's other changes are its effects.
    is_action: bool = False


@dataclass
class Row:
    """One call, as the page shows it."""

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
    def had_screenshot(self) -> bool:
        return bool(self.screenshot or self.no_screenshot)

    @property
    def shown_changes(self) -> list[Change]:
        later = self.changes[_MOST_CHANGES:]
        return self.changes[:_MOST_CHANGES] + [one for one in later if one in self.at_fault]


class CallLog:
    """A run's calls, matched with the entries of the history that they made."""

    def __init__(self, calls: Sequence[Call], entries: Sequence[Entry]) -> None:
        self.calls = calls
        self._entries = entries
        self._revisions = [call.revision for call in calls]
        self._answers = {entry.revision for entry in entries if entry.web.HasField("answer")}

    def number_of(self, revision: int) -> int | None:
        """Of the call that made an entry. None if the log lacks it."""
        at = bisect_left(self._revisions, revision)
        if at < len(self.calls) and (self.calls[at].tool in _CHANGING or revision in self._answers):
            return at + 1
        inputs = (n for n in range(at, 0, -1) if self.calls[n - 1].tool in _CHANGING)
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

    def rows(self, numbers: Collection[int], narrator: Narrator) -> list[Row]:
        """Takes the narrator through the whole history, and has it describe these calls."""
        made_by = defaultdict(list)
        for entry in self._entries:
            made_by[self.number_of(entry.revision)].append(entry)
        for entry in made_by[None]:
            narrator.skip(entry)
        rows = []
        for number, call in enumerate(self.calls, 1):
            if number in numbers:
                rows.append(_row(number, call, made_by[number], narrator))
            else:
                for entry in made_by[number]:
                    narrator.skip(entry)
        return rows


def _row(number: int, call: Call, entries: Sequence[Entry], narrator: Narrator) -> Row:
    arguments = unstringed(call.arguments)
    had_effect = any(map(narrator.has_effect, entries))
    words = request_in_words(call.tool, arguments, narrator, had_effect=had_effect)
    changes = [change for entry in entries for change in narrator.describe(entry)]
    return Row(number, call, words, pointer_path(call.tool, arguments), changes)


def changes_behind(row: Row, revision: int, ids: Collection[str]) -> list[Change]:
    """Those changes of a call that caused an error about these items."""
    of_entry = [change for change in row.changes if change.revision == revision]
    action = [change for change in of_entry if change.is_action]
    own = [change for change in of_entry if not change.is_action]
    direct = [change for change in own if change.id in ids]
    related = [change for change in own if not set(change.related_ids).isdisjoint(ids)]
    # A file may change much at once, and what is about other items would mislead.
    whole = own if len(own) <= _MOST_CHANGES and (row.call.tool != "submit" or not ids) else []
    return action + (direct or related or whole)
