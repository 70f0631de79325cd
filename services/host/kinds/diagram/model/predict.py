"""What a resolved action does to a board, as far as anyone but the app can know."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from practonaut.kinds.diagram.board.items import Item, altered
from practonaut.kinds.diagram.traits import is_text
from practonaut.services.host.kinds.diagram.model.indexed import Indexed
from practonaut.services.host.kinds.diagram.model.names import groups_of
from practonaut.v1 import action_pb2 as pb
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step
from practonaut.v1.traits_pb2 import Traits

# The new value of some items, or None for one that is removed.
ItemChanges = dict[str, Item | None]

CREATING = frozenset({"add_step", "connect", "add_frame", "group_steps"})

_SIZE = ("width", "height")
_BOX = ("x", "y", *_SIZE)
# The app takes a condition, or the role of default, from a flow whose source cannot have one.
_REJOINED = ("points", "condition", "is_default")


@dataclass
class Prediction:
    """The items after an action, and which of their fields cannot be known in advance."""

    changes: ItemChanges = field(default_factory=dict)
    # The fields of each item that are the app's to decide.
    open: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # An open size may come out smaller than predicted, and not only larger.
    may_shrink: bool = False


def predict(action: pb.Action, created: str, items: Indexed, traits: Traits) -> Prediction:
    name = action.WhichOneof("kind") or ""
    predictor = _Predictor(items, traits, created)
    for move in action.arrangement.moves:
        predictor.move_step(move)
    PREDICTORS[name](predictor, getattr(action, name))
    for route in action.arrangement.routes:
        predictor.route(route)
    return predictor.prediction


class _Predictor:
    """Builds one prediction. `PREDICTORS` says which method is for which action."""

    def __init__(self, items: Indexed, traits: Traits, created: str) -> None:
        self.prediction = Prediction()
        self._items = items
        self._traits = traits
        self._created = created

    def add_step(self, action: pb.AddStep) -> None:
        self._add(Step(id=self._created, **_given(action)), open=_SIZE)
        self.prediction.may_shrink = is_text(self._traits, action.shape)

    def rename_step(self, action: pb.RenameStep) -> None:
        step = self._items[action.id]
        is_bare_text = isinstance(step, Step) and is_text(self._traits, step.shape)
        self._reshape(action, open=_BOX if is_bare_text else _SIZE)
        self.prediction.may_shrink = True

    def move_step(self, action: pb.MoveStep | pb.SetFrame) -> None:
        self._reshape(action)

    def resize_step(self, action: pb.ResizeStep) -> None:
        self._reshape(action, open=_SIZE)

    def set_style(self, action: pb.SetStyle) -> None:
        if action.shape or action.HasField("event"):
            self._reshape(action, open=_SIZE)
            for arrow in self._arrows_at(action.id):
                self.prediction.open[arrow.id] = _REJOINED
        else:
            self._change(action.id, **_given(action))

    def delete(self, action: pb.DeleteStep | pb.DeleteFrame | pb.Disconnect) -> None:
        gone = [action.id, *self._attached_to(action.id)]
        self.prediction.changes |= dict.fromkeys(gone)
        for arrow in self._arrows_at(*gone):
            if self._traits.arrows_need_both_ends:
                self.prediction.changes[arrow.id] = None
                continue
            ends = [end for end in ("source", "target") if getattr(arrow, end) in gone]
            self._change(arrow.id, **dict.fromkeys(ends, ""))
            self.prediction.open[arrow.id] = ("points",)

    def connect(self, action: pb.Connect) -> None:
        self._add(Arrow(id=self._created, **_given(action)), open=("points",))

    def set_fields(self, action: pb.LabelArrow | pb.RenameFrame) -> None:
        self._change(action.id, **_given(action))

    def set_condition(self, action: pb.SetCondition) -> None:
        flow = self._items[action.id]
        assert isinstance(flow, Arrow)
        # A flow that gets its first condition stops being the default.
        is_first = bool(action.condition) and not flow.condition
        self._change(
            flow.id, condition=action.condition, is_default=flow.is_default and not is_first
        )

    def set_default(self, action: pb.SetDefault) -> None:
        for arrow in self._arrows_at(action.id):
            if arrow.source == action.id:
                self._change(arrow.id, is_default=arrow.id == action.flow)
        if action.flow:
            self._change(action.flow, condition="")

    def reconnect_end(self, action: pb.ReconnectEnd) -> None:
        self._change(action.id, **{"source" if action.end == "start" else "target": action.target})
        self.prediction.open[action.id] = _REJOINED

    def add_frame(self, action: pb.AddFrame) -> None:
        fields = _given(action)
        for member in fields.pop("members", ()):
            self._change(member, frame=self._created)
        self._add(Frame(id=self._created, **fields))

    def delete_frame(self, action: pb.DeleteFrame) -> None:
        self.delete(action)
        for item in self._items.naming(action.id):
            if isinstance(item, Step | Scenery) and item.frame == action.id:
                self._change(item.id, frame="")

    def group_steps(self, action: pb.GroupSteps) -> None:
        members = [self._items[id] for id in action.ids]
        frames = {
            member.id: member.frame for member in members if isinstance(member, Step | Scenery)
        }
        for member in members:
            self._change(member.id, groups=[*groups_of(member), self._created])
        if len(set(frames.values())) > 1:
            for id in frames:
                self._change(id, frame="")

    def ungroup(self, action: pb.Ungroup) -> None:
        for item in self._items.values():
            if action.id in (groups := groups_of(item)):
                self._change(item.id, groups=[group for group in groups if group != action.id])

    def route(self, route: pb.Route) -> None:
        self._change(route.id, points=route.points)
        self.prediction.open.setdefault(route.id, ("points",))

    def _add(self, item: Item, open: tuple[str, ...] = ()) -> None:
        self.prediction.changes[item.id] = item
        self.prediction.open[item.id] = open

    def _change(self, id: str, /, **fields: Any) -> None:
        changes = self.prediction.changes
        changes[id] = altered(changes.get(id) or self._items[id], **fields)

    def _reshape(self, action: Any, open: tuple[str, ...] = ()) -> None:
        """Gives a step the action's fields. Its arrows follow, by routes of the app's choosing."""
        self._change(action.id, **_given(action))
        self.prediction.open[action.id] = open
        attached = self._attached_to(action.id)
        self.prediction.open |= dict.fromkeys(attached, ("x", "y"))
        for arrow in self._arrows_at(action.id, *attached):
            self.prediction.open[arrow.id] = ("points",)

    def _attached_to(self, id: str) -> list[str]:
        """What is attached to a step, directly or not."""
        direct = [
            step.id
            for step in self._items.naming(id)
            if isinstance(step, Step) and step.attached_to == id
        ]
        return [one for step in direct for one in (step, *self._attached_to(step))]

    def _arrows_at(self, *ids: str) -> list[Arrow]:
        return list(
            {a.id: a for id in ids for a in self._items.naming(id) if isinstance(a, Arrow)}.values()
        )


# Every action of `action.proto`.
PREDICTORS: dict[str, Callable[[_Predictor, Any], None]] = {
    "add_step": _Predictor.add_step,
    "rename_step": _Predictor.rename_step,
    "move_step": _Predictor.move_step,
    "resize_step": _Predictor.resize_step,
    "set_style": _Predictor.set_style,
    "delete_step": _Predictor.delete,
    "connect": _Predictor.connect,
    "disconnect": _Predictor.delete,
    "label_arrow": _Predictor.set_fields,
    "reconnect_end": _Predictor.reconnect_end,
    "add_frame": _Predictor.add_frame,
    "rename_frame": _Predictor.set_fields,
    "delete_frame": _Predictor.delete_frame,
    "set_frame": _Predictor.move_step,
    "group_steps": _Predictor.group_steps,
    "ungroup": _Predictor.ungroup,
    "set_condition": _Predictor.set_condition,
    "set_default": _Predictor.set_default,
}


def _given(action: Any) -> dict[str, Any]:
    """Actions name their fields as the items do."""
    return {field.name: value for field, value in action.ListFields() if field.name != "id"}
