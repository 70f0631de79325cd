"""The checker's own account of what each resolved action does to a board."""

from collections.abc import Callable
from typing import Any

from practonaut.base.errors import NoVerdict
from practonaut.kinds.diagram.board.items import Item, Items, of_kind
from practonaut.v1.board_pb2 import Arrow, Frame, Step
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.traits_pb2 import Traits

_SIZE = ("width", "height")
# The app drops these from a flow whose new source cannot have them.
_BRANCHING = ("condition", "is_default")


def interpret(
    entry: Entry, items: Items, recorded: Items, traits: Traits
) -> dict[str, Item | None]:
    """The items that the entry's action changes. `recorded` tells what the app alone can know."""
    name = entry.action.WhichOneof("kind") or ""
    run = _Run(items, recorded, entry.created, traits)
    try:
        for move in entry.action.arrangement.moves:
            run.move_step(move)
        EFFECTS[name](run, getattr(entry.action, name))
        for route in entry.action.arrangement.routes:
            run.route(route)
    except (KeyError, AttributeError) as error:
        message = f"The action of entry {entry.revision} does not fit the board before it."
        raise NoVerdict(message) from error
    return {id: item for id, item in run.changed.items() if item != items.get(id)}


class _Run:
    """One action at work. `changed` collects the new items, and None for each that is removed."""

    def __init__(self, items: Items, recorded: Items, created: str, traits: Traits) -> None:
        self.changed: dict[str, Any] = {}
        self._items = items
        self._recorded = recorded
        self._created = created
        self._texts = {shape.name for shape in traits.shapes if shape.is_text}
        self._keeps_arrows = not traits.arrows_need_both_ends

    def add_step(self, action: Any) -> None:
        step = self._create(Step, action)
        self._take(step, _SIZE, at_least=step.shape not in self._texts)

    def rename_step(self, action: Any) -> None:
        step = self._assign(action)
        self._take(step, (*_SIZE, "x", "y") if step.shape in self._texts else _SIZE)
        self._reroute(step)

    def move_step(self, action: Any) -> None:
        self._reroute(self._assign(action))

    def resize_step(self, action: Any) -> None:
        step = self._assign(action)
        self._take(step, _SIZE, at_least=True)
        self._reroute(step)

    def set_style(self, action: Any) -> None:
        if action.HasField("shape") or action.HasField("event"):
            self.resize_step(action)
            for arrow in self._flows_from(action.id):
                self._take(self._edit(arrow.id), _BRANCHING)
        else:
            self._assign(action)

    def delete(self, action: Any) -> None:
        deleted = self._items[action.id]
        self._reroute(deleted)
        gone = {id for id, item in self._items.items() if self._is_carried(item, deleted.id)}
        for id, item in self._items.items():
            for field in ("source", "target") if type(item) is Arrow else ("frame",):
                if getattr(item, field, "") in gone:
                    self._edit(id).ClearField(field)
        cut = (
            id
            for id, one in self.changed.items()
            if type(one) is Arrow and not (one.source and one.target)
        )
        self.changed |= dict.fromkeys([*gone, *(() if self._keeps_arrows else cut)])

    def connect(self, action: Any) -> None:
        ends = self._items[action.source], self._items[action.target]
        self._take(self._create(Arrow, action, source=ends[0].id, target=ends[1].id), ("points",))

    def set_fields(self, action: Any) -> None:
        self._assign(action)

    def set_condition(self, action: Any) -> None:
        flow = self._edit(action.id)
        if action.condition and not flow.condition:
            flow.is_default = False
        flow.condition = action.condition

    def set_default(self, action: Any) -> None:
        for arrow in self._flows_from(action.id):
            self._edit(arrow.id).is_default = arrow.id == action.flow
        if action.flow:
            self._edit(action.flow).condition = ""

    def reconnect_end(self, action: Any) -> None:
        arrow = self._edit(action.id)
        setattr(
            arrow, {"start": "source", "end": "target"}[action.end], self._items[action.target].id
        )
        self._take(arrow, ("points", *_BRANCHING))

    def route(self, route: Any) -> None:
        self._take(self._edit(route.id), ("points",))

    def add_frame(self, action: Any) -> None:
        self._create(Frame, action)
        for id in action.members:
            self._edit(id).frame = self._created

    def group_steps(self, action: Any) -> None:
        members = [self._edit(id) for id in action.ids]
        placed = [member for member in members if type(member) is not Arrow]
        for member in members:
            member.groups.append(self._created)
        if any(member.frame != placed[0].frame for member in placed):
            for member in placed:
                member.frame = ""

    def ungroup(self, action: Any) -> None:
        for id, item in self._items.items():
            while action.id in getattr(self.changed.get(id, item), "groups", ()):
                self._edit(id).groups.remove(action.id)

    def _flows_from(self, id: str) -> list[Arrow]:
        return [arrow for arrow in of_kind(self._items, Arrow) if arrow.source == id]

    def _create(self, kind: Any, action: Any, **checked: str) -> Any:
        if self._created in self._items or not self._created:
            raise KeyError(self._created)
        given = {f.name: value for f, value in action.ListFields() if not f.is_repeated}
        self.changed[self._created] = kind(id=self._created, **given | checked)
        return self.changed[self._created]

    def _assign(self, action: Any) -> Any:
        item = self._edit(action.id)
        for field, value in action.ListFields():
            setattr(item, field.name, value)
        return item

    def _edit(self, id: str) -> Any:
        if id not in self.changed:
            self.changed[id] = type(self._items[id])()
            self.changed[id].CopyFrom(self._items[id])
        return self.changed[id]

    def _take(self, item: Any, fields: tuple[str, ...], *, at_least: bool = False) -> None:
        shown = self._recorded.get(item.id) or self._items[item.id]
        for field in fields:
            value = getattr(shown, field)
            if field == "points":
                item.points[:] = value
            elif not at_least or value > getattr(item, field):
                setattr(item, field, value)

    def _reroute(self, step: Item) -> None:
        for id in self._recorded:
            item = self._items.get(id)
            if isinstance(item, Arrow):
                ends = (self._items.get(end) for end in (item.source, item.target))
                if any(self._is_carried(end, step.id) for end in ends):
                    self._take(self._edit(id), ("points",))
            elif id != step.id and self._is_carried(item, step.id):
                self._take(self._edit(id), ("x", "y"))

    def _is_carried(self, item: Item | None, by: str) -> bool:
        """Whether it is that step, or is attached to it, directly or not."""
        for _ in self._items:
            if item is None or item.id == by:
                break
            item = self._items.get(getattr(item, "attached_to", ""))
        return item is not None and item.id == by


# By the action's field in `action.proto`.
EFFECTS: dict[str, Callable[[_Run, Any], None]] = {
    "add_step": _Run.add_step,
    "rename_step": _Run.rename_step,
    "move_step": _Run.move_step,
    "resize_step": _Run.resize_step,
    "set_style": _Run.set_style,
    "delete_step": _Run.delete,
    "connect": _Run.connect,
    "disconnect": _Run.delete,
    "label_arrow": _Run.set_fields,
    "reconnect_end": _Run.reconnect_end,
    "add_frame": _Run.add_frame,
    "rename_frame": _Run.set_fields,
    "delete_frame": _Run.delete,
    "set_frame": _Run.move_step,
    "group_steps": _Run.group_steps,
    "ungroup": _Run.ungroup,
    "set_condition": _Run.set_condition,
    "set_default": _Run.set_default,
}
