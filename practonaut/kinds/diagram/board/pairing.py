"""Finds which node of a graph plays which role, by labels, places and neighbours, never by id."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.graph import TOLERANCE, Graph, Node, moved, resized, same_place

# What it costs to take a node for a role. The pairing with the least total wins, and each
# difference adds its weight: a label counts for most, then a place, then arrows, then styles.
_NO_PAIR = 1000
_OTHER_LABEL = 600
_MOVED_THOUGH_IT_SHOULD_GO = 300
_MOVED_THOUGH_IT_SHOULD_STAY = 80
_NEW_IN_OTHER_SHAPE = 60
# So that a node which fits both an old role and a new one keeps the old.
_NEW = 20
_LACKING_ARROW = 12
_RESTYLED_UNASKED = 10
_RESIZED = 8
_OTHER_LOOKS = 6
# Distance only breaks ties. Its cost rises towards this, and is half of it at `_HALF_FAR` pixels.
_FAR = 5
_RESTYLED_AS_ALLOWED = 1
_MOVED_AS_ALLOWED = 0.5

_HALF_FAR = 300
_MOST_LACKING_ARROWS = 20
# An arrow to a neighbour that is only guessed counts for this share of one.
_GUESSED_ARROW = 0.25
# Past so many candidate pairs, equal nodes are paired in the order of their places.
_MOST_WEIGHED = 400_000


@dataclass(slots=True)
class Role:
    """A node that is looked for: as it was at the start or, if new, as it is described."""

    like: Node
    # The labels that it may have by now. Empty means any.
    labels: tuple[str, ...]
    is_new: bool = False
    may_move: bool = False
    may_restyle: bool = False
    should_go: bool = False
    # The roles that it should have arrows to (">") and from ("<").
    neighbours: list[tuple[str, str]] = field(default_factory=list)


def pair(
    roles: Sequence[Role], graph: Graph, known: Mapping[str, str] | None = None
) -> dict[str, Node]:
    """The node for each role that has one, by the role's id. `known` gives some beforehand."""
    found = {role: graph.nodes[id] for role, id in (known or {}).items()}
    for pairs_of in _unmoved, _only_of_their_label:
        found |= pairs_of(*_left(roles, graph, found))
    rows, columns = _left(roles, graph, found)
    if len(rows) * len(columns) > _MOST_WEIGHED:
        return found | _in_order(rows, columns)
    guess: dict[str, Node] = {}
    # A second round knows the neighbours that the first has told apart.
    for _ in range(2 if rows and columns else 0):
        guess = _cheapest(rows, columns, _Neighbours(roles, graph, found, guess))
    return found | guess


def _left(
    roles: Sequence[Role], graph: Graph, found: Mapping[str, Node]
) -> tuple[list[Role], list[Node]]:
    taken = {node.id for node in found.values()}
    nodes = [node for node in graph.nodes.values() if node.id not in taken]
    return [role for role in roles if role.like.id not in found], nodes


def _unmoved(roles: list[Role], nodes: list[Node]) -> dict[str, Node]:
    # One that may move could have taken the place of its namesake.
    roaming = {label for role in roles if role.may_move for label in role.labels}
    return _unique(
        (
            (role, (role.like.kind, label, role.like.rect))
            for role in roles
            for label in role.labels
            if not role.is_new and label not in roaming
        ),
        ((node, (node.kind, node.label, node.rect)) for node in nodes),
    )


def _only_of_their_label(roles: list[Role], nodes: list[Node]) -> dict[str, Node]:
    # A new step may be asked for in any shape, a text too.
    open_to_any = {label for role in roles if not role.like.shape for label in role.labels}
    nodes = [node for node in nodes if node.label not in open_to_any]
    return _unique(
        ((role, (*_nature(role.like), label)) for role in roles for label in role.labels if label),
        ((node, (*_nature(node), node.label)) for node in nodes),
    )


def _nature(node: Node) -> tuple[str, bool]:
    return node.kind, node.shape == "text"


def _unique(
    roles: Iterable[tuple[Role, object]], nodes: Iterable[tuple[Node, object]]
) -> dict[str, Node]:
    """The pairs of a role and a node that could not be paired with any other."""
    by_key = defaultdict(list)
    for node, key in nodes:
        by_key[key].append(node)
    pairs = [(role.like.id, node) for role, key in roles for node in by_key.get(key, ())[:2]]
    of_role = Counter(id for id, _ in pairs)
    of_node = Counter(node.id for _, node in pairs)
    return {id: node for id, node in pairs if of_role[id] == 1 == of_node[node.id]}


def _in_order(roles: list[Role], nodes: list[Node]) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for by_place in True, False:
        taken = {node.id for node in found.values()}
        queues: dict[object, list[Node]] = defaultdict(list)
        for node in reversed(nodes):
            if node.id not in taken:
                queues[node.kind, node.label, by_place and node.rect].append(node)
        for role in roles:
            for label in role.labels:
                queue = queues[role.like.kind, label, by_place and role.like.rect]
                if queue and role.like.id not in found:
                    found[role.like.id] = queue.pop()
    return found


class _Neighbours:
    """Counts the arrows that a role should have and a node lacks."""

    def __init__(
        self,
        roles: Sequence[Role],
        graph: Graph,
        sure: Mapping[str, Node],
        guess: Mapping[str, Node],
    ) -> None:
        self._sure = sure
        self._guess = guess
        self._labels = {role.like.id: role.labels for role in roles}
        self._around: dict[str, set[tuple[str, str, str]]] = defaultdict(set)
        for edge in graph.edges.values():
            for here, there, way in (
                (edge.source, edge.target, ">"),
                (edge.target, edge.source, "<"),
            ):
                if other := graph.nodes.get(there):
                    for seen in way if edge.heads == "end" else "<>":
                        self._around[here] |= {(seen, "id", there), (seen, "label", other.label)}

    def lacking(self, role: Role, node: Node) -> float:
        around = self._around[node.id]
        count = 0.0
        for way, other in role.neighbours:
            if other in self._sure:
                if (way, "id", self._sure[other].id) not in around:
                    count += 1
                continue
            if all((way, "label", one) not in around for one in self._labels.get(other, ())):
                count += 1
            if other in self._guess and (way, "id", self._guess[other].id) not in around:
                count += _GUESSED_ARROW
        return count


def _cheapest(roles: list[Role], nodes: list[Node], neighbours: _Neighbours) -> dict[str, Node]:
    costs = [[float(_NO_PAIR)] * len(nodes) for _ in roles]
    for role, line, columns in zip(roles, costs, _possible_nodes(roles, nodes), strict=True):
        for column in columns:
            line[column] = _cost(role, nodes[column], neighbours)
    best = {
        row: min(range(len(nodes)), key=line.__getitem__)
        for row, line in enumerate(costs)
        if min(line) < _NO_PAIR
    }
    if len(set(best.values())) < len(best):
        from scipy.optimize import linear_sum_assignment

        best = dict(zip(*(side.tolist() for side in linear_sum_assignment(costs)), strict=True))
    return {roles[i].like.id: nodes[j] for i, j in best.items() if costs[i][j] < _NO_PAIR}


def _possible_nodes(roles: list[Role], nodes: list[Node]) -> Iterator[Iterable[int]]:
    """For each role, the indices of the nodes that have one of its labels or are at its place."""
    by_label = defaultdict(list)
    for column, node in enumerate(nodes):
        by_label[node.label].append(column)
    by_place = BoxIndex((node.rect, column) for column, node in enumerate(nodes))
    for role in roles:
        place = role.like.rect.grown(TOLERANCE)
        if not role.labels or by_place.may_miss_some_at(place):
            yield range(len(nodes))
        else:
            labelled = (column for label in role.labels for column in by_label.get(label, ()))
            yield {*labelled, *by_place.touching(place)}


def _cost(role: Role, node: Node, neighbours: _Neighbours) -> float:
    like = role.like
    other_shape = bool(like.shape) and like.shape != node.shape
    if like.kind != node.kind or (other_shape and not _may_change_shape(role, node)):
        return _NO_PAIR
    distance = math.dist(like.rect.centre, node.rect.centre)
    cost = _FAR * distance / (distance + _HALF_FAR)
    cost += _LACKING_ARROW * min(neighbours.lacking(role, node), _MOST_LACKING_ARROWS)
    if role.labels and node.label not in role.labels:
        is_there = like.rect.holds_centre_of(node.rect) and node.rect.holds_centre_of(like.rect)
        # A box grows from its corner to fit a longer label.
        is_there = is_there or not moved(like.rect, node.rect)
        if role.is_new or role.should_go or not is_there:
            return _NO_PAIR
        cost += _OTHER_LABEL
    if role.is_new:
        return cost + _NEW + (_NEW_IN_OTHER_SHAPE if other_shape else 0)
    if not same_place(like.rect, node.rect):
        cost += _cost_of_moving(role)
    if resized(like.rect, node.rect):
        cost += _RESIZED
    restyled = [other_shape, like.stroke != node.stroke, like.fill != node.fill].count(True)
    cost += restyled * (_RESTYLED_AS_ALLOWED if role.may_restyle else _RESTYLED_UNASKED)
    if like.looks != node.looks or bool(like.groups) != bool(node.groups):
        cost += _OTHER_LOOKS
    return cost


def _cost_of_moving(role: Role) -> float:
    if role.should_go:
        return _MOVED_THOUGH_IT_SHOULD_GO
    return _MOVED_AS_ALLOWED if role.may_move else _MOVED_THOUGH_IT_SHOULD_STAY


def _may_change_shape(role: Role, node: Node) -> bool:
    if role.should_go:
        return False
    if role.is_new or role.may_restyle:
        return bool(node.label) or "image" not in (role.like.shape, node.shape)
    is_there = role.like.rect.touches(node.rect)
    return node.kind == "step" and (bool(node.label) or is_there)
