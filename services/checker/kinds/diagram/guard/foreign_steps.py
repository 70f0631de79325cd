"""Which steps an arrow has no business with."""

from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.polylines import encloses
from practonaut.services.checker.kinds.diagram.guard import exemptions
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate

_TOUCHING = 8
# These are often only parts of a picture, unless they have a label.
_PLAIN_SHAPES = ("rectangle", "ellipse", "diamond", "image")


def is_foreign(step: Node, arrow: DrawnArrow, candidate: Candidate) -> bool:
    """Whether it reads as a thing of its own, and not as what holds or adorns one of the ends."""
    if step.kind != "step" or step.id in arrow.edge.ends:
        return False
    if step.shape in _PLAIN_SHAPES and not step.label:
        return False
    # A new text on an arrow is meant as its label.
    if step.shape == "text" and candidate.role(step.id) not in candidate.rubric.graph.nodes:
        return False
    for id, tip in (arrow.edge.source, arrow.line[0]), (arrow.edge.target, arrow.line[-1]):
        end = arrow.graph.nodes.get(id)
        is_at_end = encloses(arrow.outline(step.id), tip) or (end and step.rect.touches(end.rect))
        if is_at_end and (end is None or _belong_together(step, end, candidate)):
            return False
    return True


def _belong_together(step: Node, end: Node, candidate: Candidate) -> bool:
    """Of two steps that meet: whether that is more than where the agent happened to put them."""
    is_attached = not {step.id, step.attached_to}.isdisjoint({end.id, end.attached_to} - {""})
    if is_attached or step.rect.holds_centre_of(end.rect) or end.rect.holds_centre_of(step.rect):
        return True
    was_step, was_end = (
        candidate.rubric.graph.nodes.get(candidate.role(one.id)) for one in (step, end)
    )
    if was_step and was_end and was_step.rect.touches(was_end.rect, _TOUCHING):
        return True
    return not any(exemptions.is_put_by_agent(one.id, candidate) for one in (step, end))
