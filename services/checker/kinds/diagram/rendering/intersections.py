"""Where a route runs through an outline, along another route, or across one."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from practonaut.kinds.diagram.board.polylines import (
    Point,
    angle_between,
    box_around,
    closed,
    heading_of,
)

Segment = tuple[Point, Point]

# Lines that are closer than this look like one.
SAME_LINE = 4
# In radians.
_NEARLY_OPPOSITE = math.pi - 0.1


def parts_inside(outline: Sequence[Point], line: Sequence[Point]) -> Iterator[Segment]:
    """The part of each of the line's segments that lies inside a convex, clockwise outline."""
    box = box_around(outline)
    if not box.area:
        return
    for segment in pairwise(line):
        if box.meets(box_around(segment)):
            part: Segment | None = segment
            for side in pairwise(closed(outline)):
                part = part and _part_on_the_right(part, side)
            if part:
                yield part


def length_inside(outline: Sequence[Point], line: Sequence[Point]) -> float:
    return sum(math.dist(*part) for part in parts_inside(outline, line))


def length_along(line: Sequence[Point], other: Sequence[Point]) -> float:
    """For how long the two look like one line."""
    return sum(length_inside(_strip_around(one), line) for one in pairwise(other))


def length_against(line: Sequence[Point], other: Sequence[Point]) -> float:
    """For how long the two look like one line, and run in opposite directions."""
    return sum(
        length_along(one, another)
        for one, another in product(pairwise(line), pairwise(other))
        if angle_between(heading_of(*one), heading_of(*another)) > _NEARLY_OPPOSITE
    )


def length_along_after_parting(line: Sequence[Point], other: Sequence[Point]) -> float:
    """For how long the two look like one line again, after the first has left the other."""
    for at, segment in enumerate(pairwise(line)):
        if length_along(segment, other) < math.dist(*segment) - SAME_LINE:
            return length_along(line[at + 1 :], other)
    return 0


def runs_beside(segment: Segment, other: Segment, distance: float) -> bool:
    """Whether both its ends are so close to the line through the other."""
    return all(abs(_offset(point, other)) <= distance for point in segment)


def cross(line: Sequence[Point], other: Sequence[Point]) -> bool:
    """Whether one passes to the other side of the other. Touching is not enough."""
    return any(
        _straddles(one, another) and _straddles(another, one)
        for one, another in product(pairwise(line), pairwise(other))
    )


def _offset(point: Point, segment: Segment) -> float:
    """How far to the right of the segment's line the point lies, on a screen."""
    (x0, y0), (x1, y1) = segment
    length = math.dist(*segment)
    return length and ((x1 - x0) * (point[1] - y0) - (y1 - y0) * (point[0] - x0)) / length


def _straddles(segment: Segment, other: Segment) -> bool:
    left, right = sorted(_offset(point, other) for point in segment)
    return left < 0 < right


def _part_on_the_right(segment: Segment, side: Segment) -> Segment | None:
    start, end = segment
    first, last = (_offset(point, side) for point in segment)
    if min(first, last) >= 0:
        return segment
    if max(first, last) <= 0:
        return None
    share = first / (first - last)
    cut = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
    return (start, cut) if first > 0 else (cut, end)


def _strip_around(segment: Segment) -> list[Point]:
    (x0, y0), (x1, y1) = segment
    scale = SAME_LINE / (math.dist(*segment) or math.inf)
    dx, dy = (y0 - y1) * scale, (x1 - x0) * scale
    return [(x0 - dx, y0 - dy), (x1 - dx, y1 - dy), (x1 + dx, y1 + dy), (x0 + dx, y0 + dy)]
