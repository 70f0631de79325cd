"""What a parser tells the guard about an item, besides what the board holds.

A parser puts every field of an item, known or not, into that item's looks, and leaves out those
that have the app's default. Its `FIELDS` says how each may change, and its `draw` says what the
app then paints. A field that `FIELDS` does not list keeps its value, and something new may have
only a value of it that the start already uses.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from practonaut.board.geometry import Point
from practonaut.board.rects import Rect

# The layer of an item that an action has added to a board without a document.
TOP = math.inf


@dataclass(frozen=True)
class Field:
    """How one field of the looks is guarded."""

    # The aspects that free it. For example, a label's colour follows "stroke".
    follows: tuple[str, ...] = ("looks",)
    # The values that something new, or freed, may have. The default is always one.
    allows: Callable[[object], bool] = lambda value: False
    # It counts only where the item has a label both before and after.
    of_label: bool = False
    # False if only the picture that `draw` makes of it is judged, as with a place in the stack.
    is_kept: bool = True


# For a field that `draw` needs, and that may have any value which gives a legible picture.
DRAWN_ONLY = Field(allows=lambda value: True, is_kept=False)


@dataclass(frozen=True, slots=True)
class Label:
    """A label as it is painted. `rect` is the box of its letters, before it is turned."""

    rect: Rect
    ink: str
    font_size: float
    layer: float
    # Radians, clockwise around the centre.
    angle: float = 0
    opacity: float = 1


@dataclass(frozen=True, slots=True)
class Drawn:
    """An item as it is painted, in the board's coordinates. Colours are CSS's."""

    # A shape's outline or an arrow's route, from its first point, as turned and as curved.
    line: Sequence[Point]
    is_closed: bool
    # What has a higher layer is painted later.
    layer: float
    ink: str = "transparent"
    weight: float = 2
    fill: str = "transparent"
    opacity: float = 1
    # The share of its area that the fill paints: less than 1 for hatching.
    density: float = 1
    # It shows a picture, whose colours are not known, in place of a fill.
    is_picture: bool = False
    label: Label | None = None
    # Nothing of it is painted outside this box.
    clip: Rect | None = None
    # Why an arrow would not follow its steps in the app: a key of the catalogue's errors.
    flaw: str = ""
