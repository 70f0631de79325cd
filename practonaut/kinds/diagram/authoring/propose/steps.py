"""Steps and frames that come, go or change."""

import re
from typing import Any

from practonaut.kinds.diagram.authoring.proposal import Phase, Proposal, Ref
from practonaut.kinds.diagram.authoring.propose import details
from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.graph import Node, moved, resized
from practonaut.kinds.diagram.board.rects import Rect

# The action that deletes each kind of node. Scenery has none.
DELETE_ACTIONS = {"step": "delete_step", "frame": "delete_frame"}
_HEX = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})")


def propose(proposal: Proposal) -> None:
    changes = proposal.changes
    shapes = {shape.name for shape in proposal.traits.shapes}
    # Frames and holders come before what they hold.
    for node in sorted(
        changes.added, key=lambda n: (n.kind != "frame", details.depth_of(proposal, n))
    ):
        if node.kind == "frame" and proposal.offers("add_frame"):
            _add_frame(proposal, node)
        elif node.kind == "step" and details.can_be_added(proposal, node):
            _add_step(proposal, node)
    for old, new in sorted(changes.pairs, key=lambda pair: details.depth_of(proposal, pair[1])):
        if old.kind == "frame" and old.label != new.label and not old.locked:
            id = proposal.ask("frame_named", frame=proposal.name(old.id), name=new.label)
            proposal.plan(Phase.FRAMES, id, "rename_frame", id=Ref(old.id), name=new.label)
        elif old.kind == "step" and not old.locked:
            _relabel(proposal, old, new)
            _restyle(proposal, old, new, shapes)
            _arrange(proposal, old, new)
    for old in changes.removed:
        action = DELETE_ACTIONS.get(old.kind)
        if action and not old.locked and proposal.offers(action):
            id = proposal.ask("absent", **{old.kind: proposal.name(old.id)})
            goes_along = old.attached_to and old.attached_to not in changes.became
            for gone in () if goes_along else filter(None, (old, old.caption)):
                proposal.plan(Phase.DELETE, id, action, id=Ref(gone.id))


def colour_changes(proposal: Proposal, old: Any, new: Any, *aspects: str) -> dict[str, str]:
    """A colour's name, or its hex where the name would not tell it from the old one."""
    palette = Palette(proposal.traits)
    found = {}
    for aspect in aspects if proposal.traits.palette else ():
        was, now = getattr(old, aspect, ""), getattr(new, aspect)
        name = palette.name_of(now, aspect)
        if not palette.same(now, was, aspect) and (
            _HEX.fullmatch(now) or now in ("", "transparent")
        ):
            found[aspect] = now if palette.matches(was, name, aspect) else name
    return found


def _add_frame(proposal: Proposal, node: Node) -> None:
    role = f"@{node.id}"
    name = proposal.name(role)
    id = proposal.ask("frame_named", frame=name if name != node.label else "", name=node.label)
    proposal.plan(Phase.FRAMES, id, "add_frame", role, name=node.label, **_sized(node.rect))
    proposal.nameable.add(role)


def _add_step(proposal: Proposal, node: Node) -> None:
    role = f"@{node.id}"
    box = _sized(node.rect)
    name = proposal.name(role)
    style = colour_changes(proposal, None, node, "stroke", "fill")
    style |= details.event_change(proposal, None, node)
    given = name if name != node.label else ""
    id = proposal.ask("exists", label=node.label, shape=node.shape, name=given, near=box)
    proposal.nameable.add(role)
    if node.caption:
        proposal.note("text_on_new_box", node)
    if style:
        proposal.ask("styled", step=name, **style)
    frame = _frame_of(proposal, node)
    if frame:
        proposal.ask("in_frame", steps=[name], frame=proposal.name(frame))
    size = {} if node.shape == "text" else {"width": box["width"], "height": box["height"]}
    where = _place(proposal, node, frame) | ({"frame": Ref(frame)} if frame else {})
    looks = {"label": _typed(proposal, node), "shape": node.shape, **size, **style}
    if holder := details.holder_of(proposal, node):
        proposal.ask("attached", step=name, holder=proposal.name(holder))
        proposal.plan(Phase.ATTACH, id, "add_step", role, **looks, **where, attached_to=Ref(holder))
    else:
        proposal.plan(Phase.STEPS, id, "add_step", role, **looks, **where)


def _relabel(proposal: Proposal, old: Node, new: Node) -> None:
    if old.label == new.label:
        return
    id = proposal.ask("labelled", step=proposal.name(old.id), label=new.label)
    if old.caption or new.caption:
        proposal.note("text_on_box", new)
    if old.caption and not new.label:
        proposal.plan(Phase.DELETE, id, "delete_step", id=Ref(old.caption.id))
        return
    holder = Ref((old.caption or old).id)
    proposal.plan(Phase.STEPS, id, "rename_step", id=holder, label=_typed(proposal, new))
    if old.caption and new.caption and not moved(old.rect, new.rect):
        spot = new.caption.rect.as_box()
        proposal.plan(Phase.STEPS, id, "move_step", id=holder, x=spot["x"], y=spot["y"])


def _restyle(proposal: Proposal, old: Node, new: Node, shapes: set[str]) -> None:
    style = colour_changes(proposal, old, new, "stroke", "fill")
    if old.shape != new.shape and {old.shape, new.shape} <= shapes:
        style["shape"] = new.shape
    if "shape" in style or old.shape == new.shape:
        style |= details.event_change(proposal, old, new)
    if style:
        id = proposal.ask("styled", step=proposal.name(old.id), **style)
        proposal.plan(Phase.ARRANGE, id, "set_style", id=Ref(old.id), **style)


def _arrange(proposal: Proposal, old: Node, new: Node) -> None:
    frame = _frame_of(proposal, new)
    box = _sized(new.rect)
    place = _place(proposal, new, frame)
    id = ""
    leaves = old.frame in proposal.changes.became and not new.frame
    if details.changes_holder(proposal, old, new):
        holder = proposal.name(details.holder_of(proposal, new))
        id = proposal.ask("attached", step=proposal.name(old.id), holder=holder)
        proposal.plan(Phase.ATTACH, id, "move_step", id=Ref(old.id), **place)
    elif (frame and frame != old.frame) or leaves:
        id = proposal.ask(
            "in_frame", steps=[proposal.name(old.id)], frame=frame and proposal.name(frame)
        )
        target = Ref(frame) if frame else None
        proposal.plan(Phase.STEPS, id, "set_frame", id=Ref(old.id), frame=target, **place)
    elif place and not old.attached_to and moved(old.rect, new.rect):
        proposal.plan(Phase.ARRANGE, "", "move_step", id=Ref(old.id), **place)
    elif place and _moves_within_its_holder(proposal, old, new):
        proposal.plan(Phase.ATTACH, "", "move_step", id=Ref(old.id), **place)
    if old.caption and place and (id or moved(old.rect, new.rect)):
        text = (new.caption or old.caption).rect
        home = (new if new.caption else old).rect
        spot = {
            "x": place["x"] + round(text.left - home.left),
            "y": place["y"] + round(text.top - home.top),
        }
        proposal.plan(Phase.STEPS, id, "move_step", id=Ref(old.caption.id), **spot)
    if resized(old.rect, new.rect) and _is_worth_resizing(proposal, old, new):
        proposal.plan(
            Phase.ARRANGE,
            "",
            "resize_step",
            id=Ref(old.id),
            width=box["width"],
            height=box["height"],
        )


def _moves_within_its_holder(proposal: Proposal, old: Node, new: Node) -> bool:
    changes = proposal.changes
    if not old.attached_to or details.holder_of(proposal, new) != old.attached_to:
        return False
    was_in, is_in = changes.before.nodes[old.attached_to].rect, changes.became[old.attached_to].rect
    x = old.rect.left + is_in.left - was_in.left
    y = old.rect.top + is_in.top - was_in.top
    carried_to = Rect.at(x, y, old.rect.width, old.rect.height)
    return moved(carried_to, new.rect) and not details.is_on_border(proposal, new)


def _is_worth_resizing(proposal: Proposal, old: Node, new: Node) -> bool:
    """An app that has holders resizes only those, and only while they are expanded."""
    if not proposal.traits.holders:
        return old.shape != "text" and proposal.offers("resize_step")
    held = (one for one in proposal.changes.after.steps if one.attached_to == new.id)
    has_grown = new.rect.width >= old.rect.width and new.rect.height >= old.rect.height
    return has_grown and not all(details.is_on_border(proposal, one) for one in held)


def _frame_of(proposal: Proposal, node: Node) -> str:
    frame = proposal.changes.after.nodes.get(node.frame)
    role = (
        proposal.changes.role_of[frame.id]
        if frame and frame.rect.holds_centre_of(node.rect)
        else ""
    )
    return role if role in proposal.nameable else ""


def _place(proposal: Proposal, node: Node, frame: str) -> dict[str, int]:
    """Where the author put it. No action moves a frame, so that is taken relative to its own."""
    changes = proposal.changes
    rect = node.rect
    if holder := changes.after.nodes.get(node.attached_to):
        corner = _place(proposal, holder, _frame_of(proposal, holder))
        offset = {"x": rect.left - holder.rect.left, "y": rect.top - holder.rect.top}
        return {axis: at + round(offset[axis]) for axis, at in corner.items()}
    if old := changes.before.nodes.get(frame):
        new = changes.became[frame].rect
        x, y = rect.left + old.rect.left - new.left, rect.top + old.rect.top - new.top
        rect = Rect.at(x, y, rect.width, rect.height)
    around = [
        one
        for one in changes.before.nodes.values()
        if one.kind == "frame" and one.rect.holds_centre_of(rect)
    ]
    fits = old in around if old else frame or not any(one.id in changes.became for one in around)
    return {"x": round(rect.left), "y": round(rect.top)} if fits else {}


def _sized(rect: Rect) -> dict[str, int]:
    box = rect.as_box()
    return box | {"width": max(1, box["width"]), "height": max(1, box["height"])}


def _typed(proposal: Proposal, node: Node) -> str:
    return str(getattr(proposal.goal[(node.caption or node).id], "label", ""))
