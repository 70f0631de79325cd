"""Outlines, overlaps and routes. Shapely is imported late, since most checks need none of it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from practonaut.board.rects import Rect

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

Point = tuple[float, float]

# Outlines may touch, or overlap by the width of a stroke.
_GRAZE = 2
_PIECES_OF_A_CURVE = 12
# So few are quicker to try than to index.
_FEW_PAIRS = 150


class Placed(Protocol):
    shape: str
    rect: Rect
    angle: float


P = TypeVar("P", bound=Placed)


def touching(some: Sequence[P], others: Sequence[P], gap: float = 0) -> list[tuple[P, P]]:
    """The pairs whose boxes come within `gap` of each other."""
    if len(some) * len(others) <= _FEW_PAIRS:
        return [(a, b) for a in some for b in others if _bounds(a).touches(_bounds(b), gap + 1e-6)]
    import shapely

    def boxes(nodes: Sequence[P], by: float) -> Any:
        left, top, right, bottom = zip(*(_bounds(one).grown(by) for one in nodes), strict=True)
        return shapely.box(left, top, right, bottom)

    found = shapely.STRtree(boxes(others, 0)).query(boxes(some, gap))
    return [(some[i], others[j]) for i, j in sorted(zip(*found.tolist(), strict=True))]


def outline(node: Placed) -> "BaseGeometry":
    import shapely
    from shapely import affinity

    (left, top, right, bottom), (x, y) = node.rect, node.rect.centre
    shape: BaseGeometry = shapely.box(left, top, right, bottom)
    if node.shape == "diamond":
        shape = shapely.Polygon([(x, top), (right, y), (x, bottom), (left, y)])
    elif node.shape == "ellipse":
        shape = affinity.scale(shapely.Point(x, y).buffer(1), right - x, bottom - y)
    return affinity.rotate(shape, node.angle, use_radians=True) if node.angle else shape


def covered_share(one: Placed, other: Placed) -> float:
    """How much of the smaller of the two the other covers."""
    first, second = outline(one), outline(other)
    common = first.intersection(second)
    if common.is_empty or common.buffer(-_GRAZE / 2).is_empty:
        return 0
    return common.area / min(first.area, second.area)


def route(points: Sequence[Point], *, curved: bool = False) -> "BaseGeometry":
    """An arrow's line. A curved one is a Catmull-Rom spline through its points."""
    import shapely

    if not curved or len(points) < 3:
        return shapely.LineString(points)
    padded, line = [points[0], *points, points[-1]], [points[0]]
    for (before, start), (end, after) in zip(pairwise(padded), pairwise(padded[2:]), strict=False):
        for piece in range(1, _PIECES_OF_A_CURVE + 1):
            t = piece / _PIECES_OF_A_CURVE
            x, y = (
                b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
                for a, b, c, d in zip(before, start, end, after, strict=True)
            )
            line.append((x, y))
    return shapely.LineString(line)


def _bounds(node: Placed) -> Rect:
    return Rect(*outline(node).bounds) if node.angle else node.rect
