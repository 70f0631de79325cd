"""Elements as the app's loader leaves them, and their plain properties."""

import math
from typing import Any

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

Element = dict[str, Any]

INK = "#1e1e1e"
KIND_OF = {
    **dict.fromkeys(("rectangle", "ellipse", "diamond", "image", "text"), Step),
    **dict.fromkeys(("line", "draw", "freedraw", "embeddable", "iframe"), Scenery),
    **dict.fromkeys(("frame", "magicframe"), Frame),
    "arrow": Arrow,
}
WITH_POINTS = ("arrow", "line", "freedraw")
ENDS = ("start", "end")


def as_loaded(listed: list[Element]) -> dict[str, Element]:
    """What the app's loader keeps of a file, and what it makes of it, from back to front."""
    everything: dict[str, Element] = {}
    renamed = 0
    for element in listed:
        if element.get("type") in KIND_OF and _has_extent(element):
            if not element.get("id") or element["id"] in everything:
                renamed += 1
                element["id"] = f"loaded_{renamed}"
            everything[element["id"]] = _normalised(element)
    kept = {id: one for id, one in everything.items() if _has_extent(one) and _is_alive(one)}
    for id, element in kept.items():
        if element["type"] == "text" and element.get("containerId"):
            container = kept.get(element["containerId"])
            if container and all(entry["id"] != id for entry in container["boundElements"]):
                container["boundElements"].append({"type": "text", "id": id})
            continue
        for entry in element["boundElements"]:
            text = kept.get(entry["id"], {})
            if text.get("type") == "text":
                text["containerId"] = text.get("containerId") or id
    return kept


def box_of(element: Element) -> tuple[float, ...]:
    """Its x, y, width and height before it is turned."""
    if element["type"] not in WITH_POINTS:
        return tuple(finite(element[name]) for name in ("x", "y", "width", "height"))
    xs = [finite(element["x"] + point[0]) for point in element["points"]]
    ys = [finite(element["y"] + point[1]) for point in element["points"]]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def rect_of(element: Element) -> Rect:
    return Rect.at(*box_of(element))


def angle_of(element: Element) -> float:
    return finite(element.get("angle") or 0)


def stroke_of(element: Element) -> str:
    colour: str = element.get("strokeColor") or INK
    return colour.lower()


def fill_of(element: Element) -> str:
    colour: str = element.get("backgroundColor") or "transparent"
    return colour.lower()


def opacity_of(element: Element) -> float:
    """In per cent."""
    return 100 if element.get("opacity") is None else finite(element["opacity"])


def is_rounded(element: Element) -> bool:
    # Files from before 2023 have `strokeSharpness` instead.
    return element.get("roundness") not in (None, False, 0, "") or (
        element.get("strokeSharpness") == "round"
    )


def words_of(text: Element | None) -> str:
    """The app draws `text`. `originalText` is the same without the line breaks of wrapping."""
    if text is None:
        return ""
    drawn = text["text"]
    original = text.get("originalText") or text["text"]
    agree = "".join(drawn.split()) == "".join(original.split())
    return str(original if agree else drawn)


def finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError(f"{number} is no number")
    return number


def _has_extent(element: Element) -> bool:
    if element["type"] in WITH_POINTS:
        return len(element["points"]) > 1
    return (element.get("width"), element.get("height")) != (0, 0)


def _is_alive(element: Element) -> bool:
    has_text = isinstance(element.get("text"), str) and element["text"]
    return not element.get("isDeleted") and (element["type"] != "text" or bool(has_text))


def _normalised(element: Element) -> Element:
    x, y, width, height = (element.get(name) or 0 for name in ("x", "y", "width", "height"))
    if element["type"] == "draw":
        enough = len(element.get("points") or ()) > 1
        element |= {"type": "line"} | ({} if enough else {"points": [[0, 0], [width, height]]})
    if element["type"] not in WITH_POINTS:
        x, y = min(x, x + width), min(y, y + height)
    element |= {"x": x, "y": y, "width": abs(width), "height": abs(height)}
    if (legacy := element.get("boundElementIds")) is not None:
        # An editor that has saved a file of 2021 leaves this list beside the one that it keeps up.
        newer = [
            one["id"] for one in element.get("boundElements") or () if one.get("type") == "arrow"
        ]
        element["boundElements"] = [{"type": "arrow", "id": id} for id in (*legacy, *newer)]
    element["boundElements"] = element.get("boundElements") or []
    element.setdefault("endArrowhead", "arrow")
    if element.get("elbowed"):
        for end in "startBinding", "endBinding":
            element[end] = element[end] if (element.get(end) or {}).get("fixedPoint") else None
    return element
