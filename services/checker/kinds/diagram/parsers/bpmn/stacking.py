"""Which elements bpmn-js draws, and in what order, by walking the model as its importer does."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import partial

from practonaut.services.checker.kinds.diagram.parsers.bpmn.board import Diagram, ends_of
from practonaut.services.checker.kinds.diagram.parsers.bpmn.loading import Node

_CANVAS = ""


def layers_of(diagram: Diagram, roots: list[Node]) -> dict[str, int]:
    """The place in the stack of each element that is drawn. A higher one is painted later."""
    walk = _Walk(diagram)
    subject = diagram.subject
    if subject and subject.is_a("bpmn:Collaboration"):
        walk.collaboration(subject, [one for one in roots if one.is_a("bpmn:Process")])
    elif subject and subject.is_a("bpmn:Process", "bpmn:SubProcess"):
        walk.process(subject, _CANVAS)
    while walk.deferred:
        walk.deferred.popleft()()
    return {id: layer for layer, id in enumerate(walk.painted(_CANVAS))}


class _Walk:
    """`parent` is always the id of the drawn element that something is painted on."""

    def __init__(self, diagram: Diagram) -> None:
        self.deferred: deque[Callable[[], object]] = deque()
        self._diagram = diagram
        self._children: dict[str, deque[str]] = defaultdict(deque)
        self._drawn: set[Node | None] = set()
        self._walked: set[Node] = set()

    def painted(self, parent: str) -> Iterator[str]:
        for id in self._children[parent]:
            yield id
            yield from self.painted(id)

    def collaboration(self, node: Node, processes: list[Node]) -> None:
        for pool in node.all("participants"):
            inside = self._draw(pool, _CANVAS)
            for process in pool.all("processRef"):
                self.process(process, inside)
        self._defer(node.all("messageFlows"), _CANVAS)
        self._artifacts(node, _CANVAS)
        for process in processes:
            if process.all("laneSets"):
                self.process(process, _CANVAS)

    def process(self, node: Node, parent: str) -> None:
        if node in self._walked:
            return
        self._walked.add(node)
        for element in node.all("flowElements"):
            if element.is_a("bpmn:SequenceFlow"):
                self._defer([element], parent)
            elif element.is_a("bpmn:BoundaryEvent"):
                self.deferred.appendleft(partial(self._flow_node, element, parent))
            elif element.is_a("bpmn:FlowNode"):
                self._flow_node(element, parent)
            elif element.is_a("bpmn:DataStoreReference", "bpmn:DataObjectReference"):
                self._draw(element, parent)
        self._lanes(node.all("laneSets"), parent)
        if node.is_a("bpmn:Process"):
            self._inputs_and_outputs(node, parent)
        self._artifacts(node, parent)

    def _flow_node(self, node: Node, parent: str) -> None:
        inside = self._draw(node, parent)
        if node.is_a("bpmn:SubProcess"):
            self.process(node, inside)
        self._inputs_and_outputs(node, parent)
        self._defer(node.all("dataInputAssociations") + node.all("dataOutputAssociations"), _CANVAS)

    def _inputs_and_outputs(self, node: Node, parent: str) -> None:
        for specification in node.all("ioSpecification"):
            for one in specification.all("dataInputs") + specification.all("dataOutputs"):
                self._draw(one, parent)

    def _artifacts(self, node: Node, parent: str) -> None:
        for artifact in node.all("artifacts"):
            if artifact.is_a("bpmn:Association"):
                self._defer([artifact], parent)
            else:
                self._draw(artifact, parent)

    def _lanes(self, sets: list[Node], parent: str) -> None:
        for lane in (lane for one in sets for lane in one.all("lanes")):
            self.deferred.append(partial(self._lane, lane, parent))

    def _lane(self, lane: Node, parent: str) -> None:
        self._lanes(lane.all("childLaneSet"), self._draw(lane, parent))

    def _defer(self, nodes: list[Node], parent: str) -> None:
        self.deferred.extend(partial(self._draw, node, parent) for node in nodes)

    def _draw(self, node: Node, parent: str) -> str:
        """Gives what the element's own parts are painted on."""
        drawing = self._diagram.drawings.get(node.id)
        if drawing is None or node in self._drawn:
            return parent
        if drawing.is_a("bpmndi:BPMNEdge"):
            is_drawable = self._drawn.issuperset(ends_of(node))
        else:
            is_loose = (
                node.is_a("bpmn:BoundaryEvent") and node.first("attachedToRef") not in self._drawn
            )
            is_drawable = bool(drawing.all("bounds")) and not is_loose
        if not is_drawable:
            return parent
        self._drawn.add(node)
        if node.is_a("bpmn:Lane"):
            self._children[parent].appendleft(node.id)
        else:
            self._children[parent].append(node.id)
        return node.id
