"""Which fields a history's boards hold. Items are hashed, so a history keeps its first format.

Format 0 is that of version 0.1.0. Format 1 adds an event's kind, a flow's condition, and whether a
flow is the default.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

from practonaut.kinds.diagram.board.items import Item, altered
from practonaut.v1.board_pb2 import Arrow, Step

BOARD_FORMAT = 1

_NEW_IN_FORMAT_1: dict[type, tuple[str, ...]] = {
    Step: ("event",),
    Arrow: ("condition", "is_default"),
}

# Items by id, or changes to them.
ItemsT = TypeVar("ItemsT", bound=Mapping[str, Item | None])


def in_format(items: ItemsT, board_format: int) -> ItemsT:
    """The items as a history of that format records them."""
    if board_format == BOARD_FORMAT:
        return items
    older: Any = {
        id: item and altered(item, **dict.fromkeys(_NEW_IN_FORMAT_1.get(type(item), ())))
        for id, item in items.items()
    }
    return older  # type: ignore[no-any-return]
