"""A function for each kind of condition, named as the kind is. It yields what keeps it unmet."""

from collections.abc import Iterator

from practonaut.kinds.diagram.goals.resolving import kind_and_body, names_in
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, RoleRef, mistake
from practonaut.services.checker.kinds.diagram.rules import arrows, graph, layout, places, steps
from practonaut.v1.goal_pb2 import Condition

_RULES = {
    field.name: getattr(module, field.name)
    for field in Condition.DESCRIPTOR.oneofs_by_name["kind"].fields
    for module in (steps, arrows, layout, places, graph)
    if hasattr(module, field.name)
}
# These hold all the more when what they name is not there.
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
    elif kind == "connected":
        yield from () if condition.id in candidate.claimed else arrows.connected(body, candidate)
    else:
        yield from _RULES[kind](body, candidate)
