"""Where a click selects an element, and where an arrow's end binds to it, as the app decides."""

from collections.abc import Callable, Iterable, Set
from functools import partial
from itertools import dropwhile

import orjson
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from practonaut.kinds.diagram.apps.driver import area_of, nearest_in
from practonaut.kinds.diagram.apps.excalidraw.loading import FRAMES, WITH_POINTS, Element
from practonaut.kinds.diagram.board.geometry import Point, route
from practonaut.kinds.diagram.board.polylines import spline
from practonaut.kinds.diagram.board.rects import Rect

# In pixels of the screen. The app takes a click within 8 of a line, or 4 if another lies below.
_SURE_REACH = 3
_POSSIBLE_REACH = 9
_HANDLES_REACH = 16
# In pixels of the board. An end binds within 16 to 32 of an outline, by the shape's size.
_END_REACH = 10
_LEAST_BINDING_REACH = 16
_MOST_BINDING_REACH = 32
_BINDING_SHARE_OF_SIZE = 0.25
# Zoomed out, it binds as far as its highlight goes: a width on the screen, at a gap on the board.
_HIGHLIGHT_WIDTH = 10
_HIGHLIGHT_GAP = 4
_SAFETY_MARGIN = 2
# An arrow is aimed at this much of a shape, so that it does not just graze it.
_CORE_SCALE = 0.8
_CIRCLE_SEGMENTS = 64
# Far enough from everything that nothing can be hit or bound there.
_ROOM = 60
_FAR = 1e6
_ALWAYS_SOLID = ("text", "image", "embeddable", "iframe")


class Drawing:
    """The areas of a drawing that react to the pointer, at one zoom."""

    def __init__(self, document: bytes, zoom: float) -> None:
        # From back to front.
        self._elements: dict[str, Element] = {
            element["id"]: element for element in orjson.loads(document)["elements"]
        }
        self._labels = {
            element["containerId"]: element
            for element in self._elements.values()
            if element.get("containerId")
        }
        self._zoom = zoom

    def label_of(self, id: str) -> Element | None:
        return self._labels.get(id)

    def bounds_of(self, id: str) -> Rect:
        return Rect(*_shape(self._elements[id]).bounds)

    def where_clicks_hit(self, id: str) -> BaseGeometry:
        own = self._hit_area(self._elements[id], _SURE_REACH)
        return self._uncovered(id, own, partial(self._hit_area, reach=_POSSIBLE_REACH))

    def where_to_grab(self, id: str) -> BaseGeometry:
        """Once it is selected, which makes even a hollow shape take the pointer."""
        own = _shape(self._elements[id])
        return self._uncovered(id, own, partial(self._hit_area, reach=_POSSIBLE_REACH))

    def where_ends_bind(self, id: str, coming_from: Point) -> BaseGeometry:
        """On the near side, heading at it: just outside its outline, or else just inside."""
        shape = _shape(self._elements[id])
        free = self._uncovered(id, shape.boundary.buffer(_END_REACH), self._binding_area)
        if not shape.intersects(origin := shapely.Point(coming_from)):
            core = _core_of(shape)
            before_the_centre = origin.buffer(origin.distance(shape.centroid), _CIRCLE_SEGMENTS)
            free &= ((core | origin).convex_hull - core) & before_the_centre
        outside = free - shape
        return free if outside.is_empty else outside

    def head_on(self, id: str, coming_from: Point) -> Point:
        """Where a line to its centre meets its outline. From within, the nearest point there."""
        shape = _shape(self._elements[id])
        line = route([coming_from, self.bounds_of(id).centre])
        meeting = line & shape.buffer(_END_REACH / 2).boundary
        return nearest_in(shape.boundary if meeting.is_empty else meeting, coming_from)

    def is_run_through(self, id: str, start: Point, end: Point) -> bool:
        return bool(route([start, end]).crosses(_core_of(_shape(self._elements[id]))))

    def is_elbowed(self, id: str) -> bool:
        return bool(self._elements[id].get("elbowed"))

    def lying_on(self, id: str) -> set[str]:
        """The elements in front of it that overlap it, but for its label."""
        shape = _shape(self._elements[id])
        return {
            one["id"]
            for one in self._in_front_of(id)
            if one.get("containerId") != id and _shape(one).intersects(shape)
        }

    def layers_down_to(self, id: str, others: Set[str]) -> int:
        """How often it must be sent backward to lie behind those. A group is one layer."""
        in_front = {id, *(one["id"] for one in self._in_front_of(id))}
        behind = (one for one in self._elements.values() if one["id"] not in in_front)
        passed = dropwhile(lambda one: one["id"] not in others, behind)
        return len({_layer_of(one) for one in passed})

    def held_by(self, selection: Iterable[str]) -> BaseGeometry:
        """Where a click goes to what is selected, or to its handles."""
        boxes = [self.bounds_of(id) for id in selection if id in self._elements]
        if not boxes:
            return shapely.Polygon()
        # Twice the reach, for the handle above that rotates.
        return area_of(Rect.around(boxes).grown(2 * _HANDLES_REACH / self._zoom))

    def handles_of(self, selection: Iterable[str]) -> BaseGeometry:
        box = Rect.around(self.bounds_of(id) for id in selection)
        return self.held_by(selection) - area_of(box)

    def empty_space(self, clearance: float = _ROOM) -> BaseGeometry:
        """Outside the box of every element. A frame's inside counts as empty."""
        boxes = [self.bounds_of(id) for id in self._elements]
        taken = [
            area_of(box.grown(clearance))
            for box, element in zip(boxes, self._elements.values(), strict=True)
            if element["type"] not in FRAMES
        ]
        everywhere = Rect.around([*boxes, Rect(0, 0, 0, 0)]).grown(_FAR)
        return area_of(everywhere) - shapely.union_all(taken)

    def _in_front_of(self, id: str) -> list[Element]:
        ids = list(self._elements)
        return [self._elements[other] for other in ids[ids.index(id) + 1 :]]

    def _uncovered(
        self, id: str, own: BaseGeometry, area: Callable[[Element], BaseGeometry]
    ) -> BaseGeometry:
        above = self._in_front_of(id)
        covers = [area(one) for one in above if not (one["locked"] or one.get("containerId"))]
        return own - shapely.union_all([cover for cover in covers if cover.intersects(own)])

    def _hit_area(self, element: Element, reach: float) -> BaseGeometry:
        shape = _shape(element)
        label = self.label_of(element["id"])
        if element["type"] in WITH_POINTS:
            is_filled_loop = element["type"] != "arrow" and not _is_transparent(element)
            area = shape.convex_hull if is_filled_loop else shape
        elif element["type"] in _ALWAYS_SOLID or label or not _is_transparent(element):
            area = shape
        else:
            area = shape.boundary
        area = area.buffer(reach / self._zoom)
        if label:
            area |= _shape(label)
        frame = self._elements.get(element.get("frameId") or "")
        return area & _shape(frame) if frame else area

    def _binding_area(self, element: Element) -> BaseGeometry:
        if element["type"] in WITH_POINTS:
            return shapely.Polygon()
        shape = _shape(element)
        by_size = min(element["width"], element["height"]) * _BINDING_SHARE_OF_SIZE
        by_zoom = _HIGHLIGHT_WIDTH / self._zoom + _HIGHLIGHT_GAP
        reach = max(_LEAST_BINDING_REACH, min(by_size, _MOST_BINDING_REACH), by_zoom)
        area = shape.boundary.buffer(reach + _SAFETY_MARGIN)
        is_solid = element["fillStyle"] == "solid" and not _is_transparent(element)
        return area | shape.envelope if is_solid and element["type"] not in FRAMES else area


def _core_of(shape: BaseGeometry) -> BaseGeometry:
    return affinity.scale(shape, _CORE_SCALE, _CORE_SCALE)


def _layer_of(element: Element) -> str:
    groups = element["groupIds"]
    return str(groups[-1] if groups else element.get("containerId") or element["id"])


def _is_transparent(element: Element) -> bool:
    colour: str = element["backgroundColor"]
    return colour == "transparent" or (len(colour) == len("#rrggbbaa") and colour.endswith("00"))


def _shape(element: Element) -> BaseGeometry:
    x, y = element["x"], element["y"]
    rect = Rect.at(x, y, element["width"], element["height"])
    shape = area_of(rect)
    middle_x, middle_y = rect.centre
    if element["type"] in WITH_POINTS:
        points = [(x + point[0], y + point[1]) for point in element["points"]]
        if element.get("roundness") and not element.get("elbowed"):
            points = spline(points)
        shape = route(points) if len(points) > 1 else shapely.Point(x, y)
    elif element["type"] == "diamond":
        shape = shapely.Polygon(
            [(middle_x, y), (rect.right, middle_y), (middle_x, rect.bottom), (x, middle_y)]
        )
    elif element["type"] == "ellipse":
        circle = shapely.Point(rect.centre).buffer(1)
        shape = affinity.scale(circle, rect.width / 2, rect.height / 2)
    return affinity.rotate(shape, element["angle"], use_radians=True) if element["angle"] else shape
