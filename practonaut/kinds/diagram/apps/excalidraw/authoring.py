"""What making a task needs of a drawing, besides reading it."""

from collections.abc import Mapping

import orjson

from practonaut.kinds.diagram.apps.excalidraw.loading import Element, known_elements, parsed, split
from practonaut.kinds.diagram.apps.excalidraw.texts import retype, typed_text
from practonaut.kinds.diagram.board.labels import in_variant, quoted

_SHAPES = ("rectangle", "ellipse", "diamond", "arrow")
_MOST_QUOTED = 60
_POINTING_HEADS = ("arrow", "triangle", "triangle_outline")
# In percent.
_LEAST_OPACITY = 30
_ENDS = ("startBinding", "endBinding")


def relabel(document: bytes, labels: Mapping[str, str]) -> bytes:
    drawing = parsed(document)
    for element in known_elements(drawing):
        if element["type"] == "text" and isinstance(element.get("text"), str):
            old = typed_text(element)
            if (new := in_variant(old, labels)) != old or old in labels:
                retype(element, new)
        elif name := element.get("name"):
            element["name"] = in_variant(name, labels)
    return orjson.dumps(drawing, option=orjson.OPT_INDENT_2)


def attach(document: bytes, ends: Mapping[str, tuple[str, str]]) -> bytes:
    drawing = parsed(document)
    by_id = {element.get("id"): element for element in known_elements(drawing)}
    for element in known_elements(drawing):
        for end, step in zip(_ENDS, ends.get(element.get("id", ""), ()), strict=False):
            element[end] = {"elementId": step, "focus": 0, "gap": 1, "fixedPoint": [0.5, 0.5]}
            if (bound := by_id.get(step)) and (ids := bound.get("boundElementIds")) is not None:
                ids.append(element["id"])
            elif bound:
                entry = {"type": "arrow", "id": element["id"]}
                bound["boundElements"] = [*(bound.get("boundElements") or ()), entry]
    return orjson.dumps(drawing)


def remarks(document: bytes) -> list[str]:
    parts = split(document)
    elements = known_elements(parsed(document))
    found = _on_ignored_labels([one for one in elements if not one.get("isDeleted")])
    for element in elements:
        if element.get("type") == "arrow" and f"e:{element.get('id')}" in parts:
            for end in (end for end in _ENDS if element.get(end)):
                target = element[end].get("elementId")
                if f"e:{target}" not in parts:
                    why = "what it was bound to is not in the drawing"
                elif element.get("elbowed") and not element[end].get("fixedPoint"):
                    why = 'an elbow arrow\'s binding needs a "fixedPoint"'
                else:
                    continue
                where = f"({element.get('x') or 0:.0f}, {element.get('y') or 0:.0f})"
                side = end.removesuffix("Binding")
                found.append(f"Excalidraw unbinds the {side} of the arrow at {where}: {why}.")
    return found


def unclear_items(document: bytes) -> set[str]:
    """What is hardly drawn, and arrows whose heads do not point, such as a dot or a crow's foot."""
    unclear = set()
    for element in (orjson.loads(part) for key, part in split(document).items() if key[:2] == "e:"):
        colours = {element.get("strokeColor"), element.get("backgroundColor") or "transparent"}
        opacity = element.get("opacity")
        is_faint = opacity is not None and opacity < _LEAST_OPACITY
        heads = element.get("startArrowhead"), element.get("endArrowhead")
        has_odd_head = any(head and head not in _POINTING_HEADS for head in heads)
        if is_faint or has_odd_head or colours == {"transparent"}:
            unclear.add(element.get("containerId") or element["id"])
    return unclear


def predates(document: bytes, other: bytes) -> bool:
    """Each edit raises an element's version, and stamps it with the time."""
    mine, theirs = (
        {e.get("id"): e for e in known_elements(parsed(one)) if type(e.get("version")) is int}
        for one in (document, other)
    )
    shared = mine.keys() & theirs.keys()
    gains = [theirs[id]["version"] - mine[id]["version"] for id in shared]
    latest, other_latest = (
        max((e["updated"] for e in one.values() if type(e.get("updated")) is int), default=0)
        for one in (mine, theirs)
    )
    return bool(gains) and min(gains) >= 0 and max(gains) > 0 and other_latest > latest


def _on_ignored_labels(elements: list[Element]) -> list[str]:
    """Programs write these shorthands, which only the app's API for making elements knows."""
    labelled = {one.get("containerId") for one in elements if one.get("type") == "text"} - {None}
    for shape in (one for one in elements if one.get("type") in _SHAPES):
        for field in "label", "text":
            value = shape.get(field)
            words = value.get("text") if isinstance(value, dict) else value
            if words and shape.get("id") not in labelled:
                return [
                    f'Excalidraw ignores a "{field}" on a shape, so the {shape["type"]} with '
                    f"{quoted(str(words)[:_MOST_QUOTED])}, and any other like it, shows no label. "
                    'A label is a "text" element whose "containerId" is the id of the shape.'
                ]
    return []
