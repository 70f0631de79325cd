"""Finds the place for a step at which it and its arrows are clearest."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.relations import gap_between, lies_between
from practonaut.services.host.kinds.diagram.layout.obstacles import (
    Line,
    Obstacles,
    label_size,
    outside_label,
)
from practonaut.services.host.kinds.diagram.layout.routes import best_line, unblocked
from practonaut.services.host.kinds.diagram.model.values import on_grid
from practonaut.v1.board_pb2 import Arrow, Step

_GAP = 60
# What is left of an arrow on both sides of its label.
_BESIDE_A_LABEL = 50
# Columns and rows around a neighbour that are tried.
_OFFSETS = (0, 1, -1, 2, -2, 3, -3)
_ASIDE = (25, 50, 80)
_MOST_NEIGHBOURS = 3
_MOST_TRIES = 24
# Costs, in pixels of arrow. A drawing is read to the right, or else downwards.
_DOWNWARDS = 120
_UPWARDS = 400
_BACKWARDS = 700
_NOT_BETWEEN = 2000
_MOVING = 30
_OFF_MIDDLE = 0.2


def settle(
    step: Step,
    arrows: Sequence[Arrow],
    obstacles: Obstacles,
    is_allowed: Callable[[Rect], bool],
    also: Sequence[Rect] = (),
) -> tuple[Rect, dict[str, Line]]:
    """The step's best place, and its arrows' lines, which are then added to the obstacles.

    The obstacles hold the arrows' other steps, but neither the step nor the arrows. It may stay
    where it is, or go to an allowed place: one near its neighbours, or one of `also`.
    """
    here = Rect.of(step)
    before = [obstacles.steps[one.source] for one in arrows if one.target == step.id]
    after = [obstacles.steps[one.target] for one in arrows if one.source == step.id]
    labels = [label_size(one.label, obstacles.traits)[0] for one in arrows if one.label]
    gap = max([_GAP, *(width + _BESIDE_A_LABEL for width in labels)])
    centres = _centres(here, before[-_MOST_NEIGHBOURS:], after[-_MOST_NEIGHBOURS:], gap)
    places = dict.fromkeys([*(_around(centre, here, obstacles) for centre in centres), *also])
    candidates = [(_base_cost(place, before, after) + _MOVING, place) for place in places]
    candidates.append((_base_cost(here, before, after), here))
    # No arrow is shorter than the gap that it spans, so a costly place need not be tried.
    candidates.sort(key=lambda one: one[0] + _least_length(one[1], [*before, *after]))
    best_cost = math.inf
    best_place = here
    best_lines: dict[str, Line] = {}
    tries = 0
    for base_cost, place in candidates:
        if base_cost + _least_length(place, [*before, *after]) >= best_cost:
            break
        if place == here or (tries < _MOST_TRIES and is_allowed(place)):
            tries += 1
            cost, lines = _cost_at(step, place, arrows, obstacles, best_cost - base_cost)
            if base_cost + cost < best_cost:
                best_cost = base_cost + cost
                best_place = place
                best_lines = lines
    obstacles.put_step(step, best_place)
    obstacles.lines |= best_lines
    for arrow in arrows:
        line = unblocked(obstacles.lines.pop(arrow.id), arrow, obstacles)
        obstacles.lines[arrow.id] = best_lines[arrow.id] = line
    return best_place, best_lines


def _cost_at(
    step: Step, place: Rect, arrows: Sequence[Arrow], obstacles: Obstacles, limit: float
) -> tuple[float, dict[str, Line]]:
    cost = obstacles.cost_of_box(place)
    if label := outside_label(step, place, obstacles.traits):
        cost += obstacles.cost_of_box(label)
    lines = {}
    obstacles.steps[step.id] = place
    for arrow in arrows:
        line_cost, lines[arrow.id] = best_line(arrow, obstacles, limit - cost)
        obstacles.lines[arrow.id] = lines[arrow.id]
        cost += line_cost
    del obstacles.steps[step.id]
    for id in lines:
        del obstacles.lines[id]
    return cost, lines


def _centres(size: Rect, before: list[Rect], after: list[Rect], gap: float) -> Iterator[Point]:
    for one, other in product(before, after):
        x = _middle((one.left, one.right), (other.left, other.right))
        y = _middle((one.top, one.bottom), (other.top, other.bottom))
        yield from product((x, one.centre[0], other.centre[0]), (y, one.centre[1], other.centre[1]))
        # Where there is no room on the line, it can lie just beside it.
        for sign, aside in product((1, -1), _ASIDE):
            yield x, y + sign * ((size.height + max(one.height, other.height)) / 2 + aside)
            yield x + sign * ((size.width + max(one.width, other.width)) / 2 + aside), y
    for neighbour in *before, *after:
        x, y = neighbour.centre
        for column, row in product(_OFFSETS, _OFFSETS):
            dx = _offset(column, neighbour.width, size.width, gap)
            dy = _offset(row, neighbour.height, size.height, _GAP)
            yield x + dx, y + dy


def _middle(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Of the gap between two spans, or of what they have in common."""
    return (max(one[0], other[0]) + min(one[1], other[1])) / 2


def _offset(count: int, neighbour: float, own: float, gap: float) -> float:
    if not count:
        return 0
    first = (neighbour + own) / 2 + gap
    return math.copysign(first + (abs(count) - 1) * (max(own, _GAP) + _GAP), count)


def _around(centre: Point, size: Rect, obstacles: Obstacles) -> Rect:
    left = on_grid(centre[0] - size.width / 2, obstacles.traits)
    top = on_grid(centre[1] - size.height / 2, obstacles.traits)
    return Rect.at(left, top, size.width, size.height)


def _base_cost(place: Rect, before: list[Rect], after: list[Rect]) -> float:
    """How badly a place reads, whatever else is on the board."""
    base_cost = sum(_direction_cost(one, place) for one in before)
    base_cost += sum(_direction_cost(place, one) for one in after)
    for one, other in product(before[-_MOST_NEIGHBOURS:], after[-_MOST_NEIGHBOURS:]):
        base_cost += _OFF_MIDDLE * abs(_least_length(place, [one]) - _least_length(place, [other]))
        if not lies_between(place, one, other):
            base_cost += _NOT_BETWEEN
    return base_cost


def _direction_cost(source: Rect, target: Rect) -> float:
    if target.left >= source.right:
        return 0 if target.bottom > source.top else _DOWNWARDS
    if target.right <= source.left:
        return _BACKWARDS
    return _DOWNWARDS if target.top >= source.bottom else _UPWARDS


def _least_length(place: Rect, neighbours: list[Rect]) -> float:
    return sum(gap_between(place, neighbour) for neighbour in neighbours)
