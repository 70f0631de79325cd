"""The short ids that agents see in place of a document's own."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from typing import Self

from practonaut.kinds.diagram.board.items import Item
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_PREFIX = {Step: "s", Arrow: "a", Frame: "f", Scenery: "x"}


class Aliases:
    """Ids go by place, so that they hint at no answer, and are never given out twice."""

    def __init__(self, start: Iterable[Item]) -> None:
        self.short: dict[str, str] = {}
        self.full: dict[str, str] = {}
        self._given: Counter[str] = Counter()
        self.learn(start)

    def learn(self, items: Iterable[Item]) -> None:
        for item in sorted(items, key=_place):
            self._give(item.id, _PREFIX[type(item)])
            for group in () if isinstance(item, Frame) else item.groups:
                self._give(group, "g")

    def fork(self) -> Self:
        twin = copy(self)
        twin.short = dict(self.short)
        twin.full = dict(self.full)
        twin._given = self._given.copy()
        return twin

    def _give(self, full: str, prefix: str) -> None:
        if full not in self.short:
            self._given[prefix] += 1
            short = f"{prefix}{self._given[prefix]}"
            self.short[full] = short
            self.full[short] = full


def _place(item: Item) -> tuple[float, float, str]:
    x, y = [*item.points[:2], 0, 0][:2] if isinstance(item, Arrow) else (item.x, item.y)
    return round(x), round(y), item.id
