"""A rule for each kind of condition. It yields the mistakes that keep the condition unmet."""

from collections.abc import Callable, Iterator
from typing import Any

from practonaut.kinds.diagram.goals.resolving import kind_and_body, names_in
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, RoleRef, mistake
from practonaut.services.checker.kinds.diagram.rules import (
    ambiguity,
    arrows,
    graph,
    layout,
    places,
    steps,
)
from practonaut.v1.goal_pb2 import Condition

Rule = Callable[[Any, Candidate], Iterator[RawMistake]]

# By the condition's field in `goal.proto`. A rule is only called if all that it names is there.
RULES: dict[str, Rule] = {
    "exists": steps.exists,
    "absent": steps.absent,
    "labelled": steps.labelled,
    "styled": steps.styled,
    "sized": steps.sized,
    "attached": steps.attached,
    "in_frame": steps.in_frame,
    "frame_named": steps.frame_named,
    "grouped": steps.grouped,
    "not_grouped": steps.not_grouped,
    "together": steps.together,
    "apart": steps.apart,
    "follows_legend": steps.follows_legend,
    "connected": arrows.connected,
    "not_connected": arrows.not_connected,
    "none_loose": arrows.none_loose,
    "aligned": layout.aligned,
    "ordered": layout.ordered,
    "evenly_spaced": layout.evenly_spaced,
    "inside": layout.inside,
    "no_overlap": layout.no_overlap,
    "no_crossing": layout.no_crossing,
    "between": places.between,
    "after": places.after,
    "beside": places.beside,
    "reachable": graph.reachable,
    "acyclic": graph.acyclic,
    "degree": graph.degree,
}
# The exceptions: these are met, not failed, if what they name is missing.
_NEGATIVE = ("absent", "not_connected", "not_grouped")


def mistakes_of(condition: Condition, candidate: Candidate) -> Iterator[RawMistake]:
    kind, body = kind_and_body(condition)
    named = [] if kind in _NEGATIVE else [role for _, roles in names_in(body) for role in roles]
    if missing := [role for role in named if role not in candidate.at]:
        for role in missing:
            is_frame = candidate.rubric.resolved.node(role).kind == "frame"
            yield mistake(
                "wrong_frame" if is_frame else "missing_step", "missing_step", what=RoleRef(role)
            )
    elif condition.id not in candidate.claimed:
        # A `connected` condition that has claimed an arrow is met already.
        yield from RULES[kind](body, candidate)
    # The start may be drawn so. What only stays true is held to this once the rest is done.
    if kind == "acyclic" and not missing and (not condition.stays or _is_all_else_met(candidate)):
        yield from graph.seeming_cycles(body, candidate)
    yield from ambiguity.mistakes(condition, candidate)


def _is_all_else_met(candidate: Candidate) -> bool:
    asked = (one for one in candidate.rubric.conditions if not one.stays)
    return not any(next(mistakes_of(one, candidate), None) for one in asked)
