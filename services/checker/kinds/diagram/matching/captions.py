"""Which free text a reader takes for the label of an arrow."""

from collections.abc import Iterable
from dataclasses import replace

from practonaut.kinds.diagram.board.geometry import outline, route
from practonaut.kinds.diagram.board.graph import Edge, Graph, Node
from practonaut.kinds.diagram.board.polylines import encloses, points_along
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering

_REACH = 60
# Another new, unlabelled branch must be so many times further from a caption than its own is.
_LEAD = 1.5
# How far behind its tip the middle of a head is.
_MIDDLE_OF_A_HEAD = 12
# Smaller letters vanish in a line that runs through them.
_SMALLEST_FONT_ON_A_LINE = 14


def caption_of(
    edge: Edge, texts: Iterable[Node], graph: Graph, rendering: Rendering
) -> Node | None:
    """The nearest of those texts that plainly belongs to it."""
    letters = (_letters_of(text, rendering) for text in texts)
    own = (
        text
        for text in letters
        if _distance(text, edge, rendering) <= _REACH
        and not _is_lost_in(edge, text, rendering)
        and not _lies_in_a_step(text, edge, graph, rendering)
        and not _lies_at_another_arrow(text, edge, graph, rendering)
    )
    return min(own, key=lambda text: _distance(text, edge, rendering), default=None)


def _letters_of(text: Node, rendering: Rendering) -> Node:
    """The text where it is painted, which may be one corner of a far larger box."""
    label = rendering.drawn(text.id).label
    return replace(text, rect=label.rect) if label else text


def _distance(text: Node, edge: Edge, rendering: Rendering) -> float:
    return float(route(rendering.route(edge)).distance(outline(text)))


def _is_lost_in(edge: Edge, text: Node, rendering: Rendering) -> bool:
    """Whether it lies on the arrow's head, or is tiny and on its line."""
    [head] = points_along(rendering.route(edge)[::-1], [_MIDDLE_OF_A_HEAD])
    label = rendering.drawn(text.id).label
    is_tiny = label is not None and label.font_size < _SMALLEST_FONT_ON_A_LINE
    is_on_head = edge.heads != "none" and text.rect.has(head)
    return is_on_head or (is_tiny and not _distance(text, edge, rendering))


def _lies_in_a_step(text: Node, edge: Edge, graph: Graph, rendering: Rendering) -> bool:
    """There it reads as part of that step's label, unless the step is a box around the arrow."""
    line = rendering.route(edge)
    near = (graph.nodes[id] for id in rendering.everything.touching(text.rect) if id in graph.nodes)
    for step in (one for one in near if one.kind == "step" and one.id != text.id):
        around = rendering.drawn(step.id).line
        holds_arrow = step.id not in edge.ends and any(encloses(around, point) for point in line)
        if encloses(around, text.rect.centre) and not holds_arrow:
            return True
    return False


def _lies_at_another_arrow(text: Node, edge: Edge, graph: Graph, rendering: Rendering) -> bool:
    distance = _distance(text, edge, rendering)
    near = rendering.everything.touching(text.rect.grown(_LEAD * distance))
    for other in (graph.edges[id] for id in near if id in graph.edges and id != edge.id):
        is_new_branch = other.source == edge.source and other.id not in rendering.unchanged
        may_want_one = is_new_branch and not other.label
        if _distance(text, other, rendering) < (_LEAD if may_want_one else 1) * distance:
            return True
    return False
