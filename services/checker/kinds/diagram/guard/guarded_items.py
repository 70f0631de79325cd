"""Each node and arrow of a board, with what it was at the start and what is free about it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.goals.resolving import FOR_NEW
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake


@dataclass(slots=True)
class GuardedItem:
    """A node or an arrow that the guard looks at. `free` has the aspects that may change."""

    what: Node | Connection
    # As it was at the start. An arrow that was drawn again was the one between the same steps.
    before: Node | Edge | None
    free: set[str]
    # The goal has no name for a new arrow or an extra, so it frees their aspects all together.
    is_nameless: bool = False

    @property
    def now(self) -> Node | Edge:
        return self.what.edge if isinstance(self.what, Connection) else self.what

    def is_free(self, aspect: str) -> bool:
        return aspect in self.free or "looks" in self.free

    def mistake(self, kind: str, sentence: str, aspect: str, **values: Any) -> RawMistake:
        """`aspect` is the one that a goal would have to free to allow it."""
        freeing = FOR_NEW + aspect if self.is_nameless else aspect
        return RawMistake(kind, sentence, {"what": self.what, **values}, freeing)


def guarded_items(candidate: Candidate) -> list[GuardedItem]:
    """Only those whose rendering may differ from the start's."""
    return [*_nodes(candidate), *_arrows(candidate)]


def label_holder(one: Node | Edge) -> str:
    """The id of the item that paints its label."""
    return one.caption.id if isinstance(one, Node) and one.caption else one.id


def _nodes(candidate: Candidate) -> Iterator[GuardedItem]:
    rubric = candidate.rubric
    affected = candidate.rendering.affected
    for node in candidate.graph.nodes.values():
        if node.id in affected or label_holder(node) in affected:
            if role := candidate.role_of.get(node.id):
                yield GuardedItem(node, rubric.graph.nodes.get(role), rubric.free[role])
            else:
                yield GuardedItem(node, None, rubric.free_for_new, is_nameless=True)


def _arrows(candidate: Candidate) -> Iterator[GuardedItem]:
    rubric = candidate.rubric
    rendering = candidate.rendering
    answering = {candidate.claimed.get(one.id) for one in rubric.arrows.new}
    affected = rendering.affected
    changed = set(rendering.changed)
    origins = _origins(candidate)
    for connection in candidate.connections:
        edge = connection.edge
        if edge.id in affected or edge.source in changed or edge.target in changed:
            before = origins.get(connection)
            free = rubric.free[before.id] if before else set()
            if before is None or connection in answering:
                yield GuardedItem(connection, before, free | rubric.free_for_new, is_nameless=True)
            else:
                yield GuardedItem(connection, before, free)


def _origins(candidate: Candidate) -> dict[Connection, Edge]:
    """Pairs the arrows of the board with those of the start, the surest pairs first."""
    start = candidate.rubric.graph.edges
    found = {
        one: one.edge
        for one in candidate.connections
        if start.get(one.edge.id) is one.edge
        and (one.source, one.target) == (one.edge.source, one.edge.target)
    }
    kept = {edge.id for edge in found.values()}
    olds = [
        connection
        for connections in candidate.rubric.arrows.at_start.values()
        for connection in connections
        if connection.edge.id not in kept
    ]
    news = [one for one in candidate.connections if one not in found]
    surest = _by_everything, _by_direction, _by_label, _by_all_but_label
    for key_of in (*surest, _by_ends, _by_route, _by_head, _by_tail):
        waiting = defaultdict(list)
        for old in reversed(olds):
            waiting[key_of(old)].append(old)
        for new in news:
            if alike := waiting.get(key_of(new)):
                found[new] = alike.pop().edge
        olds = [old for alike in waiting.values() for old in reversed(alike)]
        news = [new for new in news if new not in found]
    return found


def _by_everything(connection: Connection) -> Hashable:
    return connection.source, connection.target, connection.edge.label, *connection.edge.points


def _by_all_but_label(connection: Connection) -> Hashable:
    return connection.source, connection.target, *connection.edge.points


def _by_direction(connection: Connection) -> Hashable:
    return connection.source, connection.target, connection.edge.label


def _by_label(connection: Connection) -> Hashable:
    return connection.ends, connection.edge.label


def _by_ends(connection: Connection) -> Hashable:
    return connection.ends


def _by_head(connection: Connection) -> Hashable:
    """An arrow whose tail was led to another step keeps its head, and its bends."""
    return connection.target, *connection.edge.points[1:-1]


def _by_tail(connection: Connection) -> Hashable:
    return connection.source, *connection.edge.points[1:-1]


def _by_route(connection: Connection) -> Hashable:
    """An arrow stays where it is when the step at its end is deleted."""
    return tuple(connection.edge.points)
