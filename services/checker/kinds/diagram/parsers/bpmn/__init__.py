"""Parses BPMN models. Whatever is not on the board goes into the looks, so that it is guarded."""

from collections.abc import Iterator, Mapping

from practonaut.kinds.diagram.board.graph import UNDRAWN, Looks
from practonaut.services.checker.kinds.diagram.parsers.bpmn.board import Diagram
from practonaut.services.checker.kinds.diagram.parsers.bpmn.drawing import draw
from practonaut.services.checker.kinds.diagram.parsers.bpmn.fields import FIELDS
from practonaut.services.checker.kinds.diagram.parsers.bpmn.loading import Model, load
from practonaut.services.checker.kinds.diagram.parsers.bpmn.looks import LooksReader
from practonaut.services.checker.kinds.diagram.parsers.contract import Parser, Reading
from practonaut.services.checker.kinds.diagram.rendering.painter import Painter


def read_file(document: bytes) -> Reading:
    model = load(document)
    diagram = Diagram(model)
    reader = LooksReader(model, diagram)
    looks: dict[str, Looks] = {id: reader.of_item(id) for id in diagram.items}
    looks[UNDRAWN] = reader.of_document()
    return Reading(diagram.items, looks, [*model.notes, *_notes(model, diagram)])


def read_parts(parts: Mapping[str, str], earlier: Reading) -> Reading:
    """A model is one part, so nothing of an earlier reading can be reused."""
    return read_file(parts["xml"].encode())


def _notes(model: Model, diagram: Diagram) -> Iterator[str]:
    elsewhere = {id for id, drawings in diagram.off_board.items() if drawings}
    for id, node in model.by_id.items():
        is_drawable = node.is_a("bpmn:FlowNode", "bpmn:SequenceFlow", "bpmn:MessageFlow")
        is_nested = node.parent is not None and node.parent.is_a("bpmn:SubProcess")
        if is_drawable and not is_nested and id not in diagram.items and id not in elsewhere:
            yield f'The app does not show the {node.kind} "{id}": the diagram lacks it.'


PARSER = Parser(read_file, read_parts, Painter(FIELDS, draw))
