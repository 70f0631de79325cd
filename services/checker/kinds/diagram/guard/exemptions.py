"""What an agent had no say in, and so is not blamed for."""

import math
from itertools import islice
from typing import Any

from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge, Node, moved, resized, same_place
from practonaut.kinds.diagram.board.polylines import middle_of
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem, label_holder
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.rendering.board import box_of

# A new step may grow by so much to fit its label, and still lie where the author put it.
_MOST_GROWTH = 1.5
# A text by more, since an action writes it at the default size, whatever the author chose.
_MOST_GROWTH_OF_A_TEXT = 6
_MOST_NEIGHBOURS = 64
# A diamond needs most room: twice the height of its label and of this padding.
_AROUND_A_LABEL = 20


def dictated_parts(guarded: GuardedItem, candidate: Candidate) -> frozenset[str]:
    """Of "line" and "label", those whose contrast comes of the colours that the goal asks for."""
    now = guarded.now
    asked = as_asked(guarded.what, candidate)
    if not asked:
        return frozenset()
    if "stroke" in asked:
        # Actions give a label the colour of its step's stroke.
        label = candidate.rendering.drawn(label_holder(now)).label
        has_that_ink = label is not None and candidate.rubric.palette.same(
            label.ink, now.stroke, "stroke"
        )
        has_old_fill = getattr(now, "fill", "") == getattr(guarded.before, "fill", "")
        is_forced = has_that_ink and ("fill" in asked or has_old_fill)
    else:
        is_forced = guarded.before is not None and "stroke" not in guarded.free
    return frozenset(("line", "label") if is_forced else ("line",))


def may_cover(id: str, guarded: GuardedItem, candidate: Candidate) -> bool:
    """Whether the goal itself has that item lie on the guarded one. No action can restack them."""
    cover = candidate.graph.nodes.get(id)
    rubric = candidate.rubric
    if cover is None or guarded.before is None or cover is guarded.what:
        return False
    if _lies_within_frame(cover, guarded.now, candidate):
        return True
    role = candidate.role(id)
    if _is_where_it_was(cover, candidate):
        return "fill" in as_asked(cover, candidate)
    if _is_where_the_author_put_it(cover, candidate):
        return not cover.fill or "fill" in as_asked(cover, candidate)
    pair = {role, guarded.before.id}
    return any(pair == set(overlap.steps) for overlap in rubric.guard.overlaps)


def _lies_within_frame(step: Node, frame: Node | Edge, candidate: Candidate) -> bool:
    """Flush with the frame's border, its own outline only traces that."""
    if not (isinstance(frame, Node) and frame.kind == "frame" and step.kind == "step"):
        return False
    name = candidate.rendering.drawn(frame.id).label
    is_on_its_name = name is not None and box_of(name).touches(step.rect, -TOLERANCE)
    return frame.rect.grown(TOLERANCE).holds(step.rect) and not is_on_its_name


def labels_may_meet(one: str, other: str, candidate: Candidate) -> bool:
    """Whether the labels of these two items may be written over each other."""
    if _has_fixed_label(one, candidate) and _has_fixed_label(other, candidate):
        return True
    # An author who wrote beside an arrow left no room for the label that an action gives it.
    return any(
        (node := candidate.graph.nodes.get(step)) is not None
        and _is_where_the_author_put_it(node, candidate)
        and _has_label_on_its_middle(arrow, candidate)
        for step, arrow in ((one, other), (other, one))
    )


def is_unmoved(id: str, candidate: Candidate) -> bool:
    return _is_where_it_was(candidate.graph.nodes[id], candidate)


def is_put_by_agent(id: str, candidate: Candidate) -> bool:
    """Whether the agent chose that node's place. Growing to fit a label is the app's doing."""
    node = candidate.graph.nodes[id]
    if _has_place_of_its_like(node, candidate):
        return False
    if before := candidate.rubric.graph.nodes.get(candidate.role(id)):
        has_same_centre = math.dist(before.rect.centre, node.rect.centre) <= TOLERANCE
        is_by_app = has_same_centre or is_reworded_text(id, candidate)
        return moved(before.rect, node.rect) and not is_by_app
    return not _is_where_the_author_put_it(node, candidate)


def is_sized_by_agent(id: str, candidate: Candidate) -> bool:
    """Whether it has another size, and not just the height that the app gives a longer label."""
    node = candidate.graph.nodes[id]
    before = candidate.rubric.graph.nodes.get(candidate.role(id))
    if before is None or node.shape == "text" or not resized(before.rect, node.rect):
        return False
    label = candidate.rendering.drawn(id).label
    if label is None or node.label == before.label:
        return True
    is_as_wide = abs(node.rect.width - before.rect.width) <= TOLERANCE
    return not (is_as_wide and node.rect.height <= 2 * (label.rect.height + _AROUND_A_LABEL))


def is_reworded_text(id: str, candidate: Candidate) -> bool:
    """Whether it is a free text with other words, whose box and arrows the app has adjusted."""
    node = candidate.graph.nodes[id]
    before = candidate.rubric.graph.nodes.get(candidate.role(id))
    return before is not None and node.shape == "text" and node.label != before.label


def should_go(guarded: GuardedItem, candidate: Candidate) -> bool:
    """Whether it is an arrow that the goal has yet to see removed or replaced."""
    before = guarded.before
    if before is None or guarded.is_nameless:
        return False
    return before.id not in candidate.rubric.kept_arrow_ids


def _has_label_on_its_middle(id: str, candidate: Candidate) -> bool:
    """Whether it is an arrow that nobody has bent, with its label where the app puts it."""
    edge = candidate.graph.edges.get(id)
    label = candidate.rendering.drawn(id).label
    if edge is None or label is None:
        return False
    if len(edge.points) == 2:
        return math.dist(label.rect.centre, middle_of(edge.points)) <= TOLERANCE
    olds = candidate.rubric.arrows.at_start.get(frozenset(map(candidate.role, edge.ends)), ())
    has_old_bends = any(old.edge.points[1:-1] == edge.points[1:-1] for old in olds)
    return label.reach == math.inf and has_old_bends


def _has_fixed_label(id: str, candidate: Candidate) -> bool:
    """Whether actions give no say in where that item's label is."""
    label = candidate.rendering.drawn(id).label
    if label is None or id in candidate.rendering.unchanged:
        return True
    edge = candidate.graph.edges.get(id)
    if edge is None:
        return not label.reach and _is_fixed(candidate.graph.captions.get(id, id), candidate)
    has_fixed_ends = all(end and _is_fixed(end, candidate) for end in edge.ends)
    return has_fixed_ends and _has_label_on_its_middle(id, candidate)


def _has_place_of_its_like(node: Node, candidate: Candidate) -> bool:
    """Among equal steps, it may be just where one was, and yet play another's role."""
    start = candidate.rubric.graph.nodes
    near = islice(candidate.rubric.rendering.everything.touching(node.rect), _MOST_NEIGHBOURS)
    olds = (start[id] for id in near if id in start)
    return any(old.label == node.label and same_place(old.rect, node.rect) for old in olds)


def _is_fixed(id: str, candidate: Candidate) -> bool:
    node = candidate.graph.nodes[id]
    return _is_where_it_was(node, candidate) or _is_where_the_author_put_it(node, candidate)


def _is_where_it_was(node: Node, candidate: Candidate) -> bool:
    before = candidate.rubric.graph.nodes.get(candidate.role(node.id))
    return before is not None and same_place(before.rect, node.rect)


def _is_where_the_author_put_it(node: Node, candidate: Candidate) -> bool:
    model = candidate.rubric.resolved.new.get(candidate.role(node.id))
    if model is None or not model.rect.area:
        return False
    growth = _MOST_GROWTH_OF_A_TEXT if node.shape == "text" else _MOST_GROWTH
    return not moved(model.rect, node.rect) and node.rect.area <= growth * model.rect.area


def as_asked(what: Node | Connection, candidate: Candidate) -> set[str]:
    """Of "stroke" and "fill", those with the very shade that an action gives when asked so."""
    rules: list[Any]
    if isinstance(what, Connection):
        rules = [candidate.answered[what].connected] if what in candidate.answered else []
    else:
        rules = candidate.rubric.styles.get(candidate.role(what.id), [])
    now = what.edge if isinstance(what, Connection) else what
    return {
        field.name
        for rule in rules
        for field, wanted in rule.ListFields()
        if field.name in ("stroke", "fill")
        and candidate.rubric.palette.is_given_by(getattr(now, field.name), wanted, field.name)
    }
