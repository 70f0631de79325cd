"""Outlines, overlaps and routes. Shapely is imported late, since most checks need none of it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Protocol, TypeVar

from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.polylines import Point, box_around, corners
from practonaut.kinds.diagram.board.rects import Rect

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

__all__ = ["Point", "bounds", "covered_share", "outline", "route", "touching"]

# Outlines may touch, or overlap by the width of a stroke.
_GRAZE = 2
_ROUND_OR_POINTED = ("ellipse", "diamond")
# So few are quicker to try than to index.
_FEW_PAIRS = 150
# In a pile everything touches everything. So many pairs are given at most, or so many for each.
_MOST_PAIRS = 40_000
_PAIRS_FOR_EACH = 8
# Building an index takes as long as looking through all the boxes so many times.
_FEW_SEARCHES = 6


class Placed(Protocol):
    shape: str
    rect: Rect
    angle: float


P = TypeVar("P", bound=Placed)


def touching(some: Sequence[P], others: Sequence[P], gap: float = 0) -> Iterator[tuple[P, P]]:
    """The pairs whose boxes come within `gap` of each other."""
    if len(some) <= _FEW_SEARCHES or len(some) * len(others) <= _FEW_PAIRS:
        for one in some:
            reach = bounds(one).grown(gap)
            yield from ((one, other) for other in others if reach.meets(bounds(other)))
        return
    index = BoxIndex((bounds(other), number) for number, other in enumerate(others))
    most = max(_PAIRS_FOR_EACH, _MOST_PAIRS // len(some))
    for one in some:
        for number in sorted(islice(index.touching(bounds(one).grown(gap)), most)):
            yield one, others[number]


def bounds(node: Placed) -> Rect:
    """The upright box around it, as it is turned."""
    return box_around(corners(node.shape, node.rect, node.angle)) if node.angle else node.rect


def outline(node: Placed) -> "BaseGeometry":
    import shapely

    return shapely.Polygon(corners(node.shape, node.rect, node.angle))


def covered_share(one: Placed, other: Placed) -> float:
    """How much of the smaller of the two the other covers."""
    if not any(node.angle or node.shape in _ROUND_OR_POINTED for node in (one, other)):
        shared = one.rect.within(other.rect)
        if min(shared.width, shared.height) <= _GRAZE:
            return 0
        return shared.area / min(one.rect.area, other.rect.area)
    first = outline(one)
    second = outline(other)
    common = first.intersection(second)
    if common.is_empty or common.buffer(-_GRAZE / 2).is_empty:
        return 0
    return common.area / min(first.area, second.area)


def route(points: Sequence[Point]) -> "BaseGeometry":
    import shapely

    return shapely.LineString(points)
