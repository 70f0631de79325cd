"""What an app's `gestures` module works with: a mouse and a keyboard, over a board it can see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from practonaut.board.geometry import Point
from practonaut.board.items import Items
from practonaut.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Box, Step


@dataclass
class Hands:
    """Points are on the board. `send` takes a tool of the pixels interface, and its arguments."""

    send: Callable[..., object]
    board: Callable[[], Items]
    # Where the square from (0, 0) to (1, 1) of the board is on the screen.
    view: Callable[[], Box]

    def on_screen(self, *points: Point) -> list[dict[str, float]]:
        view = self.view()
        return [{"x": view.x + x * view.width, "y": view.y + y * view.height} for x, y in points]

    def click(self, point: Point, **how: Any) -> None:
        self.send("click", **self.on_screen(point)[0], **how)

    def drag(self, *points: Point) -> None:
        self.send("drag", path=self.on_screen(*points))

    def press(self, keys: str) -> None:
        self.send("key", keys=keys)

    def write(self, text: str, then: str) -> None:
        """Replaces the text that is being edited."""
        self.press("Control+a" if text else "Control+a Delete")
        if text:
            self.send("type", text=text)
        self.press(then)

    def spot_on(self, arrow: Arrow) -> Point:
        """On the arrow's first leg, as far from any step as can be, and off its middle handle."""
        x0, y0, x1, y1 = arrow.points[:4]
        spots = [
            (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in (0.3, 0.12, 0.7, 0.88)
        ]
        rects = [Rect.of(item) for item in self.board().values() if isinstance(item, Step)]
        return max(spots, key=lambda spot: min(rect.distance_to(spot) for rect in rects))
