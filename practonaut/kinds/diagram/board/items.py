"""A board as its items by id. Items are shared between boards, so none is ever changed in place."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, TypeVar

from practonaut.v1.board_pb2 import Arrow, Board, BoardDiff, Frame, Scenery, Step

Item = Step | Arrow | Frame | Scenery
# A board as code works with it. `Board` is the same as it is sent and stored.
Items = Mapping[str, Item]
ItemT = TypeVar("ItemT", bound=Item)

_LIST_OF = {Step: "steps", Arrow: "arrows", Frame: "frames", Scenery: "scenery"}


def pixels(number: float) -> float:
    """A number as boards hold it. Adding zero turns -0.0, which hashes differently, into 0.0."""
    return round(number, 2) + 0.0


def each(board: Board) -> Iterator[Item]:
    return chain(board.steps, board.arrows, board.frames, board.scenery)


def index(board: Board) -> dict[str, Item]:
    return {item.id: item for item in each(board)}


def board_of(items: Iterable[Item]) -> Board:
    board = Board()
    for item in items:
        getattr(board, _LIST_OF[type(item)]).append(item)
    return board


def of_kind(items: Items, kind: type[ItemT]) -> list[ItemT]:
    return [item for item in items.values() if type(item) is kind]


def altered(item: ItemT, **fields: Any) -> ItemT:
    """A copy with other values in some fields."""
    copy: Any = type(item)()
    copy.CopyFrom(item)
    for name in fields:
        copy.ClearField(name)
    copy.MergeFrom(type(item)(**fields))
    return copy  # type: ignore[no-any-return]


def item_changes(diff: BoardDiff) -> dict[str, Item | None]:
    """The new value of each item that it touches, or None for one that is removed."""
    return dict.fromkeys(diff.removed) | index(diff.put)


def diff_of(changes: Mapping[str, Item | None]) -> BoardDiff:
    return BoardDiff(
        put=board_of(item for item in changes.values() if item is not None),
        removed=[id for id, item in changes.items() if item is None],
    )


def difference(before: Items, after: Items) -> BoardDiff:
    return BoardDiff(
        put=board_of(item for key, item in after.items() if before.get(key) != item),
        removed=[key for key in before if key not in after],
    )


def after(start: Items, diffs: Iterable[BoardDiff]) -> dict[str, Item]:
    items = dict(start)
    for diff in diffs:
        items |= index(diff.put)
        for id in diff.removed:
            items.pop(id, None)
    return items
