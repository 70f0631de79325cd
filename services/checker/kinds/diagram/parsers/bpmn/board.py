"""The board of the first diagram: flow nodes are steps, flows arrows, pools and lanes frames."""

from collections import defaultdict
from math import floor

from practonaut.base import limits
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.traits import NO_EVENT
from practonaut.services.checker.kinds.diagram.parsers.bpmn.loading import Model, Node
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

BOX = ("x", "y", "width", "height")
# The attribute that is "false" on an event which does not interrupt.
INTERRUPTING = ("cancelActivity", "isInterrupting")


class Diagram:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.planes = [plane for one in model.root.all("diagrams") for plane in one.all("plane")]
        if not self.planes:
            raise ValueError("it has no diagram")
        self.plane = self.planes[0]
        limits.require_element_count(len(self.plane.all("planeElement")))
        roots = model.root.all("rootElements")
        candidates = (one for one in roots if one.is_a("bpmn:Process", "bpmn:Collaboration"))
        # What the diagram shows.
        self.subject = self.plane.first("bpmnElement") or next(candidates, None)
        # The BPMNShape or BPMNEdge of each element that has one in the first diagram.
        self.drawings: dict[str, Node] = {}
        for drawing in self.plane.all("planeElement"):
            element = drawing.first("bpmnElement")
            if element and drawing.is_a("bpmndi:BPMNShape", "bpmndi:BPMNEdge"):
                self.drawings.setdefault(element.id, drawing)
        self.hidden_processes = self._hidden_processes()
        listed = [id for id in self.drawings if not self._is_folded_away(model.by_id[id])]
        self._shapes = {id for id in listed if self.drawings[id].first("bounds")}
        # The pools of each process and the lanes of each step, outer and earlier ones first.
        self.frames_of: dict[str, list[Node]] = defaultdict(list)
        for id, node in model.by_id.items():
            if id in self._shapes:
                for member in (*node.all("processRef"), *node.all("flowNodeRef")):
                    self.frames_of[member.id].append(node)
        self.items: dict[str, Item] = {}
        for id in listed:
            node = model.by_id[id]
            if item := self._shape(node) if id in self._shapes else self._flow(node):
                self.items[id] = item
        # For each element, the shapes and edges of it that the board does not stand for.
        self.off_board: dict[str, list[Node]] = defaultdict(list)
        for plane in self.planes:
            for drawing in plane.all("planeElement"):
                element = drawing.first("bpmnElement")
                if element and (plane is not self.plane or element.id not in self.items):
                    self.off_board[element.id].append(drawing)

    def is_collapsed(self, node: Node) -> bool:
        drawing = self.drawings.get(node.id)
        is_drawn = node.is_a("bpmn:SubProcess") and drawing is not None
        return is_drawn and self.drawings[node.id].values.get("isExpanded") != "true"

    def _hidden_processes(self) -> set[Node]:
        """The app does not show a process that has neither a pool nor lanes."""
        pooled = {
            process for one in self._model.by_id.values() for process in one.all("processRef")
        }
        return {
            one
            for one in self._model.root.all("rootElements")
            if one.is_a("bpmn:Process") and not one.all("laneSets")
            if one not in pooled and one is not self.subject
        }

    def _is_folded_away(self, node: Node) -> bool:
        around = [*node.ancestors()]
        if node.is_a("bpmn:DataAssociation"):
            # It is drawn outside the step that holds it.
            del around[0]
        else:
            around += [node] if node in self.hidden_processes else []
        return any(one in self.hidden_processes or self.is_collapsed(one) for one in around)

    def _shape(self, node: Node) -> Item:
        [bounds] = self.drawings[node.id].all("bounds")
        x, y, width, height = (rounded(bounds.number(side)) for side in BOX)
        id = node.id
        name = node.values.get("name", "")
        inside = next((one.id for one in node.ancestors() if one.id in self._shapes), "")
        process = process_of(node)
        pool = self._frame_of(process) if process else ""
        if node.is_a("bpmn:Lane", "bpmn:Participant"):
            parent = inside or pool
            return Frame(id=id, name=name, x=x, y=y, width=width, height=height, parent=parent)
        if not node.is_a("bpmn:Activity", "bpmn:Event", "bpmn:Gateway"):
            return Scenery(id=id, kind=node.kind, x=x, y=y, width=width, height=height)
        step = Step(id=id, label=name, shape=node.kind, x=x, y=y, width=width, height=height)
        host = node.first("attachedToRef")
        step.attached_to = host.id if host and host.id in self._shapes else inside
        step.frame = "" if step.attached_to else self._frame_of(node) or pool
        step.event = _event_of(node)
        return step

    def _flow(self, node: Node) -> Arrow | None:
        source, target = ends_of(node)
        waypoints = self.drawings[node.id].all("waypoint")
        if len(waypoints) < 2 or not (source and target and self._shapes >= {source.id, target.id}):
            return None
        is_flow = node.is_a("bpmn:SequenceFlow", "bpmn:MessageFlow")
        condition = node.first("conditionExpression")
        return Arrow(
            id=node.id,
            source=source.id,
            target=target.id,
            label=name_of(node),
            heads="end" if is_flow else "none",
            points=[rounded(point.number(axis)) for point in waypoints for axis in "xy"],
            locked=not is_flow,
            condition=condition.values.get("text", "") if condition else "",
            is_default=source.first("default") is node,
        )

    def _frame_of(self, node: Node) -> str:
        frames = self.frames_of.get(node.id)
        return frames[-1].id if frames else ""


def ends_of(flow: Node) -> tuple[Node | None, Node | None]:
    source = flow.parent if flow.is_a("bpmn:DataOutputAssociation") else flow.first("sourceRef")
    target = flow.parent if flow.is_a("bpmn:DataInputAssociation") else flow.first("targetRef")
    return source, target


def process_of(node: Node) -> Node | None:
    return next((one for one in node.ancestors() if one.is_a("bpmn:Process")), None)


def name_of(node: Node) -> str:
    """The schema gives an association no name, but some tools do."""
    others = (one[1] for one in node.extensions if isinstance(one, tuple) and one[0] == "name")
    return node.values.get("name") or str(next(others, ""))


def rounded(number: float) -> int:
    return floor(number + 0.5)


def _event_of(node: Node) -> str:
    definitions = node.all("eventDefinitions")
    kind = "multiple" if len(definitions) > 1 else ""
    if len(definitions) == 1:
        kind = definitions[0].kind.removesuffix("_event_definition")
        kind = "compensation" if kind == "compensate" else kind
    if any(node.values.get(name) == "false" for name in INTERRUPTING):
        return f"{kind or NO_EVENT}_non_interrupting"
    return kind
