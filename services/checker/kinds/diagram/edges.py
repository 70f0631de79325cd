"""Arrows between roles: which one answers a condition, and which must stay."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from practonaut.kinds.diagram.board.figures import TOLERANCE, Link
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.v1.goal_pb2 import Condition, Connected, NotConnected

Ends = frozenset[str]


@dataclass(slots=True, eq=False)
class Edge:
    """An arrow with a role at each end. A loose end is empty."""

    link: Link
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
        if self.link.heads == "end":
            return (self.source, self.target) == (source, target)
        return self.ends == {source, target}

    def is_barred_by(self, rule: NotConnected) -> bool:
        labelled = not rule.HasField("label") or rule.label == self.link.label
        return labelled and self.leads(rule.source, rule.target)

    def runs_like(self, other: "Edge") -> bool:
        """The same ends and heads, and any loose end in the same place."""
        if self.link.heads != other.link.heads or not self.leads(other.source, other.target):
            return False
        mine, theirs = self._loose_points(), other._loose_points()
        ways = [theirs] if self.link.heads == "end" else [theirs, theirs[::-1]]
        return any(
            all(math.dist(a, b) <= 2 * TOLERANCE for a, b in zip(mine, way, strict=True))
            for way in ways
        )

    def _loose_points(self) -> list[tuple[float, float]]:
        ends = (self.source, self.link.points[0]), (self.target, self.link.points[-1])
        return [point for role, point in ends if not role]


def by_ends(edges: Iterable[Edge]) -> dict[Ends, list[Edge]]:
    found = defaultdict(list)
    for edge in edges:
        found[edge.ends].append(edge)
    return found


def has_asked_condition(rule: Connected, link: Link) -> bool:
    found = comparable(str(link.looks.get("condition", "")))
    return not rule.HasField("condition") or found == comparable(rule.condition)


def is_default_as_asked(rule: Connected, link: Link) -> bool:
    return not rule.HasField("is_default") or rule.is_default == ("default" in link.looks)


def claims(
    conditions: Sequence[Condition],
    between: Mapping[Ends, list[Edge]],
    fits: Callable[[Connected, Edge], bool],
) -> dict[str, Edge]:
    """An arrow of its own for each `connected` condition that has one. The choosiest goes first."""
    claimed: dict[str, Edge] = {}
    taken: set[Edge] = set()
    asking = [one for one in conditions if one.HasField("connected")]
    for one in sorted(asking, key=lambda one: (-len(one.connected.ListFields()), not one.stays)):
        rule = one.connected
        for edge in between.get(frozenset((rule.source, rule.target)), ()):
            runs = edge.link.heads == (rule.heads or "end") and edge.leads(rule.source, rule.target)
            if runs and edge not in taken and fits(rule, edge):
                claimed[one.id] = edge
                taken.add(edge)
                break
    return claimed


class Expected:
    """What is to become of the start's arrows."""

    def __init__(
        self, conditions: Sequence[Condition], edges: list[Edge], free: Mapping[str, set[str]]
    ) -> None:
        self.at_start = by_ends(edges)
        self.new = [one for one in conditions if one.HasField("connected") and not one.stays]
        going = {one.absent.arrow for one in conditions}
        for rule in (one.not_connected for one in conditions if one.HasField("not_connected")):
            between = self.at_start.get(frozenset((rule.source, rule.target)), ())
            going |= {edge.link.id for edge in between if edge.is_barred_by(rule)}
        # The arrow that a condition changes, in label, heads or colour, by the condition's id.
        self.altered = self._altered(conditions, going)
        going |= {edge.link.id for edge in self.altered.values()}
        tidying = any(one.HasField("none_loose") and not one.stays for one in conditions)
        self.kept: list[Edge] = []
        # They may stay, go, or be left loose where their step has gone.
        self.optional: list[Edge] = []
        for edge in (edge for edge in edges if edge.link.id not in going):
            may_go = any("presence" in free[id] for id in (edge.link.id, *edge.ends))
            (self.optional if may_go or (tidying and edge.is_loose) else self.kept).append(edge)

    def _altered(self, conditions: Sequence[Condition], going: set[str]) -> dict[str, Edge]:
        staying = claims(
            [one for one in conditions if one.stays],
            self.at_start,
            lambda rule, edge: (
                (not rule.HasField("label") or rule.label == edge.link.label)
                and has_asked_condition(rule, edge.link)
                and is_default_as_asked(rule, edge.link)
            ),
        )
        spoken_for = going | {edge.link.id for edge in staying.values()}
        altered = {}
        for one in self.new:
            source, target = one.connected.source, one.connected.target
            for edge in self.at_start.get(frozenset((source, target)), ()):
                runs = one.connected.heads not in ("", "end") or edge.leads(source, target)
                if runs and edge.link.id not in spoken_for:
                    altered[one.id] = edge
                    spoken_for.add(edge.link.id)
                    break
        return altered
