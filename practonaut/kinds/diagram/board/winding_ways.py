"""The right-angled ways between two steps that actions try where every plain one is blocked."""

from collections.abc import Iterator
from itertools import pairwise, product

from practonaut.kinds.diagram.board.plain_ways import DETOURS, STUB, along_both_axes
from practonaut.kinds.diagram.board.polylines import Point
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.relations import is_crossed

_TIGHT_STUB = 10
# How far from a corner of its step an arrow may end.
_FROM_A_CORNER = 12


def unusual_ways(source: Rect, target: Rect) -> Iterator[list[Point]]:
    yield from winding_ways(source, target, STUB)
    yield from winding_ways(source, target, _TIGHT_STUB)
    yield from along_both_axes(_ways_off_the_middle, source, target)


def _ways_off_the_middle(source: Rect, target: Rect) -> Iterator[list[Point]]:
    """Straight across, from the middle of the smaller step to where that meets the larger."""
    small, large = sorted((source, target), key=lambda step: step.height)
    y = small.centre[1]
    if not large.top + _FROM_A_CORNER <= y <= large.bottom - _FROM_A_CORNER:
        return
    if source.right < target.left:
        yield [(source.right, y), (target.left, y)]
    elif target.right < source.left:
        yield [(source.left, y), (target.right, y)]


def winding_ways(source: Rect, target: Rect, stub: float) -> Iterator[list[Point]]:
    """From any side to any side, along one row or column that passes either step."""
    columns = [x for step in (source, target) for x in _passing(step.left, step.right)]
    rows = [y for step in (source, target) for y in _passing(step.top, step.bottom)]
    for (start, out), (end, before) in product(_stubs(source, stub), _stubs(target, stub)):
        middles = [[(x, out[1]), (x, before[1])] for x in columns]
        middles += [[(out[0], y), (before[0], y)] for y in rows]
        for middle in middles:
            way = [start, out, *middle, before, end]
            stretches = product(pairwise(way[1:-1]), (source, target))
            if not any(is_crossed(step.grown(stub / 2), *ends) for ends, step in stretches):
                yield _corners(way)


def _passing(low: float, high: float) -> list[float]:
    return [at for gap in (STUB, *DETOURS) for at in (low - gap, high + gap)]


def _stubs(rect: Rect, length: float) -> list[tuple[Point, Point]]:
    """The middle of each side, and the point just outside of it."""
    x, y = rect.centre

    def middles(box: Rect) -> list[Point]:
        return [(box.right, y), (x, box.bottom), (x, box.top), (box.left, y)]

    return list(zip(middles(rect), middles(rect.grown(length)), strict=True))


def _corners(way: list[Point]) -> list[Point]:
    """A right-angled way without the points at which it does not turn."""
    kept: list[Point] = []
    for x, y in way:
        while len(kept) > 1 and (
            kept[-2][0] == kept[-1][0] == x or kept[-2][1] == kept[-1][1] == y
        ):
            kept.pop()
        kept.append((x, y))
    return kept
