"""Reads a drawing into a board and its looks."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from practonaut.base import limits
from practonaut.kinds.diagram.board.colours import canonical
from practonaut.kinds.diagram.board.graph import UNDRAWN, Looks
from practonaut.kinds.diagram.board.items import Item, pixels
from practonaut.services.checker.kinds.diagram.parsers.contract import Reading
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.dependencies import (
    affected_by,
    references_of,
)
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.elements import (
    ENDS,
    INK,
    KIND_OF,
    WITH_POINTS,
    Element,
    angle_of,
    as_loaded,
    box_of,
    fill_of,
    finite,
    stroke_of,
    words_of,
)
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.fields import (
    PAINTING,
    digest,
    fields_of,
)
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.painting import (
    EMBEDS,
    painting_of,
)
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.pictures import picture_digest
from practonaut.services.checker.kinds.diagram.rendering.painter import LAYER
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_WHITES = ("#ffffff", "transparent")
# From one check to the next, few parts change.
_PARTS_KEPT = 8192


class _Relations(NamedTuple):
    """What the rest of the drawing decides about one element."""

    source: str
    target: str
    # The ends whose step does not list the arrow.
    one_sided: tuple[str, ...]
    picture: str | None
    # What else is bound to it as a text. The board has no place for that.
    other_texts: tuple[str, ...]


# Given the ids of an element, its label and its frame.
_EntryReader = Callable[[str, str | None, str | None, _Relations], tuple[Item, Looks]]


def read_file(document: bytes) -> Reading:
    file = json.loads(document, parse_constant=_refuse)
    limits.require_element_count(len(file["elements"]))
    elements = as_loaded(file["elements"])
    files = file["files"] if isinstance(file.get("files"), dict) else {}

    def entry(id: str, label: Any, frame: Any, relations: _Relations) -> tuple[Item, Looks]:
        return _entry(elements[id], elements.get(label), elements.get(frame), relations)

    picture = cache(lambda id: picture_digest(files[id]) if id in files else None)
    reading = _Drawing(elements, picture).reading(entry, file.get("appState") or {}, Reading())
    unknown = [
        one
        for one in file["elements"]
        if one.get("type") not in (*KIND_OF, "selection") and not one.get("isDeleted")
    ]
    if unknown:
        described = (digest([one.get(key) for key in ("type", "x", "y")]) for one in unknown)
        reading.looks[UNDRAWN] = {
            **reading.looks.get(UNDRAWN, {}),
            "unknown_elements": tuple(sorted(described)),
        }
    reading.notes = _notes(elements, reading)
    return reading


def read_parts(parts: Mapping[str, str], earlier: Reading) -> Reading:
    texts = {key[2:]: text for key, text in parts.items() if key.startswith("e:")}
    elements = {id: _parsed(text) for id, text in texts.items()}
    if all(isinstance(element.get("index"), str) for element in elements.values()):
        elements = dict(sorted(elements.items(), key=lambda pair: (pair[1]["index"], pair[0])))

    def entry(id: str, label: Any, frame: Any, relations: _Relations) -> tuple[Item, Looks]:
        return _entry_of_parts(texts[id], texts.get(label), texts.get(frame), relations)

    def picture(id: str) -> str | None:
        return _picture_of_part(parts[f"f:{id}"])[0] if f"f:{id}" in parts else None

    settings = json.loads(parts.get("app", "{}"))
    known = _still_valid(earlier, parts, texts, elements)
    return _Drawing(elements, picture).reading(entry, settings, known)


def _still_valid(
    earlier: Reading,
    parts: Mapping[str, str],
    texts: Mapping[str, str],
    elements: Mapping[str, Element],
) -> Reading:
    """The part of an earlier reading that no change since then has an effect on."""
    before = earlier.parts
    keys = [key for key, text in parts.items() if before.get(key) != text]
    keys += before.keys() - parts.keys()
    if not before or any(key.startswith("f:") for key in keys):
        return Reading()
    changed = {
        key[2:]: _parsed(before.get(key) or parts[key]) for key in keys if key.startswith("e:")
    }
    references = ((id, _references_of_part(text)) for id, text in texts.items())
    items = dict(earlier.items)
    for id in affected_by(changed, elements, references):
        items.pop(id, None)
    return Reading(items, earlier.looks)


class _Drawing:
    """Follows the references between elements, which are given from back to front."""

    def __init__(self, elements: dict[str, Element], picture: Callable[[str], str | None]) -> None:
        self._elements = elements
        self._picture = picture
        self._owner = {
            id: element["containerId"]
            for id, element in elements.items()
            if element["type"] == "text" and element.get("containerId") in elements
        }
        self._owned = defaultdict(list)
        for text, owner in self._owner.items():
            self._owned[owner].append(text)
        self._listed: dict[str, set[str]] = {}

    def reading(self, entry: _EntryReader, settings: dict[str, Any], known: Reading) -> Reading:
        """The items of `known` are taken as they are."""
        reading = Reading()
        # The app drops every other setting that could change the rendering when it opens a file.
        canvas = canonical(str(settings.get("viewBackgroundColor") or "#ffffff").lower())
        if canvas not in _WHITES:
            reading.looks[UNDRAWN] = {"canvas": canvas}
        for layer, (id, element) in enumerate(self._elements.items()):
            if id in self._owner:
                continue
            if id in known.items:
                item = known.items[id]
                looks = known.looks[id]
            else:
                item, looks = self._read(id, element, entry)
            if element["type"] in EMBEDS:
                # The app paints embeds after everything else.
                layer += len(self._elements)
            reading.items[id] = item
            reading.looks[id] = looks if looks.get(LAYER) == layer else {**looks, LAYER: layer}
        return reading

    def _read(self, id: str, element: Element, entry: _EntryReader) -> tuple[Item, Looks]:
        listed = self._first_listed_text(element)
        has_label = KIND_OF.get(element["type"]) in (Step, Arrow) and element["type"] != "text"
        label = listed if has_label and self._owner.get(listed or "") == id else None
        relations = self._relations(id, element, {listed, *self._owned.get(id, ())} - {label})
        return entry(id, label, self._frame_of(element), relations)

    def _relations(self, id: str, element: Element, texts: set[str | None]) -> _Relations:
        others = tuple(sorted(str(self._elements[one].get("text")) for one in texts if one))
        if element["type"] == "arrow":
            bound = [str((element.get(f"{end}Binding") or {}).get("elementId")) for end in ENDS]
            source, target = map(self._item_at, bound)
            is_listed = all(id in self._listed_by(end) for end in bound if self._item_at(end))
            return _Relations(source, target, () if is_listed else ("binding",), None, others)
        file = element.get("fileId") if element["type"] == "image" else None
        return _Relations("", "", (), file and (self._picture(file) or file), others)

    def _listed_by(self, id: str) -> set[str]:
        if id not in self._listed:
            entries = self._elements[id].get("boundElements") or ()
            self._listed[id] = {entry["id"] for entry in entries}
        return self._listed[id]

    def _first_listed_text(self, element: Element) -> str | None:
        for entry in element.get("boundElements") or ():
            if entry.get("type") == "text" and entry["id"] in self._elements:
                return str(entry["id"])
        return None

    def _item_at(self, bound: str) -> str:
        id = self._owner.get(bound, bound)
        is_item = id in self._elements and id not in self._owner
        return id if is_item and self._elements[id]["type"] not in WITH_POINTS else ""

    def _frame_of(self, element: Element) -> str | None:
        frame = self._elements.get(element.get("frameId") or "")
        return element["frameId"] if frame and KIND_OF.get(frame["type"]) is Frame else None


def _entry(
    element: Element, label: Element | None, frame: Element | None, relations: _Relations
) -> tuple[Item, Looks]:
    if element["type"] == "text":
        label = element
    item = _item(element, words_of(label), frame["id"] if frame else "", relations)
    related = {name: getattr(relations, name) for name in ("one_sided", "picture", "other_texts")}
    looks = fields_of(element, label) | {key: value for key, value in related.items() if value}
    return item, looks | {PAINTING: painting_of(item, element, label, frame)}


def _item(element: Element, label: str, frame: str, relations: _Relations) -> Item:
    kind = KIND_OF[element["type"]]
    shape = element["type"]
    common: dict[str, Any] = {"id": element["id"], "locked": bool(element.get("locked"))}
    groups = element.get("groupIds") or ()
    stroke = "" if stroke_of(element) == INK or shape == "image" else stroke_of(element)
    if kind is Arrow:
        heads = [end for end in ENDS if element.get(f"{end}Arrowhead")]
        points = ((element["x"] + x, element["y"] + y) for x, y, *_ in element["points"])
        return Arrow(
            **common,
            source=relations.source,
            target=relations.target,
            heads="both" if len(heads) == len(ENDS) else next(iter(heads), "none"),
            points=[pixels(finite(number)) for point in points for number in point],
            label=label,
            stroke=stroke,
            groups=groups,
        )
    common |= zip(("x", "y", "width", "height"), map(pixels, box_of(element)), strict=True)
    if kind is Frame:
        return Frame(**common, name=element.get("name") or "")
    if kind is Scenery:
        return Scenery(**common, kind=shape, frame=frame, groups=groups)
    has_fill = shape not in ("image", "text") and fill_of(element) != "transparent"
    return Step(
        **common,
        shape=shape,
        label=label,
        stroke=stroke,
        fill=fill_of(element) if has_fill else "",
        angle=round(angle_of(element), 4) + 0.0,
        frame=frame,
        groups=groups,
    )


@lru_cache(_PARTS_KEPT)
def _parsed(text: str) -> Element:
    element: Element = json.loads(text, parse_constant=_refuse)
    return element


@lru_cache(_PARTS_KEPT)
def _references_of_part(text: str) -> tuple[object, ...]:
    return tuple(references_of(_parsed(text)))


@lru_cache(_PARTS_KEPT)
def _entry_of_parts(
    text: str, label: str | None, frame: str | None, relations: _Relations
) -> tuple[Item, Looks]:
    label_element, frame_element = (_parsed(one) if one else None for one in (label, frame))
    return _entry(_parsed(text), label_element, frame_element, relations)


@cached(LRUCache(limits.DOCUMENT_BYTES, lambda found: found[1]), lock=threading.Lock())
def _picture_of_part(text: str) -> tuple[str, int]:
    """With the part's size, by which the cache is limited."""
    return picture_digest(json.loads(text)), len(text)


def _notes(elements: Mapping[str, Element], reading: Reading) -> list[str]:
    notes = []
    for id, element in elements.items():
        if element["type"] == "text" or getattr(reading.items.get(id), "label", True):
            continue
        for field in "label", "text":
            given = element.get(field)
            if words := given.get("text") if isinstance(given, dict) else given:
                notes.append(
                    f'The {element["type"]} with "{field}": {json.dumps(words)[:80]} shows no '
                    'label: Excalidraw ignores that field in a file. A label is a "text" element '
                    'whose "containerId" is the shape\'s id.'
                )
    return notes


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is no number")
