"""A label that lies beside its item is not crossed out by an arrow, or lost in its head."""

import math

from practonaut.kinds.diagram.board.polylines import corners, points_along
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering
from practonaut.services.checker.kinds.diagram.rendering.intersections import length_inside
from practonaut.services.checker.kinds.diagram.rendering.painter import Drawn, Label
from practonaut.v1.board_pb2 import Arrow

_MIDDLE_OF_A_HEAD = 5
# A line so close to a label's edge only underlines it.
_EDGE = 3


def strikes_out(arrow: Drawn, label: Label | None) -> bool:
    """A line that only crosses a word leaves it legible."""
    if label is None or not 0 < label.reach < math.inf:
        return False
    letters = label.rect._replace(top=label.rect.top + _EDGE, bottom=label.rect.bottom - _EDGE)
    [head] = points_along(arrow.line[::-1], [_MIDDLE_OF_A_HEAD])
    along = length_inside(corners("", letters), arrow.line)
    return letters.has(head) or along > max(letters.height + 1, letters.width / 2)


def is_struck_out(id: str, rendering: Rendering) -> bool:
    label = rendering.drawn(id).label
    near = rendering.everything.touching(label.rect) if label else ()
    arrows = (rendering.drawn(one) for one in near if isinstance(rendering.items[one], Arrow))
    return any(strikes_out(arrow, label) for arrow in arrows)
