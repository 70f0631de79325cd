"""Stands in for what only the app can know, when there is no app: sizes of text, and routes."""

import math
import textwrap
from unicodedata import east_asian_width

from practonaut.kinds.diagram.board.items import Items, altered, pixels
from practonaut.kinds.diagram.board.rects import Rect, on_outline
from practonaut.v1.board_pb2 import Arrow, Step

_CHARACTER_WIDTH = 10.5
_LINE_HEIGHT = 25
_PADDING = 10
# How much of a shape's box its label may use.
_ROOM = {"ellipse": math.sqrt(0.5), "diamond": 0.5}


def fitted(step: Step, *, is_text: bool) -> Step:
    """The step, with room for its label."""
    if not step.label:
        return step
    lines = step.label.split("\n")
    if is_text:
        return altered(step, width=max(map(_width, lines)), height=len(lines) * _LINE_HEIGHT)
    room = _ROOM.get(step.shape, 1)
    per_character = _width(step.label) / len(step.label)
    columns = max(1, int((step.width * room - _PADDING) / per_character))
    rows = sum(len(textwrap.wrap(line, columns)) or 1 for line in lines)
    return altered(step, height=max(step.height, pixels((rows * _LINE_HEIGHT + _PADDING) / room)))


def routed(arrow: Arrow, before: Items, after: Items) -> Arrow:
    """The arrow with each bound end on its step's outline, and its bends where they were."""
    start, end = after.get(arrow.source), after.get(arrow.target)
    points = list(zip(arrow.points[0::2], arrow.points[1::2], strict=True)) or [(0, 0), (0, 0)]
    if start is not None and start is end:
        (old_x, old_y), (x, y) = Rect.of(before[start.id]).centre, Rect.of(start).centre
        points = [(px + x - old_x, py + y - old_y) for px, py in points]
    else:
        for at, item in (0, start), (-1, end):
            points[at] = Rect.of(item).centre if item else points[at]
        aims = points[1], points[-2]
        for at, item in (0, start), (-1, end):
            points[at] = on_outline(item, aims[at]) if item else points[at]
    return altered(arrow, points=[pixels(number) for point in points for number in point])


def _width(line: str) -> float:
    return _CHARACTER_WIDTH * sum(2 if east_asian_width(c) in "WF" else 1 for c in line)
