"""Names a node in a sentence, so that a person can tell it from its namesakes."""

import math
from functools import cached_property

from practonaut.board.aliases import Aliases
from practonaut.board.figures import Link, Node
from practonaut.board.labels import quoted
from practonaut.goals.cast import Cast
from practonaut.goals.catalogue import Catalogue

_LONGEST_LABEL = 60


class Naming:
    def __init__(self, cast: Cast, say: Catalogue) -> None:
        self._cast = cast
        self._say = say
        self._known: dict[str, str] = {}

    def __call__(self, role: str) -> str:
        if role not in self._known:
            self._known[role] = self._name(role)
        return self._known[role]

    def plain(self, node: Node) -> str:
        """For a node that has no role."""
        if node.label:
            cut = node.label[:_LONGEST_LABEL] + "…" * (len(node.label) > _LONGEST_LABEL)
            return quoted(cut)
        return self._say("phrase.unlabelled", shape=self._say.word(node.shape or "step"))

    def link(self, link: Link, ends: tuple[str, str]) -> str:
        source, target = (end or self._say("phrase.nothing") for end in ends)
        label = f" {quoted(link.label[:_LONGEST_LABEL])}" * bool(link.label)
        return self._say("phrase.arrow", label=label, source=source, target=target)

    def _name(self, role: str) -> str:
        if link := self._cast.start.links.get(role):
            ends = (link.source and self(link.source), link.target and self(link.target))
            return f"{self.link(link, ends)} ({self._short[role]})"
        node = self._cast.node(role)
        if node.label and len(self._cast.namesakes(node)) == 1:
            return self.plain(node)
        is_new = role in self._cast.new
        hints = [self._say("phrase.new")] * is_new + [self._where(node)] * bool(node.rect.width)
        hints = [*filter(None, hints), *([] if is_new else [self._short[role]])]
        return f"{self.plain(node)} ({', '.join(hints)})"

    def _where(self, node: Node) -> str:
        x, y = node.rect.centre
        others = (one for one in self._landmarks if one.id != node.id)
        mark = min(others, key=lambda one: math.dist(one.rect.centre, (x, y)), default=None)
        if mark is None:
            return self._say("phrase.at", x=round(node.rect.left), y=round(node.rect.top))
        dx, dy = x - mark.rect.centre[0], y - mark.rect.centre[1]
        side = ("left", "right")[dx > 0] if abs(dx) > abs(dy) else ("above", "below")[dy > 0]
        side = "around" if node.rect.holds(mark.rect) else side
        side = "within" if mark.rect.holds(node.rect) else side
        return self._say(f"phrase.{side}", mark=self.plain(mark))

    @cached_property
    def _landmarks(self) -> list[Node]:
        nodes = self._cast.start.nodes.values()
        return [node for node in nodes if node.label and len(self._cast.namesakes(node)) == 1]

    @cached_property
    def _short(self) -> dict[str, str]:
        return Aliases(self._cast.items.values()).short
