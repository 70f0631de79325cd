"""The new arrangement as conditions: rows, columns, order and size."""

import math
from collections.abc import Iterator

from practonaut.kinds.diagram.authoring.proposal import Proposal
from practonaut.kinds.diagram.board.graph import TOLERANCE, Node, moved, resized
from practonaut.kinds.diagram.board.lines import gaps, in_line, is_even, span
from practonaut.kinds.diagram.board.rects import Rect

# The share of a change in size that an answer may fall short by.
_SLACK = 0.1
_MOST_NEIGHBOURS = 8


def propose(proposal: Proposal) -> None:
    changes = proposal.changes
    steps = {r: n for n in changes.after.steps if (r := changes.role_of[n.id]) in proposal.nameable}
    start = {role: changes.before.nodes[role] for role in steps if role in changes.became}
    placed = {
        role
        for role, node in steps.items()
        if role not in start or moved(start[role].rect, node.rect)
    }
    placed -= {role for role, node in start.items() if node.locked}
    unexplained = set(placed)

    def ask_if_new(kind: str, roles: list[str], axis: str) -> bool:
        holds = {"aligned": in_line, "ordered": _in_order, "evenly_spaced": is_even}[kind]
        held = start.keys() >= {*roles} and holds([start[role].rect for role in roles], axis)
        if is_new := not held and holds([steps[role].rect for role in roles], axis):
            proposal.ask(
                kind, steps=[*map(proposal.name, roles)], axis=axis if axis == "column" else ""
            )
            unexplained.difference_update(roles)
        return is_new

    for axis in "row", "column":
        for line in _lines(steps, placed, axis):
            ask_if_new("aligned", line, axis)
            ask_if_new("ordered", line, axis)
            if len(line) > 2:
                ask_if_new("evenly_spaced", line, axis)
    for role in sorted(unexplained):
        near = sorted(
            steps.keys() - {role},
            key=lambda r: (math.dist(steps[r].rect.centre, steps[role].rect.centre), r),
        )
        tries = (
            (pair, axis)
            for other in near[:_MOST_NEIGHBOURS]
            for axis in ("row", "column")
            for pair in ([role, other], [other, role])
        )
        for pair, axis in tries:
            if ask_if_new("ordered", pair, axis):
                break
    for role, old in start.items():
        new = steps[role]
        if (
            resized(old.rect, new.rect)
            and (old.label, old.shape) == (new.label, new.shape)
            and old.shape != "text"
        ):
            _ask_size(proposal, old, new)


def _in_order(rects: list[Rect], axis: str) -> bool:
    return min(gaps(rects, axis)) >= -TOLERANCE


def _lines(steps: dict[str, Node], placed: set[str], axis: str) -> Iterator[list[str]]:
    """Each row or column, in order, that a placed step is part of."""
    left = sorted(steps, key=lambda role: (span(steps[role].rect, axis), role))
    for first in sorted(placed):
        line = [first] if first in left else []
        for role in left if line else ():
            rects = [steps[one].rect for one in (*line, role)]
            if (
                role != first
                and in_line(rects, axis)
                and _in_order(sorted(rects, key=lambda r: span(r, axis)), axis)
            ):
                line.append(role)
        if len(line) > 1:
            yield [role for role in left if role in line]
            left = [role for role in left if role not in line]


def _ask_size(proposal: Proposal, old: Node, new: Node) -> None:
    bounds = {}
    for side in "width", "height":
        was, now = getattr(old.rect, side), getattr(new.rect, side)
        if abs(now - was) > 2 * TOLERANCE:
            bounds[f"{'min' if now > was else 'max'}_{side}"] = round(now - (now - was) * _SLACK)
    if bounds and proposal.offers("resize_step") and not old.locked:
        proposal.ask("sized", step=proposal.name(old.id), **bounds)
