"""What only BPMN has: kinds of event, conditions, default flows and attached steps."""

from typing import Any

from practonaut.kinds.diagram.authoring.proposal import Phase, Proposal, Ref
from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.traits import NO_EVENT


def can_be_added(proposal: Proposal, node: Node) -> bool:
    """Whether `add_step` can make a step of this shape, where the author put it."""
    shape = next((one for one in proposal.traits.shapes if one.name == node.shape), None)
    if shape is None or (node.attached_to and not holder_of(proposal, node)):
        return False
    return not shape.events or NO_EVENT in shape.events or bool(event_change(proposal, None, node))


def holder_of(proposal: Proposal, node: Node) -> str:
    """The role of the step that a node of the goal drawing belongs to, if a goal can name it."""
    role = proposal.changes.role_of.get(node.attached_to, "")
    return role if role in proposal.nameable else ""


def is_on_border(proposal: Proposal, node: Node) -> bool:
    return any(one.is_on_border and one.name == node.shape for one in proposal.traits.shapes)


def changes_holder(proposal: Proposal, old: Node, new: Node) -> bool:
    return holder_of(proposal, new) not in ("", old.attached_to)


def depth_of(proposal: Proposal, node: Node) -> int:
    """How many steps a node of the goal drawing belongs to, one within another."""
    holder = proposal.changes.after.nodes.get(node.attached_to)
    return 1 + depth_of(proposal, holder) if holder else 0


def event_change(proposal: Proposal, old: Node | None, new: Node) -> dict[str, str]:
    """The kind to ask for. Another shape makes an event plain, unless its kind is asked for too."""
    is_reshaped = old is None or old.shape != new.shape
    was = NO_EVENT if old is None or is_reshaped else _event(proposal.start, old)
    now = _event(proposal.goal, new)
    kinds = next((one.events for one in proposal.traits.shapes if one.name == new.shape), ())
    return {"event": now} if now != was and now in kinds else {}


def branching_of(items: Items, edge: Edge) -> dict[str, Any]:
    """A flow's condition and its being the default, as far as it has them."""
    flow = items[edge.id]
    found = {name: getattr(flow, name) for name in ("condition", "is_default")}
    return {name: value for name, value in found.items() if value}


def branching_changes(proposal: Proposal, old: Edge | None, new: Edge) -> dict[str, Any]:
    """The fields of `connected` that tell the new flow from the old one."""
    was = branching_of(proposal.start, old) if old else {}
    now = branching_of(proposal.goal, new)
    changes: dict[str, Any] = {}
    if was.get("is_default") != now.get("is_default"):
        changes["is_default"] = "is_default" in now
    if comparable(was.get("condition", "")) != comparable(now.get("condition", "")):
        changes["condition"] = now.get("condition", "")
    return changes


def plan_branching(
    proposal: Proposal, condition: str, role: str, flow: Edge, changes: dict[str, Any]
) -> None:
    """`flow` is as the goal drawing has it, and `role` is how the reference knows it."""
    source = Ref(flow.source)
    if changes.get("is_default"):
        proposal.plan(Phase.ARROWS, condition, "set_default", id=source, flow=Ref(role))
    elif "is_default" in changes:
        # Early, so as not to undo the choice of another default.
        proposal.plan(Phase.UNGROUP, condition, "set_default", id=source)
    # A flow that becomes the default loses its condition.
    text = branching_of(proposal.goal, flow).get("condition", "")
    needs_setting = bool(text) if changes.get("is_default") else "condition" in changes
    if needs_setting:
        proposal.plan(Phase.ARROWS, condition, "set_condition", id=Ref(role), condition=text)


def _event(items: Items, node: Node) -> str:
    return getattr(items[node.id], "event", "") or NO_EVENT
