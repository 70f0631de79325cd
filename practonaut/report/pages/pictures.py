"""The pictures of one run, with the marks that a page draws over them. A kind makes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from practonaut.base.canvas import Point
from practonaut.report.pages.gallery import Area, Picture
from practonaut.v1.history_pb2 import Entry

# In a run: something wrong, or the place of something missing. In the target: what the reference
# adds or changes, or the place of something that it removes.
MarkStyle = Literal["wrong", "missing", "wanted", "removed"]

# Pictures that are this many times as wide as high go below each other, and not side by side.
_WIDE = 3
# The width and height that page.css gives a picture on a desktop screen.
_PICTURE_PIXELS = 420, 380
_WIDE_PICTURE_PIXELS = 880, 200


@dataclass(frozen=True)
class FinalState:
    """How a run left the app, as the bench's folder has it."""

    entries: Sequence[Entry]
    # Runs with the same digest ended in the same state. Empty if the run changed nothing.
    digest: str
    # Gives the file that the app exported at the end, or raises `BadInput`.
    read_export: Callable[[], bytes]


@dataclass(frozen=True)
class Mark:
    """An outline or a line over a picture, in the coordinates of the picture's area."""

    style: MarkStyle
    points: tuple[Point, ...]
    is_line: bool
    error_number: int | None = None

    @property
    def anchor(self) -> Point:
        """Where its number goes: an outline's first corner, or near the start of a line."""
        if not self.is_line:
            return self.points[0]
        # The middle of a line often has a label.
        (ax, ay), (bx, by) = self.points[:2]
        return ax + (bx - ax) / 4, ay + (by - ay) / 4


@dataclass(frozen=True)
class MarkedPicture:
    picture: Picture
    marks: list[Mark]
    # The part that is shown until the picture is enlarged.
    view: Area

    @property
    def badges(self) -> dict[Point, list[int]]:
        """The numbers of the errors, by place. Errors about one thing share a badge."""
        numbers: dict[Point, list[int]] = {}
        for mark in self.marks:
            if mark.error_number and mark.error_number not in numbers.setdefault(mark.anchor, []):
                numbers[mark.anchor].append(mark.error_number)
        return numbers


@dataclass(frozen=True)
class RunPictures:
    """A run's start, its final state, and a target that would have passed."""

    start: MarkedPicture
    final: MarkedPicture
    # None if the task has no reference, or that cannot be played here.
    target: MarkedPicture | None
    # What an enlarged picture shows.
    whole: Area

    @property
    def is_close_up(self) -> bool:
        return self.final.view != self.whole

    @property
    def is_wide(self) -> bool:
        return self.final.view.width > _WIDE * self.final.view.height

    def pixel_size(self, view: Area) -> float:
        """About how much of the view one pixel of a desktop screen shows."""
        width, height = _WIDE_PICTURE_PIXELS if self.is_wide else _PICTURE_PIXELS
        return max(view.width / width, view.height / height)
