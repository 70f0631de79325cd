"""Says where one of several equal things is, so that the words alone single it out."""

import math
from collections.abc import Sequence
from itertools import pairwise

from practonaut.base.catalogue import Catalogue
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.rects import Rect

# Nobody counts further along a row than this, or sees a smaller offset.
_MOST_COUNTED = 6
_CLEAR_OFFSET = 12
# How much further away the next one must be for one to be plainly the nearest.
_PLAINLY_FURTHER = 1.5


def side_of(rect: Rect, mark: Rect) -> str:
    if mark.holds(rect):
        return "within"
    if rect.holds(mark):
        return "around"
    dx, dy = (mine - its for mine, its in zip(rect.centre, mark.centre, strict=True))
    if abs(dx) > abs(dy):
        return "right" if dx > 0 else "left"
    return "below" if dy > 0 else "above"


def could_be(side: str, rect: Rect, mark: Rect) -> bool:
    """Whether a reader might say so too. What is below and far to the left is still below."""
    x, y = rect.centre
    return {
        "within": mark.holds_centre_of(rect),
        "around": rect.holds_centre_of(mark),
        "left": x < mark.left,
        "right": x > mark.right,
        "above": y < mark.top,
        "below": y > mark.bottom,
    }.get(side, False) or side_of(rect, mark) == side


def is_plainly_nearest(point: Point, others: Sequence[Point], mark: Rect) -> bool:
    reach = _PLAINLY_FURTHER * math.dist(point, mark.centre)
    return all(math.dist(other, mark.centre) > reach for other in others)


def rank_among(point: Point, others: Sequence[Point], say: Catalogue) -> str:
    """Such as "the upper one". Empty if no row or column orders them plainly."""
    ranks = []
    for axis, name in enumerate(("row", "column")):
        line = sorted(one[axis] for one in (point, *others))
        at = line.index(point[axis])
        end = "first" if at == 0 else "last" if at == len(others) else "nth"
        # Whatever is counted on the way to it must be in a plain order too.
        counted = line[-2:] if end == "last" else line[: at + 2]
        gap = min(b - a for a, b in pairwise(counted))
        if gap >= _CLEAR_OFFSET and len(counted) <= _MOST_COUNTED:
            key = f"phrase.{name}_{end}_of_two" if len(others) == 1 else f"phrase.{name}_{end}"
            ranks.append((end != "nth", gap, say(key, number=at + 1)))
    return max(ranks)[2] if ranks else ""
