"""Draws a board with no app, and says so on the picture."""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace

from practonaut.base import limits
from practonaut.base.canvas import Canvas, Line, Text
from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import each
from practonaut.kinds.diagram.board.polylines import corners, points_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Board, Step

_INK = "#1e1e1e"
_FAINT = "#868e96"
_MARK = "#d6336c"
_GROUP = "#4c6ef5"
_LARGEST = 1400
_MARGIN = 28
_FONT_SIZE = 17
_NOTE_SIZE = 11
_NOTE_OFFSET = 9
# A step holds another if it has so many pixels to spare on every side.
_LEAST_MARGIN = 0.01
_GROUP_GAP = 10
_MOST_LINES = 12
# Their outline says what they are. Any other shape is named.
_PLAIN_SHAPES = ("", "rectangle", "ellipse", "diamond", "text", "task")
_HEX = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})")


# Gives the word on the picture for a name such as "start_event".
Wording = Callable[[str], str]


def _in_english(name: str) -> str:
    return name.replace("_", " ")


def schematic(
    board: Board,
    marked: Collection[str] = (),
    *,
    largest: int = _LARGEST,
    word: Wording = _in_english,
) -> Canvas:
    """`marked` are the ids of items to draw the eye to."""
    return _drawn(board, marked, largest, word).canvas


def full_size_schematic(board: Board) -> tuple[Canvas, Rect]:
    """With its text at the size that the app gives it, and the part of the board that it shows."""
    pen = _drawn(board, (), math.inf, _in_english)
    return pen.canvas, pen.bounds.grown(_MARGIN)


def _drawn(board: Board, marked: Collection[str], largest: float, word: Wording) -> "_Pen":
    reach = Rect(0, 0, 0, 0).grown(4 * limits.COORDINATE)
    rects = {item.id: rect for item in each(board) if reach.holds(rect := Rect.of(item))}
    pen = _Pen(Rect.around(rects.values() or [Rect(0, 0, 200, 80)]), largest, word)
    for frame in (frame for frame in board.frames if frame.id in rects):
        pen.outline(corners("rectangle", rects[frame.id]), _FAINT)
        # Lanes touch each other and their pool, so the name of an inner frame goes inside it.
        height = frame.y + _NOTE_OFFSET if frame.parent else frame.y - _NOTE_OFFSET
        pen.write(frame.name[:60], (frame.x + 4, height), _FAINT, start=True)
    for scenery in (scenery for scenery in board.scenery if scenery.id in rects):
        pen.outline(corners("rectangle", rects[scenery.id]), "#dee2e6")
    steps = [step for step in board.steps if step.id in rects]
    containers = _containers({step.id: rects[step.id] for step in steps})
    for step in sorted(steps, key=lambda step: -step.width * step.height):
        pen.step(step, rects[step.id], is_container=step.id in containers)
    for around in _groups(steps, rects):
        pen.outline(corners("rectangle", around), _GROUP, width=1)
        pen.note(word("group"), (around.centre[0], around.bottom + _NOTE_OFFSET), _GROUP)
    for arrow in (arrow for arrow in board.arrows if arrow.id in rects and len(arrow.points) > 3):
        pen.arrow(arrow, _MARK if arrow.id in marked else _colour(arrow.stroke) or _INK)
    for id in sorted(rects.keys() & set(marked) - {arrow.id for arrow in board.arrows}):
        pen.outline(corners("rectangle", rects[id].grown(7)), _MARK, width=3)
    canvas = pen.canvas
    caption = word("schematic")
    canvas.marks.append(Text(caption, canvas.width - 6, canvas.height - 10, 11, _FAINT, "end"))
    return pen


def _containers(rects: dict[str, Rect]) -> set[str]:
    """The steps that hold another, which would hide a label in their middle."""
    index = BoxIndex((rect, rect) for rect in rects.values())
    return {
        id
        for id, rect in rects.items()
        if any(rect.grown(-_LEAST_MARGIN).holds(other) for other in index.touching(rect))
    }


def _groups(steps: list[Step], rects: dict[str, Rect]) -> list[Rect]:
    members = defaultdict(list)
    for step in steps:
        for group in step.groups:
            members[group].append(rects[step.id])
    return [Rect.around(own).grown(_GROUP_GAP) for own in members.values() if len(own) > 1]


def side_by_side(*boards: tuple[Board, Collection[str]], word: Wording) -> Canvas:
    """Each board with its marked items, from left to right."""
    whole = Canvas(0, 0, title="Before and after, as schematics")
    for canvas in (schematic(board, marked, largest=1000, word=word) for board, marked in boards):
        left = whole.width
        for mark in canvas.marks:
            if isinstance(mark, Text):
                whole.marks.append(replace(mark, x=mark.x + left))
            else:
                whole.marks.append(replace(mark, points=[(x + left, y) for x, y in mark.points]))
        whole.width = left + canvas.width
        whole.height = max(whole.height, canvas.height)
        if left:
            whole.marks.append(Line([(left, 0), (left, whole.height)], _FAINT, closed=False))
    return whole


class _Pen:
    def __init__(self, bounds: Rect, largest: float, word: Wording) -> None:
        self.bounds = bounds
        self._word = word
        self._scale = min(1, (largest - 2 * _MARGIN) / max(bounds.width, bounds.height, 1))
        width, height = (
            round(n * self._scale) + 2 * _MARGIN for n in (bounds.width, bounds.height)
        )
        self.canvas = Canvas(width, height, title="A schematic of the board")

    def outline(self, points: list[Point], stroke: str, fill: str = "", width: float = 2) -> None:
        self.canvas.marks.append(Line([*map(self._at, points)], stroke, fill, self._weight(width)))

    def write(self, text: str, at: Point, colour: str, *, start: bool = False) -> None:
        if text := " ".join(text.split()):
            size = _FONT_SIZE * self._scale
            self.canvas.marks.append(
                Text(text, *self._at(at), size, colour, "start" if start else "middle")
            )

    def note(self, text: str, at: Point, colour: str) -> None:
        size = _NOTE_SIZE * self._scale
        self.canvas.marks.append(Text(text, *self._at(at), size, colour, "middle"))

    def step(self, step: Step, rect: Rect, *, is_container: bool) -> None:
        ink, (x, y) = _colour(step.stroke) or _INK, rect.centre
        if step.shape != "text":
            self.outline(_outline(step.shape, rect), ink, _colour(step.fill))
        if step.shape not in _PLAIN_SHAPES:
            kind = " ".join(self._word(name) for name in (step.event, step.shape) if name)
            self.note(kind, (x, rect.top - _NOTE_OFFSET), _FAINT)
        columns = max(14, int(rect.width / (_FONT_SIZE * 0.48)))
        lines = [one for line in step.label.split("\n") for one in textwrap.wrap(line, columns)]
        lines = lines[:_MOST_LINES]
        if is_container:
            top = rect.top + _FONT_SIZE
        elif rect.width < 60 and step.shape != "text":
            # A label that its shape has no room for goes below it.
            top = rect.bottom + _FONT_SIZE
        else:
            top = y - (len(lines) - 1) * _FONT_SIZE * 0.6
        for number, line in enumerate(lines):
            self.write(line, (x, top + number * _FONT_SIZE * 1.2), ink)

    def arrow(self, arrow: Arrow, ink: str) -> None:
        points = points_of(arrow)
        self.canvas.marks.append(Line([*map(self._at, points)], ink, "", self._weight(2), False))
        for end, ((x, y), (from_x, from_y)) in ("start", points[:2]), ("end", points[:-3:-1]):
            if arrow.heads in (end, "both"):
                angle = math.atan2(from_y - y, from_x - x)
                barbs = [
                    (x + 14 * math.cos(a), y + 14 * math.sin(a)) for a in (angle - 0.4, angle + 0.4)
                ]
                self.outline([(x, y), *barbs], ink, ink)
        (x0, y0), (x1, y1) = points[(len(points) - 1) // 2], points[len(points) // 2]
        self.write(arrow.label[:60], ((x0 + x1) / 2, (y0 + y1) / 2 - 12), ink)

    def _at(self, point: Point) -> Point:
        x, y = point[0] - self.bounds.left, point[1] - self.bounds.top
        return x * self._scale + _MARGIN, y * self._scale + _MARGIN

    def _weight(self, width: float) -> float:
        return max(width / 2, width * self._scale)


def _outline(shape: str, rect: Rect) -> list[Point]:
    """Shapes of any app are told apart by the last word of their name."""
    sides = {"diamond": 4, "gateway": 4, "ellipse": 36, "event": 36}.get(shape.rpartition("_")[2])
    if not sides:
        return corners("rectangle", rect)
    (x, y), angles = rect.centre, (math.tau * number / sides for number in range(sides))
    return [(x + rect.width / 2 * math.cos(a), y + rect.height / 2 * math.sin(a)) for a in angles]


def _colour(value: str) -> str:
    """A document may hold any text as a colour, and only hex gets into a picture."""
    return value if _HEX.fullmatch(value) else ""
