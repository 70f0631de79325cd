"""Which part of a large board a page shows before its picture is enlarged."""

from collections.abc import Sequence

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.report.pages.pictures import Mark

# A close-up shows this much around its marks, and is at least this large.
_SURROUNDINGS = 90
_LEAST_WIDTH = 640
_LEAST_HEIGHT = 320
# A board up to this size is legible as a whole.
_LEGIBLE_SIZE = 900
# A board that fills less of a close-up than this would look tiny in it.
_LEAST_SHARE = 0.3


def around(marks: Sequence[Mark], whole: Rect) -> Rect:
    """The part of the board that the marks are in."""
    if not marks:
        return whole
    marked = Rect.around(Rect(*point, *point) for mark in marks for point in mark.points)
    if max(whole.width, whole.height) <= _LEGIBLE_SIZE:
        return Rect.around([whole, marked])
    x, y = marked.centre
    least = Rect.at(x - _LEAST_WIDTH / 2, y - _LEAST_HEIGHT / 2, _LEAST_WIDTH, _LEAST_HEIGHT)
    wanted = Rect.around([marked.grown(_SURROUNDINGS), least])
    return Rect.around([wanted.within(whole), marked])


def fitted(close_up: Rect, board: Rect) -> Rect:
    """The final board's close-up, cut down for another board that fills little of it."""
    if not board.touches(close_up):
        return close_up
    part = board.within(close_up)
    return part if part.area / close_up.area < _LEAST_SHARE else close_up
