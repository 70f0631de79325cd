"""What an app's `gestures` module works with: a mouse and a keyboard, over a board it can see."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points, polylabel

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.polylines import between
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.host_pb2 import Screen

# Below this, neighbours are too close on the screen to be told apart by a click.
CLOSE_ZOOM = 0.6
# In pixels of the screen. An editor takes a shorter drag for a click.
_SHORTEST_DRAG = 20
_MOST_SPOTS = 3
# A spot is found to within this part of its region's size, but no finer than half a pixel.
_SPOT_PRECISION = 50
_FINEST_SPOT = 0.5


class Observer(Protocol):
    """Stands in for reading a screenshot. It changes nothing, and is not counted as a call."""

    def board(self) -> Items: ...

    def document(self) -> bytes: ...

    def screen(self) -> Screen: ...


@dataclass(frozen=True)
class Viewport:
    """How an app's view is moved."""

    # The part of the screen that no toolbar or panel covers.
    clear: Rect
    least_zoom: float
    # How far the board moves for one pixel of the wheel.
    wheel_factor: float = 1


@dataclass(frozen=True)
class InputDriver:
    """Sends mouse and key input, and scrolls and zooms to reach the points that it is given.

    Points are on the board. `send` takes a tool of the pixels interface, and its arguments.
    """

    send: Callable[..., object]
    observer: Observer
    viewport: Viewport

    @property
    def zoom(self) -> float:
        return self.observer.screen().view.width

    @property
    def selected(self) -> set[str]:
        return set(self.observer.screen().selected)

    @property
    def in_view(self) -> Rect:
        """The part of the board that can be clicked now."""
        view = self.observer.screen().view
        clear = self.viewport.clear
        return Rect.at(
            (clear.left - view.x) / view.width,
            (clear.top - view.y) / view.width,
            clear.width / view.width,
            clear.height / view.width,
        )

    def click(self, point: Point, **how: Any) -> None:
        self.scroll_to(point)
        self.send("click", **self._on_screen(point), **how)

    def drag(self, start: Point, end: Point, **how: Any) -> None:
        self.show(start, end)
        path = [self._on_screen(start), self._on_screen(end)]
        if math.dist(start, end) * self.zoom < _SHORTEST_DRAG:
            path.insert(1, {"x": path[0]["x"] - _SHORTEST_DRAG, "y": path[0]["y"] + _SHORTEST_DRAG})
        self.send("drag", path=path, **how)

    def press(self, *keys: str) -> None:
        for at in range(0, len(keys), limits.KEY_PRESSES):
            self.send("key", keys=" ".join(keys[at : at + limits.KEY_PRESSES]))

    def type(self, text: str) -> None:
        """Replaces the text that is selected."""
        if text:
            self.send("type", text=text)
        else:
            self.press("Delete")

    def zoom_in(self, least: float = CLOSE_ZOOM) -> None:
        if self.zoom < least:
            self.press("Control+0")

    def fits(self, start: Point, end: Point, zoom: float) -> bool:
        clear = self.viewport.clear
        across = abs(end[0] - start[0])
        down = abs(end[1] - start[1])
        return across * zoom < clear.width and down * zoom < clear.height

    def show(self, start: Point, end: Point) -> None:
        """Zooms out and scrolls until both are in view."""
        while not self.fits(start, end, zoom := self.zoom):
            self.press("Control+-")
            if self.zoom >= zoom:
                raise cannot("fit a drag on the screen")
        self.scroll_to(start, end)

    def scroll_to(self, *points: Point) -> None:
        wanted = Rect.around(Rect(*point, *point) for point in points)
        in_view = self.in_view
        if in_view.holds(wanted):
            return
        wheel = self.zoom / self.viewport.wheel_factor
        dx = (wanted.centre[0] - in_view.centre[0]) * wheel
        dy = (wanted.centre[1] - in_view.centre[1]) * wheel
        # In a corner, where no menu of a selected item is in the way.
        clear = self.viewport.clear
        self.send("scroll", x=clear.right, y=clear.top, dx=round(dx), dy=round(dy))

    def legs(self, start: Point, end: Point) -> list[tuple[Point, Point]]:
        """Splits a move into the fewest drags that each fit on the screen."""
        count = 1
        while not self.fits(start, between(start, end, 1 / count), self.viewport.least_zoom):
            count += 1
        return [
            (between(start, end, leg / count), between(start, end, (leg + 1) / count))
            for leg in range(count)
        ]

    def _on_screen(self, point: Point) -> dict[str, float]:
        view = self.observer.screen().view
        return {"x": view.x + point[0] * view.width, "y": view.y + point[1] * view.height}


def cannot(what: str) -> Refusal:
    return Refusal("app_refused", f"No gesture was found to {what}.")


def area_of(rect: Rect) -> BaseGeometry:
    return shapely.box(*rect)


def spots_in(region: BaseGeometry) -> Iterator[Point]:
    """A point deep inside each of the region's largest pieces."""
    pieces = [piece for piece in shapely.get_parts(region) if piece.area > 0]
    for piece in sorted(pieces, key=lambda piece: -piece.area)[:_MOST_SPOTS]:
        spot = polylabel(
            piece, tolerance=max(_FINEST_SPOT, math.sqrt(piece.area) / _SPOT_PRECISION)
        )
        yield spot.x, spot.y


def nearest_in(region: BaseGeometry, point: Point) -> Point:
    nearest = nearest_points(region, shapely.Point(point))[0]
    return nearest.x, nearest.y
