"""Parses Excalidraw drawings."""

import json
from collections.abc import Mapping
from typing import Any

from practonaut import limits
from practonaut.board.figures import UNDRAWN, Looks
from practonaut.board.items import Item, pixels
from practonaut.board.rects import Rect
from practonaut.services.checker.parsers import Reading
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_Element = dict[str, Any]

_INK = "#1e1e1e"
_KIND_OF = {
    **dict.fromkeys(("rectangle", "ellipse", "diamond", "image", "text"), Step),
    **dict.fromkeys(("line", "draw", "freedraw", "embeddable", "iframe"), Scenery),
    **dict.fromkeys(("frame", "magicframe"), Frame),
    "arrow": Arrow,
}
_STROKES = ("arrow", "line", "freedraw")
_WHITES = ("", "#ffffff", "#fff", "white", "transparent")
# Other heads, such as a crow's foot, mean something else.
_PLAIN_HEADS = (None, "arrow", "triangle", "triangle_outline")
_FAINTEST_OPACITY = 20
_SMALLEST_FONT = 8
# The old default font and the new one are the same hand, so redrawing changes nothing.
_VIRGIL, _EXCALIFONT = 1, 5


def read_file(document: bytes) -> Reading:
    file = json.loads(document, parse_constant=_refuse)
    limits.require_element_count(len(file["elements"]))
    elements = _as_loaded(file["elements"])
    reading = _Drawing(elements).reading(file.get("appState") or {})
    for id, element in elements.items():
        shorthand = element.get("label")
        if isinstance(shorthand, dict) and not getattr(reading.items.get(id), "label", True):
            words = json.dumps(shorthand.get("text"))[:80]
            reading.notes.append(
                f'The {element["type"]} with "label": {words} shows no label: Excalidraw ignores '
                'that field in a file. A label is a "text" element whose "containerId" is the '
                "shape's id."
            )
    return reading


def read_parts(parts: Mapping[str, str]) -> Reading:
    texts = {key[2:]: text for key, text in parts.items() if key.startswith("e:")}
    elements = json.loads(f"[{','.join(texts.values())}]")
    settings = json.loads(parts.get("app", "{}"))
    return _Drawing(dict(zip(texts, elements, strict=True))).reading(settings)


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is no number")


def _as_loaded(listed: list[_Element]) -> dict[str, _Element]:
    """What the app's loader keeps of a file, and what it makes of it."""
    everything: dict[str, _Element] = {}
    renamed = 0
    for element in listed:
        if element.get("type") in _KIND_OF and _has_extent(element):
            if not element.get("id") or element["id"] in everything:
                renamed += 1
                element["id"] = f"loaded_{renamed}"
            everything[element["id"]] = _normalised(element)
    kept = {id: one for id, one in everything.items() if _has_extent(one) and _is_alive(one)}
    for id, element in kept.items():
        if element["type"] == "text" and element.get("containerId"):
            container = kept.get(element["containerId"])
            if container and id not in [entry["id"] for entry in container["boundElements"]]:
                container["boundElements"].append({"type": "text", "id": id})
            continue
        for entry in element["boundElements"]:
            text = kept.get(entry["id"], {})
            if text.get("type") == "text":
                text["containerId"] = text.get("containerId") or id
    return kept


def _has_extent(element: _Element) -> bool:
    if element["type"] in _STROKES:
        return len(element["points"]) > 1
    return (element.get("width"), element.get("height")) != (0, 0)


def _is_alive(element: _Element) -> bool:
    has_text = isinstance(element.get("text"), str) and element["text"]
    return not element.get("isDeleted") and (element["type"] != "text" or bool(has_text))


def _normalised(element: _Element) -> _Element:
    x, y, width, height = (element.get(name) or 0 for name in ("x", "y", "width", "height"))
    if element["type"] == "draw":
        enough = len(element.get("points") or ()) > 1
        element |= {"type": "line"} | ({} if enough else {"points": [[0, 0], [width, height]]})
    if element["type"] not in _STROKES:
        x, y = min(x, x + width), min(y, y + height)
    element |= {"x": x, "y": y, "width": abs(width), "height": abs(height)}
    is_legacy = element.get("boundElementIds") is not None
    element["boundElements"] = [] if is_legacy else element.get("boundElements") or []
    element.setdefault("endArrowhead", "arrow")
    if element.get("elbowed"):
        for end in "startBinding", "endBinding":
            element[end] = element[end] if (element.get(end) or {}).get("fixedPoint") else None
    return element


class _Drawing:
    def __init__(self, elements: dict[str, _Element]) -> None:
        self._elements = elements
        self._owner = {
            id: element["containerId"]
            for id, element in elements.items()
            if element["type"] == "text" and element.get("containerId") in elements
        }

    def reading(self, settings: dict[str, Any]) -> Reading:
        reading = Reading()
        if (canvas := str(settings.get("viewBackgroundColor") or "").lower()) not in _WHITES:
            reading.looks[UNDRAWN] = {"canvas": canvas}
        for id, element in self._elements.items():
            if id not in self._owner:
                text = element if element["type"] == "text" else self._label_of(id)
                reading.items[id] = self._item(id, element, _words(text))
                reading.looks[id] = _looks(element, text)
        return reading

    def _label_of(self, id: str) -> _Element | None:
        entries = self._elements[id].get("boundElements") or ()
        texts = [e["id"] for e in entries if e.get("type") == "text" and e["id"] in self._elements]
        return self._elements[texts[0]] if texts and self._owner.get(texts[0]) == id else None

    def _item(self, id: str, element: _Element, label: str) -> Item:
        kind = _KIND_OF.get(element["type"], Scenery)
        item: Any = kind(id=id, locked=bool(element.get("locked")))
        if kind is Arrow:
            self._fill_arrow(item, element)
        else:
            item.x, item.y, item.width, item.height = map(pixels, _box(element))
        if kind is Frame:
            item.name = element.get("name") or ""
            return item  # type: ignore[no-any-return]
        item.groups.extend(element.get("groupIds") or ())
        if kind is not Arrow and self._kind(element.get("frameId")) is Frame:
            item.frame = element["frameId"]
        if kind is Scenery:
            item.kind = element["type"]
        else:
            item.label = label
            item.stroke = _ink(element) if element["type"] != "image" else ""
        if kind is Step:
            item.shape, item.angle = element["type"], round(element.get("angle") or 0, 4) + 0.0
            item.fill = _fill(element) if item.shape not in ("image", "text") else ""
        return item  # type: ignore[no-any-return]

    def _fill_arrow(self, arrow: Arrow, element: _Element) -> None:
        arrow.source, arrow.target = self._end(element, "start"), self._end(element, "end")
        heads = [end for end in ("start", "end") if element.get(f"{end}Arrowhead")]
        arrow.heads = "both" if len(heads) == 2 else heads[0] if heads else "none"
        for dx, dy, *_ in element["points"]:
            arrow.points.extend((pixels(element["x"] + dx), pixels(element["y"] + dy)))

    def _end(self, arrow: _Element, end: str) -> str:
        id = str((arrow.get(f"{end}Binding") or {}).get("elementId"))
        id = self._owner.get(id, id)
        is_item = id in self._elements and id not in self._owner
        return id if is_item and self._elements[id]["type"] not in _STROKES else ""

    def _kind(self, id: str | None) -> object:
        return id in self._elements and _KIND_OF.get(self._elements[id]["type"])


def _words(text: _Element | None) -> str:
    """The app draws `text`. `originalText` is the same without the line breaks of wrapping."""
    if text is None:
        return ""
    drawn, original = text["text"], text.get("originalText") or text["text"]
    agree = "".join(drawn.split()) == "".join(original.split())
    return str(original if agree else drawn)


def _box(element: _Element) -> tuple[float, ...]:
    if element["type"] not in _STROKES:
        return tuple(element[name] for name in ("x", "y", "width", "height"))
    xs = [element["x"] + point[0] for point in element["points"]]
    ys = [element["y"] + point[1] for point in element["points"]]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _ink(element: _Element) -> str:
    colour: str = (element.get("strokeColor") or _INK).lower()
    return "" if colour == _INK else colour


def _fill(element: _Element) -> str:
    colour: str = (element.get("backgroundColor") or "").lower()
    return "" if colour == "transparent" else colour


def _looks(element: _Element, text: _Element | None) -> Looks:
    """Only what differs from an element that an action makes."""
    kind, opacity = element["type"], element.get("opacity")
    opacity = 100 if opacity is None else opacity
    looks: dict[str, object] = {
        "opacity": opacity != 100 and (opacity,),
        "faint": opacity < _FAINTEST_OPACITY,
        "dashes": element.get("strokeStyle") not in (None, "solid") and element["strokeStyle"],
        "hatched": _fill(element) and (element.get("fillStyle") or "solid") != "solid",
        "picture": element.get("fileId"),
        # The app rewrites an address on loading, so only having one can be compared.
        "link": bool(element.get("link")),
    }
    if kind == "arrow":
        looks["curved"] = bool(element.get("roundness")) and not element.get("elbowed")
        heads = (element.get(f"{end}Arrowhead") or None for end in ("start", "end"))
        looks["head"] = tuple(sorted(head for head in heads if head not in _PLAIN_HEADS))
    elif kind != "text":
        looks["weight"] = (element.get("strokeWidth") or 2) != 2 and element["strokeWidth"]
    if _KIND_OF.get(kind) is Scenery:
        left, top, *_ = _box(element)
        looks["paint"] = _ink(element), _fill(element), round(element.get("angle") or 0, 2)
        looks["path"] = tuple(
            (round(element["x"] + x - left + 0.013), round(element["y"] + y - top + 0.013))
            for x, y, *_ in (element["points"] if kind in _STROKES else ())
        )
    looks = {key: value for key, value in looks.items() if value}
    if text is not None:
        # Files of 2020 have one field for both, such as "20px Virgil".
        size = float(text["font"].partition("px")[0]) if "font" in text else text.get("fontSize")
        looks["label_size"] = round(size or 20)
        if "font" not in text:
            looks["label_font"] = (
                _EXCALIFONT if text.get("fontFamily") == _VIRGIL else text.get("fontFamily")
            )
        # The default was pure black before 2023.
        looks["label_ink"] = "" if _ink(text) == "#000000" else _ink(text)
        faded = text.get("opacity") is not None and text["opacity"] < _FAINTEST_OPACITY
        hidden = _ink(text) == "transparent" or faded
        if hidden or (size or 20) < _SMALLEST_FONT:
            looks["faint"] = True
        # The app draws a shape's label where the file says, and an arrow's on the arrow.
        if kind not in ("arrow", "text"):
            box, label = Rect.at(*_box(element)), Rect.at(*_box(text))
            looks |= {"astray": gap} if (gap := round(box.distance_to(label.centre))) else {}
    return looks
