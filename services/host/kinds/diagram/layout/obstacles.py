"""What a step or an arrow should keep clear of, and the cost of not doing so."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.polylines import (
    box_around,
    closed,
    corners,
    distance_to_line,
    points_of,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.relations import is_crossed
from practonaut.v1.board_pb2 import Arrow, Frame, Step
from practonaut.v1.traits_pb2 import Traits

# Costs are in pixels: the longest detour that is worth taking to avoid each flaw.
_THROUGH_A_STEP = 10_000
_ALONG_AN_ARROW = 10_000
_OVER_A_LABEL = 4000
_ALONG_A_BORDER = 2000
_ON_A_CORNER = 2000
_ACROSS_AN_ARROW = 600
# Arrows that fork or join may share a stretch.
_SHARED_STRETCH = 150
_CLEARANCE = 8


@dataclass(frozen=True)
class Line:
    """An arrow as it is, or would be, drawn."""

    source: str
    target: str
    points: Sequence[Point]
    label: Rect | None = None


@dataclass
class Obstacles:
    """Steps and their outside labels by the step's id, and lines by the arrow's."""

    traits: Traits
    steps: dict[str, Rect] = field(default_factory=dict)
    labels: dict[str, Rect] = field(default_factory=dict)
    lines: dict[str, Line] = field(default_factory=dict)
    # Of frames.
    borders: list[tuple[Point, Point]] = field(default_factory=list)

    def add(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Step):
                self.put_step(item, Rect.of(item))
            elif isinstance(item, Frame):
                self.borders += pairwise(closed(corners("", Rect.of(item))))
            elif isinstance(item, Arrow):
                self.lines[item.id] = line_of(item, points_of(item), self.traits)

    def put_step(self, step: Step, rect: Rect) -> None:
        self.steps[step.id] = rect
        if label := outside_label(step, rect, self.traits):
            self.labels[step.id] = label

    def cost_of_box(self, rect: Rect, own: str = "") -> float:
        """The cost of a step or a label there. A step that surrounds it is no obstacle."""
        room = rect.grown(_CLEARANCE)
        cost = 0
        for id, step in self.steps.items():
            if id != own and step.touches(room) and not step.holds(rect):
                cost += _THROUGH_A_STEP
        for id, label in self.labels.items():
            if id != own and label.touches(rect):
                cost += _OVER_A_LABEL
        for line in self.lines.values():
            if line.label and line.label.touches(rect):
                cost += _OVER_A_LABEL
            if _runs_through(line.points, room):
                cost += _ALONG_AN_ARROW
        return cost

    def cost_of_line(self, line: Line) -> float:
        ends = line.source, line.target
        cost: float = _THROUGH_A_STEP * self.steps_crossed(line)
        for stretch, border in product(pairwise(line.points), self.borders):
            if _run_together(*stretch, *border):
                cost += _ALONG_A_BORDER
        # The app moves the label of an arrow's own step out of its way.
        for id, label in self.labels.items():
            if id not in ends and _runs_through(line.points, label):
                cost += _OVER_A_LABEL
        for other in self.lines.values():
            if other.label and _runs_through(line.points, other.label):
                cost += _OVER_A_LABEL
            cost += _cost_of_meeting(line, other, self.traits)
        return cost + (self.cost_of_box(line.label) if line.label else 0)

    def has_arrow_at(self, rect: Rect) -> bool:
        """Whether a step there would lie on an arrow, or on an arrow's label."""
        room = rect.grown(_CLEARANCE)
        return any(
            _runs_through(line.points, room) or (line.label and line.label.touches(rect))
            for line in self.lines.values()
        )

    def blocks(self, line: Line) -> bool:
        """Whether it runs through a step or along an arrow."""
        if self.steps_crossed(line):
            return True
        costs = (_cost_of_meeting(line, other, self.traits) for other in self.lines.values())
        return any(cost >= _ALONG_AN_ARROW for cost in costs)

    def is_clear(self, line: Line) -> bool:
        """Whether it at most crosses a few arrows."""
        return self.cost_of_line(line) < _ALONG_A_BORDER

    def steps_crossed(self, line: Line) -> int:
        others = self.room_of_others(line.source, line.target)
        return sum(_runs_through(line.points, step) for step in others)

    def room_of_others(self, source: str, target: str) -> list[Rect]:
        """The room of every step but these two, and those that surround one of them."""
        one, other = self.steps[source], self.steps[target]
        return [
            step.grown(_CLEARANCE)
            for step in self.steps.values()
            if not (step.holds(one) or step.holds(other))
        ]


def line_of(arrow: Arrow, points: Sequence[Point], traits: Traits) -> Line:
    """Both apps put a label at the middle of the middle stretch, or of the list of points."""
    if not arrow.label or len(points) < 2:
        return Line(arrow.source, arrow.target, points)
    width, height = label_size(arrow.label, traits)
    if traits.layout.right_angled:
        first = len(points) // 2 - 1
        (ax, ay), (bx, by) = points[first], points[first + 1]
    else:
        (ax, ay), (bx, by) = points[(len(points) - 1) // 2], points[len(points) // 2]
    x, y = (ax + bx) / 2, (ay + by) / 2
    if ax == bx:
        x += traits.layout.label_offset
    else:
        y -= traits.layout.label_offset
    label = Rect.at(x - width / 2, y - height / 2, width, height)
    return Line(arrow.source, arrow.target, points, label)


def outside_label(step: Step, rect: Rect, traits: Traits) -> Rect | None:
    """Where the app writes the label of a step that has no room for it."""
    if not (step.label and step.shape.endswith(tuple(traits.layout.labelled_below))):
        return None
    width, height = label_size(step.label, traits)
    return Rect.at(rect.centre[0] - width / 2, rect.bottom, width, height + _CLEARANCE)


def label_size(label: str, traits: Traits) -> tuple[float, float]:
    """An estimate, since only the app measures text."""
    widths = [len(line) * traits.layout.letter_width for line in label.split("\n")]
    if wrap_width := traits.layout.wrap_width:
        rows = sum(math.ceil(width / wrap_width) for width in widths)
        return min(max(widths), wrap_width), rows * traits.layout.line_height
    return max(widths), len(widths) * traits.layout.line_height


def _runs_through(points: Sequence[Point], rect: Rect) -> bool:
    return any(is_crossed(rect, start, end) for start, end in pairwise(points))


def _cost_of_meeting(line: Line, other: Line, traits: Traits) -> float:
    are_twins = _ends(line) == _ends(other)
    if are_twins and len(line.points) == len(other.points) == 2 and not traits.layout.right_angled:
        # The app fans these out.
        return 0
    forks_or_joins = not are_twins and (line.source == other.source or line.target == other.target)
    is_apart = _ends(line).isdisjoint(_ends(other) - {""})
    touches = is_apart and (_has_corner_on(line, other) or _has_corner_on(other, line))
    cost = _ON_A_CORNER if touches else 0
    for a, b in pairwise(line.points):
        for c, d in pairwise(other.points):
            if _run_together(a, b, c, d):
                is_shared = forks_or_joins and _run_the_same_way(a, b, c, d)
                cost += _SHARED_STRETCH if is_shared else _ALONG_AN_ARROW
            elif _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0:
                cost += _ACROSS_AN_ARROW
    return cost


def _has_corner_on(line: Line, other: Line) -> bool:
    """An end or a bend there seems to join the two."""
    near = box_around(other.points).grown(_CLEARANCE)
    return any(
        near.has(point) and distance_to_line(other.points, point) < _CLEARANCE
        for point in line.points
    )


def _ends(line: Line) -> set[str]:
    return {line.source, line.target}


def _run_together(a: Point, b: Point, c: Point, d: Point) -> bool:
    length = math.dist(a, b)
    if not length or max(abs(_side(a, b, c)), abs(_side(a, b, d))) > _CLEARANCE * length:
        return False
    first, last = sorted(
        ((x - a[0]) * (b[0] - a[0]) + (y - a[1]) * (b[1] - a[1])) / length for x, y in (c, d)
    )
    return min(last, length) - max(first, 0) > _CLEARANCE


def _run_the_same_way(a: Point, b: Point, c: Point, d: Point) -> bool:
    return (b[0] - a[0]) * (d[0] - c[0]) + (b[1] - a[1]) * (d[1] - c[1]) > 0


def _side(a: Point, b: Point, point: Point) -> float:
    """Its distance from the line through a and b, with a sign, times the distance from a to b."""
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
