"""Resolves the names in a goal to roles: ids of the start board, and "@" names for new nodes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Self

from practonaut.base.errors import BadInput
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.diagram.board.graph import Graph, Node, graph_of
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.labels import comparable, quoted
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.goals.accepting import OTHER
from practonaut.v1.goal_pb2 import Condition, Goal

# The id of the guard, the condition that everything else stays as it was.
REST = "rest"
# What about an item a goal can leave free to change.
ASPECTS = (
    "place",
    "size",
    "label",
    "style",
    "shape",
    "stroke",
    "fill",
    "event",
    "condition",
    "is_default",
    "frame",
    "group",
    "looks",
    "presence",
    "overhang",
    "visibility",
    "route",
    "undrawn",
)
# Before an aspect, frees it for what no goal can name: new arrows, and extras.
FOR_NEW = "new."
_MOST_SUGGESTED = 6

# What each field that holds a name may name.
_NAMING = {
    **dict.fromkeys(("step", "steps", "source", "target", "anchor", "holder"), "step"),
    "frame": "frame",
    "arrow": "arrow",
    "of": "",
}


def kind_and_body(condition: Condition) -> tuple[str, Any]:
    kind = condition.WhichOneof("kind")
    if kind is None:
        raise BadInput(f'The condition "{condition.id}" asks for nothing.')
    return kind, getattr(condition, kind)


def names_in(body: Any) -> Iterator[tuple[str, list[str]]]:
    """Each field of a condition that is set and holds names."""
    for field, value in body.ListFields():
        if field.name in _NAMING:
            yield field.name, list(value) if field.is_repeated else [value]


def all_names(condition: Condition) -> list[str]:
    return [name for _, names in names_in(kind_and_body(condition)[1]) for name in names]


class ResolvedGoal:
    """A goal whose names have been looked up on the start board.

    `written` is the goal as it was given. `goal` has a role in place of each name, and each label
    in the form in which it is compared.
    """

    def __init__(self, goal: Goal, items: Items, start: Graph) -> None:
        self.written = goal
        self.items = items
        self.start = start
        # What each new node should be like. One with no place given has an empty box.
        self.new: dict[str, Node] = {}
        # The id of the condition that asks for each of them.
        self.introduced_by: dict[str, str] = {}
        self._by_label: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.goal = Goal()
        self.goal.CopyFrom(goal)
        for node in start.nodes.values():
            self._by_label[node.kind, node.label].append(node.id)
        conditions = [*self.goal.conditions, *self.goal.guard.optional]
        for condition in conditions:
            self._introduce(condition)
        for condition in conditions:
            self._resolve(kind_and_body(condition)[1], f'The condition "{condition.id}"')
            styled = condition.styled
            if styled.step in self.new and OTHER in (styled.shape, styled.stroke, styled.fill):
                raise BadInput(
                    f'The condition "{condition.id}" asks for an "{OTHER}" style of a new step. '
                    "Leave the style out, and any will do."
                )
        for body in (*self.goal.guard.free, *self.goal.guard.overlaps):
            self._resolve(body, "The guard")

    @classmethod
    def on(cls, goal: Goal, items: Items) -> Self:
        """For a caller that has no graph of the start yet."""
        return cls(goal, items, graph_of(items, plain=goal.guard.plain_texts))

    def node(self, role: str) -> Node:
        return self.new.get(role) or self.start.nodes[role]

    def namesakes(self, node: Node) -> list[str]:
        return self._by_label[node.kind, node.label]

    def _introduce(self, condition: Condition) -> None:
        kind, body = kind_and_body(condition)
        if kind == "exists":
            body.name = body.name or f"@{condition.id}"
            node = Node(body.name, "step", comparable(body.label), body.shape, Rect.of(body.near))
        elif kind == "frame_named" and body.frame[:1] in ("", "@"):
            body.frame = body.frame or f"@{condition.id}"
            node = Node(body.frame, "frame", comparable(body.name), "frame", Rect(0, 0, 0, 0))
        else:
            return
        if node.id in self.new or not node.id.startswith("@"):
            raise BadInput(f'The condition "{condition.id}" needs an "@name" of its own.')
        self.new[node.id] = node
        self.introduced_by[node.id] = condition.id
        self._by_label[node.kind, node.label].append(node.id)

    def _resolve(self, body: Any, where: str) -> None:
        for field, names in names_in(body):
            roles = [self._role(name, _NAMING[field], where) for name in names]
            if isinstance(getattr(body, field), str):
                setattr(body, field, roles[0])
            else:
                getattr(body, field)[:] = roles
        if label := getattr(body, "label", ""):
            body.label = comparable(label)

    def _role(self, name: str, kind: str, where: str) -> str:
        if name in self.new and kind in ("", "step", self.new[name].kind):
            return name
        if name.startswith("#") and name[1:] in self.items:
            role = self.start.captions.get(name[1:], name[1:])
            if not kind or (kind == "arrow") == (role in self.start.edges):
                return role
        kinds = [kind] if kind else ["step", "frame"]
        roles = [role for one in kinds for role in self._by_label.get((one, comparable(name)), ())]
        if len(roles) == 1:
            return roles[0]
        if roles:
            ids = ", ".join(
                quoted(role if role in self.new else f"#{role}") for role in roles[:_MOST_SUGGESTED]
            )
            raise BadInput(f"{where} names {quoted(name)}, which several share. Use one of {ids}.")
        hint = did_you_mean(name, [label for one, label in self._by_label if one in kinds])
        raise BadInput(
            f"{where} names {quoted(name)}, which is no {kind or 'item'} on the board.{hint}"
        )
