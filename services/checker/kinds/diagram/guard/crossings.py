"""No arrow comes to run through a step or along another arrow, and so to suggest another graph.

An agent is blamed for a route that it bent, and for what comes of where it put a step.
"""

from collections.abc import Iterator
from itertools import islice, pairwise

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.board.polylines import (
    box_around,
    closed,
    distance_to_line,
    encloses,
    length_of,
    middle_of,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard import exemptions
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake
from practonaut.services.checker.kinds.diagram.rendering.intersections import (
    cross,
    length_along,
    length_inside,
    parts_inside,
)

# These bound the work in a pile.
_MOST_NEIGHBOURS = 256
_MOST_POINTS = 100
# An arrow that cuts no deeper into a step only grazes it.
_GRAZE = 8
_LONGEST_SHARED = 40
# The apps' own routes stay so close to the box around their two steps.
_USUAL_DETOUR = 50
_SHORTEST_SEEN = 10
# These are often only parts of a picture, unless they have a label.
_PLAIN_SHAPES = ("rectangle", "ellipse", "diamond", "image")


def mistakes(
    guarded: GuardedItem, now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate
) -> Iterator[RawMistake]:
    if now.edge.ends == {""} or exemptions.should_go(guarded, candidate):
        return
    has_moved_end = any(exemptions.is_put_by_agent(id, candidate) for id, _ in now.bound_ends)
    if has_moved_end and _has_no_room(now) and not (old and _has_no_room(old)):
        yield guarded.mistake("illegible", "no_room", "route")
    # Where routes matter, a condition judges what they cross.
    if candidate.rubric.routes_matter:
        return
    is_bent_by_agent = _takes_a_detour(now) and not (old and now.has_bends_of(old))
    is_chosen = has_moved_end or is_bent_by_agent
    near = list(islice(now.rendering.everything.touching(box_around(now.line)), _MOST_NEIGHBOURS))
    steps = [now.graph.nodes[id] for id in near if id in now.graph.nodes]
    arrows = [now.graph.edges[id] for id in near if id in now.graph.edges and id != now.edge.id]
    for step in steps:
        is_avoidable = is_chosen or exemptions.is_put_by_agent(step.id, candidate)
        if is_avoidable and _newly_runs_through(step, now, old, candidate):
            yield guarded.mistake("crossing", "runs_through", "route", other=step)
    if old and now.has_route_of(old):
        return
    for other in arrows:
        is_related = not other.ends.isdisjoint(now.edge.ends - {""})
        is_fork = now.edge.source == other.source or now.edge.target == other.target
        is_misleading = (is_bent_by_agent and not is_fork) if is_related else is_chosen
        if is_misleading and _shares(other, now) and not _shared_before(other, old, candidate):
            yield guarded.mistake("crossing", "runs_along", "route", other=_named(other, candidate))
        elif old is None and _are_crossed_branches(other, now):
            yield guarded.mistake("crossing", "crossed", "route", other=_named(other, candidate))


def _has_no_room(arrow: DrawnArrow) -> bool:
    """Whether next to nothing of it lies between its two steps, which stand side by side."""
    ends = [arrow.graph.nodes[id] for id in arrow.edge.ends if id]
    if len(ends) < 2 or ends[0].rect.touches(ends[1].rect, -_GRAZE):
        return False
    hidden = sum(length_inside(arrow.outline(end.id), arrow.line) for end in ends)
    return length_of(arrow.line) - hidden < _SHORTEST_SEEN


def _takes_a_detour(arrow: DrawnArrow) -> bool:
    ends = Rect.around(box_around(arrow.outline(id)) for id, _ in arrow.bound_ends)
    return not ends.grown(_USUAL_DETOUR).holds(box_around(arrow.line))


def _newly_runs_through(
    step: Node, now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate
) -> bool:
    if not (_is_foreign(step, now) and _depth_in(step.id, now) > _GRAZE):
        return False
    role = candidate.role(step.id)
    return not (old and role in old.graph.nodes and _depth_in(role, old))


def _is_foreign(step: Node, arrow: DrawnArrow) -> bool:
    """Whether it reads as a step of its own, and not as what holds or adorns one of the ends."""
    if step.kind != "step" or step.shape == "text" or step.id in arrow.edge.ends:
        return False
    if step.shape in _PLAIN_SHAPES and not step.label:
        return False
    ends = (arrow.graph.nodes[id] for id, _ in arrow.bound_ends)
    holds_a_tip = any(encloses(arrow.outline(step.id), arrow.line[at]) for at in (0, -1))
    return not holds_a_tip and not any(step.rect.touches(end.rect) for end in ends)


def _depth_in(step: str, arrow: DrawnArrow) -> float:
    outline = arrow.outline(step)
    middles = map(middle_of, parts_inside(outline, arrow.line))
    return max((distance_to_line(closed(outline), point) for point in middles), default=0)


def _shares(other: Edge, arrow: DrawnArrow) -> bool:
    """Whether the two look like one line for a stretch."""
    line = arrow.rendering.route(other)[:_MOST_POINTS]
    return other.ends != arrow.edge.ends and length_along(arrow.line, line) > _LONGEST_SHARED


def _shared_before(other: Edge, old: DrawnArrow | None, candidate: Candidate) -> bool:
    olds = candidate.rubric.arrows.at_start.get(_named(other, candidate).ends, ())
    return old is not None and any(_shares(one.edge, old) for one in olds)


def _are_crossed_branches(other: Edge, arrow: DrawnArrow) -> bool:
    """Two bent branches that change sides seem to have each other's labels."""
    edge = arrow.edge
    if edge.source != other.source or not (edge.label and other.label):
        return False
    if other.id in arrow.rendering.unchanged or not all(map(_has_slanted_bend, (edge, other))):
        return False
    return cross(arrow.line[:_MOST_POINTS], arrow.rendering.route(other)[:_MOST_POINTS])


def _has_slanted_bend(edge: Edge) -> bool:
    """The routes that actions bend run level or upright."""
    points = edge.points
    slants = (min(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in pairwise(points))
    return len(points) > 2 and any(slant > _GRAZE for slant in slants)


def _named(edge: Edge, candidate: Candidate) -> Connection:
    return Connection(edge, candidate.role(edge.source), candidate.role(edge.target))
