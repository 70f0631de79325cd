"""Replays a history, and gives up on one that does not agree with itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from practonaut.board.digests import board_hash, first_link, link_after, rehash
from practonaut.board.figures import Looks
from practonaut.board.items import Item, Items, diff_of, index, item_changes
from practonaut.board.parts import changes_of, parts_of
from practonaut.errors import BadInput, NoVerdict
from practonaut.services.checker.case import Case
from practonaut.services.checker.interpreter import interpret
from practonaut.services.checker.parsers import Reading, read_file, read_parts
from practonaut.v1.board_pb2 import BoardDiff
from practonaut.v1.history_pb2 import REAL_ENGINE, Entry, Start

_ItemChanges = dict[str, Item | None]
# Loading shifts an arrow's origin, which can tip a rounding.
_ROUNDING = 0.03


@dataclass(slots=True)
class Replaced:
    """What an entry replaced. Packed, it takes a tenth of the memory."""

    packed: bytes
    looks: Mapping[str, Looks]
    by_action: bool

    @property
    def items(self) -> _ItemChanges:
        return item_changes(BoardDiff.FromString(self.packed))


class Replay:
    def __init__(self, case: Case, start: Start) -> None:
        if start.world != case.world_hash:
            raise NoVerdict("The history was made on another world than this one.")
        self.case = case
        self._is_real = start.mode == REAL_ENGINE
        self._start_parts = parts_of(start.parts)
        self._parts = dict(self._start_parts)
        self._start = self._read(self._parts, "The start")
        self.items, self.looks, self.hash = dict(self._start.items), self._start.looks, start.hash
        self._link = first_link(start)
        self._past: list[Replaced] = []
        self._is_restyled = False
        _require_same(self.items, case.start.items, "The start", "the world", routes=False)
        if board_hash(self.items.values()) != start.hash:
            raise NoVerdict("The start's hash is not that of its board.")

    @property
    def revision(self) -> int:
        return len(self._past)

    @property
    def position(self) -> str:
        return self._link if self._past else "start"

    def step(self, entry: Entry) -> None:
        what = f"Entry {self.revision + 1}"
        if entry.revision != self.revision + 1 or entry.link != link_after(self._link, entry):
            raise NoVerdict(f"{what} was changed, or one before it is missing.")
        recorded, parts = index(entry.diff.put), changes_of(entry.patch)
        old_looks = self.looks
        _swap(self._parts, parts)
        if entry.HasField("action"):
            changes = interpret(entry, self.items, recorded, self.case.traits)
            added, styled = entry.action.add_step, entry.action.set_style
            self._is_restyled |= bool(added.stroke or styled.HasField("stroke") or styled.heads)
        else:
            changes = self._restored(entry, what)
            changes = {id: item for id, item in changes.items() if item != self.items.get(id)}
        if changes != (claimed := dict.fromkeys(entry.diff.removed) | recorded):
            _require_same(_present(claimed), _present(changes), what, "the replay", exact=True)
            raise NoVerdict(f"{what} removes other items than the replay does.")
        old_items = _swap(self.items, changes)
        gone, come = _present(old_items).values(), _present(changes).values()
        packed = diff_of(old_items).SerializeToString()
        self._past.append(Replaced(packed, old_looks, entry.HasField("action")))
        self.hash, self._link = rehash(self.hash, gone=gone, come=come), entry.link
        if self.hash != entry.hash:
            raise NoVerdict(f"{what} has another hash than the replayed board.")

    def refresh_looks(self) -> None:
        """For a check in mid-attempt. Few actions change what the board does not hold."""
        if self._is_real and self._is_restyled:
            looks = self._read(self._parts, "The last document").looks
            self.looks = self.looks if looks == self.looks else looks

    def confirm(self, export: bytes | None) -> None:
        """Holds the replayed board against the app's document and the app's export."""
        if not self._is_real:
            return
        held = self._read(self._parts, "The last document") if self._past else self._start
        _require_same(held.items, self.items, "The last document", "the replay", exact=True)
        if export is None:
            raise NoVerdict("The export is missing.")
        try:
            exported = read_file(self.case.world.app, export)
        except BadInput as error:
            raise NoVerdict(f"The export cannot be read. {error}") from error
        _require_same(exported.items, self.items, "The export", "the replay")
        ids = exported.looks | held.looks
        if odd := [id for id in ids if exported.looks.get(id) != held.looks.get(id)]:
            what = f'"{odd[0]}"' if odd[0] else "the document"
            raise NoVerdict(f"The export differs from the history in the looks of {what}.")
        self.looks = exported.looks

    @property
    def past(self) -> Sequence[Replaced]:
        """What each entry replaced, the first entry first."""
        return self._past

    def _restored(self, entry: Entry, what: str) -> _ItemChanges:
        """The board after an undo, a reset or a direct edit."""
        if entry.HasField("undo"):
            if not 1 <= entry.undo.first <= entry.undo.last <= self.revision:
                raise NoVerdict(f"{what} undoes entries that there are not.")
            undone = self._past[entry.undo.first - 1 : entry.undo.last]
            if self.looks is not self._start.looks:
                self.looks = self._read(self._parts, what).looks
            return {id: item for one in reversed(undone) for id, item in one.items.items()}
        if entry.reset and self._parts != self._start_parts:
            raise NoVerdict(f"{what} is a reset that does not lead to the start.")
        reading = self._start if entry.reset else self._read(self._parts, what)
        self.looks = reading.looks
        return dict.fromkeys(self.items) | reading.items

    def _read(self, parts: Mapping[str, str], what: str) -> Reading:
        try:
            return read_parts(self.case.world.app, parts)
        except BadInput as error:
            raise NoVerdict(f"{what} cannot be read. {error}") from error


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
        one, wanted = found.get(id), expected.get(id)
        if one is None or wanted is None or type(one) is not type(wanted):
            verb = "lacks" if one is None else "has"
            raise NoVerdict(f'{what} {verb} the item "{id}", unlike {other}.')
        for field in one.DESCRIPTOR.fields_by_name if one != wanted else ():
            a, b = getattr(one, field), getattr(wanted, field)
            if a != b and (exact or not (_is_close(a, b) or (field == "points" and not routes))):
                raise NoVerdict(f'{what} has {field} {a!r} for "{id}", and {other} has {b!r}.')


def _is_close(a: Any, b: Any) -> bool:
    if isinstance(a, float):
        return bool(abs(a - b) <= _ROUNDING)
    is_list = not isinstance(a, str | bool)
    return is_list and len(a) == len(b) and all(map(_is_close, a, b))
