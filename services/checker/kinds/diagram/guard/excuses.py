"""What an agent had no say in, and so is not blamed for."""

import math
from typing import Any

from practonaut.kinds.diagram.board.figures import TOLERANCE, Node, moved, same_place
from practonaut.kinds.diagram.board.polylines import middle_of
from practonaut.services.checker.kinds.diagram.edges import Edge
from practonaut.services.checker.kinds.diagram.guard.subjects import Subject, label_holder
from practonaut.services.checker.kinds.diagram.scene import Scene

# A new step may grow by so much to fit its label, and still lie where the author put it.
_MOST_GROWTH = 1.5
# A text by more, since an action writes it at the default size, whatever the author chose.
_MOST_GROWTH_OF_A_TEXT = 6


def dictated_parts(subject: Subject, scene: Scene) -> frozenset[str]:
    """Of "line" and "label", those whose contrast comes of the colours that the goal asks for."""
    now = subject.now
    asked = _as_asked(subject.what, scene)
    if not asked:
        return frozenset()
    if "stroke" in asked:
        # Actions give a label the colour of its step's stroke.
        label = scene.picture.drawn(label_holder(now)).label
        has_that_ink = label is not None and scene.case.palette.same(
            label.ink, now.stroke, "stroke"
        )
        has_old_fill = getattr(now, "fill", "") == getattr(subject.before, "fill", "")
        is_forced = has_that_ink and ("fill" in asked or has_old_fill)
    else:
        is_forced = subject.before is not None and "stroke" not in subject.free
    return frozenset(("line", "label") if is_forced else ("line",))


def may_cover(id: str, subject: Subject, scene: Scene) -> bool:
    """Whether the goal itself has that item lie on the subject. No action sends it to the back."""
    cover, case = scene.figure.nodes.get(id), scene.case
    if cover is None or subject.before is None or cover is subject.what:
        return False
    role = scene.role(id)
    if _is_where_it_was(cover, scene):
        return "fill" in _as_asked(cover, scene)
    if _is_where_the_author_put_it(cover, scene):
        return not cover.fill or "fill" in _as_asked(cover, scene)
    pair = {role, subject.before.id}
    return any(pair == set(overlap.steps) for overlap in case.guard.overlaps)


def labels_may_meet(one: str, other: str, scene: Scene) -> bool:
    """Whether the labels of these two items may be written over each other."""
    if _has_fixed_label(one, scene) and _has_fixed_label(other, scene):
        return True
    # An author who wrote beside an arrow left no room for the label that an action gives it.
    return any(
        (node := scene.figure.nodes.get(step)) is not None
        and _is_where_the_author_put_it(node, scene)
        and _has_label_on_its_middle(arrow, scene)
        for step, arrow in ((one, other), (other, one))
    )


def _has_label_on_its_middle(id: str, scene: Scene) -> bool:
    """Whether it is an arrow that nobody has bent, with its label where the app puts it."""
    link, label = scene.figure.links.get(id), scene.picture.drawn(id).label
    if link is None or label is None:
        return False
    if len(link.points) == 2:
        return math.dist(label.rect.centre, middle_of(link.points)) <= TOLERANCE
    olds = scene.case.arrows.at_start.get(frozenset(map(scene.role, link.ends)), ())
    has_old_bends = any(old.link.points[1:-1] == link.points[1:-1] for old in olds)
    return label.reach == math.inf and has_old_bends


def _has_fixed_label(id: str, scene: Scene) -> bool:
    """Whether actions give no say in where that item's label is."""
    label = scene.picture.drawn(id).label
    if label is None or id in scene.picture.unchanged:
        return True
    link = scene.figure.links.get(id)
    if link is None:
        return not label.reach and _is_fixed(scene.figure.captions.get(id, id), scene)
    has_fixed_ends = all(end and _is_fixed(end, scene) for end in link.ends)
    return has_fixed_ends and _has_label_on_its_middle(id, scene)


def _is_fixed(id: str, scene: Scene) -> bool:
    node = scene.figure.nodes[id]
    return _is_where_it_was(node, scene) or _is_where_the_author_put_it(node, scene)


def _is_where_it_was(node: Node, scene: Scene) -> bool:
    before = scene.case.figure.nodes.get(scene.role(node.id))
    return before is not None and same_place(before.rect, node.rect)


def _is_where_the_author_put_it(node: Node, scene: Scene) -> bool:
    model = scene.case.cast.new.get(scene.role(node.id))
    if model is None or not model.rect.area:
        return False
    growth = _MOST_GROWTH_OF_A_TEXT if node.shape == "text" else _MOST_GROWTH
    return not moved(model.rect, node.rect) and node.rect.area <= growth * model.rect.area


def _as_asked(what: Node | Edge, scene: Scene) -> set[str]:
    """Of "stroke" and "fill", those with the very shade that an action gives when asked so."""
    rules: list[Any]
    if isinstance(what, Edge):
        rules = [scene.answered[what].connected] if what in scene.answered else []
    else:
        rules = scene.case.styles.get(scene.role(what.id), [])
    now = what.link if isinstance(what, Edge) else what
    return {
        field.name
        for rule in rules
        for field, wanted in rule.ListFields()
        if field.name in ("stroke", "fill")
        and scene.case.palette.is_given_by(getattr(now, field.name), wanted, field.name)
    }
