"""Cuts a drawing into parts, and mends them as Excalidraw's loader would, with no browser."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

import orjson

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.board.labels import quoted
from practonaut.kinds.diagram.traits import traits_of

Element = dict[str, Any]

WITH_POINTS = ("arrow", "line", "freedraw")
FRAMES = ("frame", "magicframe")
_TYPES = (
    *WITH_POINTS,
    *("rectangle", "ellipse", "diamond", "text", "image", "draw"),
    *(*FRAMES, "embeddable", "iframe"),
)
# Nothing is lost with an element that has no type, or with a selection that an old version saved.
_NEVER_DRAWN = (None, "selection")
_LONGEST_TYPE = 40
_MOST_TYPES_NAMED = 5
_NUMBERS = (
    "x",
    "y",
    "width",
    "height",
    "angle",
    "opacity",
    "strokeWidth",
    "fontSize",
    "lineHeight",
)
_FIELD_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_NUMBERS, (int, float)),
    **dict.fromkeys(("id", "strokeColor", "backgroundColor", "frameId", "containerId"), (str,)),
    **dict.fromkeys(("name", "originalText", "strokeStyle", "fileId"), (str,)),
    **dict.fromkeys(("groupIds", "boundElements", "boundElementIds", "points"), (list,)),
    **dict.fromkeys(("startBinding", "endBinding"), (dict,)),
}
_OLD_FONT = re.compile(r"\d+(\.\d+)?px")
_NOUNS = {int: "a number", str: "a text", list: "a list", dict: "an object"}


def split(document: bytes) -> dict[str, str]:
    drawing = parsed(document)
    elements = {element["id"]: element for element in _restored(known_elements(drawing))}
    for element in elements.values():
        _mend_bindings(element, elements)
    files = drawing.get("files")
    parts = {
        "app": drawing.get("appState") or {},
        **{f"e:{id}": element for id, element in elements.items()},
        **{f"f:{id}": file for id, file in (files.items() if isinstance(files, dict) else ())},
    }
    try:
        return {key: orjson.dumps(value).decode() for key, value in parts.items()}
    except orjson.JSONEncodeError:
        raise BadInput("It is nested deeper than 255 levels, which is the limit.") from None


def require_editable(document: bytes) -> None:
    """The app's loader drops an element of a type that it does not know, and says nothing."""
    unknown = [
        element
        for element in parsed(document)["elements"]
        if element.get("type") not in (*_TYPES, *_NEVER_DRAWN) and not element.get("isDeleted")
    ]
    if unknown:
        kinds = sorted({str(element["type"])[:_LONGEST_TYPE] for element in unknown})
        raise BadInput(
            f"It has {len(unknown)} element(s) of the type "
            f"{', '.join(map(quoted, kinds[:_MOST_TYPES_NAMED]))}, which Excalidraw "
            f"{traits_of('excalidraw').version}, the version used here, does not know and would "
            "drop. Replace them with shapes or texts, or delete them."
        )


def parsed(document: bytes) -> dict[str, Any]:
    limits.require_document_size(len(document))
    if not document.strip():
        raise BadInput("It is empty.")
    try:
        drawing = orjson.loads(document)
    except orjson.JSONDecodeError as error:
        raise BadInput(f"It is not an Excalidraw drawing, or is damaged: {error}.") from None
    if not (isinstance(drawing, dict) and isinstance(drawing.get("elements"), list)):
        raise BadInput('It is not an Excalidraw drawing: it has no list of "elements".')
    limits.require_element_count(len(drawing["elements"]))
    for number, element in enumerate(drawing["elements"], 1):
        if damage := _damage_in(element):
            raise BadInput(f"Element {number} of the drawing is damaged: {damage}.")
    return drawing


def known_elements(drawing: Mapping[str, Any]) -> list[Element]:
    """Those of a type that the app has. `parsed` does not check the fields of any other."""
    return [element for element in drawing["elements"] if element.get("type") in _TYPES]


def _damage_in(element: Any) -> str | None:
    if not isinstance(element, dict):
        return "it is not an object"
    if element.get("type") not in _TYPES:
        return None
    for field, types in _FIELD_TYPES.items():
        if (value := element.get(field)) is not None and type(value) not in types:
            return f'"{field}" must be {_NOUNS[types[0]]}'
    if "font" in element and not _OLD_FONT.match(str(element["font"])):
        return '"font" must be a size and a family, such as "20px Virgil"'
    if element["type"] in WITH_POINTS and not _are_points(element.get("points")):
        return '"points" must be a list of [x, y]'
    if not all(isinstance(group, str) for group in element.get("groupIds") or ()):
        return '"groupIds" must be texts'
    listed = element.get("boundElements") or ()
    if not all(isinstance(one, dict) and isinstance(one.get("id"), str) for one in listed):
        return 'each of "boundElements" needs an "id"'
    return None


def _are_points(points: Any) -> bool:
    return points is not None and all(
        isinstance(point, list)
        and len(point) >= 2
        and type(point[0]) in (int, float)
        and type(point[1]) in (int, float)
        for point in points
    )


def _restored(elements: list[Element]) -> Iterator[Element]:
    new_ids = (f"loaded_{number}" for number in count(1))
    seen = set()
    for element in elements:
        if _is_invisible(element):
            continue
        if not element.get("id") or element["id"] in seen:
            element["id"] = next(new_ids)
        seen.add(element["id"])
        _fill_in(element)
        if not (element.get("isDeleted") or _is_invisible(element) or element.get("text") == ""):
            yield element


def _is_invisible(element: Element) -> bool:
    if element["type"] in WITH_POINTS:
        return len(element["points"]) < 2
    return bool(element.get("width") == 0 == element.get("height"))


def _fill_in(element: Element) -> None:
    for place, size in ("x", "width"), ("y", "height"):
        extent = element.get(size) or 0
        element[place] = element.get(place) or 0
        if extent < 0 and "points" not in element:
            element[place] += extent
        element[size] = abs(extent)
    if legacy := element.pop("boundElementIds", None):
        element["boundElements"] = [{"type": "arrow", "id": str(id)} for id in legacy]
    element["boundElements"] = element.get("boundElements") or []
    match element["type"]:
        case "text":
            element["text"] = element["text"] if isinstance(element.get("text"), str) else ""
        case "draw":
            element["type"] = "line"
            if not (_are_points(element.get("points")) and len(element["points"]) > 1):
                element["points"] = [[0, 0], [element["width"], element["height"]]]
        case "arrow":
            element.setdefault("endArrowhead", "arrow")


def _mend_bindings(element: Element, elements: Mapping[str, Element]) -> None:
    if element["type"] == "text" and element.get("containerId"):
        container = elements.get(element["containerId"])
        if container is None:
            element["containerId"] = None
        elif all(entry["id"] != element["id"] for entry in container["boundElements"]):
            container["boundElements"].append({"type": "text", "id": element["id"]})
    else:
        for entry in element["boundElements"]:
            bound = elements.get(entry["id"])
            if bound and bound["type"] == "text" and not bound.get("containerId"):
                bound["containerId"] = element["id"]
    for end in "startBinding", "endBinding":
        if element.get("elbowed") and not (element.get(end) or {}).get("fixedPoint"):
            element[end] = None
