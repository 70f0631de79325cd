"""A model as XML. Entities are never expanded, and nothing is fetched."""

import re
from collections.abc import Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from io import BytesIO

from lxml import etree

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.board.labels import in_variant, quoted

Element = etree._Element

MODEL = "{http://www.omg.org/spec/BPMN/20100524/MODEL}"
DI = "{http://www.omg.org/spec/BPMN/20100524/DI}"

BOUNDS = "{http://www.omg.org/spec/DD/20100524/DC}Bounds"
# The endings of the shapes that hold other steps.
NESTING = ("sub_process", "transaction")
# The app wraps a label outside a shape at this width.
LABEL_WIDTH = 90
_ID = re.compile(r"([a-z][\w.-]*:)?[a-z_][\w.-]*", re.ASCII | re.IGNORECASE)


def parsed(document: bytes) -> Element:
    limits.require_document_size(len(document))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(document.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise BadInput(f"It is not a BPMN model, or is damaged: {error.msg}.") from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise BadInput("It has a DOCTYPE, which a BPMN model has no use for. Remove it.")
    if root.tag != f"{MODEL}definitions":
        raise BadInput("It is not a BPMN 2.0 model: its root is not `definitions`.")
    return root


def plane_of(root: Element) -> Element:
    """The first diagram, which is the one that the app shows."""
    plane = root.find(f"{DI}BPMNDiagram/{DI}BPMNPlane")
    if plane is None:
        raise BadInput("The model has no diagram (BPMNDiagram), so the app has nothing to show.")
    limits.require_element_count(len(plane))
    return plane


def local_id(reference: str | None) -> str:
    """A reference may have a namespace's prefix."""
    return (reference or "").strip().rpartition(":")[2]


def require_usable_ids(root: Element) -> None:
    """The app drops an element whose id it rejects, which matters if the diagram has it."""
    drawn = {one.get("bpmnElement") for one in plane_of(root).iter(f"{DI}*")} - {None}
    ids = {element.get("id") for element in root.iter(f"{MODEL}*")}
    for name in drawn - ids:
        if name and name.rpartition(":")[2] in ids:
            raise BadInput(f'bpmn-js cannot follow the reference "{name}". Take its prefix off.')
    seen = set()
    for element in root.iter(f"{MODEL}*", f"{DI}*"):
        if not (id := element.get("id")):
            continue
        is_doubled = id in seen
        seen.add(id)
        if not is_doubled and _ID.fullmatch(id):
            continue
        if any(
            not drawn.isdisjoint((one.get("id"), one.get("bpmnElement"))) for one in element.iter()
        ):
            if is_doubled:
                raise BadInput(f'Two elements have the id "{id}". Give each its own.')
            raise BadInput(
                f'bpmn-js cannot load the id "{id}". Change it, and what refers to it, so that it '
                'has only ASCII letters, digits, "_", "-" and ".", and starts with a letter or "_".'
            )


def require_editable(document: bytes) -> None:
    root = parsed(document)
    drawn = {shape.get("bpmnElement") for shape in plane_of(root).iterchildren(f"{DI}BPMNShape")}
    for pool in root.iter(f"{MODEL}participant"):
        if pool.get("id") not in drawn and (process := pool.get("processRef", "")) in drawn:
            raise BadInput(
                f'The shape of the pool "{pool.get("name") or pool.get("id")}" names its process, '
                f'"{process}". bpmn-js then draws no pool, and can neither move nor connect its '
                f'steps. Set the bpmnElement of that BPMNShape to "{pool.get("id")}".'
            )
    hosts = {
        event.get("id"): local_id(event.get("attachedToRef"))
        for event in root.iter(f"{MODEL}boundaryEvent")
    }
    try:
        TopologicalSorter({event: [host] for event, host in hosts.items()}).prepare()
    except CycleError as cycle:
        raise BadInput(
            f'The boundary event "{cycle.args[1][0]}" is attached to itself, directly or not. '
            "Set its attachedToRef to an activity."
        ) from None


def recognises(file: bytes) -> bool:
    """By its root element, so also if it is damaged further on."""
    start = BytesIO(file.lstrip())
    events = etree.iterparse(start, events=("start",), resolve_entities=False, no_network=True)
    try:
        return bool(next(events)[1].tag == f"{MODEL}definitions")
    except etree.XMLSyntaxError:
        return False


def unpack(file: bytes) -> bytes:
    # The app saves a carriage return bare, and XML reads that back as a space.
    return _serialised(parsed(file)).replace(b"&#13;", b"")


def relabel(document: bytes, labels: Mapping[str, str]) -> bytes:
    root = parsed(document)
    for element in root.iter(f"{MODEL}*"):
        if name := element.get("name"):
            new = in_variant(name, labels)
            try:
                element.set("name", new)
            except ValueError:
                raise BadInput(f"A BPMN model cannot hold the label {quoted(new)}.") from None
    # The app wraps a label at the width that the old text had.
    for box in root.iterfind(f".//{DI}BPMNLabel/{{*}}Bounds"):
        # A box whose numbers cannot be read stays as it is.
        with suppress(ValueError):
            x, width = float(box.get("x", 0)), float(box.get("width", 0))
            spare = max(0, LABEL_WIDTH - width)
            box.set("x", f"{x - spare / 2:g}")
            box.set("width", f"{width + spare:g}")
    return _serialised(root)


def attach(document: bytes, ends: Mapping[str, tuple[str, str]]) -> bytes:
    """A flow cannot be loose, so there is never one to attach."""
    return document


def remarks(document: bytes) -> list[str]:
    root = parsed(document)
    drawn = {shape.get("bpmnElement") for shape in root.iter(f"{DI}*")}
    return [
        f'The flow "{flow.get("id")}" has no BPMNEdge, so the app does not show it.'
        for flow in root.iter(f"{MODEL}sequenceFlow", f"{MODEL}messageFlow")
        if flow.get("id") not in drawn
    ]


def unclear_items(document: bytes) -> set[str]:
    """bpmn-js draws all that is on the board, and each kind of flow with its own head."""
    return set()


def predates(document: bytes, other: bytes) -> bool:
    """A model keeps no record of its edits."""
    return False


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8")
