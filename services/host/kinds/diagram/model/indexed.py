"""A board's items with an index, so that an action stays fast on a large board."""

from collections.abc import Iterator, Mapping, MutableMapping
from functools import cached_property

from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

# The fields of each kind of item that hold another item's id.
REFERENCES = {
    Step: ("frame", "attached_to"),
    Arrow: ("source", "target"),
    Frame: ("parent",),
    Scenery: ("frame",),
}

_Key = tuple[str, str]
_FRAMES = ("kind", "frame")


class Indexed(MutableMapping[str, Item]):
    """The index is made when it is first used, so a copy that nobody acts on is cheap."""

    def __init__(self, items: Mapping[str, Item]) -> None:
        self._items: dict[str, Item] = dict(items.items())
        # The plain dict's own, for speed.
        self.get, self.values, self.items = self._items.get, self._items.values, self._items.items  # type: ignore[method-assign]

    def naming(self, id: str) -> list[Item]:
        """The items that refer to this one."""
        return self._under(("id", id))

    def labelled(self, label: str) -> list[Item]:
        return self._under(("label", comparable(label)))

    @property
    def frames(self) -> list[Item]:
        return self._under(_FRAMES)

    def __getitem__(self, id: str) -> Item:
        return self._items[id]

    def __setitem__(self, id: str, item: Item) -> None:
        index = self._index
        self._unlist(id)
        self._items[id] = item
        for key in _keys(item):
            index.setdefault(key, {})[id] = None

    def __delitem__(self, id: str) -> None:
        self._unlist(id)
        del self._items[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def _under(self, key: _Key) -> list[Item]:
        return [self._items[id] for id in self._index.get(key, ())]

    def _unlist(self, id: str) -> None:
        for key in _keys(self._items[id]) if id in self._items else ():
            del self._index[key][id]
            if not self._index[key]:
                del self._index[key]

    @cached_property
    def _index(self) -> dict[_Key, dict[str, None]]:
        index: dict[_Key, dict[str, None]] = {}
        for id, item in self._items.items():
            for key in _keys(item):
                index.setdefault(key, {})[id] = None
        return index


def label_of(item: Item) -> str:
    if isinstance(item, Step | Arrow):
        return item.label
    return item.name if isinstance(item, Frame) else ""


def _keys(item: Item) -> set[_Key]:
    keys = {("id", id) for field in REFERENCES[type(item)] if (id := getattr(item, field))}
    if label := comparable(label_of(item)):
        keys.add(("label", label))
    return keys | {_FRAMES} if isinstance(item, Frame) else keys
