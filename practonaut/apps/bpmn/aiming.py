"""Where the pointer is on an element of a model, and on nothing that lies over it."""

from collections.abc import Iterable

import shapely
from shapely.geometry.base import BaseGeometry

from practonaut.apps.bpmn.documents import DI, parsed
from practonaut.apps.hands import area_of
from practonaut.board.geometry import route
from practonaut.board.items import Item, Items, of_kind
from practonaut.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_BOUNDS = "{http://www.omg.org/spec/DD/20100524/DC}Bounds"
# A line takes the pointer within 7.5 pixels of the board.
_SURE_REACH = 4
_POSSIBLE_REACH = 10
# How far the app may pull a drop, to its grid or into line with a neighbour.
_SNAP = 10
_FAR = 2000
# In pixels of the screen.
_MENU = 220
# Pools, lanes and open sub-processes are dragged by this strip along their name.
_HEADER = 30
_NESTING = ("sub_process", "transaction")


class Diagram:
    def __init__(self, board: Items, document: bytes) -> None:
        self._board = board
        self._holders = {
            step.attached_to for step in of_kind(board, Step) if step.shape != "boundary_event"
        }
        boxes = parsed(document).iterfind(f".//{DI}BPMNLabel/{_BOUNDS}")
        sides = ("x", "y", "width", "height")
        self._labels = [Rect.at(*(float(box.get(side, 0)) for side in sides)) for box in boxes]

    def where_pointer_is_on(self, item: Item, apart_from: str = "") -> BaseGeometry:
        if isinstance(item, Arrow):
            own = _line(item).buffer(_SURE_REACH)
        else:
            own = area_of(Rect.of(item).grown(-_SURE_REACH))
        # The box of a task's own label lies inside it, and is not drawn apart.
        inside = Rect.of(item) if isinstance(item, Step) else None
        labels = [box for box in self._labels if not (inside and inside.holds(box))]
        others = [other for other in self._board.values() if _may_cover(other, item)]
        others = [other for other in others if other.id != apart_from]
        covers = [*map(_area, others), *(area_of(box.grown(_SURE_REACH)) for box in labels)]
        return own - shapely.union_all([cover for cover in covers if cover.intersects(own)])

    def where_to_grab(self, step: Step) -> BaseGeometry:
        region = self.where_pointer_is_on(step)
        if step.shape.endswith(_NESTING):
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
    return area_of(Rect.of(item).grown(2))


def _line(arrow: Arrow) -> BaseGeometry:
    return route(list(zip(arrow.points[::2], arrow.points[1::2], strict=True)))
