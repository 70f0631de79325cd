"""Turns an action as it was asked for into one that leaves nothing open, or refuses it."""

from collections.abc import Callable
from typing import Any

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.actions import signature
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.traits import NO_EVENT, is_text
from practonaut.services.host.kinds.diagram.model.attachments import (
    border_owner_at,
    holder_at,
    is_on_border,
    place_on_border,
)
from practonaut.services.host.kinds.diagram.model.estimates import fitted
from practonaut.services.host.kinds.diagram.model.names import Names, groups_of
from practonaut.services.host.kinds.diagram.model.places import (
    frame_around,
    place_beside,
    place_within,
)
from practonaut.services.host.kinds.diagram.model.values import checked, on_grid, unlocked
from practonaut.v1 import action_pb2 as pb
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step
from practonaut.v1.traits_pb2 import Shape, Traits


def resolve(asked: pb.Action, names: Names, traits: Traits) -> pb.Action:
    action = checked(asked, names, traits)
    name = action.WhichOneof("kind") or ""
    if complete := RESOLVERS[name]:
        complete(_Resolver(names, traits), getattr(action, name))
    return action


class _Resolver:
    """Checks an action's preconditions, and fills in its defaults and derived fields."""

    def __init__(self, names: Names, traits: Traits) -> None:
        self._names = names
        self._items = names.items
        self._traits = traits

    def add_step(self, action: pb.AddStep) -> None:
        shape = next(one for one in self._traits.shapes if action.shape in ("", one.name))
        if shape.is_text and (not action.label or action.fill):
            raise Refusal("invalid_argument", "A text needs a label, and has no fill.")
        action.shape = shape.name
        action.width = action.width or shape.width
        action.height = action.height or shape.height
        step = Step(label=action.label, shape=shape.name, width=action.width, height=action.height)
        likely = fitted(step, is_text=shape.is_text)
        if shape.events or action.HasField("event"):
            action.event = self._event(shape.name, action.event)
        if shape.is_on_border or action.attached_to:
            self._attach(action, shape)
            return
        self._place(action, likely)
        rect = Rect.at(action.x, action.y, likely.width, likely.height)
        asked = rect if shape.is_text else Rect.at(action.x, action.y, step.width, step.height)
        self._require_inside(action.frame, asked)
        action.frame = self._innermost(action.frame, asked) or frame_around(self._items, asked)
        if holder := holder_at(self._items, asked, self._traits):
            action.attached_to = holder
            action.frame = ""

    def rename_step(self, action: pb.RenameStep) -> None:
        step = self._step(action.id)
        if step.shape == "image":
            raise _cannot(f"{self._names.of(step)} is an image, which has no label.")
        if is_text(self._traits, step.shape) and not action.label:
            raise _cannot("A text cannot be empty. Use delete_step to remove it.")

    def move_step(self, action: pb.MoveStep) -> None:
        step = self._step(action.id)
        rect = Rect.at(action.x, action.y, step.width, step.height)
        if any(one.is_on_border and one.name == step.shape for one in self._traits.shapes):
            holder = border_owner_at(self._items, rect, self._traits)
            if not holder:
                raise _cannot(f"{self._names.of(step)} must stay on the border of an activity.")
        else:
            holder = holder_at(self._items, rect, self._traits, moving=step.id)
        if holder != step.attached_to:
            action.attached_to = holder
        action.frame = "" if holder else frame_around(self._items, rect, step.frame)

    def resize_step(self, action: pb.ResizeStep) -> None:
        step = self._step(action.id)
        if is_text(self._traits, step.shape):
            raise _cannot(f"{self._names.of(step)} is a text, so its label decides its size.")
        rect = Rect.at(step.x, step.y, action.width, action.height)
        stays = step.frame and Rect.of(self._items[step.frame]).touches(rect)
        action.frame = step.frame if stays else ""

    def set_style(self, action: pb.SetStyle) -> None:
        item = self._items[action.id]
        asked = {field.name for field, _ in action.ListFields()} - {"id"}
        if not asked:
            raise Refusal(
                "invalid_argument", f"Give what to set: {signature('set_style', self._traits)}."
            )
        if lacking := sorted(asked - self._styles_of(item)):
            message = f"{self._names.of(item)} has no {' or '.join(lacking)} to set."
            if isinstance(item, Step) and is_text(self._traits, item.shape):
                message += " It is a text. If it lies on a shape, give that shape's id."
            raise _cannot(message)
        if is_text(self._traits, action.shape):
            raise _cannot("A shape cannot become a text. Add a text, and delete the shape.")
        if isinstance(item, Arrow) and item.heads == "start" and action.heads == "end":
            action.heads = "start"
        if isinstance(item, Step) and (action.event or action.shape not in ("", item.shape)):
            event = self._event(action.shape or item.shape, action.event)
            if action.event or item.event:
                action.event = event

    def set_condition(self, action: pb.SetCondition) -> None:
        action.condition = action.condition.strip()

    def set_default(self, action: pb.SetDefault) -> None:
        flow = self._items.get(action.flow)
        if isinstance(flow, Arrow) and flow.source != action.id:
            step = self._names.of(self._items[action.id])
            raise _cannot(f"The flow {self._names.of(flow)} does not leave {step}.")

    def connect(self, action: pb.Connect) -> None:
        action.heads = action.heads or "end"
        self._require_apart(action.source, action.target)

    def reconnect_end(self, action: pb.ReconnectEnd) -> None:
        arrow = self._items[action.id]
        assert isinstance(arrow, Arrow)
        if arrow.heads == "start":
            action.end = "end" if action.end == "start" else "start"
        if other := arrow.target if action.end == "start" else arrow.source:
            self._require_apart(other, action.target)

    def add_frame(self, action: pb.AddFrame) -> None:
        action.name = action.name.strip()
        room = Rect.at(action.x, action.y, action.width, action.height)
        inside = []
        split_groups = set()
        for item in self._items.values():
            if room.holds(Rect.of(item)) and not item.locked and not getattr(item, "frame", ""):
                inside.append(item)
            else:
                split_groups.update(groups_of(item))
        action.members.extend(
            sorted(
                item.id
                for item in inside
                if isinstance(item, Step | Scenery) and split_groups.isdisjoint(item.groups)
            )
        )

    def rename_frame(self, action: pb.RenameFrame) -> None:
        action.name = action.name.strip()

    def set_frame(self, action: pb.SetFrame) -> None:
        step = self._step(action.id)
        here = Rect.of(step)
        if action.frame:
            settled = Rect.of(self._items[action.frame]).holds(here)
        else:
            settled = not frame_around(self._items, here)
        self._place(action, step, (step.x, step.y) if settled else None)
        there = Rect.at(action.x, action.y, step.width, step.height)
        self._require_inside(action.frame, there)
        if not action.frame and (around := frame_around(self._items, there)):
            frame = self._names.of(self._items[around])
            raise _cannot(f"That place is in the frame {frame}. Leave x and y out for a free one.")
        action.frame = self._innermost(action.frame, there)

    def group_steps(self, action: pb.GroupSteps) -> None:
        outermost = {group for id in action.ids for group in groups_of(self._items[id])[-1:]}
        already_grouped = [
            unlocked(item, self._names).id for item in self._names.members(*outermost)
        ]
        if len(outermost) + len(set(action.ids) - set(already_grouped)) < 2:
            if len(already_grouped) > 1:
                raise _cannot("These steps are in one group already. Ungroup it first.")
            raise Refusal("invalid_argument", "A group needs at least two different steps.")
        action.ids[:] = sorted({*action.ids, *already_grouped})

    def ungroup(self, action: pb.Ungroup) -> None:
        for item in self._names.members(action.id):
            unlocked(item, self._names)

    def _event(self, shape: str, asked: str) -> str:
        """The kind of event as boards hold it, if the shape can be of that kind."""
        shapes = self._traits.shapes
        kinds = next((one.events for one in shapes if one.name == shape), None) or [NO_EVENT]
        kind = asked or NO_EVENT
        if kind not in kinds:
            others = ", ".join(one.name for one in shapes if kind in one.events)
            raise Refusal(
                "invalid_argument",
                f"With the shape {shape}, event must be one of {', '.join(kinds)}. "
                f'"{kind}" goes with these shapes: {others}.',
            )
        return "" if kind == NO_EVENT else kind

    def _attach(self, action: pb.AddStep, shape: Shape) -> None:
        """Places a new step on the border of another, or inside it."""
        if not action.attached_to:
            message = f"A {shape.name} needs attached_to: the activity that it sits on."
            raise Refusal("invalid_argument", message)
        holder = self._step(action.attached_to)
        name = self._names.of(holder)
        if not (shape.is_on_border or holder.shape in self._traits.holders):
            raise _cannot(f"{name} is no sub-process, so only a boundary_event can be attached.")
        family = next((one.family for one in self._traits.shapes if one.name == holder.shape), "")
        if family in ("event", "boundary", "gateway"):
            raise _cannot(
                f"A boundary event sits on a task or a sub-process, and {name} is neither."
            )
        if not (action.HasField("x") and action.HasField("y")):
            size = action.width, action.height
            if shape.is_on_border:
                place = place_on_border(self._items, holder, *size)
            else:
                place = place_within(self._items, holder, *size, self._traits)
            if not place:
                raise _cannot(f"{name} has no free place. Give x and y.")
            self._fill_in(action, place)
        rect = Rect.at(action.x, action.y, action.width, action.height)
        if shape.is_on_border:
            fits = is_on_border(rect, holder)
        else:
            fits = holder_at(self._items, rect, self._traits) == holder.id
        if not fits:
            where = "on the border of" if shape.is_on_border else "directly inside"
            raise _cannot(f"That place is not {where} {name}. Leave x and y out for a free one.")
        action.frame = ""

    def _place(
        self, action: pb.AddStep | pb.SetFrame, step: Step, place: tuple[float, float] | None = None
    ) -> None:
        """Fills in whichever of x and y was left out."""
        if action.HasField("x") and action.HasField("y"):
            return
        if action.frame:
            frame = self._items[action.frame]
            place = place or place_within(
                self._items, frame, step.width, step.height, self._traits, step.id
            )
            if not place:
                raise _cannot(f"The frame {self._names.of(frame)} has no free place. Give x and y.")
        place = place or place_beside(self._items, step.width, step.height)
        self._fill_in(action, place)

    def _fill_in(self, action: pb.AddStep | pb.SetFrame, place: tuple[float, float]) -> None:
        for axis, value in zip(("x", "y"), place, strict=True):
            if not action.HasField(axis):  # type: ignore[arg-type]
                setattr(action, axis, on_grid(min(value, limits.COORDINATE), self._traits))

    def _innermost(self, frame: str, rect: Rect) -> str:
        """A step is in the frame that was named or, if that is divided, in one of its parts."""
        parts = (one for one in self._items.naming(frame) if isinstance(one, Frame))
        inner = next((one.id for one in parts if Rect.of(one).holds_centre_of(rect)), "")
        return self._innermost(inner, rect) if inner else frame

    def _require_inside(self, frame: str, rect: Rect) -> None:
        if frame and not (room := Rect.of(self._items[frame])).holds_centre_of(rect):
            raise _cannot(
                f"That place is outside the frame {self._names.of(self._items[frame])}, which "
                f"spans x {room.left:g} to {room.right:g} and y {room.top:g} to {room.bottom:g}. "
                "Leave x and y out for a free place."
            )

    def _require_apart(self, one: str, other: str) -> None:
        if one == other:
            raise _cannot("An arrow needs two different steps.")
        if Rect.of(self._items[one]).centre == Rect.of(self._items[other]).centre:
            raise _cannot("The two steps lie on top of each other. Move one of them first.")

    def _styles_of(self, item: Item) -> set[str]:
        if not isinstance(item, Step):
            return {"stroke", "heads"}
        if item.shape == "image":
            return set()
        if is_text(self._traits, item.shape):
            return {"stroke"}
        return {"shape", "event", "stroke", "fill"}

    def _step(self, id: str) -> Step:
        step = self._items[id]
        assert isinstance(step, Step)
        return step


# Every action of `action.proto`. None means that checking its parameters is enough.
RESOLVERS: dict[str, Callable[[_Resolver, Any], None] | None] = {
    "add_step": _Resolver.add_step,
    "rename_step": _Resolver.rename_step,
    "move_step": _Resolver.move_step,
    "resize_step": _Resolver.resize_step,
    "set_style": _Resolver.set_style,
    "delete_step": None,
    "connect": _Resolver.connect,
    "disconnect": None,
    "label_arrow": None,
    "reconnect_end": _Resolver.reconnect_end,
    "add_frame": _Resolver.add_frame,
    "rename_frame": _Resolver.rename_frame,
    "delete_frame": None,
    "set_frame": _Resolver.set_frame,
    "group_steps": _Resolver.group_steps,
    "ungroup": _Resolver.ungroup,
    "set_condition": _Resolver.set_condition,
    "set_default": _Resolver.set_default,
}


def _cannot(message: str) -> Refusal:
    return Refusal("precondition_failed", message)
