"""Gets the drawing out of a note of Obsidian's Excalidraw plugin."""

import re
from collections.abc import Iterator

import orjson

from practonaut.kinds.diagram.apps.excalidraw.loading import parsed
from practonaut.kinds.diagram.apps.excalidraw.lz_string import decompress
from practonaut.kinds.diagram.apps.excalidraw.texts import retype

_DRAWING = re.compile(r"^##? Drawing\s*^[^`]*```(compressed-json|json)\s*$(.*?)^```", re.M | re.S)
_TEXTS = re.compile(r"^##? Text Elements *\n", re.M)
# Each text ends in a block reference to its element, whose id the plugin keeps 8 characters long.
_REFERENCE = re.compile(r"\s\^(\S{8})[ \t]*\n\s*")
_RAW_MODE = re.compile(r"^excalidraw-plugin: *raw", re.M)
_LINK_TARGET = re.compile(r"\[\[[^\[\]|]*\|")
_ELEMENT_LINK = re.compile(r"%%\*\*\*>>>text element-link:.*?<<<\*\*\*%%")


def drawing_in(note: str) -> str | None:
    """With the texts that the note lists, since the plugin prefers those to the drawing's own."""
    note = re.sub(r"\r\n?", "\n", note)
    fence = _DRAWING.search(note)
    if not fence:
        return None
    kind, body = fence.groups()
    document = body if kind == "json" else decompress("".join(body.split()))
    listed = dict(_listed_texts(note[: fence.start()]))
    if not listed:
        return document
    drawing = parsed(document.encode())
    is_edited = False
    shown = str if _RAW_MODE.search(note) else _without_targets
    for element in drawing["elements"]:
        if element.get("type") == "text" and (text := listed.get(element.get("id"))) is not None:
            # `rawText` is the Markdown that the element's text was made from, links and all.
            typed = element.get("rawText") or element.get("originalText") or element.get("text")
            if shown(text).split() != shown(str(typed)).split():
                retype(element, shown(text))
                is_edited = True
    return orjson.dumps(drawing).decode() if is_edited else document


def _without_targets(markdown: str) -> str:
    """A link with an alias shows only that."""
    return _LINK_TARGET.sub("[[", markdown)


def _listed_texts(note: str) -> Iterator[tuple[str, str]]:
    if heading := _TEXTS.search(note):
        start = heading.end()
        for reference in _REFERENCE.finditer(note, start):
            yield reference[1], _ELEMENT_LINK.sub("", note[start : reference.start()]).strip("\n")
            start = reference.end()
