"""A function for each kind of condition, named as the kind is. It yields what keeps it unmet."""

from collections.abc import Iterator

from practonaut.kinds.diagram.goals.cast import kind_and_body, names_in
from practonaut.services.checker.kinds.diagram.rules import arrows, graph, layout, places, steps
from practonaut.services.checker.kinds.diagram.scene import Fault, Role, Scene, fault
from practonaut.v1.goal_pb2 import Condition

_RULES = {
    field.name: getattr(module, field.name)
    for field in Condition.DESCRIPTOR.oneofs_by_name["kind"].fields
    for module in (steps, arrows, layout, places, graph)
    if hasattr(module, field.name)
}
# These hold all the more when what they name is not there.
_NEGATIVE = ("absent", "not_connected", "not_grouped")


def faults_of(condition: Condition, scene: Scene) -> Iterator[Fault]:
    kind, body = kind_and_body(condition)
    named = [] if kind in _NEGATIVE else [role for _, roles in names_in(body) for role in roles]
    if missing := [role for role in named if role not in scene.at]:
        for role in missing:
            is_frame = scene.case.cast.node(role).kind == "frame"
            yield fault(
                "wrong_frame" if is_frame else "missing_step", "missing_step", what=Role(role)
            )
    elif kind == "connected":
        yield from () if condition.id in scene.claimed else arrows.connected(body, scene)
    else:
        yield from _RULES[kind](body, scene)
