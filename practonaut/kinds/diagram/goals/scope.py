"""What a goal leaves free: what its conditions ask to change, and what its guard lists."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from practonaut.kinds.diagram.goals.resolving import FOR_NEW, ResolvedGoal, kind_and_body, names_in
from practonaut.v1.goal_pb2 import Freedom, Goal

# The kinds of condition that put one step somewhere, in relation to others.
PLACING = ("between", "after", "beside")
_STYLES = ("shape", "stroke", "fill", "event")
# Steps that are attached to attached steps are followed so far.
_DEEPEST = 8
# What each kind of condition lets change about the steps that it names. See also `_freed`.
_FREED_BY = {
    "absent": ("presence",),
    "labelled": ("label", "size"),
    "sized": ("size",),
    "in_frame": ("place", "frame"),
    "inside": ("place", "frame"),
    "together": ("place", "frame"),
    "apart": ("place", "frame"),
    "aligned": ("place",),
    "ordered": ("place",),
    "evenly_spaced": ("place",),
}


def freedoms(resolved: ResolvedGoal) -> dict[str, set[str]]:
    """The free aspects of each role. "style" stands for "shape", "stroke", "fill" and "event"."""
    free: dict[str, set[str]] = defaultdict(set)
    for condition in resolved.goal.conditions:
        if not condition.stays:
            for role, aspects in _freed(resolved, *kind_and_body(condition)):
                free[role].update(aspects)
    for freedom in resolved.goal.guard.free:
        for role in freedom.of or (*resolved.start.nodes, *resolved.start.edges):
            free[role].update(freedom.aspects, _STYLES if "style" in freedom.aspects else ())
    for node in resolved.start.nodes.values():
        if node.frame and "presence" in free[node.frame]:
            free[node.id].add("frame")
        holder = resolved.start.nodes.get(node.attached_to)
        if holder and "shape" in free[holder.id]:
            # Its border may move, and what sits on it moves along.
            free[node.id].add("place")
        for _ in range(_DEEPEST):
            if holder:
                free[node.id] |= free[holder.id] & {"place", "presence"}
                holder = resolved.start.nodes.get(holder.attached_to)
    return free


def told_aspects(freedom: Freedom) -> list[str]:
    """Those that an agent is told of. The others only let the author's own file pass."""
    told = (one for one in freedom.aspects if not one.startswith((FOR_NEW, "undrawn")))
    return list(dict.fromkeys(aspect.partition(":")[0] for aspect in told))


def routes_matter(goal: Goal) -> bool:
    """Whether it is judged on how arrows are drawn, and not only on what they join."""
    return any(condition.HasField("no_crossing") for condition in goal.conditions)


def _freed(resolved: ResolvedGoal, kind: str, body: Any) -> Iterator[tuple[str, tuple[str, ...]]]:
    if kind == "styled":
        styles = tuple(style for style in _STYLES if body.HasField(style))
        # The app gives a step that it replaces the standard size.
        is_replaced = "shape" in styles or "event" in styles
        yield body.step, (*styles, "size") if is_replaced else styles
    elif kind == "attached":
        yield body.step, ("place", "frame")
    elif kind == "frame_named":
        yield body.frame, ("label",)
    elif kind in PLACING:
        yield body.step, ("place",)
    elif kind in _FREED_BY:
        named = dict(names_in(body))
        roles = named.get("steps") or [role for names in named.values() for role in names]
        # "The new step is to the right of Pay" does not ask for Pay to move.
        places_new = _FREED_BY[kind] == ("place",) and not resolved.new.keys().isdisjoint(roles)
        if not places_new and (kind == "absent" or named.keys() != {"frame"}):
            yield from ((role, _FREED_BY[kind]) for role in roles)
