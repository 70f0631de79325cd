"""What a parser tells the guard about an item, besides what the board holds.

A parser puts every field of an item, known or not, into that item's looks, and leaves out those
that have the app's default. Its `FIELDS` says how each may change, and its `draw` says what the
app then paints. A field that `FIELDS` does not list keeps its value, and something new may have
only a value of it that the start already uses.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.polylines import Point, closed
from practonaut.kinds.diagram.board.rects import Rect

# The key of an item's place in the stack. It shifts whenever another item comes or goes.
LAYER = "layer"
# The key that marks an item whose stroke an action has set, where no document shows its label.
RECOLOURED = "recoloured"
# The layer of an item that an action has added to a board without a document.
TOP = math.inf


@dataclass(frozen=True)
class Field:
    """How one field of the looks is guarded. None stands for the app's default."""

    # The aspects that free it. For example, a label's colour follows "stroke".
    follows: tuple[str, ...] = ("looks",)
    # The values that something new, or freed, may have. The default is always one.
    allows: Callable[[Any], bool] = lambda value: False
    # Whether a value that an item of the start has is allowed too.
    borrows: bool = True
    # The aspects that let it go back to the default, as when a label is typed afresh.
    resets_with: tuple[str, ...] = ()
    # Where the goal asks for this aspect, one of its conditions judges the value instead.
    asked_by: str = ""
    # It says what an item means, and is not painted. Where "looks" are free, it may have any value.
    is_setting: bool = False
    # Whether the second value counts as the first, unchanged.
    keeps: Callable[[Any, Any], bool] = operator.eq
    # It counts only while the item has a label, and is new with a new label.
    of_label: bool = False
    # It is a pair, for an arrow's first point and its last.
    per_end: bool = False
    # The key of an error in the catalogue that says better what is wrong.
    sentence: str = ""
    # False if only the rendering that `draw` makes of it is judged, as with a place in the stack.
    is_kept: bool = True


# For a field that `draw` needs, and that may have any value which gives a legible rendering.
DRAWN_ONLY = Field(allows=lambda value: True, is_kept=False)
_UNKNOWN = Field()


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
    # How far from its item its centre may lie. With 0, it belongs inside the item's outline.
    reach: float = 50
    # The share of its letters that the app does not cut off.
    uncut: float = 1
    # Whether a line ends within a word that had room.
    breaks_a_word: bool = False
    # The width of the box outside which the app cuts them off, and the least that they can need.
    widths: tuple[float, float] | None = None
    # Whether it lies where the app puts a label that nobody has moved.
    is_at_default_place: bool = False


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
    # How strong an arrow's line looks beside a solid one: less than 1 for dots and dashes.
    line_density: float = 1
    # Whether an arrow has a solid line of the usual width at most, and open heads.
    is_plain: bool = True
    # False for dots and diamonds, which mark a step only by touching it.
    has_pointing_heads: bool = True
    # Whether the app leaves the end of an arrow that is dragged into it just where it is dropped.
    binds_inside: bool = False
    # It shows an image, whose colours are not known, in place of a fill.
    is_image: bool = False
    label: Label | None = None
    # Nothing of it is painted outside this box.
    clip: Rect | None = None
    # Its line is not painted inside this box.
    hole: Rect | None = None
    # The app works out the bends of this arrow itself, and may do so on loading.
    is_routed_by_app: bool = False
    # The length of the head at an arrow's first point and at its last, where the route decides it.
    head_sizes: tuple[float, float] = (math.inf, math.inf)

    @property
    def stroke(self) -> Sequence[Point]:
        """Its line as it is painted: an outline goes back to its first point."""
        return closed(self.line) if self.is_closed else self.line


@dataclass(frozen=True)
class Painter:
    """What one app's parser knows about looks."""

    fields: Mapping[str, Field]
    draw: Callable[[Item, Looks], Drawn]
    # Whether a step that is drawn inside a frame is in it, though the document does not say so.
    frames_enclose: bool = False

    def field(self, key: str) -> Field:
        return self.fields.get(key, _UNKNOWN)

    def kept(self, looks: Mapping[str, Looks]) -> dict[str, Looks]:
        """Each item's looks, without the fields that only `draw` reads."""
        left_out = {key for key, field in self.fields.items() if not field.is_kept}
        return {
            id: {key: value for key, value in own.items() if key not in left_out}
            for id, own in looks.items()
        }
