"""Reads and changes a text element, with no app at hand to measure it."""

from practonaut.kinds.diagram.apps.excalidraw.loading import Element

# Of the font size, for a text that no app has measured yet.
LETTER_WIDTH = 0.55
_FONT_SIZE = 20


def typed_text(text: Element) -> str:
    """The text before wrapping, unless a script has changed only the one that the app shows."""
    shown: str = text["text"]
    typed: str = text.get("originalText") or shown
    return typed if typed == shown or "".join(typed.split()) == "".join(shown.split()) else shown


def retype(element: Element, text: str) -> None:
    """The app clips a text to its box, and measures it again only when it is edited."""
    old = str(element.get("originalText") or element.get("text") or "")
    element["text"] = element["originalText"] = text
    growth = max(0, _widest(text) - _widest(old) + 1) if text != old else 0
    extra = growth * (element.get("fontSize") or _FONT_SIZE) * LETTER_WIDTH
    element["width"] = (element.get("width") or 0) + extra
    # A label stays in the middle of its shape.
    shift = extra / 2 if element.get("containerId") else 0.0
    element["x"] = (element.get("x") or 0) - shift
    if (more_lines := text.count("\n") - old.count("\n")) > 0:
        height = element.get("height") or 0
        element["height"] = height + more_lines * height / (old.count("\n") + 1)


def _widest(text: str) -> int:
    return max(map(len, text.split("\n")))
