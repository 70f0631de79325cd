"""What making a task needs of a drawing, besides reading it."""

from collections.abc import Mapping

import orjson

from practonaut.apps.excalidraw.loading import parsed, split

# Of the font size, for a text that no app has measured yet.
LETTER_WIDTH = 0.55

_ENDS = ("startBinding", "endBinding")


def relabel(document: bytes, labels: Mapping[str, str]) -> bytes:
    drawing = parsed(document)
    for element in drawing["elements"]:
        if (old := element.get("originalText") or element.get("text")) in labels:
            element["text"] = element["originalText"] = labels[old]
            # The app clips a text to its box, and measures it again only when it is edited.
            growth = max(0, _widest(labels[old]) - _widest(old) + 1) * (labels[old] != old)
            extra = growth * (element.get("fontSize") or 20) * LETTER_WIDTH
            element["width"] = (element.get("width") or 0) + extra
            element["x"] = (element.get("x") or 0) - extra / 2 * bool(element.get("containerId"))
        elif element.get("name") in labels:
            element["name"] = labels[element["name"]]
    return orjson.dumps(drawing, option=orjson.OPT_INDENT_2)


def attach(document: bytes, ends: Mapping[str, tuple[str, str]]) -> bytes:
    drawing = parsed(document)
    for element in drawing["elements"]:
        for end, step in zip(_ENDS, ends.get(element.get("id"), ()), strict=False):
            element[end] = {"elementId": step, "focus": 0, "gap": 1, "fixedPoint": [0.5, 0.5]}
    return orjson.dumps(drawing)


def require_editable(document: bytes) -> None:
    """The app can work on whatever it loads."""


def remarks(document: bytes) -> list[str]:
    parts, found = split(document), []
    for element in parsed(document)["elements"]:
        if element.get("type") == "arrow" and (part := parts.get(f"e:{element.get('id')}")):
            for end in (end for end in _ENDS if element.get(end)):
                target = element[end].get("elementId")
                if f"e:{target}" not in parts:
                    why = "what it was bound to is not in the drawing"
                elif not orjson.loads(part)[end]:
                    why = 'an elbow arrow\'s binding needs a "fixedPoint"'
                else:
                    continue
                where = f"({element.get('x') or 0:.0f}, {element.get('y') or 0:.0f})"
                side = end.removesuffix("Binding")
                found.append(f"Excalidraw unbinds the {side} of the arrow at {where}: {why}.")
    return found


def predates(document: bytes, other: bytes) -> bool:
    """Each edit raises an element's version, and stamps it with the time."""
    mine, theirs = (
        {e.get("id"): e for e in parsed(one)["elements"] if type(e.get("version")) is int}
        for one in (document, other)
    )
    shared = mine.keys() & theirs.keys()
    gains = [theirs[id]["version"] - mine[id]["version"] for id in shared]
    latest, other_latest = (
        max((e["updated"] for e in one.values() if type(e.get("updated")) is int), default=0)
        for one in (mine, theirs)
    )
    return bool(gains) and min(gains) >= 0 and max(gains) > 0 and other_latest > latest


def _widest(text: str) -> int:
    return max(map(len, text.split("\n")))
