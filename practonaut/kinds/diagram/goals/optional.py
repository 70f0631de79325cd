"""Changes that a goal allows without asking for them, and what depends on what."""

from collections.abc import Collection

from practonaut.kinds.diagram.board.graph import Graph
from practonaut.kinds.diagram.goals.resolving import ResolvedGoal, all_names
from practonaut.v1.goal_pb2 import Absent, Goal


def prerequisites(resolved: ResolvedGoal) -> dict[str, set[str]]:
    """By each condition's id, those that it goes with.

    They ask for the new steps and frames that it names, or remove a step with which it goes.
    """
    conditions = (*resolved.goal.conditions, *resolved.goal.guard.optional)
    removed_by = {one.absent.step: one.id for one in conditions if one.absent.step}
    found = {}
    for condition in conditions:
        roles = all_names(condition)
        asking = {resolved.introduced_by[role] for role in roles if role in resolved.new}
        holders = _holders(resolved.start, condition.absent)
        removing = {removed_by[step] for step in holders if step in removed_by}
        found[condition.id] = (asking | removing) - {condition.id}
    return found


def _holders(start: Graph, absent: Absent) -> Collection[str]:
    """The steps that an item is attached to: an arrow's ends, or a boundary event's activity."""
    if arrow := start.edges.get(absent.arrow):
        return arrow.ends
    step = start.nodes.get(absent.step)
    return [step.attached_to] if step else []


def with_dependents(resolved: ResolvedGoal, ids: Collection[str]) -> set[str]:
    """These conditions, and all that make no sense without them."""
    needs = prerequisites(resolved)
    found = set(ids)
    while more := {id for id, needed in needs.items() if needed & found} - found:
        found |= more
    return found


def asking_for(resolved: ResolvedGoal, ids: Collection[str]) -> Goal:
    """The goal that asks for these of its optional changes, and knows nothing of the others."""
    written = resolved.written.guard
    with_roles = resolved.goal.guard
    left_out = {one.id for one in written.optional if one.id not in ids}
    absent = {role for role, id in resolved.introduced_by.items() if id in left_out}
    goal = Goal()
    goal.CopyFrom(resolved.written)
    goal.conditions.extend(one for one in written.optional if one.id in ids)
    del goal.guard.optional[:], goal.guard.free[:], goal.guard.overlaps[:]
    for freedom, roles in zip(written.free, with_roles.free, strict=True):
        names = [n for n, role in zip(freedom.of, roles.of, strict=True) if role not in absent]
        # One that names nothing frees everything.
        if names or not freedom.of:
            goal.guard.free.add(of=names, aspects=freedom.aspects)
    for overlap, pair in zip(written.overlaps, with_roles.overlaps, strict=True):
        if absent.isdisjoint(pair.steps):
            goal.guard.overlaps.append(overlap)
    return goal
