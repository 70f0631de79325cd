"""Reads the board from a drawing's parts."""

from collections.abc import Mapping
from typing import Any

import orjson

from practonaut.kinds.diagram.apps.excalidraw.loading import FRAMES, Element
from practonaut.kinds.diagram.apps.excalidraw.texts import typed_text
from practonaut.kinds.diagram.board.items import Item, board_of, diff_of, pixels
from practonaut.v1.board_pb2 import Arrow, Board, BoardDiff, Frame, Scenery, Step

_STEPS = ("rectangle", "ellipse", "diamond", "image", "text")
_BINDABLE = (*_STEPS, *FRAMES, "embeddable", "iframe")
_HEADS = {
    (False, True): "end",
    (True, False): "start",
    (True, True): "both",
    (False, False): "none",
}


def read(parts: Mapping[str, str]) -> Board:
    drawing = _Drawing(parts)
    items = (drawing.item(key[2:]) for key in parts if key.startswith("e:"))
    return board_of(item for item in items if item is not None)


def reread(parts: Mapping[str, str], before: Mapping[str, str | None]) -> BoardDiff:
    drawing = _Drawing(parts)
    ids = dict.fromkeys(key[2:] for key in before if key.startswith("e:"))
    for id in list(ids):
        # A label's change is a change of its container.
        for element in drawing[id], orjson.loads(before[f"e:{id}"] or "{}"):
            if container := element.get("containerId"):
                ids[container] = None
    return diff_of({id: drawing.item(id) for id in ids})


class _Drawing(dict[str, Element]):
    """Parses each element when it is first asked for. One that is not there is empty."""

    def __init__(self, parts: Mapping[str, str]) -> None:
        self._parts = parts

    def __missing__(self, id: str) -> Element:
        element: Element = orjson.loads(self._parts.get(f"e:{id}", "{}"))
        return self.setdefault(id, element)

    def item(self, id: str) -> Item | None:
        element = self[id]
        kind = element.get("type")
        if not kind or self._container(element):
            return None
        locked = bool(element.get("locked"))
        if kind in FRAMES:
            return Frame(id=id, name=element.get("name") or "", locked=locked, **_box(element))
        common: dict[str, Any] = {"id": id, "groups": element.get("groupIds"), "locked": locked}
        stroke = _colour(element.get("strokeColor"), default="#1e1e1e")
        if kind == "arrow":
            return Arrow(
                source=self._bound(element.get("startBinding")),
                target=self._bound(element.get("endBinding")),
                label=self._label(element),
                heads=_HEADS[bool(element.get("startArrowhead")), bool(element["endArrowhead"])],
                points=[pixels(number) for point in _points(element) for number in point],
                stroke=stroke,
                **common,
            )
        if self[element.get("frameId") or ""].get("type") in FRAMES:
            common["frame"] = element["frameId"]
        if kind not in _STEPS:
            return Scenery(kind=kind, **common, **_box(element))
        fill = _colour(element.get("backgroundColor"), default="transparent")
        return Step(
            label=typed_text(element) if kind == "text" else self._label(element),
            shape=kind,
            stroke="" if kind == "image" else stroke,
            fill="" if kind in ("image", "text") else fill,
            # Adding zero turns -0.0 into 0.0, which is serialised differently.
            angle=round(element.get("angle") or 0, 4) + 0.0,
            **common,
            **_box(element),
        )

    def _container(self, element: Element) -> Element:
        is_label = element.get("type") == "text" and element.get("containerId")
        return self[element["containerId"]] if is_label else {}

    def _label(self, container: Element) -> str:
        for entry in container.get("boundElements") or ():
            if entry.get("type") == "text" and (text := self[entry["id"]]):
                return typed_text(text) if self._container(text) is container else ""
        return ""

    def _bound(self, binding: Element | None) -> str:
        element = self[str(binding.get("elementId"))] if binding else {}
        element = self._container(element) or element
        bindable = element.get("type") in _BINDABLE and not self._container(element)
        return str(element["id"]) if bindable else ""


def _colour(value: str | None, *, default: str) -> str:
    colour = (value or default).lower()
    return "" if colour == default else colour


def _points(element: Element) -> list[tuple[float, float]]:
    return [(element["x"] + point[0], element["y"] + point[1]) for point in element["points"]]


def _box(element: Element) -> dict[str, Any]:
    box = {name: element[name] for name in ("x", "y", "width", "height")}
    if element["type"] in ("line", "freedraw"):
        xs, ys = zip(*_points(element), strict=True)
        box = {"x": min(xs), "y": min(ys), "width": max(xs) - min(xs), "height": max(ys) - min(ys)}
    return {name: pixels(value) for name, value in box.items()}
