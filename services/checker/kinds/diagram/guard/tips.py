"""An arrow's tip that is not right at its step must not seem to belong to another."""

from practonaut.kinds.diagram.board.graph import TOLERANCE, Node
from practonaut.kinds.diagram.board.polylines import (
    Point,
    closed,
    distance_to_line,
    encloses,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.guard.heads import AT_THE_OUTLINE, aims_into
from practonaut.services.checker.kinds.diagram.rendering.painter import Drawn

# How far from its step's outline a bound end may be drawn. The app binds within 32 px.
REACH = 40
# An end this close to an outline touches it.
TOUCHING = 15
# A labelled box must be further from a tip than its own step by so much.
_LEAST_LEAD = 5
# Anything else counts only if it is nearer by so much.
_NEARER = 10


def ends_at_another(arrow: DrawnArrow) -> bool:
    for step, away in arrow.bound_ends:
        tip = away[0]
        distance = distance_to_line(closed(arrow.outline(step)), tip)
        is_at_outline = distance <= AT_THE_OUTLINE and aims_into(step, away, arrow)
        if distance <= TOLERANCE or is_at_outline:
            continue
        near = arrow.rendering.everything.touching(Rect(*tip, *tip).grown(REACH))
        others = (arrow.graph.nodes.get(id) for id in near if id not in arrow.edge.ends)
        steps = (other for other in others if other and other.kind == "step")
        if any(_could_take(other, step, tip, distance, arrow) for other in steps):
            return True
    return False


def _could_take(other: Node, step: str, tip: Point, distance: float, arrow: DrawnArrow) -> bool:
    """`distance` is that from the tip to the outline of its own step."""
    own = arrow.graph.nodes[step].rect
    drawn = arrow.rendering.drawn(other.id)
    is_text = other.shape == "text"
    is_off = distance > TOUCHING
    reach = min(distance, REACH) - _NEARER
    if encloses(drawn.line, own.centre):
        return is_off and not is_text and _marks(tip, drawn, reach)
    if other.label and not is_text and not own.touches(other.rect):
        return arrow.gap(other.id, tip) < arrow.gap(step, tip) + _LEAST_LEAD
    is_own_text = is_text and own.holds_centre_of(other.rect)
    return is_off and not is_own_text and arrow.gap(other.id, tip) < reach


def _marks(tip: Point, holder: Drawn, reach: float) -> bool:
    """Whether a tip is outside a shape that holds its step, or at that shape's outline or label."""
    is_at_label = holder.label is not None and holder.label.rect.distance_to(tip) < reach
    depth = distance_to_line(closed(holder.line), tip)
    return is_at_label or not (encloses(holder.line, tip) and depth > reach)
