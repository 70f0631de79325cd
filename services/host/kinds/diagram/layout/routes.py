"""Finds the cleanest way from one step to another."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.plain_ways import direct_ways, plain_ways
from practonaut.kinds.diagram.board.polylines import box_around
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.winding_ways import unusual_ways, winding_ways
from practonaut.services.host.kinds.diagram.layout.obstacles import Line, Obstacles, line_of
from practonaut.v1.board_pb2 import Arrow

# In pixels of length. Where arrows are straight by default, a bend stands out more.
_BEND = 40
_BEND_OF_A_STRAIGHT_ARROW = 200
# Excalidraw draws a head at most half as long as the stretch that it sits on.
_STUB_FOR_A_HEAD = 35
_MOST_WINDING_TRIES = 8
# A shorter arrow is little more than its head.
_SHORTEST = 45
_PER_PIXEL_TOO_SHORT = 20


def best_line(arrow: Arrow, obstacles: Obstacles, limit: float = math.inf) -> tuple[float, Line]:
    """The cheapest line, and its cost. If none costs less than the limit, any line."""
    source, target = obstacles.steps[arrow.source], obstacles.steps[arrow.target]
    is_right_angled = obstacles.traits.layout.right_angled
    bend = _BEND if is_right_angled else _BEND_OF_A_STRAIGHT_ARROW
    ways = plain_ways(source, target)
    if not (is_right_angled and ways):
        ways.insert(0, _straight(source, target))
    return _cheapest(
        ways, bend, arrow, obstacles, (limit, line_of(arrow, ways[0], obstacles.traits))
    )


def unblocked(line: Line, arrow: Arrow, obstacles: Obstacles) -> Line:
    """The line or, if it is blocked, a better one of a less usual form. That is slow to find."""
    if not obstacles.traits.layout.right_angled:
        is_fine = (
            obstacles.is_clear(line) if len(line.points) > 2 else not obstacles.steps_crossed(line)
        )
        return line if is_fine else next(_clear_winding_lines(arrow, obstacles), line)
    if not obstacles.blocks(line):
        return line
    source, target = obstacles.steps[arrow.source], obstacles.steps[arrow.target]
    cost = _base_cost(line.points, _BEND) + obstacles.cost_of_line(line)
    return _cheapest(unusual_ways(source, target), _BEND, arrow, obstacles, (cost, line))[1]


def _clear_winding_lines(arrow: Arrow, obstacles: Obstacles) -> Iterator[Line]:
    """The shortest first. Among straight arrows, one that touches anything is no better."""
    source, target = obstacles.steps[arrow.source], obstacles.steps[arrow.target]
    others = obstacles.room_of_others(arrow.source, arrow.target)

    @cache
    def is_open(stretch: tuple[Point, Point]) -> bool:
        return not any(map(box_around(stretch).touches, others))

    ways = winding_ways(source, target, _STUB_FOR_A_HEAD)
    open_ways = [way for way in ways if all(map(is_open, pairwise(way)))]
    open_ways.sort(key=lambda way: _base_cost(way, _BEND))
    lines = (line_of(arrow, way, obstacles.traits) for way in open_ways[:_MOST_WINDING_TRIES])
    return filter(obstacles.is_clear, lines)


def _cheapest(
    ways: Iterable[list[Point]],
    bend: float,
    arrow: Arrow,
    obstacles: Obstacles,
    best: tuple[float, Line],
) -> tuple[float, Line]:
    """The cheapest of the ways, if it is cheaper than the best line so far."""
    candidates = [(_base_cost(way, bend), way) for way in ways]
    for base_cost, way in sorted(candidates, key=lambda one: one[0]):
        if base_cost >= best[0]:
            break
        line = line_of(arrow, way, obstacles.traits)
        if (cost := base_cost + obstacles.cost_of_line(line)) < best[0]:
            best = cost, line
    return best


def usual_lines(arrow: Arrow, bends: Sequence[Point], obstacles: Obstacles) -> list[Line]:
    """Those that the app may choose by itself, from the two steps and the arrow's old bends."""
    source, target = obstacles.steps[arrow.source], obstacles.steps[arrow.target]
    ways = [_straight(source, target)]
    if obstacles.traits.layout.right_angled:
        ways = list(direct_ways(source, target))
    elif bends:
        ways = [[_exit(source, bends[0]), *bends, _exit(target, bends[-1])]]
    return [line_of(arrow, way, obstacles.traits) for way in ways]


def _straight(source: Rect, target: Rect) -> list[Point]:
    return [_exit(source, target.centre), _exit(target, source.centre)]


def _exit(rect: Rect, towards: Point) -> Point:
    x, y = rect.centre
    dx, dy = towards[0] - x, towards[1] - y
    reach = max(2 * abs(dx) / (rect.width or 1), 2 * abs(dy) / (rect.height or 1), 1)
    return x + dx / reach, y + dy / reach


def _base_cost(way: Sequence[Point], bend: float) -> float:
    length = sum(math.dist(start, end) for start, end in pairwise(way))
    return length + bend * (len(way) - 2) + _PER_PIXEL_TOO_SHORT * max(0, _SHORTEST - length)
