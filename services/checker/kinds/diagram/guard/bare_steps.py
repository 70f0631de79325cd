"""A new step that shows by its label alone must not read as a note on something else."""

from collections.abc import Iterator

from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.polylines import corners, length_of
from practonaut.services.checker.kinds.diagram.guard import exemptions
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem, label_holder
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.rendering.intersections import length_inside

# A step of the default size leaves no more than this around a label of one letter.
_MOST_SPARE_WIDTH = 160
_MOST_SPARE_HEIGHT = 80
# A text that is closer to a step or an arrow is taken for its caption.
_CLEARANCE = 20
# After a shorter arrow, it is taken for the label of a longer one.
_SHORTEST_ARROW = 40
# A text that is smaller, and smaller than the drawing's labels, is taken for a remark.
_SMALLEST_FONT = 16


def may_have_any_shape(guarded: GuardedItem, candidate: Candidate) -> bool:
    """Whether it is a new step, of which the goal asks for neither a shape nor a colour."""
    role = candidate.role(guarded.now.id)
    model = candidate.rubric.resolved.new.get(role)
    is_step = isinstance(guarded.now, Node) and guarded.now.kind == "step"
    return bool(model and is_step and not (model.shape or role in candidate.rubric.styles))


def reads_as_a_step(step: Node, candidate: Candidate) -> bool:
    """Whether its label would, with no outline around it."""
    label = candidate.rendering.drawn(label_holder(step)).label
    if label is None:
        return False
    # Otherwise the arrows at its outline would not plainly lead to its label.
    fills_it = (
        step.rect.width - label.rect.width <= _MOST_SPARE_WIDTH
        and step.rect.height - label.rect.height <= _MOST_SPARE_HEIGHT
    )
    is_large = label.font_size >= _SMALLEST_FONT or any(
        size <= label.font_size for size in _font_sizes_at_start(candidate)
    )
    is_chosen = exemptions.is_put_by_agent(step.id, candidate)
    is_unclear = is_chosen and (_is_a_heading(step, candidate) or _has_a_neighbour(step, candidate))
    return fills_it and is_large and not is_unclear


def _is_a_heading(step: Node, candidate: Candidate) -> bool:
    """Whether it has no arrow, and lies above all steps that have an outline."""
    tops = [one.rect.top for one in candidate.rubric.graph.steps if one.shape != "text"]
    is_above = bool(tops) and step.rect.centre[1] < min(tops)
    return is_above and not any(step.id in edge.ends for edge in candidate.graph.edges.values())


def _font_sizes_at_start(candidate: Candidate) -> Iterator[float]:
    rubric = candidate.rubric
    labels = (rubric.rendering.drawn(label_holder(step)).label for step in rubric.graph.steps)
    return (label.font_size for label in labels if label)


def _has_a_neighbour(step: Node, candidate: Candidate) -> bool:
    """Whether a step that does not hold it, an arrow that is not its own, or a stub is close by."""
    label = candidate.rendering.drawn(label_holder(step)).label
    assert label
    room = label.rect.grown(_CLEARANCE)
    for id in candidate.rendering.everything.touching(room):
        other, edge = candidate.graph.nodes.get(id), candidate.graph.edges.get(id)
        is_step = other is not None and other.kind == "step" and not other.rect.holds(step.rect)
        if edge and step.id in edge.ends:
            if length_of(candidate.rendering.route(edge)) < _SHORTEST_ARROW:
                return True
        elif is_step or edge:
            line = candidate.rendering.drawn(id).stroke
            if length_inside(corners("", room, label.angle), line):
                return True
    return False
