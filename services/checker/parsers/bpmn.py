"""Parses BPMN models. Whatever is not on the board goes into the looks, so that it is guarded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from math import floor
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from practonaut import limits
from practonaut.board.figures import UNDRAWN, Looks
from practonaut.board.items import Item
from practonaut.board.polylines import corners
from practonaut.board.rects import Rect
from practonaut.services.checker.appearance import DRAWN_ONLY, Drawn, Field, Label
from practonaut.services.checker.parsers import Reading
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_MODEL = "{http://www.omg.org/spec/BPMN/20100524/MODEL}"
_DIAGRAM = "{http://www.omg.org/spec/BPMN/20100524/DI}"
_BOUNDS = "{http://www.omg.org/spec/DD/20100524/DC}Bounds"
_WAYPOINT = "{http://www.omg.org/spec/DD/20100524/DI}waypoint"
_STEP_ENDINGS = ("task", "event", "gateway", "sub_process", "call_activity", "transaction")
# The board has these, or the app keeps them up as a side effect of an edit.
_ON_THE_BOARD = {"id", "name", "sourceRef", "targetRef", "attachedToRef", "default", "processRef"}
_BOOKKEEPING = {"incoming", "outgoing", "flowNodeRef", "sourceRef", "targetRef", "property"}
# What the schema implies, and so the app leaves out when it saves.
_DEFAULTS = """
    behavior=All cancelActivity=true completionQuantity=1 eventGatewayType=Exclusive
    gatewayDirection=Unspecified instantiate=false isClosed=false isCollection=false
    isForCompensation=false isInterrupting=true isSequential=false isUnlimited=true
    mustUnderstand=false parallelMultiple=false startQuantity=1 testBefore=false
    textFormat=text/plain triggeredByEvent=false type=tExpression waitForCompletion=true
"""
_IMPLIED = set(_DEFAULTS.split())

FIELDS = {
    "label_box": DRAWN_ONLY,
    "content": Field(("looks", "shape"), lambda value: True),
    "event": Field(("looks", "shape"), lambda value: True, asked_by="event"),
    "condition": Field(asked_by="condition"),
    "default": Field(asked_by="is_default"),
}


def draw(item: Item, looks: Looks) -> Drawn:
    ink, box = str(looks.get("stroke", "#000000")), looks.get("label_box")
    if isinstance(item, Arrow):
        return Drawn(list(zip(item.points[0::2], item.points[1::2], strict=True)), False, 0, ink)
    label = Label(box, ink, 11, 0, reach=70) if isinstance(box, Rect) else None
    return Drawn(corners("", Rect.of(item)), True, 0, ink, label=label)


def read_file(document: bytes) -> Reading:
    return _Model(fromstring(document.lstrip(), forbid_dtd=True)).reading()


def read_parts(parts: Mapping[str, str]) -> Reading:
    return read_file(parts["xml"].encode())


@dataclass
class _Found:
    element: Element
    # From the innermost outwards.
    around: tuple[Element, ...]


class _Model:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._found = {
            one.element.get("id", ""): one for one in _walk(root, ()) if one.element.get("id")
        }
        plane = root.findall(f"{_DIAGRAM}BPMNDiagram/{_DIAGRAM}BPMNPlane")[0]
        limits.require_element_count(len(plane))
        self._drawn: dict[str, Element] = {}
        for drawn in (
            one for one in plane if one.tag in (f"{_DIAGRAM}BPMNShape", f"{_DIAGRAM}BPMNEdge")
        ):
            if (id := _unprefixed(drawn.get("bpmnElement"))) in self._found:
                self._drawn.setdefault(id, drawn)
        folded = {
            self._found[id].element
            for id, drawn in self._drawn.items()
            if _words(self._found[id].element).endswith(("sub_process", "transaction"))
            and drawn.get("isExpanded") != "true"
        }
        # Nor does the app show a process that has neither a pool nor lanes.
        pooled = {_unprefixed(one.element.get("processRef")) for one in self._found.values()}
        folded |= {
            process
            for process in root.findall(f"{_MODEL}process")
            if process.get("id") not in {*pooled, _unprefixed(plane.get("bpmnElement"))}
            and process.find(f"{_MODEL}laneSet") is None
        }
        for id in list(self._drawn):
            found = self._found[id]
            is_own = _words(found.element).endswith("put_association")
            if not folded.isdisjoint(found.around[is_own:]):
                del self._drawn[id]
        self._shapes = {id for id, drawn in self._drawn.items() if drawn.find(_BOUNDS) is not None}
        self._frame_of: dict[str | None, str] = {}
        self._defaults = {one.element.get("default") for one in self._found.values()}
        for id, found in self._found.items():
            if id in self._shapes:
                members = [
                    found.element.get("processRef"),
                    *(r.text for r in found.element.findall(f"{_MODEL}flowNodeRef")),
                ]
                self._frame_of |= {_unprefixed(member): id for member in members if member}

    def reading(self) -> Reading:
        reading = Reading()
        for id, drawn in self._drawn.items():
            if item := self._shape(id) if id in self._shapes else self._flow(id):
                reading.items[id] = item
                colours = {_tag_of(key): value.lower() for key, value in drawn.items()}
                looks = {key: colours.get(key) for key in ("stroke", "fill")}
                content = self._digest(self._found[id].element)
                others = {"content": content, "default": id in self._defaults}
                others |= {
                    "event": getattr(item, "event", ""),
                    "condition": getattr(item, "condition", ""),
                }
                others |= {"label_box": _label_box(item, drawn)}
                reading.looks[id] = {key: value for key, value in (looks | others).items() if value}
        reading.looks[UNDRAWN] = {"content": self._digest(self._root)}
        for id, found in self._found.items():
            kind = _words(found.element)
            is_top = not any(_words(one).endswith(_STEP_ENDINGS) for one in found.around)
            if is_top and id not in self._drawn and kind.endswith(("_flow", *_STEP_ENDINGS)):
                reading.notes.append(
                    f'The app does not show the {kind} "{id}": the diagram lacks it.'
                )
        return reading

    def _shape(self, id: str) -> Item:
        found, bounds = self._found[id], self._drawn[id].find(_BOUNDS)
        assert bounds is not None
        x, y, width, height = (_rounded(bounds, key) for key in ("x", "y", "width", "height"))
        kind, name = _words(found.element), found.element.get("name", "")
        outer = [one.get("id", "") for one in found.around]
        inside = next((one for one in outer if one in self._shapes), "")
        pool = next(
            (
                self._frame_of.get(one.get("id"), "")
                for one in found.around
                if _tag(one) == "process"
            ),
            "",
        )
        if kind in ("lane", "participant"):
            return Frame(
                id=id, name=name, x=x, y=y, width=width, height=height, parent=inside or pool
            )
        if not kind.endswith(_STEP_ENDINGS):
            return Scenery(id=id, kind=kind, x=x, y=y, width=width, height=height)
        step = Step(id=id, label=name, shape=kind, x=x, y=y, width=width, height=height)
        kinds = [
            _words(one).removesuffix("_event_definition").replace("compensate", "compensation")
            for one in found.element
            if one.tag.endswith("EventDefinition")
        ]
        step.event = "multiple" if len(kinds) > 1 else "".join(kinds)
        flag = {"boundary_event": "cancelActivity", "start_event": "isInterrupting"}.get(kind, "")
        if found.element.get(flag, "true") != "true":
            step.event = f"{step.event or 'none'}_non_interrupting"
        host = _unprefixed(found.element.get("attachedToRef"))
        step.attached_to = host if host in self._shapes else inside
        step.frame = "" if step.attached_to else self._frame_of.get(id, pool)
        return step

    def _flow(self, id: str) -> Arrow | None:
        element, kind = self._found[id].element, _words(self._found[id].element)
        ends = [
            _unprefixed(element.get(end) or element.findtext(_MODEL + end))
            for end in ("sourceRef", "targetRef")
        ]
        if kind.startswith("data_"):
            ends[kind == "data_input_association"] = self._found[id].around[0].get("id", "")
        waypoints = self._drawn[id].findall(_WAYPOINT)
        if len(waypoints) < 2 or not self._shapes.issuperset(ends):
            return None
        arrow = Arrow(id=id, source=ends[0], target=ends[1], label=element.get("name", ""))
        arrow.condition = element.findtext(f"{_MODEL}conditionExpression", "").strip()
        arrow.is_default = self._found[ends[0]].element.get("default") == id
        arrow.locked = kind not in ("sequence_flow", "message_flow")
        arrow.heads = "none" if arrow.locked else "end"
        arrow.points.extend(_rounded(point, axis) for point in waypoints for axis in ("x", "y"))
        return arrow

    def _digest(self, element: Element) -> str:
        """Of what the element holds and is not drawn, however it is spelt. Empty if nothing."""
        is_root, is_drawn = element is self._root, element.get("id") in self._drawn
        skipped = _ON_THE_BOARD if is_drawn else {"id"}
        facts = {
            self._fact(_tag_of(key), value)
            for key, value in ([] if is_root else element.items())
            if key not in skipped and value
        } - _IMPLIED
        for child in element:
            is_ours = child.tag.startswith(_MODEL) and _tag(child) in _BOOKKEEPING
            if not (is_ours or child.tag.startswith(_DIAGRAM) or child.get("id") in self._drawn):
                digest = self._digest(child)
                if digest or _tag(child) not in (
                    "extensionElements",
                    "documentation",
                    "laneSet",
                    "childLaneSet",
                ):
                    facts.add(f"{child.tag}:{digest}")
        facts |= {" ".join((element.text or "").split())} - {""}
        return sha256(repr(sorted(facts)).encode()).hexdigest()[:16] if facts else ""

    def _fact(self, name: str, value: str) -> str:
        if name == "type" or name.endswith("Ref"):
            value = _unprefixed(value)
        if name.endswith("Ref") and value in self._found and value not in self._drawn:
            # A message, an error or a signal is known by its name, where it has one.
            value = self._found[value].element.get("name") or value
        return f"{name}={value}"


def _walk(element: Element, around: tuple[Element, ...]) -> Iterator[_Found]:
    for child in element:
        if child.tag.startswith(_MODEL):
            yield _Found(child, (element, *around))
            yield from _walk(child, (element, *around))


def _label_box(item: Item, drawn: Element) -> Rect | None:
    """Only events and gateways have their label where the file says."""
    bounds = drawn.find(f"{_DIAGRAM}BPMNLabel/{_BOUNDS}")
    is_outside = isinstance(item, Step) and item.label and item.shape.endswith(("event", "gateway"))
    if bounds is None or not is_outside:
        return None
    return Rect.at(*(_rounded(bounds, key) for key in ("x", "y", "width", "height")))


def _tag(element: Element) -> str:
    return _tag_of(element.tag)


def _tag_of(name: str) -> str:
    return name.rpartition("}")[2]


def _words(element: Element) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in _tag(element))


def _unprefixed(name: str | None) -> str:
    return (name or "").split(":")[-1].strip()


def _rounded(element: Element, key: str) -> int:
    return floor(float(element.get(key, 0)) + 0.5)
