"""Guards steps, frames, scenery and groups."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.graph import TOLERANCE, Node, resized, shares_an_anchor
from practonaut.kinds.diagram.board.polylines import angle_between
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard import fields
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import (
    RawMistake,
    RoleRef,
    Word,
    mistake,
)

_TIGHT_TOLERANCE = 0.5


def mistakes(candidate: Candidate) -> Iterator[RawMistake]:
    rubric = candidate.rubric
    for role, before in rubric.graph.nodes.items():
        free = rubric.free[role]
        after = candidate.at.get(role)
        if after is None:
            if "presence" not in free:
                yield RawMistake("bystander_changed", "gone", {"what": RoleRef(role)}, "presence")
        elif not _is_untouched(before, after, candidate):
            for aspect in _differences(before, after, free, candidate):
                if aspect not in free:
                    yield changed(after, aspect)
            told = _told(before, after, rubric.palette)
            yield from fields.of_kept(GuardedItem(after, before, free | told), rubric)
    for role in rubric.resolved.new:
        if role in candidate.at:
            yield from fields.of_new(
                GuardedItem(candidate.at[role], None, rubric.free[role]), rubric
            )
    yield from _unmatched(candidate)
    yield from _groups(candidate)


def changed(what: Any, aspect: str) -> RawMistake:
    return RawMistake(
        "bystander_changed", "changed", {"what": what, "aspect": Word(aspect)}, aspect
    )


def _told(before: Node, after: Node, palette: Palette) -> set[str]:
    """The aspects that have changed. Fields follow them, and one mistake should be told once."""
    changes = {
        "stroke": not palette.same(before.stroke, after.stroke, "stroke"),
        "fill": not palette.same(before.fill, after.fill, "fill"),
        "shape": before.shape != after.shape,
        "size": resized(before.rect, after.rect) and after.shape != "text",
    }
    return {aspect for aspect, has_changed in changes.items() if has_changed}


def _is_untouched(before: Node, after: Node, candidate: Candidate) -> bool:
    return before == after and _is_held_alike(before, after, candidate)


def _is_held_alike(before: Node, after: Node, candidate: Candidate) -> bool:
    return (candidate.role(after.frame), candidate.role(after.attached_to)) == (
        before.frame,
        before.attached_to,
    )


def _differences(before: Node, after: Node, free: set[str], candidate: Candidate) -> Iterator[str]:
    is_colour = candidate.rubric.palette.same
    old = before.rect
    new = after.rect
    # A free text's size is the app's measurement of its label, and no more.
    is_text = before.shape == after.shape == "text"
    is_reworded = "label" in free or before.label != after.label
    # Where room is scarce, a few pixels off each step would be a way to cheat.
    slack = _TIGHT_TOLERANCE if candidate.rubric.room_matters and not is_text else TOLERANCE
    differs = {
        "label": before.label != after.label,
        "shape": before.shape != after.shape,
        "stroke": not is_colour(after.stroke, before.stroke, "stroke"),
        "fill": not is_colour(after.fill, before.fill, "fill"),
        "size": resized(old, new, slack) and not (is_text and is_reworded),
        "place": not (shares_an_anchor(old, new) or (is_text and is_reworded and old.touches(new))),
        "frame": not _is_held_alike(before, after, candidate),
        "looks": before.locked != after.locked or _is_turned(before, after),
    }
    return (aspect for aspect, is_different in differs.items() if is_different)


def _is_turned(before: Node, after: Node) -> bool:
    """Whether turning has moved its corners."""
    radius = math.hypot(after.rect.width, after.rect.height) / 2
    return angle_between(before.angle, after.angle) * radius > TOLERANCE


def _unmatched(candidate: Candidate) -> Iterator[RawMistake]:
    unmatched = [node for node in candidate.unmatched if node.id not in candidate.captions]
    for extra in candidate.rubric.guard.extras:
        centre = Rect.of(extra.near).centre
        if alike := [node for node in unmatched if node.shape == extra.kind]:
            unmatched.remove(min(alike, key=lambda node: math.dist(node.rect.centre, centre)))
    unasked = {node.id for node in unmatched}
    for node in (node for node in candidate.unmatched if node.id not in unasked):
        extra_item = GuardedItem(node, None, candidate.rubric.free_for_new, is_nameless=True)
        yield from fields.of_new(extra_item, candidate.rubric)
    for node in unmatched:
        yield mistake(
            "wrong_frame" if node.kind == "frame" else "extra_step", "extra_step", what=node
        )


def _groups(candidate: Candidate) -> Iterator[RawMistake]:
    rubric = candidate.rubric
    if not (rubric.graph.groups or candidate.graph.groups):
        return
    stayers = candidate.at.keys() & rubric.graph.nodes.keys()
    guarded = frozenset(role for role in stayers if "group" not in rubric.free[role])

    def guarded_sets(groups: Iterable[Iterable[str]]) -> set[frozenset[str]]:
        return {members for group in groups if len(members := guarded.intersection(group)) > 1}

    before = guarded_sets(rubric.graph.groups.values())
    after = guarded_sets(
        map(candidate.role, members) for members in candidate.graph.groups.values()
    )
    asked = [
        one.grouped.steps or one.not_grouped.steps for one in rubric.conditions if not one.stays
    ]
    for members in sorted(before ^ after, key=sorted):
        steps = {role for role in members if candidate.at[role].kind == "step"}
        if not any(one and steps == guarded.intersection(one) - (members - steps) for one in asked):
            nodes = [node for role, node in candidate.at.items() if role in members]
            is_new = RawMistake("bystander_changed", "extra_group", {"what": nodes}, "group")
            yield is_new if members in after else changed(nodes, "group")
