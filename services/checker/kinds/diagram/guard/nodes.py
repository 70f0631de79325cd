"""Guards steps, frames, scenery and groups."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.figures import TOLERANCE, Node, resized
from practonaut.kinds.diagram.board.lines import span
from practonaut.kinds.diagram.board.polylines import angle_between
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard import fields
from practonaut.services.checker.kinds.diagram.guard.subjects import Subject
from practonaut.services.checker.kinds.diagram.scene import Fault, Role, Scene, Word, fault


def faults(scene: Scene) -> Iterator[Fault]:
    case = scene.case
    for role, before in case.figure.nodes.items():
        free, after = case.free[role], scene.at.get(role)
        if after is None:
            if "presence" not in free:
                yield Fault("bystander_changed", "gone", {"what": Role(role)}, "presence")
        elif not _is_untouched(before, after, scene):
            for aspect in _differences(before, after, free, scene):
                if aspect not in free:
                    yield changed(after, aspect)
            told = _told(before, after, case.palette)
            yield from fields.of_kept(Subject(after, before, free | told), case)
    for role in case.cast.new:
        if role in scene.at:
            yield from fields.of_new(Subject(scene.at[role], None, case.free[role]), case)
    yield from _strangers(scene)
    yield from _groups(scene)


def changed(what: Any, aspect: str) -> Fault:
    return Fault("bystander_changed", "changed", {"what": what, "aspect": Word(aspect)}, aspect)


def _told(before: Node, after: Node, palette: Palette) -> set[str]:
    """The aspects that have changed. Fields follow them, and one mistake should be told once."""
    changes = {
        "stroke": not palette.same(before.stroke, after.stroke, "stroke"),
        "fill": not palette.same(before.fill, after.fill, "fill"),
        "shape": before.shape != after.shape,
        "size": resized(before.rect, after.rect) and after.shape != "text",
    }
    return {aspect for aspect, has_changed in changes.items() if has_changed}


def _is_untouched(before: Node, after: Node, scene: Scene) -> bool:
    return before == after and _is_held_alike(before, after, scene)


def _is_held_alike(before: Node, after: Node, scene: Scene) -> bool:
    return (scene.role(after.frame), scene.role(after.attached_to)) == (
        before.frame,
        before.attached_to,
    )


def _differences(before: Node, after: Node, free: set[str], scene: Scene) -> Iterator[str]:
    is_colour, old, new = scene.case.palette.same, before.rect, after.rect
    # Whichever handle resizes a step, an edge or the centre stays on each axis.
    anchored = all(
        min(abs(a - c), abs(b - d), abs(a + b - c - d) / 2) <= TOLERANCE
        for (a, b), (c, d) in ((span(old, axis), span(new, axis)) for axis in ("row", "column"))
    )
    # A free text's size is the app's measurement of its label, and no more.
    is_text = before.shape == after.shape == "text"
    is_reworded = "label" in free or before.label != after.label
    # Where room is scarce, a few pixels off each step would be a way to cheat.
    slack = 0.5 if scene.case.room_matters and not is_text else TOLERANCE
    differs = {
        "label": before.label != after.label,
        "shape": before.shape != after.shape,
        "stroke": not is_colour(after.stroke, before.stroke, "stroke"),
        "fill": not is_colour(after.fill, before.fill, "fill"),
        "size": resized(old, new, slack) and not (is_text and is_reworded),
        "place": not (anchored or (is_text and is_reworded and old.touches(new))),
        "frame": not _is_held_alike(before, after, scene),
        "looks": before.locked != after.locked or _is_turned(before, after),
    }
    return (aspect for aspect, is_different in differs.items() if is_different)


def _is_turned(before: Node, after: Node) -> bool:
    """Whether turning has moved its corners."""
    radius = math.hypot(after.rect.width, after.rect.height) / 2
    return angle_between(before.angle, after.angle) * radius > TOLERANCE


def _strangers(scene: Scene) -> Iterator[Fault]:
    strangers = [node for node in scene.strangers if node.id not in scene.captions]
    for extra in scene.case.guard.extras:
        centre = Rect.of(extra.near).centre
        if alike := [node for node in strangers if node.shape == extra.kind]:
            strangers.remove(min(alike, key=lambda node: math.dist(node.rect.centre, centre)))
    unasked = {node.id for node in strangers}
    for node in (node for node in scene.strangers if node.id not in unasked):
        extra_subject = Subject(node, None, scene.case.free_for_new, is_nameless=True)
        yield from fields.of_new(extra_subject, scene.case)
    for node in strangers:
        yield fault(
            "wrong_frame" if node.kind == "frame" else "extra_step", "extra_step", what=node
        )


def _groups(scene: Scene) -> Iterator[Fault]:
    case = scene.case
    if not (case.figure.groups or scene.figure.groups):
        return
    stayers = scene.at.keys() & case.figure.nodes.keys()
    guarded = frozenset(role for role in stayers if "group" not in case.free[role])

    def guarded_sets(groups: Iterable[Iterable[str]]) -> set[frozenset[str]]:
        return {members for group in groups if len(members := guarded.intersection(group)) > 1}

    before = guarded_sets(case.figure.groups.values())
    after = guarded_sets(map(scene.role, members) for members in scene.figure.groups.values())
    asked = [one.grouped.steps or one.not_grouped.steps for one in case.conditions if not one.stays]
    for members in sorted(before ^ after, key=sorted):
        steps = {role for role in members if scene.at[role].kind == "step"}
        if not any(one and steps == guarded.intersection(one) - (members - steps) for one in asked):
            nodes = [node for role, node in scene.at.items() if role in members]
            is_new = Fault("bystander_changed", "extra_group", {"what": nodes}, "group")
            yield is_new if members in after else changed(nodes, "group")
