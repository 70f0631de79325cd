"""A session's board and document at one revision, and the changes between revisions."""

from collections.abc import Iterable, MutableMapping
from dataclasses import dataclass, field
from typing import Self, TypeVar

from practonaut.history.parts import changes_of, patch_of
from practonaut.kinds.diagram.board.digests import rehash
from practonaut.kinds.diagram.board.items import Item, diff_of, item_changes
from practonaut.services.host.kinds.diagram.model.indexed import Indexed
from practonaut.services.host.kinds.diagram.model.predict import ItemChanges
from practonaut.v1.history_pb2 import Entry

Value = TypeVar("Value")


@dataclass
class Delta:
    """New values of items and parts. None removes one."""

    items: ItemChanges = field(default_factory=dict)
    parts: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        """What the entries come to, one after another."""
        delta = cls()
        for entry in entries:
            delta.items |= item_changes(entry.diff)
            delta.parts |= changes_of(entry.patch)
        return delta

    def as_entry(self) -> Entry:
        return Entry(diff=diff_of(self.items), patch=patch_of(self.parts))


@dataclass
class State:
    items: Indexed
    parts: dict[str, str]
    hash: str

    def copy(self) -> "State":
        return State(Indexed(self.items), dict(self.parts), self.hash)

    def effective(self, delta: Delta) -> Delta:
        """The delta without what is so already."""
        return Delta(
            {id: item for id, item in delta.items.items() if self.items.get(id) != item},
            {key: part for key, part in delta.parts.items() if self.parts.get(key) != part},
        )

    def towards(self, other: "State") -> Delta:
        items: ItemChanges = dict.fromkeys(self.items) | dict(other.items.items())
        return self.effective(Delta(items, dict.fromkeys(self.parts) | other.parts))

    def apply(self, delta: Delta) -> Delta:
        """Changes this state in place, and gives the delta that takes the change back."""
        inverse = Delta(swap(self.items, delta.items), swap(self.parts, delta.parts))
        self.hash = rehash(self.hash, gone=_present(inverse.items), come=_present(delta.items))
        return inverse


def swap(held: MutableMapping[str, Value], new: dict[str, Value | None]) -> dict[str, Value | None]:
    """Puts the new values in, and gives the old ones."""
    old = {key: held.get(key) for key in new}
    for key, value in new.items():
        if value is None:
            held.pop(key, None)
        else:
            held[key] = value
    return old


def _present(changes: ItemChanges) -> list[Item]:
    return [item for item in changes.values() if item is not None]
