"""Each node and arrow of a board, with what it was at the start and what is free about it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from practonaut.kinds.diagram.board.figures import Link, Node
from practonaut.kinds.diagram.goals.cast import FOR_NEW
from practonaut.services.checker.kinds.diagram.edges import Edge
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene


@dataclass(slots=True)
class Subject:
    what: Node | Edge
    # As it was at the start. An arrow that was drawn again was the one between the same steps.
    before: Node | Link | None
    free: set[str]
    # The goal has no name for a new arrow or an extra, so it frees their aspects all together.
    is_nameless: bool = False

    @property
    def now(self) -> Node | Link:
        return self.what.link if isinstance(self.what, Edge) else self.what

    def is_free(self, aspect: str) -> bool:
        return aspect in self.free or "looks" in self.free

    def fault(self, kind: str, sentence: str, aspect: str, **values: Any) -> Fault:
        """`aspect` is the one that a goal would have to free to allow it."""
        freeing = FOR_NEW + aspect if self.is_nameless else aspect
        return Fault(kind, sentence, {"what": self.what, **values}, freeing)


def subjects_of(scene: Scene) -> list[Subject]:
    """Only those whose picture may differ from the start's."""
    return [*_nodes(scene), *_arrows(scene)]


def label_holder(one: Node | Link) -> str:
    """The id of the item that paints its label."""
    return one.caption.id if isinstance(one, Node) and one.caption else one.id


def _nodes(scene: Scene) -> Iterator[Subject]:
    case, affected = scene.case, scene.picture.affected
    for node in scene.figure.nodes.values():
        if node.id in affected or label_holder(node) in affected:
            if role := scene.role_of.get(node.id):
                yield Subject(node, case.figure.nodes.get(role), case.free[role])
            else:
                yield Subject(node, None, case.free_for_new, is_nameless=True)


def _arrows(scene: Scene) -> Iterator[Subject]:
    case, picture = scene.case, scene.picture
    answering = {scene.claimed.get(one.id) for one in case.arrows.new}
    origins = _origins(scene)
    changed = set(picture.changed)
    for edge in scene.edges:
        link = edge.link
        if link.id in picture.affected or link.source in changed or link.target in changed:
            before = origins.get(edge)
            free = case.free[before.id] if before else set()
            if before is None or edge in answering:
                yield Subject(edge, before, free | case.free_for_new, is_nameless=True)
            else:
                yield Subject(edge, before, free)


def _origins(scene: Scene) -> dict[Edge, Link]:
    """Pairs the arrows of the board with those of the start, the surest pairs first."""
    olds = [edge for edges in scene.case.arrows.at_start.values() for edge in edges]
    news = scene.edges
    found: dict[Edge, Link] = {}
    for key_of in _by_everything, _by_label, _by_ends, _by_route, _by_head, _by_tail:
        waiting = defaultdict(list)
        for old in reversed(olds):
            waiting[key_of(old)].append(old)
        for new in news:
            if alike := waiting.get(key_of(new)):
                found[new] = alike.pop().link
        olds = [old for alike in waiting.values() for old in reversed(alike)]
        news = [new for new in news if new not in found]
    return found


def _by_everything(edge: Edge) -> Hashable:
    return edge.source, edge.target, edge.link.label, *edge.link.points


def _by_label(edge: Edge) -> Hashable:
    return edge.ends, edge.link.label


def _by_ends(edge: Edge) -> Hashable:
    return edge.ends


def _by_head(edge: Edge) -> Hashable:
    """An arrow whose tail was led to another step keeps its head, and its bends."""
    return edge.target, *edge.link.points[1:-1]


def _by_tail(edge: Edge) -> Hashable:
    return edge.source, *edge.link.points[1:-1]


def _by_route(edge: Edge) -> Hashable:
    """An arrow stays where it is when the step at its end is deleted."""
    return tuple(edge.link.points)
