"""Tells the author how two drawings were read, and what the task leaves out."""

from collections import defaultdict
from collections.abc import Iterator

from practonaut.base.catalogue import Catalogue
from practonaut.kinds.diagram.authoring.changes import Changes
from practonaut.kinds.diagram.board.geometry import touching
from practonaut.kinds.diagram.board.graph import Edge, Graph, Node, same_place
from practonaut.kinds.diagram.board.labels import quoted
from practonaut.kinds.diagram.goals.naming import LONGEST_LABEL


def words_for(item: Node | Edge, say: Catalogue) -> str:
    """The author has the drawing at hand, so a place will do where there is no label."""
    if isinstance(item, Edge):
        is_loop = item.source == item.target
        kind = "loose_arrow" if "" in item.ends else "loop" if is_loop else "arrow"
        x, y = item.points[0]
        return say(f"note.{kind}", x=round(x), y=round(y))
    if item.label:
        return quoted(item.label[:LONGEST_LABEL])
    x, y = item.rect.left, item.rect.top
    return say("note.shape", shape=say.word(item.shape), x=round(x), y=round(y))


def on_attached(changes: Changes, say: Catalogue) -> Iterator[str]:
    for ends in changes.attached.values():
        names = [words_for(changes.after.nodes[id], say) for id in ends]
        yield say("note.attached", ends=say.listed(names))


def on_nesting(changes: Changes, say: Catalogue) -> Iterator[str]:
    """No condition can ask for a step to lie within another, as it can for a frame."""
    before = changes.before.nodes
    after = changes.after
    role_of = changes.role_of
    placed = [
        step
        for step in after.steps
        if not ((old := before.get(role_of[step.id])) and same_place(old.rect, step.rect))
    ]
    held = defaultdict(list)
    for id, holder in _holders(placed, after).items():
        was, was_holder = before.get(role_of[id]), before.get(role_of[holder.id])
        if not (was and was_holder and was_holder.rect.holds(was.rect)):
            held[holder.id].append(words_for(after.nodes[id], say))
    for id, names in held.items():
        what = say("note.nesting", steps=say.listed(names), holder=words_for(after.nodes[id], say))
        yield say("note.left_out", what=what)


def _holders(placed: list[Node], graph: Graph) -> dict[str, Node]:
    """The smallest step around each step, where one of the two is among the placed."""
    nested = [
        (inner, outer)
        for pair in touching(placed, graph.steps)
        for inner, outer in (pair, pair[::-1])
        if outer.shape != "text" and inner.rect != outer.rect and outer.rect.holds(inner.rect)
        if not inner.attached_to
    ]
    nested.sort(key=lambda pair: -pair[1].rect.width * pair[1].rect.height)
    return {inner.id: outer for inner, outer in nested}
