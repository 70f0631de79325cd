"""Upright boxes, and where arrows meet them."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

from practonaut.kinds.diagram.board.items import Item
from practonaut.v1.board_pb2 import Arrow, Box

ARROW_GAP = 5


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, x: float, y: float, width: float, height: float) -> Self:
        return cls(x, y, x + width, y + height)

    @classmethod
    def of(cls, item: Item | Box) -> Self:
        if isinstance(item, Arrow):
            xs, ys = item.points[0::2] or [0], item.points[1::2] or [0]
            return cls(min(xs), min(ys), max(xs), max(ys))
        return cls.at(item.x, item.y, item.width, item.height)

    @classmethod
    def around(cls, rects: Iterable[Self]) -> Self:
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def within(self, other: "Rect") -> "Rect":
        """The part that lies in the other. Where there is none, its sides are negative."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def as_box(self) -> dict[str, int]:
        """In whole pixels, with the names that actions and boxes have."""
        sides = {"x": self.left, "y": self.top, "width": self.width, "height": self.height}
        return {name: round(number) for name, number in sides.items()}

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def distance_to(self, point: tuple[float, float]) -> float:
        x, y = point
        return math.hypot(
            max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom)
        )

    def holds(self, other: "Rect") -> bool:
        return (
            self.left <= other.left <= other.right <= self.right
            and self.top <= other.top <= other.bottom <= self.bottom
        )

    def has(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def meets(self, other: "Rect") -> bool:
        """Unlike with `touches`, a shared edge or point will do."""
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )

    def holds_centre_of(self, other: "Rect") -> bool:
        x, y = other.centre
        return self.left < x < self.right and self.top < y < self.bottom

    def touches(self, other: "Rect", gap: float = 0) -> bool:
        return (
            self.left - gap < other.right
            and other.left < self.right + gap
            and self.top - gap < other.bottom
            and other.top < self.bottom + gap
        )


def on_outline(item: Item, towards: tuple[float, float]) -> tuple[float, float]:
    """Where an arrow from the item's centre towards a point starts."""
    rect = Rect.of(item)
    x, y = rect.centre
    dx, dy = towards[0] - x, towards[1] - y
    across = abs(dx) / (rect.right - x + ARROW_GAP)
    down = abs(dy) / (rect.bottom - y + ARROW_GAP)
    reach = {"ellipse": math.hypot(across, down), "diamond": across + down}.get(
        getattr(item, "shape", ""), max(across, down)
    )
    return (x + dx / reach, y + dy / reach) if reach else (x, y)
