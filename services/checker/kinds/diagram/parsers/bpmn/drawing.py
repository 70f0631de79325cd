"""What bpmn-js paints for an item. No font is measured, so the box of a label is an estimate."""

import math
import string
import textwrap
from typing import cast
from unicodedata import east_asian_width

from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.polylines import Point
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.rendering.painter import LAYER, TOP, Drawn, Label
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

DEFAULT_INK = "#22242a"
DEFAULT_FILL = "#ffffff"

_INSIDE_FONT = 12
_OUTSIDE_FONT = 11
_LINE_HEIGHT = 1.2
# Of an average letter of Arial, as a share of the font's size.
_LETTER_WIDTH = 0.48
# Of each sort of letter.
_WIDTHS = {
    **dict.fromkeys(string.ascii_lowercase + string.digits + "?", 0.55),
    **dict.fromkeys(string.ascii_uppercase + "w", 0.68),
    **dict.fromkeys("FLTZ", 0.58),
    **dict.fromkeys("cksvxyzJ", 0.5),
    **dict.fromkeys("frtI !(),-./:;[]", 0.28),
    **dict.fromkeys("ijl'", 0.22),
    **dict.fromkeys("mMW", 0.83),
}
_SPARE_ROOM = 1.15
_LABEL_WIDTH = 90
_LABEL_HEIGHT = 20
_FLOW_LABEL_INDENT = 15
# How far the edge of a label may be from its item.
_LABEL_REACH = 40
_PADDING = 7
_SHORTEST_STRETCH = 3
_HEADER = 30
_LANE_DENSITY = 0.25
_CORNERS_OF_A_CIRCLE = 24
# These are outlines with nothing in them.
_HOLLOW = ("group", "text_annotation")


def draw(item: Item, looks: Looks) -> Drawn:
    layer = cast(float | None, looks.get(LAYER))
    layer = TOP if layer is None else layer
    ink = str(looks.get("stroke", DEFAULT_INK))
    opacity = 0 if looks.get("is_unshown") else 1
    label = None
    if (text := _text_of(item, looks)).strip():
        size = _OUTSIDE_FONT if has_outside_label(item) else _INSIDE_FONT
        rect = _without_blank_lines(_label_rect(item, looks, text, size), text, size)
        reach = _LABEL_REACH + max(rect.width, rect.height) / 2 if has_outside_label(item) else 0
        if isinstance(item, Arrow):
            # Letters are centred in their box, which may have the default width and lie beside it.
            reach = max(reach, _LABEL_WIDTH / 2 + _FLOW_LABEL_INDENT)
        is_at_default = math.dist(rect.centre, label_anchor(item)) <= _LABEL_HEIGHT / 2
        if isinstance(item, Step) and has_outside_label(item):
            is_at_default &= not rect.touches(Rect.of(item), -1)
        label_ink = str(looks.get("label_ink", ink))
        label = Label(
            rect,
            label_ink,
            size,
            layer,
            opacity=opacity,
            reach=reach,
            is_at_default_place=is_at_default,
        )
    if isinstance(item, Arrow):
        points = _points(item)
        heads = _head_size(*points[:2]), _head_size(*points[-2:])
        return Drawn(points, False, layer, ink, opacity=opacity, label=label, head_sizes=heads)
    is_hollow = isinstance(item, Scenery) and item.kind in _HOLLOW
    fill = "transparent" if is_hollow else str(looks.get("fill", DEFAULT_FILL))
    density = _LANE_DENSITY if isinstance(item, Frame) and item.parent else 1
    line = _outline(item)
    return Drawn(line, True, layer, ink, fill=fill, opacity=opacity, density=density, label=label)


def has_outside_label(item: Item) -> bool:
    """Whether its label lies where the file says, and not inside the shape."""
    if isinstance(item, Step):
        return item.shape.endswith(("event", "gateway"))
    return isinstance(item, Arrow) or (isinstance(item, Scenery) and item.kind.startswith("data"))


def label_anchor(item: Item) -> Point:
    """Where the middle of an outside label is, unless the file says otherwise."""
    if not isinstance(item, Arrow):
        return item.x + item.width / 2, item.y + item.height + _LABEL_HEIGHT / 2
    points = _points(item)
    first = len(points) // 2 - 1
    (ax, ay), (bx, by) = points[first], points[first + 1]
    x, y = (ax + bx) / 2, (ay + by) / 2
    return (x + _FLOW_LABEL_INDENT, y) if ax == bx else (x, y - _FLOW_LABEL_INDENT)


def _head_size(one: Point, other: Point) -> float:
    """A head takes the direction of the last stretch, even of one that is too short to see."""
    return math.inf if math.dist(one, other) >= _SHORTEST_STRETCH else 0


def _text_of(item: Item, looks: Looks) -> str:
    match item:
        case Frame():
            return item.name
        case Scenery():
            return str(looks.get("name") or looks.get("text") or "")
        case Arrow() if item.locked:
            return ""
    return item.label


def _label_rect(item: Item, looks: Looks, text: str, size: float) -> Rect:
    if has_outside_label(item):
        x, y = label_anchor(item)
        default = -_LABEL_WIDTH / 2, -_LABEL_HEIGHT / 2, _LABEL_WIDTH
        left, top, room = cast(tuple[float, float, float], looks.get("label_box", default))
        width, height = _extent(text, room if room > 0 else _LABEL_WIDTH, size)
        return Rect.at(x + left + (room - width) / 2, y + top, width, height)
    box = Rect.of(item)
    x, y = box.centre
    if isinstance(item, Frame) and not looks.get("is_vertical"):
        height, width = _extent(text, box.height, size)
        if looks.get("is_empty_pool"):
            width, height = _extent(text, box.width, size)
        else:
            x = box.left + _HEADER / 2
        return Rect.at(x - width / 2, y - height / 2, width, height)
    width, height = _extent(text, box.width - 2 * _PADDING, size)
    if isinstance(item, Scenery):
        return Rect.at(box.left + _PADDING, box.top + _PADDING, width, height)
    if isinstance(item, Frame) and not looks.get("is_empty_pool"):
        y = box.top + _HEADER / 2
    elif looks.get("is_expanded"):
        y = box.top + _PADDING + height / 2
    return Rect.at(x - width / 2, y - height / 2, width, height)


def _without_blank_lines(rect: Rect, text: str, size: float) -> Rect:
    """The app leaves room for the blank lines before and after the words."""
    before, _, after = text.partition(text.strip())
    line = size * _LINE_HEIGHT
    return rect._replace(
        top=rect.top + line * before.count("\n"), bottom=rect.bottom - line * after.count("\n")
    )


def width_of(line: str, size: float = _OUTSIDE_FONT) -> float:
    return size * sum(_WIDTHS.get(letter) or _LETTER_WIDTH * _cells(letter) for letter in line)


def _cells(letter: str) -> int:
    return 2 if east_asian_width(letter) in "WF" else 1


def _extent(text: str, room: float, size: float) -> tuple[float, float]:
    """The width and height of a text that is wrapped to fit the room."""
    letter_width = size * _LETTER_WIDTH * sum(map(_cells, text)) / len(text)
    # The app sizes a label's box to its letters, which may be narrower than the average.
    columns = max(1, math.ceil(_SPARE_ROOM * room / letter_width))
    lines = [part for line in text.split("\n") for part in textwrap.wrap(line, columns) or [""]]
    width = min(max(width_of(line, size) for line in lines), max(room, letter_width))
    return width, len(lines) * size * _LINE_HEIGHT


def _outline(item: Step | Frame | Scenery) -> list[Point]:
    left, top, right, bottom = box = Rect.of(item)
    x, y = box.centre
    shape = item.shape if isinstance(item, Step) else ""
    if shape.endswith("gateway"):
        return [(x, top), (right, y), (x, bottom), (left, y)]
    if shape.endswith("event"):
        radius = (box.width + box.height) / 4
        angles = (math.tau * n / _CORNERS_OF_A_CIRCLE for n in range(_CORNERS_OF_A_CIRCLE))
        return [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _points(arrow: Arrow) -> list[Point]:
    return list(zip(arrow.points[0::2], arrow.points[1::2], strict=True))
