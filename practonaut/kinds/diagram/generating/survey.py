"""What a prompt can say of a drawing, so that its picture and its file give the same answer."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from practonaut.kinds.diagram.apps import app_named, items_of
from practonaut.kinds.diagram.authoring.changes import BESIDE_AN_ARROW, is_bound
from practonaut.kinds.diagram.authoring.propose.details import branching_of
from practonaut.kinds.diagram.authoring.tips import StepsAtTips
from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.geometry import bounds, outline, route
from practonaut.kinds.diagram.board.graph import Edge, Node, graph_of
from practonaut.kinds.diagram.board.polylines import Point, box_around
from practonaut.kinds.diagram.generating.names import Names
from practonaut.kinds.diagram.traits import traits_of

# A tip so many pixels from a step may be read as leading to it.
_REACH_OF_A_TIP = 40
# A step that lies on another may stick out of it by so many pixels.
_OVERHANG = 5
_STROKES = ("line", "freedraw")


class Survey:
    """Sorts a drawing's steps and arrows by how plainly they can be read. Its lists go by place."""

    def __init__(self, app: str, document: bytes) -> None:
        self.app = app
        self.traits = traits_of(app)
        self.items = items_of(app, document)
        self.graph = graph_of(self.items)
        self.names = Names(self.items)
        self._unclear = app_named(app).unclear_items(document)
        self._nodes = BoxIndex((bounds(node), node) for node in self.graph.nodes.values())
        self._families = {shape.name: shape.family for shape in self.traits.shapes}
        self._holders = {step.attached_to for step in self.graph.steps}
        self.frames = [node for node in self.graph.nodes.values() if node.kind == "frame"]
        # The steps that a task may change.
        self.steps = {step.id: step for step in self.graph.steps if self._is_editable(step)}
        self.named = {id for id, step in self.steps.items() if self.names.is_distinct(step.label)}
        # Those that nothing lies on or across, so that it is clear what belongs to them.
        self.bare = {id for id, step in self.steps.items() if self._is_bare(step)}
        self._at_tip = StepsAtTips(self.graph, _REACH_OF_A_TIP)
        # The arrows and lines that join two steps, or seem to.
        self._links: dict[frozenset[str], set[str]] = defaultdict(set)
        # The steps that some arrow or line leads to or from in a way that is not plain.
        self._doubtful: set[str] = set()
        self._exits: dict[str, list[Edge]] = defaultdict(list)
        self._entries: dict[str, list[Edge]] = defaultdict(list)
        # The plain arrows: each has one head, and is attached to the steps that it seems to join.
        self.arrows = list(self._plain_arrows())
        self._note_strokes()
        # Those that a task may change. Each is alone between its steps, with no text beside it.
        self.editable_arrows = {edge.id for edge in self.arrows if self._is_editable_arrow(edge)}

    def exits(self, step: Node) -> list[Edge]:
        return self._exits.get(step.id, [])

    def entries(self, step: Node) -> list[Edge]:
        return self._entries.get(step.id, [])

    def has_plain_arrows(self, step: Node) -> bool:
        """Whether `exits` and `entries` are all the arrows that anyone would count as its own."""
        if step.shape == "text" and self._may_name_a_picture(step):
            return False
        return step.id in self.bare and step.id not in self._doubtful and not step.groups

    def seem_joined(self, one: Node, other: Node) -> bool:
        return frozenset((one.id, other.id)) in self._links

    def is_blank(self, edge: Edge) -> bool:
        """Whether it has no label, condition or role that a reader would wonder where to put."""
        return not (edge.label or branching_of(self.items, edge))

    def family(self, step: Node) -> str:
        """Such as "task" or "gateway". A shape that no action makes is a family of its own."""
        return self._families.get(step.shape, step.shape)

    def lying_on(self, node: Node) -> list[Node]:
        """All that overlaps it, apart from what it lies within."""
        box = bounds(node)
        return [
            other
            for other in self._nodes.touching_in_order(box)
            if other is not node
            and bounds(other).touches(box)
            and not (other.rect.area > box.area and bounds(other).grown(_OVERHANG).holds(box))
        ]

    def scope(self, node: Node) -> str:
        """In BPMN, the sub-process or the pool that it is in. A sequence flow stays within one."""
        if not self.traits.holders:
            return ""
        nodes = self.graph.nodes
        if node.attached_to:
            holder = nodes[node.attached_to]
            is_on_border = self.family(node) == "boundary" and self.family(holder) != "boundary"
            return self.scope(holder) if is_on_border else holder.id
        if node.frame:
            return self.scope(nodes[node.frame])
        return node.id if node.kind == "frame" else ""

    def _is_editable(self, step: Node) -> bool:
        parts = filter(None, (step, step.caption))
        is_fixed = any(part.locked or part.id in self._unclear for part in parts)
        return step.shape != "image" and not is_fixed

    def _is_bare(self, step: Node) -> bool:
        return step.id not in self._holders and not self.lying_on(step)

    def _may_name_a_picture(self, text: Node) -> bool:
        """A text beside an icon or a blank shape stands for that, and so for its arrows too."""
        near = self._nodes.touching(text.rect.grown(_REACH_OF_A_TIP))
        return any(not other.label for other in near)

    def _plain_arrows(self) -> Iterator[Edge]:
        for edge in self.graph.edges.values():
            first, last = (self._seeming_ends(end, point) for end, point in edge.tips)
            self._note_link(edge.id, first, last)
            if self._is_flow(edge) and (first, last) == ({edge.source}, {edge.target}):
                self._exits[edge.source].append(edge)
                self._entries[edge.target].append(edge)
                yield edge
            else:
                self._doubtful |= first | last

    def _seeming_ends(self, attached_to: str, tip: Point) -> set[str]:
        """What a tip may be read as leading to. An empty id stands for nothing at all."""
        near = [step.id for step in self._at_tip(tip)]
        if near[:1] == [attached_to]:
            return {attached_to}
        return {"", attached_to, *near}

    def _is_flow(self, edge: Edge) -> bool:
        """Whether it points from one step to another, and is no message flow or association."""
        if not is_bound(edge) or edge.heads != "end" or edge.id in self._unclear:
            return False
        source, target = self.graph.nodes[edge.source], self.graph.nodes[edge.target]
        return source.kind == target.kind == "step" and self.scope(source) == self.scope(target)

    def _note_strokes(self) -> None:
        """A line may be meant as an arrow. Only its box is known, so it may end at any corner."""
        for stroke in (one for one in self.graph.nodes.values() if one.shape in _STROKES):
            left, top, right, bottom = stroke.rect
            for tips in ((left, top), (right, bottom)), ((left, bottom), (right, top)):
                first, last = ({step.id for step in self._at_tip(tip)} for tip in tips)
                self._note_link(stroke.id, first, last)
                self._doubtful |= first | last

    def _note_link(self, id: str, first: set[str], last: set[str]) -> None:
        for ends in product(first, last):
            self._links[frozenset(ends)].add(id)

    def _is_editable_arrow(self, edge: Edge) -> bool:
        if edge.locked or len(self._links[edge.ends]) > 1 or not edge.ends <= self.steps.keys():
            return False
        near = self._nodes.touching(box_around(edge.points).grown(BESIDE_AN_ARROW))
        texts = (node for node in near if node.shape == "text" and node.id not in edge.ends)
        return all(route(edge.points).distance(outline(one)) > BESIDE_AN_ARROW for one in texts)
