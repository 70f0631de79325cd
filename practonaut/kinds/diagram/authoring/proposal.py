"""Conditions, each with the actions that meet it, and the names that they use."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

from practonaut.base.catalogue import Catalogue
from practonaut.kinds.diagram.authoring.changes import Changes
from practonaut.kinds.diagram.authoring.notes import words_for
from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.traits import lacks
from practonaut.v1.goal_pb2 import Condition
from practonaut.v1.traits_pb2 import Traits
from practonaut.worlds.formats import Move

_PLAIN_LABEL = re.compile(r"(?![#@]|[safgx]\d+$).{1,60}")
_CREATING = ("add_step", "connect", "add_frame", "group_steps")


class Phase(IntEnum):
    """The order in which a reference does things."""

    UNGROUP = auto()
    ARRANGE = auto()
    FRAMES = auto()
    STEPS = auto()
    ATTACH = auto()
    ARROWS = auto()
    DELETE = auto()
    GROUP = auto()


@dataclass(frozen=True)
class Ref:
    """A role in an action's parameters, which has a name only once the reference is laid out."""

    role: str


@dataclass
class Planned:
    """An action that the reference may take."""

    phase: Phase
    name: str
    params: dict[str, Any]
    # The condition that it is for. Without one it only makes room.
    condition: str = ""
    creates: str = ""


@dataclass
class Proposal:
    """The conditions that the modules in `propose` ask for, and the actions that meet them."""

    changes: Changes
    start: Items
    goal: Items
    traits: Traits
    say: Catalogue
    conditions: list[Condition] = field(default_factory=list)
    planned: list[Planned] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        changes = self.changes
        self._nodes = {
            changes.role_of[node.id]: node for node in changes.added
        } | changes.before.nodes
        self._named = Counter((node.kind, node.label) for node in self._nodes.values())
        self._named_before_or_after = self._named + Counter(
            (b.kind, b.label) for a, b in changes.pairs if a.label != b.label
        )
        self._numbers = {role: n for n, role in enumerate(self._nodes, 1) if role.startswith("@")}
        # The roles that conditions may name: the start's, and the new ones asked for.
        self.nameable = set(changes.before.nodes)

    def ask(self, kind: str, /, **body: Any) -> str:
        """Adds a condition, and gives its id."""
        fields: dict[str, Any] = {"stays": body.pop("stays", False), kind: body}
        self.conditions.append(Condition(id=f"c{len(self.conditions) + 1}", **fields))
        return self.conditions[-1].id

    def withdraw(self, ids: Collection[str], kinds: Collection[str]) -> None:
        """Takes back those of these conditions that are of one of the kinds."""
        self.conditions = [
            one
            for one in self.conditions
            if not (one.id in ids and one.WhichOneof("kind") in kinds)
        ]

    def plan(
        self, phase: Phase, condition: str, name: str, creates: str = "", /, **params: Any
    ) -> None:
        given = {
            key: value
            for key, value in params.items()
            if value is not None and not lacks(self.traits, name, key)
        }
        self.planned.append(Planned(phase, name, given, condition, creates))

    def lighten(self, role: str) -> bool:
        """Has the reference draw a new step in white. False if its stroke is chosen already."""
        adding = [one for one in self.planned if (one.name, one.creates) == ("add_step", role)]
        if not (adding and self.traits.palette) or "stroke" in adding[0].params:
            return False
        adding[0].params["stroke"] = "white"
        return True

    def offers(self, action: str) -> bool:
        return action in self.traits.actions

    def name(self, role: str) -> str:
        """How a goal names it."""
        node = self._nodes.get(role)
        label = node.label if node else ""
        # The guard names steps and frames alike, so a label must be unique among both.
        namesakes = self._named["step", label] + self._named["frame", label]
        if namesakes == 1 and _PLAIN_LABEL.fullmatch(label):
            return label
        return f"@new{self._numbers[role]}" if role.startswith("@") else f"#{role}"

    def note(self, key: str, node: Node) -> None:
        self.notes.append(self.say(f"note.{key}", what=words_for(node, self.say)))

    def reference(self, wanted: set[str], *, make_room: bool) -> tuple[list[Move], dict[str, str]]:
        """The actions for these conditions, and the role of each id that they create."""
        taken = {
            *self.start,
            *(g for item in self.start.values() for g in getattr(item, "groups", ())),
        }
        fresh = (
            id
            for n in range(1, len(taken) + len(self.planned) + 2)
            if (id := f"new_{n}") not in taken
        )
        ids: dict[str, str] = {}
        moves = []
        for one in sorted(self.planned, key=lambda one: one.phase):
            if one.condition in wanted or (make_room and not one.condition):
                params = {key: self._resolved(value, ids) for key, value in one.params.items()}
                moves.append(Move(name=one.name, params=params))
                if one.name in _CREATING:
                    ids[one.creates] = next(fresh)
        return moves, {id: role for role, id in ids.items()}

    def _resolved(self, value: Any, ids: dict[str, str]) -> Any:
        if isinstance(value, list):
            return [self._resolved(one, ids) for one in value]
        if not isinstance(value, Ref):
            return value
        node = self._nodes.get(value.role)
        now = self.changes.became.get(value.role, node)
        is_steady = node and now and now.label == node.label and not node.caption
        if (
            node
            and is_steady
            and self._named_before_or_after[node.kind, node.label] == 1
            and self.name(value.role) == node.label
        ):
            return node.label
        return f"#{ids.get(value.role, value.role)}"
