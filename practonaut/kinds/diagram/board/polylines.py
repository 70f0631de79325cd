"""Lines and outlines as lists of points. Every check needs these, so they do without Shapely."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow

Point = tuple[float, float]

_PIECES_OF_A_CURVE = 12
_SIDES_OF_AN_ELLIPSE = 32
_CIRCLE = [
    (math.cos(angle), math.sin(angle))
    for angle in (math.tau * side / _SIDES_OF_AN_ELLIPSE for side in range(_SIDES_OF_AN_ELLIPSE))
]


def points_of(arrow: Arrow) -> list[Point]:
    numbers = arrow.points[:]
    return list(zip(numbers[0::2], numbers[1::2], strict=True))


def corners(shape: str, rect: Rect, angle: float = 0) -> list[Point]:
    """The outline of a "diamond", an "ellipse", or else a rectangle."""
    left, top, right, bottom = rect
    x, y = rect.centre
    if shape == "diamond":
        points = [(x, top), (right, y), (x, bottom), (left, y)]
    elif shape == "ellipse":
        points = [(x + across * (right - x), y + down * (bottom - y)) for across, down in _CIRCLE]
    else:
        points = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return turned(points, rect.centre, angle)


def turned(points: list[Point], centre: Point, angle: float) -> list[Point]:
    """Clockwise, by radians."""
    if not angle:
        return points
    cos, sin = math.cos(angle), math.sin(angle)
    offsets = ((x - centre[0], y - centre[1]) for x, y in points)
    return [(centre[0] + x * cos - y * sin, centre[1] + x * sin + y * cos) for x, y in offsets]


def spline(points: list[Point]) -> list[Point]:
    """The Catmull-Rom curve through the points, in short straight pieces."""
    if len(points) < 3:
        return points
    padded = [points[0], *points, points[-1]]
    line = [points[0]]
    for (before, start), (end, after) in zip(pairwise(padded), pairwise(padded[2:]), strict=False):
        for piece in range(1, _PIECES_OF_A_CURVE + 1):
            t = piece / _PIECES_OF_A_CURVE
            x, y = (
                b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
                for a, b, c, d in zip(before, start, end, after, strict=True)
            )
            line.append((x, y))
    return line


def closed(outline: Sequence[Point]) -> list[Point]:
    return [*outline, outline[0]]


def box_around(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def length_of(line: Sequence[Point]) -> float:
    return sum(map(math.dist, line, line[1:]))


def points_along(line: Sequence[Point], distances: Iterable[float]) -> list[Point]:
    """The points at those distances from the line's start, or else its end."""
    reached = [0.0, *accumulate(map(math.dist, line, line[1:]))]
    points = []
    for distance in distances:
        at = bisect_left(reached, distance)
        if 0 < at < len(line):
            share = (distance - reached[at - 1]) / (reached[at] - reached[at - 1])
            points.append(between(line[at - 1], line[at], share))
        else:
            points.append(line[-1] if at else line[0])
    return points


def middle_of(line: Sequence[Point]) -> Point:
    return points_along(line, [length_of(line) / 2])[0]


def distance_to_line(line: Sequence[Point], point: Point) -> float:
    return min(math.dist(point, _nearest(*piece, point)) for piece in pairwise(line))


def nearest_on(line: Sequence[Point], point: Point) -> Point:
    nearests = (_nearest(*piece, point) for piece in pairwise(line))
    return min(nearests, key=lambda one: math.dist(one, point))


def distance_to_area(outline: Sequence[Point], point: Point) -> float:
    """It is 0 inside the outline."""
    return 0 if encloses(outline, point) else distance_to_line(closed(outline), point)


def encloses(outline: Sequence[Point], point: Point) -> bool:
    x, y = point
    is_inside = False
    x0, y0 = outline[-1]
    for x1, y1 in outline:
        if (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0):
            is_inside = not is_inside
        x0, y0 = x1, y1
    return is_inside


def turning_of(line: Sequence[Point]) -> float:
    """The sum of its bends, in radians, whichever way each goes."""
    headings = [heading_of(a, b) for a, b in pairwise(line) if a != b]
    return sum(angle_between(*pair) for pair in pairwise(headings))


def slant_of(line: Sequence[Point]) -> float:
    """How far, in pixels, its most slanted stretch is from running level or upright."""
    return max((min(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in pairwise(line)), default=0)


def heading_of(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def angle_between(one: float, other: float) -> float:
    return abs(math.remainder(one - other, math.tau))


def _nearest(start: Point, end: Point, point: Point) -> Point:
    across, down = end[0] - start[0], end[1] - start[1]
    square = across * across + down * down
    ahead = (point[0] - start[0]) * across + (point[1] - start[1]) * down
    return between(start, end, min(max(ahead / square, 0), 1)) if square else start


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def beyond(start: Point, end: Point, distance: float) -> Point:
    """The point so far past the end, going straight on."""
    scale = distance / (math.dist(start, end) or math.inf)
    return end[0] + (end[0] - start[0]) * scale, end[1] + (end[1] - start[1]) * scale
