"""Every field of an element that the board does not hold, and how each is guarded."""

import html
import json
import math
import re
from collections.abc import Callable, Collection
from hashlib import sha256
from typing import Any

from practonaut.kinds.diagram.board.colours import canonical, parsed
from practonaut.kinds.diagram.board.graph import TOLERANCE
from practonaut.kinds.diagram.board.polylines import angle_between, turned
from practonaut.services.checker.kinds.diagram.parsers.excalidraw import lettering
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.elements import (
    ENDS,
    INK,
    KIND_OF,
    WITH_POINTS,
    Element,
    angle_of,
    fill_of,
    is_rounded,
    opacity_of,
    rect_of,
    stroke_of,
    words_of,
)
from practonaut.services.checker.kinds.diagram.parsers.numbers import bounded
from practonaut.services.checker.kinds.diagram.rendering.painter import (
    DRAWN_ONLY,
    LAYER,
    RECOLOURED,
    Field,
)
from practonaut.services.checker.kinds.diagram.rendering.spacing import Spacing
from practonaut.v1.board_pb2 import Frame, Scenery

Fields = dict[str, object]

PAINTING = "painting"

_ON_THE_BOARD = """
    id type x y width height angle strokeColor backgroundColor groupIds frameId locked name text
    originalText containerId boundElements boundElementIds isDeleted index points
    startBinding endBinding
"""
_READ_HERE = """
    opacity strokeWidth strokeStyle roughness fillStyle roundness strokeSharpness link fileId scale
    startArrowhead endArrowhead font fontSize fontFamily lineHeight textAlign
"""
# The app's bookkeeping, the chance in its hand-drawn lines, and what steers only the next edit.
_WITHOUT_EFFECT = """
    version versionNonce updated created seed status lastCommittedPoint baseline rawText label
    autoResize verticalAlign elbowed fixedSegments startIsSpecial endIsSpecial
    moveMidPointsWithElement
"""
_KNOWN = frozenset(f"{_ON_THE_BOARD} {_READ_HERE} {_WITHOUT_EFFECT}".split())
# Newer versions add fields with such values to every element.
_UNSET: tuple[object, ...] = (None, False, "", [], {})

# Newer versions' names, and an older one's, for the heads of the pinned version.
_SAME_HEAD = {
    "dot": "circle",
    "cardinality_one": "crowfoot_one",
    "cardinality_many": "crowfoot_many",
    "cardinality_one_or_many": "crowfoot_one_or_many",
}
# A crow's foot looks like a head that points the other way, and a bar merges with an outline.
_HEADS = {
    *("arrow", "triangle", "triangle_outline", "diamond", "diamond_outline"),
    *("circle", "circle_outline"),
}
# The default ink was pure black before 2023.
_DEFAULT_INKS = (INK, "#000000")
_UNSAFE_LINK = re.compile(r"\W*(javascript|data|vbscript)", re.IGNORECASE)
_UNPRINTED = re.compile("[\x00-\x1f\x7f-\x9f\u2000-\u200d\ufeff]")
# Typing a label again puts it within so many pixels of where another version of the app did.
_LABEL_SHIFT = 10
_SLIGHT_TURN = 0.02
_LEAST_CLEARED_HEIGHT = 0.6
_LEAST_CLEARED_WIDTH = 0.8
_SLIGHT_SPACING = 0.1
# The one type of roundness that reads its `value`.
_FIXED_RADIUS = 3
_DEFAULT_RADIUS = 32
# Older versions wrote this family. The app draws it in the browser's own font.
_FORMER_FONT = 4
_ALIGNMENTS = ("left", "center", "right")


def _anything(value: object) -> bool:
    return True


def _between(least: float, most: float) -> Callable[[object], bool]:
    return lambda value: isinstance(value, int | float) and least <= value <= most


def _among(*values: object) -> Callable[[object], bool]:
    return lambda value: value in values


def _is_ordinary_roundness(value: object) -> bool:
    """Any radius will do, since the app holds it to a quarter of the shorter side."""
    return value in ("sharp", "round") or _between(0, math.inf)(value)


def _is_mended(before: Collection[object] | None, after: Collection[object] | None) -> bool:
    return set(after or ()) <= set(before or ())


def _is_turned_alike(before: float | None, after: float | None) -> bool:
    return angle_between(before or 0, after or 0) <= _SLIGHT_TURN


def _is_placed_alike(before: Any, after: Any) -> bool:
    return math.dist(before or (0, 0), after or (0, 0)) <= _LABEL_SHIFT


def _is_spaced_alike(before: float | None, after: float | None) -> bool:
    usual = lettering.LINE_HEIGHT
    return abs((before or usual) - (after or usual)) <= _SLIGHT_SPACING


def _runs_alike(before: Any, after: Any) -> bool:
    before = before or ()
    after = after or ()
    return len(before) == len(after) and all(
        math.dist(*pair) <= TOLERANCE for pair in zip(before, after, strict=True)
    )


def _of_label(*follows: str, allows: Callable[[Any], bool], **more: Any) -> Field:
    return Field(("looks", *follows), allows, resets_with=("label",), of_label=True, **more)


FIELDS = {
    LAYER: DRAWN_ONLY,
    PAINTING: DRAWN_ONLY,
    RECOLOURED: DRAWN_ONLY,
    "opacity": Field(allows=_between(20, 100)),
    "strokeWidth": Field(allows=_between(1, 4)),
    "strokeStyle": Field(allows=_among("dashed", "dotted")),
    "roughness": Field(allows=_between(0, 2)),
    "fillStyle": Field(("looks", "fill"), _among("hachure", "cross-hatch", "zigzag")),
    "roundness": Field(("looks", "shape"), _is_ordinary_roundness),
    "link": Field(allows=_anything),
    "picture": Field(allows=_anything),
    "scale": Field(allows=_among((-1, 1), (1, -1), (-1, -1))),
    "angle": Field(("looks", "place"), _anything, keeps=_is_turned_alike),
    "arrowheads": Field(("looks", "heads"), _HEADS.issuperset, per_end=True, sentence="odd_head"),
    "colours": Field(("looks", "stroke", "fill"), _anything),
    "points": Field(("looks", "size"), _anything, keeps=_runs_alike),
    ".crop": Field(allows=_anything),
    ".pressures": Field(allows=_anything),
    ".simulatePressure": Field(allows=_anything),
    "unknown_colours": Field(borrows=False, keeps=_is_mended, sentence="no_colour"),
    "one_sided": Field(borrows=False, keeps=_is_mended, sentence="one_sided"),
    "unknown_elements": Field(borrows=False, keeps=_is_mended, sentence="unknown_element"),
    "label_strokeColor": _of_label("stroke", allows=lambda ink: parsed(ink) is not None),
    "label_opacity": _of_label(allows=_between(20, 100)),
    "label_fontSize": _of_label("size", allows=_between(12, 400)),
    "label_fontFamily": _of_label(allows=_among(*lettering.FONT_FAMILIES.values(), _FORMER_FONT)),
    "label_link": _of_label(allows=_anything),
    # These depend on how the label wraps.
    "label_place": _of_label("label", "size", "shape", allows=_anything, keeps=_is_placed_alike),
    "label_textAlign": _of_label("label", "size", "shape", allows=_among("left", "right")),
    "label_lineHeight": _of_label(
        "label", "size", "shape", allows=_between(1, 1.6), keeps=_is_spaced_alike
    ),
    "label_angle": Field(keeps=_is_turned_alike, borrows=False, of_label=True),
    "label_box": Field(resets_with=("label",), of_label=True, sentence="small_label_box"),
    "label_spaces": Field(resets_with=("label", "size"), borrows=False, of_label=True),
}


def fields_of(element: Element, label: Element | None) -> Fields:
    """Only those that differ from an element that an action makes."""
    kind = element["type"]
    if kind == "text":
        fields = _label_fields(element)
    elif KIND_OF[kind] is Frame:
        # The app paints every frame alike, but fades what it holds by its opacity.
        fields = _shared_fields(element) | {"type": _unless(kind, "frame")}
        fields["frame_opacity"] = fields.pop("opacity")
        fields["frame_angle"] = _unless(round(angle_of(element), 2), 0)
    else:
        fields = _shared_fields(element) | _stroke_fields(element)
    if label and label is not element:
        fields |= _label_fields(label) | _label_placement(element, label)
    return {key: value for key, value in fields.items() if value is not None}


def digest(value: object) -> str:
    """The same for equal JSON, however its numbers are spelt and its keys ordered."""
    plain = json.loads(json.dumps(value), parse_int=float)
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def _shared_fields(element: Element) -> Fields:
    unknown = (key for key in element.keys() - _KNOWN if element[key] not in _UNSET)
    # The dot keeps a field of the file from passing for one that `FIELDS` lists.
    fields: Fields = {f".{key}": digest(element[key]) for key in unknown}
    scale = _hashable(element.get("scale") or [1, 1])
    return fields | {
        "opacity": _unless(opacity_of(element), 100),
        "link": _link(element.get("link") or "") or None,
        # The editor scales whatever has this field, though it is meant for flipping images.
        "scale" if element["type"] == "image" else "stray_scale": _unless(scale, (1, 1)),
    }


def _stroke_fields(element: Element) -> Fields:
    kind = element["type"]
    if kind == "image":
        return {"roundness": "round" if is_rounded(element) else None}
    colours = [stroke_of(element)] if kind == "arrow" else [stroke_of(element), fill_of(element)]
    fields: Fields = {
        "strokeWidth": _unless(_hashable(element.get("strokeWidth") or 2), 2),
        "strokeStyle": _unless(_hashable(element.get("strokeStyle")), "solid"),
        "roughness": _unless(_hashable(element.get("roughness")), 1),
        "unknown_colours": tuple(one for one in colours if parsed(one) is None) or None,
    }
    if kind == "arrow":
        # Whether it is curved or elbowed is part of its route.
        return fields | {"arrowheads": _heads(element), "angle": angle_of(element) or None}
    if canonical(fill_of(element)) != "transparent":
        fields["fillStyle"] = _unless(_hashable(element.get("fillStyle") or "solid"), "solid")
    if kind not in ("ellipse", "freedraw"):
        fields["roundness"] = _roundness(element)
    if KIND_OF[kind] is Scenery:
        fields["colours"] = _ink(element), canonical(fill_of(element))
        fields["angle"] = angle_of(element) or None
    if kind in WITH_POINTS:
        left, top, _, _ = rect_of(element)
        offsets = (
            (element["x"] + x - left, element["y"] + y - top) for x, y, *_ in element["points"]
        )
        fields["points"] = tuple((round(x), round(y)) for x, y in offsets)
    return fields


def _label_fields(text: Element) -> Fields:
    size, family = lettering.font_of(text)
    fields = _shared_fields(text) | {
        "strokeColor": _ink(text),
        "fontSize": _unless(round(size), lettering.FONT_SIZE),
        "fontFamily": _unless(_hashable(family), lettering.EXCALIFONT),
        "spaces": _has_added_spaces(text) or None,
    }
    # The canvas knows alignments that the app does not, and with those draws a text beside its box.
    if (text.get("textAlign") or "left") not in _ALIGNMENTS:
        fields["alignment"] = _hashable(text["textAlign"])
    if len(lettering.lines_of(text)) > 1:
        fields["textAlign"] = _unless(_hashable(text.get("textAlign") or "left"), "center")
        height = round(lettering.line_height_of(text), 2)
        fields["lineHeight"] = _unless(height, lettering.LINE_HEIGHT)
    return {f"label_{key}": value for key, value in fields.items()}


def _label_placement(container: Element, label: Element) -> Fields:
    """The app paints an arrow's label on its middle, and a shape's wherever the file says."""
    if container["type"] == "arrow":
        # The line is cleared only within the label's box, and so runs through letters outside it.
        letters = lettering.lettering_of(label).block
        box = rect_of(label)
        is_small = (
            box.height < _LEAST_CLEARED_HEIGHT * letters.height
            or box.width < _LEAST_CLEARED_WIDTH * letters.width
        )
        return {"label_angle": angle_of(label) or None, "label_box": "small" if is_small else None}
    centre = rect_of(container).centre
    [(x, y)] = turned([lettering.lettering_of(label).block.centre], centre, -angle_of(container))
    return {
        "label_place": _unless(
            (round(bounded(x - centre[0])), round(bounded(y - centre[1]))), (0, 0)
        ),
        "label_angle": round(bounded(angle_of(label) - angle_of(container)), 3) or None,
    }


def _has_added_spaces(text: Element) -> bool:
    """Whether what is drawn is spaced out, which wrapping the typed words never does."""
    drawn = sum(len(line.split()) - 1 for line in lettering.lines_of(text) if line.strip())
    typed = words_of(text)
    is_padded = text["text"] != typed and Spacing.of(text["text"]).exceeds(
        Spacing(), Spacing.of(typed)
    )
    return is_padded or drawn >= max(len(typed.split()), 1)


def _heads(arrow: Element) -> tuple[str, ...] | None:
    given = (str(head) for end in ENDS if (head := arrow.get(f"{end}Arrowhead")) is not None)
    heads = tuple(_SAME_HEAD.get(head, head) for head in given)
    # An empty name is no head on the board, and the plain one to the app.
    return heads if set(heads) - {"arrow"} else None


def _roundness(element: Element) -> object:
    """The app has one control for it. The rule for the radius depends on the file's age."""
    roundness = element.get("roundness")
    if isinstance(roundness, dict) and roundness.get("value") is not None:
        radius = roundness["value"]
        if roundness.get("type") == _FIXED_RADIUS and radius != _DEFAULT_RADIUS:
            return _hashable(radius)
    return None if is_rounded(element) else "sharp"


def _ink(element: Element) -> str | None:
    ink = canonical(stroke_of(element))
    return None if ink in _DEFAULT_INKS else ink


def _link(address: str) -> str:
    """As the loader cleans it."""
    cleaned = _UNPRINTED.sub("", html.unescape(address)).strip()
    return "about:blank" if _UNSAFE_LINK.match(cleaned) and ":" in cleaned else cleaned


def _hashable(value: Any) -> object:
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return digest(value) if isinstance(value, dict) else value


def _unless(value: object, default: object) -> object:
    return None if value == default else value
