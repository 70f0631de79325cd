"""Reads the board from a model: flow nodes are steps, flows arrows, pools and lanes frames."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps.bpmn.documents import (
    BOUNDS,
    DI,
    MODEL,
    NESTING,
    Element,
    local_id,
    parsed,
    plane_of,
    require_usable_ids,
    unpack,
)
from practonaut.kinds.diagram.board.items import Item, board_of, difference, index
from practonaut.kinds.diagram.traits import NO_EVENT
from practonaut.v1.board_pb2 import Arrow, Board, BoardDiff, Frame, Scenery, Step

_STEP = re.compile(r"(.*_)?(task|event|gateway|sub_process)|call_activity|transaction")
_DATA_ASSOCIATIONS = ("data_input_association", "data_output_association")
_INTERRUPTING = {"boundary_event": "cancelActivity", "start_event": "isInterrupting"}
_WAYPOINT = "{http://www.omg.org/spec/DD/20100524/DI}waypoint"


def split(document: bytes) -> dict[str, str]:
    parts = {"xml": unpack(document).decode()}
    read(parts)
    require_usable_ids(parsed(document))
    return parts


def read(parts: Mapping[str, str]) -> Board:
    return board_of(_items(parts["xml"]).values())


def reread(parts: Mapping[str, str], before: Mapping[str, str | None]) -> BoardDiff:
    return difference(_items(before.get("xml") or parts["xml"]), _items(parts["xml"]))


# One action's result is what the next one starts from.
@lru_cache(maxsize=32)
def _items(xml: str) -> dict[str, Item]:
    try:
        return index(_Model(parsed(xml.encode())).board())
    except (ValueError, OverflowError) as error:
        raise BadInput(f"Its diagram holds a place that is not a number: {error}.") from None


class _Model:
    """A parsed model, indexed by what its first diagram draws."""

    def __init__(self, root: Element) -> None:
        self._by_id = {element.get("id"): element for element in root.iter(f"{MODEL}*")}
        self._drawn: dict[str, Element] = {}
        for drawn in plane_of(root).iterchildren(f"{DI}BPMNShape", f"{DI}BPMNEdge"):
            if (id := local_id(drawn.get("bpmnElement"))) and id in self._by_id:
                self._drawn.setdefault(id, drawn)
        for hidden in [*self._unshown(root)]:
            for element in hidden.iter():
                self._drawn.pop(element.get("id", ""), None)
        self._boxes = {
            id: box for id, one in self._drawn.items() if (box := one.find(BOUNDS)) is not None
        }
        pools = (pool for pool in root.iter(f"{MODEL}participant") if pool.get("id") in self._boxes)
        self._pool_of = {local_id(pool.get("processRef")): pool.get("id", "") for pool in pools}
        # Inner lanes come later in the document, and so win.
        self._lane_of = {
            (ref.text or "").strip(): lane.get("id", "")
            for lane in root.iter(f"{MODEL}lane")
            for ref in lane.iterchildren(f"{MODEL}flowNodeRef")
            if lane.get("id") in self._boxes
        }

    def board(self) -> Board:
        items = (self._shape(id) if id in self._boxes else self._edge(id) for id in self._drawn)
        return board_of(item for item in items if item is not None)

    def _unshown(self, root: Element) -> Iterator[Element]:
        """What a collapsed sub-process holds, and a process that has neither a pool nor lanes."""
        for id, drawn in self._drawn.items():
            if drawn.get("isExpanded") != "true" and _kind(self._by_id[id]).endswith(NESTING):
                inner = self._by_id[id].iterchildren(f"{MODEL}*")
                yield from (one for one in inner if _kind(one) not in _DATA_ASSOCIATIONS)
        shown = {local_id(pool.get("processRef")) for pool in root.iter(f"{MODEL}participant")}
        shown.add(local_id(plane_of(root).get("bpmnElement")))
        for process in root.iterchildren(f"{MODEL}process"):
            if process.get("id") not in shown and process.find(f"{MODEL}laneSet") is None:
                yield process

    def _shape(self, id: str) -> Item:
        element = self._by_id[id]
        kind = _kind(element)
        name = element.get("name", "")
        box: dict[str, Any] = {
            key: _rounded(self._boxes[id].get(key, "0")) for key in ("x", "y", "width", "height")
        }
        around = [one for one in element.iterancestors() if one.get("id") in self._boxes]
        inner = around[0].get("id", "") if around else ""
        process = next(element.iterancestors(f"{MODEL}process"), None)
        pool = "" if process is None else self._pool_of.get(process.get("id", "?"), "")
        if kind in ("participant", "lane"):
            return Frame(id=id, name=name, parent=inner or pool, **box)
        if not _STEP.fullmatch(kind):
            return Scenery(id=id, kind=kind, **box)
        host = local_id(element.get("attachedToRef"))
        holder = host if host in self._boxes else inner
        frame = "" if holder else self._lane_of.get(id, pool)
        return Step(
            id=id,
            label=name,
            shape=kind,
            frame=frame,
            attached_to=holder,
            event=_event(element),
            **box,
        )

    def _edge(self, id: str) -> Arrow | None:
        element = self._by_id[id]
        parent = element.getparent()
        kind = _kind(element)
        owner = "" if parent is None else parent.get("id", "")
        source, target = (
            local_id(element.get(end) or element.findtext(f"{MODEL}{end}"))
            for end in ("sourceRef", "targetRef")
        )
        source = owner if kind == "data_output_association" else source
        target = owner if kind == "data_input_association" else target
        points = [
            _rounded(p.get(axis, "0")) for p in self._drawn[id].iter(_WAYPOINT) for axis in "xy"
        ]
        if not (source in self._boxes and target in self._boxes and len(points) >= 4):
            return None
        is_flow = kind.endswith("_flow")
        return Arrow(
            id=id,
            source=source,
            target=target,
            label=element.get("name", ""),
            heads="end" if is_flow else "none",
            points=points,
            locked=not is_flow,
            condition=_condition(element),
            is_default=self._by_id[source].get("default") == id,
        )


def _event(element: Element) -> str:
    """Such as "timer" or "timer_non_interrupting". Empty for a plain event, and for all else."""
    kinds = [
        _kind(child).removesuffix("_event_definition").replace("compensate", "compensation")
        for child in element.iterchildren(f"{MODEL}*")
        if _kind(child).endswith("_event_definition")
    ]
    kind = "multiple" if len(kinds) > 1 else "".join(kinds)
    interrupts = _INTERRUPTING.get(_kind(element))
    if interrupts and element.get(interrupts, "true") != "true":
        return f"{kind or NO_EVENT}_non_interrupting"
    return kind


def _condition(flow: Element) -> str:
    expressions = flow.findall(f"{MODEL}conditionExpression")
    return str(expressions[-1].xpath("string()")).strip() if expressions else ""


def _kind(element: Element) -> str:
    return _snake_case(str(element.tag).removeprefix(MODEL))


@lru_cache
def _snake_case(name: str) -> str:
    return re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def _rounded(number: str) -> int:
    """As the app rounds on loading."""
    return math.floor(float(number) + 0.5)
