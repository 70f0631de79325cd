"""Steps stand far enough apart for their arrows to show, and to be told from one another."""

import math
from collections.abc import Sequence

from practonaut.kinds.diagram.board.geometry import covered_share
from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.polylines import (
    Point,
    box_around,
    corners,
    distance_to_area,
    encloses,
    length_of,
)
from practonaut.services.checker.kinds.diagram.guard import exemptions
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.guard.label_owners import is_named_outside
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering
from practonaut.services.checker.kinds.diagram.rendering.intersections import length_inside

_SHORTEST_SEEN = 10
_AROUND_A_LABEL = 5
# Between two steps that are closer, an arrow is lost in their outlines, however it bends.
_LEAST_GAP = 18
# Steps that overlap by more are meant to.
_SLIGHT_OVERLAP = 8
# An event or a gateway that is closer to another step seems to be attached to it.
_LEAST_GAP_OF_A_SYMBOL = 7


def has_lost_its_room(now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate) -> bool:
    """Whether next to nothing of it shows, because of what the agent chose."""
    has_changed_end = any(
        exemptions.is_put_by_agent(id, candidate) or exemptions.is_sized_by_agent(id, candidate)
        for id, _ in now.bound_ends
    )
    has_new_label = now.edge.label != (old.edge.label if old else "")
    is_chosen = has_changed_end or has_new_label
    return is_chosen and _has_no_room(now) and not (old and _has_no_room(old))


def step_touched_by(symbol: Node, candidate: Candidate) -> Node | None:
    """One that an event or a gateway has newly been put against, without being attached to it."""
    rendering = candidate.rendering
    if symbol.attached_to or not is_named_outside(rendering.items[symbol.id]):
        return None
    if not exemptions.is_put_by_agent(symbol.id, candidate):
        return None
    start = candidate.rubric.rendering
    for id in rendering.everything.touching(symbol.rect.grown(_LEAST_GAP_OF_A_SYMBOL)):
        other = candidate.graph.nodes.get(id)
        if other and other.kind == "step" and _touch(symbol.id, id, rendering):
            roles = candidate.role(symbol.id), candidate.role(id)
            if not (start.items.keys() >= set(roles) and _touch(*roles, start)):
                return other
    return None


def _touch(one: str, other: str, rendering: Rendering) -> bool:
    """Not if the other holds it, as a sub-process does."""
    own, others = rendering.drawn(one).line, rendering.drawn(other).line
    is_held = encloses(others, box_around(own).centre)
    return not is_held and _gap_between(own, others) < _LEAST_GAP_OF_A_SYMBOL


def _has_no_room(arrow: DrawnArrow) -> bool:
    ends = [arrow.graph.nodes[id] for id in arrow.edge.ends if id]
    if len(ends) < 2:
        return False
    one, other = ends
    if one.rect.touches(other.rect, -_SLIGHT_OVERLAP) and covered_share(one, other):
        return False
    outlines = [arrow.outline(end.id) for end in ends]
    if one.rect.touches(other.rect, _LEAST_GAP) and _gap_between(*outlines) < _LEAST_GAP:
        return True
    hidden = sum(length_inside(outline, arrow.line) for outline in outlines)
    label = arrow.rendering.drawn(arrow.edge.id).label
    # The app clears the line around a label that is bound to it.
    if label and label.reach == math.inf:
        hidden += length_inside(corners("", label.rect.grown(_AROUND_A_LABEL)), arrow.line)
    return length_of(arrow.line) - hidden < _SHORTEST_SEEN


def _gap_between(outline: Sequence[Point], other: Sequence[Point]) -> float:
    return min(
        distance_to_area(area, corner)
        for area, around in ((outline, other), (other, outline))
        for corner in around
    )
