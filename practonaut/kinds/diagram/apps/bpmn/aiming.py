"""Where the pointer is on an element of a model, and on nothing that lies over it."""

from collections.abc import Iterable
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from practonaut.kinds.diagram.apps.bpmn.documents import (
    BOUNDS,
    DI,
    LABEL_WIDTH,
    NESTING,
    parsed,
    plane_of,
)
from practonaut.kinds.diagram.apps.driver import area_of
from practonaut.kinds.diagram.board.geometry import route
from practonaut.kinds.diagram.board.items import Item, Items, of_kind
from practonaut.kinds.diagram.board.polylines import points_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_SIDES = ("x", "y", "width", "height")
_LABEL_HEIGHT = 28
_LABEL_OFFSET = 15
_LETTER_WIDTH = 7
# A line takes the pointer within 7.5 pixels of the board.
_SURE_REACH = 4
_POSSIBLE_REACH = 10
# How far the app may pull a drop, to its grid or into line with a neighbour.
_SNAP = 10
_FAR = 2000
_OUTLINE = 2
# In pixels of the screen.
_MENU = 220
# Pools, lanes and open sub-processes are dragged by this strip along their name.
_HEADER = 30


class Diagram:
    """The areas of a model in which the pointer hits, grabs or drops an element."""

    def __init__(self, board: Items, document: bytes) -> None:
        self._board = board
        self._holders = {
            step.attached_to for step in of_kind(board, Step) if step.shape != "boundary_event"
        }
        placed = _placed_labels(document)
        self._labels = [
            (placed.get(item.id) or _default_label(item)).grown(_SURE_REACH)
            for item in board.values()
            if _has_separate_label(item)
        ]

    def where_pointer_is_on(self, item: Item, apart_from: str = "") -> BaseGeometry:
        if isinstance(item, Arrow):
            own: BaseGeometry = _line(item).buffer(_SURE_REACH)
        else:
            own = area_of(Rect.of(item).grown(-_SURE_REACH))
        others = [other for other in self._board.values() if _may_cover(other, item)]
        others = [other for other in others if other.id != apart_from]
        covers = [*map(_area, others), *map(area_of, self._labels)]
        return own - shapely.union_all([cover for cover in covers if cover.intersects(own)])

    def where_to_grab(self, step: Step) -> BaseGeometry:
        region = self.where_pointer_is_on(step)
        if step.shape.endswith(NESTING):
            return region & area_of(Rect.at(step.x, step.y, step.width, _HEADER - _SURE_REACH))
        return region

    def where_to_drop(self, like: Step, moving: str) -> BaseGeometry:
        """Where its centre may be let go: on what is to hold it, and off all else."""
        holder = self._board.get(like.attached_to or like.frame)
        if holder and like.shape == "boundary_event":
            inner = area_of(Rect.of(holder).grown(-_POSSIBLE_REACH))
            return self.where_pointer_is_on(holder, apart_from=moving) - inner
        ground = Rect.of(holder).grown(-_SURE_REACH) if holder else Rect.of(like).grown(_FAR)
        others = [one for one in self._board.values() if one.id != moving]
        covers = [
            _area(one).buffer(_SNAP)
            for one in others
            if not (isinstance(one, Frame) or self._holds(one, like) or _is_at(one, moving))
        ]
        return area_of(ground) - shapely.union_all([*covers, *map(area_of, self._labels)])

    def length_hidden(self, flow: Arrow, own: str) -> float:
        """How much of it lies on or at steps, and flows other than `own`."""
        steps = [
            area_of(Rect.of(step).grown(_SURE_REACH))
            for step in of_kind(self._board, Step)
            if not self._is_container(step)
        ]
        flows = [
            _line(other).buffer(_SURE_REACH)
            for other in of_kind(self._board, Arrow)
            if other.id != own
        ]
        return float((_line(flow) & shapely.union_all([*steps, *flows])).length)

    def taken(self) -> BaseGeometry:
        """Where a click lands on a step, a flow or a label."""
        areas = [_area(one) for one in self._board.values() if not self._is_container(one)]
        return shapely.union_all([*areas, *map(area_of, self._labels)])

    def containers(self) -> BaseGeometry:
        areas = [_area(one) for one in self._board.values() if self._is_container(one)]
        return shapely.union_all(areas)

    def menus_of(self, selection: Iterable[str], zoom: float) -> BaseGeometry:
        """Around the corner at which the app opens an element's menu."""
        corners = []
        for item in filter(None, map(self._board.get, selection)):
            box = Rect.of(item)
            corners.append(item.points[-2:] if isinstance(item, Arrow) else (box.right, box.top))
        return shapely.MultiPoint(corners).buffer(_MENU / zoom)

    def _is_container(self, item: Item) -> bool:
        return isinstance(item, Frame) or item.id in self._holders

    def _holds(self, item: Item, step: Step) -> bool:
        """Whether the step lies in it, however deep."""
        holder = self._board.get(step.attached_to)
        return isinstance(holder, Step) and (holder.id == item.id or self._holds(item, holder))


def _has_separate_label(item: Item) -> bool:
    if isinstance(item, Step):
        return bool(item.label) and item.shape.endswith(("event", "gateway"))
    return bool(item.label) if isinstance(item, Arrow) else isinstance(item, Scenery)


def _placed_labels(document: bytes) -> dict[str, Rect]:
    return {
        drawn.get("bpmnElement", ""): Rect.at(*(float(box.get(side, 0)) for side in _SIDES))
        for drawn in plane_of(parsed(document))
        for box in drawn.iterfind(f"{DI}BPMNLabel/{BOUNDS}")
    }


def _default_label(item: Item) -> Rect:
    """About where the app puts a label that has no place in the file."""
    box = Rect.of(item)
    if not isinstance(item, Arrow):
        return Rect.at(box.centre[0] - LABEL_WIDTH / 2, box.bottom, LABEL_WIDTH, _LABEL_HEIGHT)
    legs = list(pairwise(_line(item).coords))
    (x0, y0), (x1, y1) = legs[(len(legs) - 1) // 2]
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    half_width = min(LABEL_WIDTH, _LETTER_WIDTH * len(item.label)) / 2
    if abs(x1 - x0) > abs(y1 - y0):
        return Rect(x - half_width, y - _LABEL_HEIGHT, x + half_width, y - _POSSIBLE_REACH)
    return Rect(x, y - _LABEL_HEIGHT / 2, x + _LABEL_OFFSET + half_width, y + _LABEL_HEIGHT / 2)


def _is_at(item: Item, id: str) -> bool:
    """Whether it moves along with that step."""
    ends = (item.source, item.target) if isinstance(item, Arrow) else ()
    return bool(id) and id in (*ends, getattr(item, "attached_to", ""))


def _may_cover(other: Item, item: Item) -> bool:
    """All but the item itself, and the pools, lanes and sub-processes that it is in."""
    if other.id == item.id:
        return False
    if isinstance(other, Frame):
        return isinstance(item, Frame) and Rect.of(item).holds(Rect.of(other))
    is_around = not isinstance(other, Arrow) and Rect.of(other).holds(Rect.of(item))
    return not is_around or (isinstance(other, Scenery) and other.kind == "group")


def _area(item: Item) -> BaseGeometry:
    if isinstance(item, Arrow):
        return _line(item).buffer(_POSSIBLE_REACH)
    if isinstance(item, Scenery) and item.kind == "group":
        return area_of(Rect.of(item)).boundary.buffer(_POSSIBLE_REACH)
    return area_of(Rect.of(item).grown(_OUTLINE))


def _line(arrow: Arrow) -> BaseGeometry:
    return route(points_of(arrow))
