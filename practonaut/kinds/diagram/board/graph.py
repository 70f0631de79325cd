"""A board as a person reads it: arrows point as their heads show, and a text on a box names it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.items import Item, Items
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.lines import span
from practonaut.kinds.diagram.board.polylines import Point, points_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

# What shows in the app but is not on the board, such as a font size. Only the checker reads it.
Looks = Mapping[str, object]
# Stands for an id in the looks of all that a document holds besides its drawing.
UNDRAWN = ""

# Places and sizes that differ by no more than so many pixels are the same.
TOLERANCE = 3
_TEXT_OVERHANG = 12
# Of the steps on a shape, so many are looked at. With more, it is no box with a caption.
_MOST_HELD = 32


@dataclass(slots=True)
class Node:
    """A step, a frame or scenery."""

    id: str
    kind: Literal["step", "frame", "scenery"]
    label: str
    shape: str
    rect: Rect
    stroke: str = ""
    fill: str = ""
    frame: str = ""
    groups: tuple[str, ...] = ()
    angle: float = 0
    locked: bool = False
    looks: Looks = field(default_factory=dict)
    # The free text that names it.
    caption: "Node | None" = None
    attached_to: str = ""


@dataclass(slots=True)
class Edge:
    """An arrow. `heads` is "end", "both" or "none", and a loose end is empty."""

    id: str
    source: str
    target: str
    heads: str
    label: str
    stroke: str
    points: list[Point]
    locked: bool
    looks: Looks

    @property
    def ends(self) -> frozenset[str]:
        return frozenset((self.source, self.target))

    @property
    def tips(self) -> tuple[tuple[str, Point], tuple[str, Point]]:
        """Each end, with the point that it is drawn at."""
        return (self.source, self.points[0]), (self.target, self.points[-1])


@dataclass
class Graph:
    """Nodes and edges by id, in the order of their places. Captions are part of their shapes."""

    nodes: dict[str, Node]
    edges: dict[str, Edge]
    # The labels of texts that name no shape, whatever they lie on.
    plain: Collection[str] = ()

    @cached_property
    def steps(self) -> list[Node]:
        return [node for node in self.nodes.values() if node.kind == "step"]

    @cached_property
    def captions(self) -> dict[str, str]:
        """The shape that each caption names, by their ids."""
        return {node.caption.id: node.id for node in self.steps if node.caption}

    def has_free_text(self, like: Node) -> bool:
        """Whether a text with its label lies at its place, and names no shape."""
        near = self._free_texts.touching(like.rect.grown(TOLERANCE))
        return any(text.label == like.label and same_place(text.rect, like.rect) for text in near)

    def has_caption_like(self, text: Node, shape: Node) -> bool:
        """Whether a shape at that place has a caption which, with other words, could lie there."""
        near = islice(self._captioned.touching(text.rect), _MOST_HELD)
        return any(
            step.caption
            and same_place(step.rect, shape.rect)
            and shares_an_anchor(step.caption.rect, text.rect)
            for step in near
        )

    @cached_property
    def _captioned(self) -> BoxIndex[Node]:
        return BoxIndex((step.rect, step) for step in self.steps if step.caption)

    @cached_property
    def _free_texts(self) -> BoxIndex[Node]:
        return BoxIndex((step.rect, step) for step in self.steps if step.shape == "text")

    @cached_property
    def groups(self) -> dict[str, frozenset[str]]:
        members = defaultdict(set)
        for node in self.nodes.values():
            for group in node.groups:
                members[group].add(node.id)
        return {group: frozenset(ids) for group, ids in members.items() if len(ids) > 1}


def graph_of(
    items: Items,
    looks: Mapping[str, Looks] | None = None,
    start: Graph | None = None,
    *,
    plain: Collection[str] = (),
    unchanged: Collection[str] = (),
) -> Graph:
    """Given the graph that it began as, a text stays a caption, or none, whatever joins it.

    `unchanged` are the ids of items that are as in `start`. The two graphs share those.
    """
    looks = looks or {}
    old_nodes = start.nodes if start else {}
    nodes = []
    arrows = []
    for id, item in items.items():
        if isinstance(item, Arrow):
            arrows.append(item)
        elif id in unchanged and (old := old_nodes.get(id)) and old.label and not old.caption:
            # With a label of its own, it cannot be given a caption below.
            nodes.append(old)
        else:
            nodes.append(_node(item, looks.get(id, {})))
    # By place, so that neither ids nor the order of the document can decide a tie.
    nodes.sort(key=lambda node: (node.rect, node.label, node.shape, node.stroke, node.fill))
    graph = Graph({node.id: node for node in nodes}, {}, start.plain if start else plain)
    named = {}
    for shape, text in _captions(nodes, start, graph.plain):
        shape.label = text.label
        shape.caption = text
        named[text.id] = shape.id
        shape.looks = {**shape.looks, **text.looks}
        del graph.nodes[text.id]
    # An arrow that ends at a caption leads to the shape, so other captions make other edges.
    old_edges = start.edges if start and start.captions == named else {}
    edges = []
    for arrow in arrows:
        if arrow.id in unchanged and arrow.id in old_edges:
            edges.append(old_edges[arrow.id])
        else:
            edges.append(_edge(arrow, named, looks.get(arrow.id, {})))
    edges.sort(key=lambda edge: (edge.points, edge.label))
    graph.edges = {edge.id: edge for edge in edges}
    return graph


def same_place(one: Rect, other: Rect) -> bool:
    return one == other or all(abs(a - b) <= TOLERANCE for a, b in zip(one, other, strict=True))


def resized(one: Rect, other: Rect, tolerance: float = TOLERANCE) -> bool:
    return max(abs(one.width - other.width), abs(one.height - other.height)) > tolerance


def moved(one: Rect, other: Rect) -> bool:
    return max(abs(one.left - other.left), abs(one.top - other.top)) > TOLERANCE


def shares_an_anchor(one: Rect, other: Rect) -> bool:
    """Whether an edge or the centre is the same on each axis, as after any resizing."""
    return all(
        min(abs(a - c), abs(b - d), abs(a + b - c - d) / 2) <= TOLERANCE
        for (a, b), (c, d) in ((span(one, axis), span(other, axis)) for axis in ("row", "column"))
    )


def _node(item: Item, looks: Looks) -> Node:
    node = Node(item.id, "frame", "", "frame", Rect.of(item), locked=item.locked, looks=looks)
    if isinstance(item, Frame):
        node.label = comparable(item.name)
        node.frame = item.parent
    elif isinstance(item, Scenery):
        node.kind = "scenery"
        node.shape = item.kind
        node.frame = item.frame
        node.groups = tuple(item.groups)
    elif isinstance(item, Step):
        node.kind = "step"
        node.label = comparable(item.label)
        node.shape = item.shape
        node.attached_to = item.attached_to
        node.stroke = item.stroke
        node.fill = item.fill
        node.angle = item.angle
        node.frame = item.frame
        node.groups = tuple(item.groups)
    return node


def _edge(arrow: Arrow, named: Mapping[str, str], looks: Looks) -> Edge:
    source, target = (named.get(end, end) for end in (arrow.source, arrow.target))
    heads = arrow.heads
    points = points_of(arrow)
    if heads == "start":
        source, target, points, heads = target, source, points[::-1], "end"
    label = comparable(arrow.label)
    return Edge(arrow.id, source, target, heads, label, arrow.stroke, points, arrow.locked, looks)


def _captions(
    nodes: list[Node], start: Graph | None, plain: Collection[str]
) -> list[tuple[Node, Node]]:
    steps = [node for node in nodes if node.kind == "step"]
    blank = [step for step in steps if not step.label and step.shape not in ("text", "image")]
    if not (blank and any(step.shape == "text" for step in steps)):
        return []
    centres = BoxIndex((Rect(*step.rect.centre, *step.rect.centre), step) for step in steps)
    were_captions = {step.label for step in start.steps if step.caption} if start else set()
    found: dict[str, tuple[Node, Node]] = {}
    for shape in sorted(blank, key=lambda node: node.rect.area):
        near = islice(centres.touching(shape.rect), _MOST_HELD)
        held = [step for step in near if step is not shape and _lies_on(step, shape, start)]
        for text in (one for one in held if one.shape == "text" and one.id not in found):
            is_lone = text.label in were_captions or len(held) == 1
            if is_lone and text.label not in plain and not (start and start.has_free_text(text)):
                found[text.id] = shape, text
                break
    return list(found.values())


def _lies_on(step: Node, shape: Node, start: Graph | None) -> bool:
    """A caption that was given longer words may stick out."""
    box = shape.rect
    if not box.holds_centre_of(step.rect):
        return False
    if box.grown(_TEXT_OVERHANG).holds(step.rect):
        return True
    return start is not None and step.shape == "text" and start.has_caption_like(step, shape)
