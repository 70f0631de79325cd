"""Names a node or an arrow in a sentence, so that a person can tell it from its namesakes."""

import math
from collections import defaultdict
from functools import cached_property

from practonaut.base.catalogue import Catalogue
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.board.labels import quoted
from practonaut.kinds.diagram.goals.places import could_be, is_plainly_nearest, rank_among, side_of
from practonaut.kinds.diagram.goals.resolving import ResolvedGoal

LONGEST_LABEL = 60


class Naming:
    """Called with a role, it gives a name such as `"Pay" (the upper one)`."""

    def __init__(self, resolved: ResolvedGoal, say: Catalogue) -> None:
        self._resolved = resolved
        self._say = say
        self._known: dict[str, str] = {}

    def __call__(self, role: str) -> str:
        if role not in self._known:
            if edge := self._resolved.start.edges.get(role):
                self._known[role] = self._start_edge(edge)
            else:
                node = self._resolved.node(role)
                self._known[role] = _hinted(self.plain(node), self._hints(node))
        return self._known[role]

    def frame(self, role: str) -> str:
        """To follow the words "the frame"."""
        node = self._resolved.node(role)
        return _hinted(self._after_noun(node), self._hints(node))

    def introduced(self, role: str) -> str:
        """For the sentence that calls it new, and says "frame" if it is one."""
        node = self._resolved.new[role]
        return _hinted(self._after_noun(node), self._number(node))

    def plain(self, node: Node) -> str:
        """For a node that has no role."""
        if node.label:
            ellipsis = "…" if len(node.label) > LONGEST_LABEL else ""
            return quoted(node.label[:LONGEST_LABEL] + ellipsis)
        return self._say("phrase.unlabelled", shape=self._say.word(node.shape or "step"))

    def edge(self, edge: Edge, ends: tuple[str, str]) -> str:
        """`ends` are the names of its steps. A loose end has none."""
        source, target = ends
        values = {"source": source, "target": target}
        if source and target:
            key = "loop" if edge.source == edge.target else "arrow"
        elif source or target:
            key = "loose_from" if source else "loose_to"
        else:
            key = "loose"
            middle = _middle(edge)
            mark = self._landmark(middle)
            values["where"] = (
                self._say("phrase.near", mark=self.plain(mark)) if mark else self._at(middle)
            )
        label = f" {quoted(edge.label[:LONGEST_LABEL])}" if edge.label else ""
        return self._say(f"phrase.{key}", label=label, **values)

    def _after_noun(self, node: Node) -> str:
        is_nameless = node.kind == "frame" and not node.label
        return self._say("phrase.nameless") if is_nameless else self.plain(node)

    def _start_edge(self, edge: Edge) -> str:
        name = self.edge(
            edge, (edge.source and self(edge.source), edge.target and self(edge.target))
        )
        middle = _middle(edge)
        others = [
            _middle(one)
            for one in self._resolved.start.edges.values()
            if one is not edge and (one.source, one.target) == (edge.source, edge.target)
            if edge.label in ("", one.label)
        ]
        if others and edge.ends == {""}:
            mark = self._landmark(middle)
            if not mark or is_plainly_nearest(middle, others, mark.rect):
                return name
        hints = [rank_among(middle, others, self._say) or self._at(middle)] if others else []
        return _hinted(name, hints)

    def _hints(self, node: Node) -> list[str]:
        namesakes = self._namesakes(node)
        if node.label and len(namesakes) == 1:
            return []
        # No condition holds a new one to the author's place, so its name must not seem to.
        if node.id in self._resolved.new:
            return [self._say("phrase.new"), *self._number(node)]
        others = [one for one in namesakes if one is not node and one.id not in self._resolved.new]
        return self._where(node, others)

    def _number(self, node: Node) -> list[str]:
        new = [one.id for one in self._namesakes(node) if one.id in self._resolved.new]
        number = new.index(node.id) + 1
        return [self._say("phrase.number", number=number)] if len(new) > 1 else []

    def _where(self, node: Node, others: list[Node]) -> list[str]:
        hints = []
        centre = node.rect.centre
        if mark := self._landmark(centre):
            side = side_of(node.rect, mark.rect)
            others = [one for one in others if could_be(side, one.rect, mark.rect)]
            hints.append(self._say(f"phrase.{side}", mark=self.plain(mark)))
            if not others:
                return hints
            if side not in ("within", "around") and is_plainly_nearest(
                centre, [one.rect.centre for one in others], mark.rect
            ):
                return [self._say("phrase.directly", where=hints[0])]
        if others and (rank := rank_among(centre, [o.rect.centre for o in others], self._say)):
            return [*hints, rank]
        hints.append(self._at((node.rect.left, node.rect.top)))
        if any(math.dist(one.rect[:2], node.rect[:2]) < 2 for one in others):
            hints.append(self._say("phrase.size", **node.rect.as_box()))
        return hints

    def _at(self, point: Point) -> str:
        return self._say("phrase.at", x=round(point[0]), y=round(point[1]))

    def _landmark(self, point: Point) -> Node | None:
        return min(self._landmarks, key=lambda one: math.dist(one.rect.centre, point), default=None)

    def _namesakes(self, node: Node) -> list[Node]:
        return self._by_words[node.kind, self.plain(node)]

    @cached_property
    def _by_words(self) -> dict[tuple[str, str], list[Node]]:
        """Long labels that begin alike read the same, and so are namesakes too."""
        found: dict[tuple[str, str], list[Node]] = defaultdict(list)
        for node in (*self._resolved.start.nodes.values(), *self._resolved.new.values()):
            found[node.kind, self.plain(node)].append(node)
        return found

    @cached_property
    def _landmarks(self) -> list[Node]:
        nodes = self._resolved.start.nodes.values()
        return [node for node in nodes if node.label and len(self._namesakes(node)) == 1]


def _hinted(name: str, hints: list[str]) -> str:
    return f"{name} ({', '.join(hints)})" if hints else name


def _middle(edge: Edge) -> Point:
    (ax, ay), (bx, by) = (edge.points[n // 2] for n in (len(edge.points) - 1, len(edge.points)))
    return (ax + bx) / 2, (ay + by) / 2
