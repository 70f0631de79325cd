"""Arrows between roles: which one answers a condition, and which must stay."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.goals.accepting import accepts
from practonaut.v1.goal_pb2 import Condition, Connected, NotConnected

Ends = frozenset[str]


@dataclass(slots=True, eq=False)
class Connection:
    """An arrow with a role at each end. A loose end is empty."""

    edge: Edge
    source: str
    target: str

    @property
    def ends(self) -> Ends:
        return frozenset((self.source, self.target))

    @property
    def is_loose(self) -> bool:
        return not (self.source and self.target)

    def leads(self, source: str, target: str) -> bool:
        """One with two heads, or none, leads both ways."""
        if self.edge.heads == "end":
            return (self.source, self.target) == (source, target)
        return self.ends == {source, target}

    def is_barred_by(self, rule: NotConnected) -> bool:
        labelled = not rule.HasField("label") or rule.label == self.edge.label
        return labelled and self.leads(rule.source, rule.target)

    def runs_like(self, other: "Connection") -> bool:
        """The same ends and heads, and any loose end in the same place."""
        if self.edge is other.edge and self.source == other.source and self.target == other.target:
            return True
        if self.edge.heads != other.edge.heads or not self.leads(other.source, other.target):
            return False
        mine = self._loose_points()
        theirs = other._loose_points()
        ways = [theirs] if self.edge.heads == "end" else [theirs, theirs[::-1]]
        return any(
            all(math.dist(a, b) <= 2 * TOLERANCE for a, b in zip(mine, way, strict=True))
            for way in ways
        )

    def _loose_points(self) -> list[tuple[float, float]]:
        ends = (self.source, self.edge.points[0]), (self.target, self.edge.points[-1])
        return [point for role, point in ends if not role]


def by_ends(connections: Iterable[Connection]) -> dict[Ends, list[Connection]]:
    found = defaultdict(list)
    for connection in connections:
        found[connection.ends].append(connection)
    return found


def has_asked_condition(rule: Connected, edge: Edge) -> bool:
    found = comparable(str(edge.looks.get("condition", "")))
    return not rule.HasField("condition") or found == comparable(rule.condition)


def is_default_as_asked(rule: Connected, edge: Edge) -> bool:
    return not rule.HasField("is_default") or rule.is_default == ("default" in edge.looks)


def claims(
    conditions: Sequence[Condition],
    between: Mapping[Ends, list[Connection]],
    fits: Callable[[Connected, Connection], bool],
) -> dict[str, Connection]:
    """An arrow of its own for each `connected` condition that has one. The choosiest goes first."""
    claimed: dict[str, Connection] = {}
    taken: set[Connection] = set()
    asking = [one for one in conditions if one.HasField("connected")]
    lenient = [one.connected for one in asking if one.connected.HasField("accept")]

    def takers(connection: Connection) -> int:
        return sum(accepts(rule, connection.edge.label) for rule in lenient)

    for one in sorted(
        asking, key=lambda one: (_choosiness(one.connected), one.stays), reverse=True
    ):
        rule = one.connected
        # An arrow whose label other conditions accept too is left to them, if another will do.
        for connection in sorted(
            between.get(frozenset((rule.source, rule.target)), ()), key=takers
        ):
            runs = connection.edge.heads == (rule.heads or "end") and connection.leads(
                rule.source, rule.target
            )
            if runs and connection not in taken and fits(rule, connection):
                claimed[one.id] = connection
                taken.add(connection)
                break
    return claimed


def _choosiness(rule: Connected) -> tuple[int, bool]:
    """One that accepts several labels comes between one that takes one and one that takes any."""
    demands = [field for field, _ in rule.ListFields() if field.name != "accept"]
    return len(demands), not rule.HasField("accept")


class ExpectedArrows:
    """What is to become of the start's arrows."""

    def __init__(
        self,
        conditions: Sequence[Condition],
        connections: list[Connection],
        free: Mapping[str, set[str]],
    ) -> None:
        self.at_start = by_ends(connections)
        self.new = [one for one in conditions if one.HasField("connected") and not one.stays]
        going = {one.absent.arrow for one in conditions}
        for rule in (one.not_connected for one in conditions if one.HasField("not_connected")):
            between = self.at_start.get(frozenset((rule.source, rule.target)), ())
            going |= {connection.edge.id for connection in between if connection.is_barred_by(rule)}
        # The arrow that a condition changes, in label, heads or colour, by the condition's id.
        self.altered = self._altered(conditions, going)
        going |= {connection.edge.id for connection in self.altered.values()}
        tidying = any(one.HasField("none_loose") and not one.stays for one in conditions)
        self.kept: list[Connection] = []
        # They may stay, go, or be left loose where their step has gone.
        self.optional: list[Connection] = []
        for connection in (
            connection for connection in connections if connection.edge.id not in going
        ):
            may_go = any("presence" in free[id] for id in (connection.edge.id, *connection.ends))
            (self.optional if may_go or (tidying and connection.is_loose) else self.kept).append(
                connection
            )

    def _altered(self, conditions: Sequence[Condition], going: set[str]) -> dict[str, Connection]:
        staying = claims(
            [one for one in conditions if one.stays],
            self.at_start,
            lambda rule, connection: (
                (not rule.HasField("label") or accepts(rule, connection.edge.label))
                and has_asked_condition(rule, connection.edge)
                and is_default_as_asked(rule, connection.edge)
            ),
        )
        spoken_for = going | {connection.edge.id for connection in staying.values()}
        altered = {}
        for one in self.new:
            source = one.connected.source
            target = one.connected.target
            for connection in self.at_start.get(frozenset((source, target)), ()):
                runs = one.connected.heads not in ("", "end") or connection.leads(source, target)
                if runs and connection.edge.id not in spoken_for:
                    altered[one.id] = connection
                    spoken_for.add(connection.edge.id)
                    break
        return altered
