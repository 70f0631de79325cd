"""Finds the boxes that touch a box, in a time that does not grow with the depth of a pile."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain
from typing import Generic, TypeVar

from practonaut.kinds.diagram.board.rects import Rect

T = TypeVar("T")
_Entry = tuple[int, Rect, T]

_SMALLEST_CELL = 64
# Of more boxes than this, of about one size and at about one place, only the first are found.
_DEEPEST_PILE = 128
_FARTHEST = 1e12


class BoxIndex(Generic[T]):
    """A grid for each power of two. A box is kept at its corner, in the finest that it fits."""

    def __init__(self, entries: Iterable[tuple[Rect, T]]) -> None:
        self._grids: dict[int, dict[tuple[int, int], list[_Entry[T]]]] = defaultdict(dict)
        # For each cell that is full, a box around those that were left out.
        self._left_out: dict[tuple[int, int, int], Rect] = {}
        for number, (box, value) in enumerate(entries):
            side = max(_finite(box.width), _finite(box.height), _SMALLEST_CELL)
            size = 2 ** math.ceil(math.log2(side))
            place = _cell(box.left, size), _cell(box.top, size)
            cell = self._grids[size].setdefault(place, [])
            if len(cell) < _DEEPEST_PILE:
                cell.append((number, box, value))
            else:
                key = size, *place
                self._left_out[key] = Rect.around((self._left_out.get(key, box), box))

    def may_miss_some_at(self, box: Rect) -> bool:
        """Whether the box lies on a pile so deep that `touching` does not give all of it."""
        return any(pile.meets(box) for pile in self._left_out.values())

    def touching(self, box: Rect) -> Iterator[T]:
        """In no particular order, which is quicker where only a few are needed."""
        return (value for _, _, value in chain.from_iterable(self._by_cell(box)))

    def touching_in_order(self, box: Rect) -> Iterator[T]:
        """In the order in which they were given."""
        return (value for _, _, value in merge(*self._by_cell(box)))

    def _by_cell(self, box: Rect) -> Iterator[Iterator[_Entry[T]]]:
        for size, grid in self._grids.items():
            columns = range(_cell(box.left, size) - 1, _cell(box.right, size) + 1)
            rows = range(_cell(box.top, size) - 1, _cell(box.bottom, size) + 1)
            if len(columns) * len(rows) < len(grid):
                keys = ((column, row) for column in columns for row in rows)
            else:
                keys = ((column, row) for column, row in grid if column in columns and row in rows)
            for key in keys:
                if key in grid:
                    yield (entry for entry in grid[key] if entry[1].meets(box))


def _cell(coordinate: float, size: int) -> int:
    return int(_finite(coordinate) // size)


def _finite(number: float) -> float:
    return number if -_FARTHEST < number < _FARTHEST else math.copysign(_FARTHEST, number)
