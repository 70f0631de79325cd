"""Writes a start drawing for a board that a program made up. Edits to it are the app's own."""

from collections import defaultdict
from typing import Any
from zlib import crc32

import orjson

from practonaut.kinds.diagram.apps.excalidraw.loading import Element
from practonaut.kinds.diagram.apps.excalidraw.texts import LETTER_WIDTH
from practonaut.kinds.diagram.board.items import pixels
from practonaut.kinds.diagram.board.rects import ARROW_GAP, Rect, on_outline
from practonaut.v1.board_pb2 import Arrow, Board, Step

_FONT_SIZE = 20
_LINE_HEIGHT = 1.25
_LABEL_PADDING = 8
# Excalidraw's own numbers for a font, and for two ways to round corners.
_EXCALIFONT = 5
_PROPORTIONAL_RADIUS = 2
_ADAPTIVE_RADIUS = 3


def compose(board: Board) -> bytes:
    listed = defaultdict(list)
    for arrow in board.arrows:
        for end in {arrow.source, arrow.target} - {""}:
            listed[end].append({"type": "arrow", "id": arrow.id})
    elements = [_element(f, "frame", name=f.name, **_box(f)) for f in board.frames]
    for step in board.steps:
        elements += _step(step, listed[step.id])
    for arrow in board.arrows:
        elements += _arrow(arrow)
    drawing = {
        "type": "excalidraw",
        "version": 2,
        "elements": elements,
        "appState": {},
        "files": {},
    }
    return orjson.dumps(drawing)


def straight_route(source: Step, target: Step) -> list[float]:
    tips = on_outline(source, Rect.of(target).centre), on_outline(target, Rect.of(source).centre)
    return [pixels(number) for tip in tips for number in tip]


def _step(step: Step, arrows: list[Element]) -> list[Element]:
    fields = _box(step) | {"frameId": step.frame or None, "boundElements": arrows}
    if step.shape == "text":
        return [_element(step, "text", **fields, **_lettering(step.label))]
    roundness = {"type": _ADAPTIVE_RADIUS if step.shape == "rectangle" else _PROPORTIONAL_RADIUS}
    shape = _element(
        step, step.shape, backgroundColor=step.fill or "transparent", roundness=roundness, **fields
    )
    return _labelled(shape, step, step.x + step.width / 2, step.y + step.height / 2)


def _arrow(arrow: Arrow) -> list[Element]:
    xs, ys = arrow.points[0::2], arrow.points[1::2]
    element = _element(
        arrow,
        "arrow",
        x=xs[0],
        y=ys[0],
        width=max(xs) - min(xs),
        height=max(ys) - min(ys),
        points=[[x - xs[0], y - ys[0]] for x, y in zip(xs, ys, strict=True)],
        boundElements=[],
    )
    for end, step in ("start", arrow.source), ("end", arrow.target):
        element[f"{end}Binding"] = (
            {"elementId": step, "focus": 0, "gap": ARROW_GAP} if step else None
        )
        element[f"{end}Arrowhead"] = "arrow" if (arrow.heads or "end") in (end, "both") else None
    return _labelled(element, arrow, (xs[0] + xs[-1]) / 2, (ys[0] + ys[-1]) / 2)


def _labelled(container: Element, item: Step | Arrow, x: float, y: float) -> list[Element]:
    if not item.label:
        return [container]
    lines = item.label.split("\n")
    width = max(map(len, lines)) * _FONT_SIZE * LETTER_WIDTH + _LABEL_PADDING
    height = len(lines) * _FONT_SIZE * _LINE_HEIGHT
    label = _element(item, "text", x=x - width / 2, y=y - height / 2, width=width, height=height)
    label |= _lettering(item.label) | {"textAlign": "center", "verticalAlign": "middle"}
    label |= {"id": f"{item.id}_label", "containerId": item.id, "frameId": container.get("frameId")}
    container["boundElements"].append({"type": "text", "id": label["id"]})
    return [container, label]


def _element(item: Any, kind: str, **fields: Any) -> Element:
    style = {"strokeColor": getattr(item, "stroke", "") or "#1e1e1e", "fillStyle": "solid"}
    state = {"groupIds": [*getattr(item, "groups", ())], "locked": item.locked}
    return (
        {"id": item.id, "type": kind, "seed": crc32(item.id.encode()) >> 1} | style | state | fields
    )


def _lettering(text: str) -> Element:
    font = {"fontSize": _FONT_SIZE, "fontFamily": _EXCALIFONT, "lineHeight": _LINE_HEIGHT}
    return {"text": text, "originalText": text, **font}


def _box(item: Any) -> Element:
    return {name: getattr(item, name) for name in ("x", "y", "width", "height")}
