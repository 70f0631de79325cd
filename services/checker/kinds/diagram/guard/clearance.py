"""A route that is shaped by hand may be anything, as long as it keeps clear of all else."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from typing import NamedTuple, Self

from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge, Node
from practonaut.kinds.diagram.board.plain_ways import STUB, plain_ways, ways_round
from practonaut.kinds.diagram.board.polylines import (
    Point,
    beyond,
    box_around,
    closed,
    corners,
    distance_to_line,
    length_of,
    middle_of,
    points_along,
    slant_of,
    turning_of,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.winding_ways import unusual_ways
from practonaut.services.checker.kinds.diagram.guard import arrow_pairs
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow, are_alike
from practonaut.services.checker.kinds.diagram.guard.foreign_steps import is_foreign
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.rendering.intersections import length_inside

# Actions keep 8 px.
_CLEARANCE = 7
# A way counts as open to any agent if it keeps so much.
_AMPLE_CLEARANCE = 10
# Arrows may meet at a step, if they have parted this far from it.
_LENGTH_OF_A_HEAD = 15
# A line so close to the edge of a text only underlines it.
_EDGE_OF_A_TEXT = 3
# A stretch that heads for a step and turns so close to it seems to end there.
_REACH_OF_A_BEND = 18
# A sharp turn, or one under the arrow's own label, looks like a break in it from further away.
_REACH_OF_A_BREAK = 35
_SHARP_TURN = math.radians(95)
# The apps move bends onto a grid.
_OFF_THE_GRID = 10
_SNAP = math.hypot(_OFF_THE_GRID, _OFF_THE_GRID)


class _Route(NamedTuple):
    """A way that an arrow takes, or could take: its points, and the line that is drawn for them."""

    arrow: DrawnArrow
    points: Sequence[Point]
    line: Sequence[Point]

    @classmethod
    def of(cls, arrow: DrawnArrow) -> Self:
        return cls(arrow, arrow.edge.points, arrow.line)


def touched_by_hand(now: DrawnArrow, candidate: Candidate) -> Node | Edge | None:
    """Something that it touches, though neither the app nor an action would have led it there."""
    source, target = (now.graph.nodes[id].rect for id, _ in now.bound_ends)
    is_right_angled = candidate.rubric.traits.layout.right_angled
    is_routed_by_app = is_right_angled or now.rendering.drawn(now.edge.id).is_routed_by_app
    if takes_a_plain_way(now):
        return None
    route = _Route.of(now)
    touched = _touched(route, _CLEARANCE, candidate)
    if is_routed_by_app and _is_the_apps_own(route.points, source, target):
        if _leaves_a_middle(route.points, source) and _leaves_a_middle(route.points[::-1], target):
            return None
        # The agent chose where it ends, which may join it up with another arrow.
        touched = (one for one in touched if _meets(route, one, _CLEARANCE))
    else:
        at_labels = _branches_on_its_stem(now) if is_right_angled else _at_its_label(now, candidate)
        touched = chain(touched, at_labels)
    first = next(touched, None)
    # Where no plain way is open, actions take the least bad of many winding ones.
    is_by_an_action = first and is_right_angled and _takes_an_unusual_way(route, source, target)
    if is_by_an_action and not _has_an_open_way(now, source, target, candidate):
        return None
    return first


def takes_a_plain_way(arrow: DrawnArrow) -> bool:
    """One that an action would draw. Tips are not compared, since an app may leave a gap there."""
    ways = plain_ways(*(arrow.graph.nodes[id].rect for id, _ in arrow.bound_ends))
    return any(are_alike(arrow.edge.points[1:-1], way[1:-1]) for way in ways)


def _takes_an_unusual_way(route: _Route, source: Rect, target: Rect) -> bool:
    """As nearly as a mouse can follow one."""
    bends = route.points[1:-1]
    return any(are_alike(bends, way[1:-1], _SNAP) for way in unusual_ways(source, target))


def _is_the_apps_own(points: Sequence[Point], source: Rect, target: Rect) -> bool:
    """With one bend, with two halfway between its steps, or closely round them."""
    if len(points) > 4 or slant_of(points) > 1:
        return False
    if len(points) < 4:
        return True
    span = box_around((points[0], points[-1]))
    if length_of(points) <= span.width + span.height + TOLERANCE:
        return distance_to_line(points[1:3], span.centre) <= _OFF_THE_GRID
    return any(
        distance_to_line(way[1:3], middle_of(points[1:3])) <= _OFF_THE_GRID / 2
        for way in ways_round(source, target, [STUB])
    )


def _leaves_a_middle(points: Sequence[Point], step: Rect) -> bool:
    return any(
        abs(at - middle) <= TOLERANCE for at, middle in zip(points[0], step.centre, strict=True)
    )


def _branches_on_its_stem(arrow: DrawnArrow) -> Iterator[Edge]:
    """Those with another label that it sets out with. A label there could be either's."""
    near = arrow.rendering.everything.touching(box_around(arrow.line))
    for edge in (arrow.graph.edges[id] for id in near if id in arrow.graph.edges):
        other = arrow._replace(edge=edge)
        if edge.label != arrow.edge.label and arrow_pairs.set_out_together(arrow, other):
            yield edge


def _at_its_label(arrow: DrawnArrow, candidate: Candidate) -> Iterator[Node | Edge]:
    """The steps and arrows that touch the label which the app writes on its middle."""
    label = arrow.rendering.drawn(arrow.edge.id).label
    if label is None:
        return
    room = label.rect.grown(_CLEARANCE)
    for id in arrow.rendering.everything.touching(room):
        step, edge = arrow.graph.nodes.get(id), arrow.graph.edges.get(id)
        if step and is_foreign(step, arrow, candidate):
            if length_inside(corners("", room), closed(arrow.outline(id))):
                yield step
        elif (
            edge
            and id != arrow.edge.id
            and length_inside(corners("", room), arrow.rendering.route(edge))
        ):
            yield edge


def _has_an_open_way(arrow: DrawnArrow, source: Rect, target: Rect, candidate: Candidate) -> bool:
    routes = (_Route(arrow, way, way) for way in plain_ways(source, target))
    return not all(any(_touched(route, _AMPLE_CLEARANCE, candidate)) for route in routes)


def _touched(route: _Route, clearance: float, candidate: Candidate) -> Iterator[Node | Edge]:
    """The steps and arrows that it comes so close to, or whose labels it crosses."""
    arrow = route.arrow
    for id in arrow.rendering.everything.touching(box_around(route.line).grown(_REACH_OF_A_BREAK)):
        step, edge = arrow.graph.nodes.get(id), arrow.graph.edges.get(id)
        if step and is_foreign(step, arrow, candidate):
            margin = -_EDGE_OF_A_TEXT if step.shape == "text" else clearance
            outline = corners(step.shape, step.rect.grown(margin), step.angle)
            if (
                length_inside(outline, route.line)
                or _crosses_label(route, id)
                or _seems_to_end_at(step, route)
            ):
                yield step
        elif edge and id != arrow.edge.id:
            other = arrow._replace(edge=edge)
            strikes_label = _crosses_label(route, id) and not _share_a_stem(arrow, other)
            if strikes_label or _meets(route, edge, clearance):
                yield edge


def _meets(route: _Route, item: Node | Edge, clearance: float) -> bool:
    """Whether it is an arrow that the route touches, other than by crossing it."""
    if isinstance(item, Node):
        return False
    other = _Route.of(route.arrow._replace(edge=item))
    return _has_corner_on(route, other, clearance) or _has_corner_on(other, route, clearance)


def _seems_to_end_at(step: Node, route: _Route) -> bool:
    """Whether a bend is so close to the step that it reads as one arrow in, and another out."""
    arrow = route.arrow
    label = arrow.rendering.drawn(arrow.edge.id).label
    points = route.points
    for before, bend, after in zip(points, points[1:], points[2:], strict=False):
        gap = arrow.gap(step.id, bend)
        if gap >= _REACH_OF_A_BREAK:
            continue
        is_hidden = label is not None and label.rect.has(bend)
        if is_hidden or turning_of((before, bend, after)) > _SHARP_TURN:
            return True
        for origin in before, after:
            ahead = beyond(origin, bend, _REACH_OF_A_BEND)
            if length_inside(arrow.outline(step.id), (bend, ahead)):
                return True
    return False


def _share_a_stem(one: DrawnArrow, other: DrawnArrow) -> bool:
    return arrow_pairs.fork_or_join(one, other) and arrow_pairs.run_together(one, other)


def _crosses_label(route: _Route, id: str) -> bool:
    label = route.arrow.rendering.drawn(id).label
    if label is None or not label.reach:
        return False
    letters = corners("", label.rect.grown(-_EDGE_OF_A_TEXT), label.angle)
    return length_inside(letters, route.line) > 0


def _has_corner_on(one: _Route, other: _Route, clearance: float) -> bool:
    """Two routes touch, other than by crossing, only where one has a bend or an end.

    Those of a common start or a common end do not count.
    """

    def is_on_other(point: Point) -> bool:
        return distance_to_line(other.line, point) < clearance

    edge, others = one.arrow.edge, other.arrow.edge
    bends = list(one.points[1:-1])
    for step, others_step, away in (
        (edge.source, others.source, one.line),
        (edge.target, others.target, one.line[::-1]),
    ):
        may_meet = step and step in others.ends and one.arrow.gap(step, away[0]) <= _CLEARANCE
        [end] = points_along(away, [_LENGTH_OF_A_HEAD if may_meet else 0])
        if is_on_other(end):
            if not step or step != others_step:
                return True
            bends = list(dropwhile(is_on_other, bends))
        bends.reverse()
    return any(map(is_on_other, bends))
