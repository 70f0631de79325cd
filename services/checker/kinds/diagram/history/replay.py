"""Replays a history, and gives up on one that does not agree with itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from practonaut.base.errors import BadInput, NoVerdict
from practonaut.history.parts import changes_of, parts_of
from practonaut.kinds.diagram.board.digests import board_hash, rehash
from practonaut.kinds.diagram.board.formats import in_format
from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Item, Items, diff_of, index, item_changes
from practonaut.services.checker.kinds.diagram.history.interpreter import interpret
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric
from practonaut.services.checker.kinds.diagram.parsers import read_file, read_parts
from practonaut.services.checker.kinds.diagram.parsers.contract import Reading
from practonaut.services.checker.kinds.diagram.rendering.painter import RECOLOURED
from practonaut.v1.board_pb2 import BoardDiff
from practonaut.v1.history_pb2 import REAL_ENGINE, Entry, Start

_ItemChanges = dict[str, Item | None]
# Loading shifts an arrow's origin, which can tip a rounding.
_ROUNDING = 0.03
# Both the board and the looks hold these, and they are judged by the looks.
_DETAILS = ("event", "condition", "is_default")


@dataclass(slots=True)
class Replaced:
    """What an entry replaced. Packed, it takes a tenth of the memory."""

    packed: bytes
    looks: dict[str, Looks | None] = field(default_factory=dict)

    @property
    def items(self) -> _ItemChanges:
        return item_changes(BoardDiff.FromString(self.packed))


class BoardReplay:
    """The board after the entries so far.

    `items` are as the history records them. What they do not hold is in `looks`.
    """

    def __init__(self, rubric: Rubric, start: Start) -> None:
        self.rubric = rubric
        self._is_real = start.mode == REAL_ENGINE
        self._format = start.board_format
        self._start_parts = parts_of(start.parts)
        self._parts = dict(self._start_parts)
        # Each reading builds on the one before. Sessions on one world all start alike.
        self._last_reading = rubric.start_as_parts
        self._start = self._read(self._parts, "The start")
        if self._last_reading is not rubric.start_as_parts:
            _share_equal_values(self._start.items, rubric.start.items)
            _share_equal_values(self._start.looks, rubric.start.looks)
            rubric.start_as_parts = self._last_reading
        if not self._is_real:
            # No app has put these parts in their order, so the stacking is the world's.
            self._start = Reading(self._start.items, rubric.start.looks)
        self.items = dict(self._start.items)
        self.looks = self._start.looks
        self.hash = start.hash
        self._past: list[Replaced] = []
        # The looks are read only when they are needed, and may lag behind the document.
        self._are_looks_stale = False
        # The last entry that changed each item since then.
        self._last_changes: dict[str, Replaced] = {}
        expected = in_format(rubric.start.items, self._format)
        _require_same(self.items, expected, "The start", "the world", routes=False)
        if board_hash(self.items.values()) != start.hash:
            raise NoVerdict("The start's hash is not that of its board.")

    @property
    def revision(self) -> int:
        return len(self._past)

    @property
    def size(self) -> int:
        return len(self.items)

    def apply(self, entry: Entry) -> None:
        what = f"Entry {self.revision + 1}"
        recorded = index(entry.diff.put)
        parts = changes_of(entry.patch)
        _swap(self._parts, parts)
        self._are_looks_stale |= bool(parts)
        reading = None
        if entry.HasField("action"):
            changes = interpret(entry, self.items, recorded, self.rubric.traits)
        elif entry.HasField("undo"):
            changes = self._undone(entry, what)
        else:
            reading = self._reading_after(entry, what)
            changes = dict.fromkeys(self.items) | reading.items
        changes = {id: item for id, item in changes.items() if item != self.items.get(id)}
        if changes != (claimed := dict.fromkeys(entry.diff.removed) | recorded):
            _require_same(_present(claimed), _present(changes), what, "the replay", exact=True)
            raise NoVerdict(f"{what} removes other items than the replay does.")
        old_items = _swap(self.items, changes)
        gone = _present(old_items).values()
        come = _present(changes).values()
        self._past.append(Replaced(diff_of(old_items).SerializeToString()))
        self._last_changes |= dict.fromkeys(changes, self._past[-1])
        self.hash = rehash(self.hash, gone=gone, come=come)
        if self.hash != entry.hash:
            raise NoVerdict(f"{what} has another hash than the replayed board.")
        if reading:
            self._take_looks(reading.looks)
        elif not self._is_real and entry.action.set_style.stroke == "transparent":
            labelled = (id for id, item in changes.items() if getattr(item, "label", ""))
            marked = {id: {**self.looks.get(id, {}), RECOLOURED: True} for id in labelled}
            self._take_looks({**self.looks, **marked})
        elif any(_details(old_items[id]) != _details(item) for id, item in changes.items()):
            # Goals ask for these, so a trace must know the very entry that changed them.
            self.catch_up()

    def catch_up(self) -> None:
        """So that a check in mid-attempt sees all that the final verdict will."""
        if self._are_looks_stale:
            self._take_looks(self._read(self._parts, "The last document").looks)

    def confirm(self, export: bytes | None) -> None:
        """Holds the replayed board against the app's document and the app's export."""
        if not self._is_real:
            return
        held = self._read(self._parts, "The last document") if self._past else self._start
        _require_same(held.items, self.items, "The last document", "the replay", exact=True)
        if export is None:
            raise NoVerdict("The export is missing.")
        try:
            exported = read_file(self.rubric.world.app, export)
        except BadInput as error:
            raise NoVerdict(f"The export cannot be read. {error}") from error
        _require_same(
            in_format(exported.items, self._format), self.items, "The export", "the replay"
        )
        saved, kept = (self.rubric.painter.kept(one.looks) for one in (exported, held))
        if odd := [id for id in saved | kept if saved.get(id) != kept.get(id)]:
            what = f'"{odd[0]}"' if odd[0] else "the document"
            raise NoVerdict(f"The export differs from the history in the looks of {what}.")
        if self._past:
            self._take_looks(held.looks)

    @property
    def past(self) -> Sequence[Replaced]:
        """What each entry replaced, the first entry first."""
        return self._past

    def _undone(self, entry: Entry, what: str) -> _ItemChanges:
        if not 1 <= entry.undo.first <= entry.undo.last <= self.revision:
            raise NoVerdict(f"{what} undoes entries that there are not.")
        undone = self._past[entry.undo.first - 1 : entry.undo.last]
        return {id: item for one in reversed(undone) for id, item in one.items.items()}

    def _reading_after(self, entry: Entry, what: str) -> Reading:
        """Of the document after a reset or a direct edit."""
        if not entry.reset:
            return self._read(self._parts, what)
        if self._parts != self._start_parts:
            raise NoVerdict(f"{what} is a reset that does not lead to the start.")
        return self._start

    def _take_looks(self, looks: dict[str, Looks]) -> None:
        """Puts each change down to the last entry that changed its item, or else to the latest."""
        for id in self.looks.keys() | looks.keys():
            if (old := self.looks.get(id)) is not (new := looks.get(id)) and old != new:
                self._last_changes.get(id, self._past[-1]).looks.setdefault(id, old)
        self.looks = looks
        self._are_looks_stale = False
        self._last_changes = {}

    def _read(self, parts: Mapping[str, str], what: str) -> Reading:
        try:
            reading = read_parts(self.rubric.world.app, parts, self._last_reading)
        except BadInput as error:
            raise NoVerdict(f"{what} cannot be read. {error}") from error
        self._last_reading = reading
        return Reading(in_format(reading.items, self._format), reading.looks)


def _details(item: Item | None) -> tuple[object, ...]:
    return tuple(filter(None, (getattr(item, name, None) for name in _DETAILS)))


def _share_equal_values(held: dict[str, Any], others: Mapping[str, Any]) -> None:
    """Each check compares the two, which is quick where they are the same object."""
    held.update({key: other for key, other in others.items() if held.get(key) == other})


def _swap(held: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    old = {key: held.pop(key, None) for key in changes}
    held.update(_present(changes))
    return old


def _present(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in changes.items() if value is not None}


def _require_same(
    found: Items,
    expected: Items,
    what: str,
    other: str,
    *,
    exact: bool = False,
    routes: bool = True,
) -> None:
    for id in found.keys() | expected.keys():
        one = found.get(id)
        wanted = expected.get(id)
        if one is None or wanted is None or type(one) is not type(wanted):
            verb = "lacks" if one is None else "has"
            raise NoVerdict(f'{what} {verb} the item "{id}", unlike {other}.')
        for name in one.DESCRIPTOR.fields_by_name if one != wanted else ():
            a = getattr(one, name)
            b = getattr(wanted, name)
            if a != b and (exact or not (_is_close(a, b) or (name == "points" and not routes))):
                raise NoVerdict(f'{what} has {name} {a!r} for "{id}", and {other} has {b!r}.')


def _is_close(a: Any, b: Any) -> bool:
    if isinstance(a, float):
        return bool(abs(a - b) <= _ROUNDING)
    is_list = not isinstance(a, str | bool)
    return is_list and len(a) == len(b) and all(map(_is_close, a, b))
