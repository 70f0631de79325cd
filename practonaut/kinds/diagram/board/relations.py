"""Words of place, as a person would use them of two or three boxes in a picture."""

import math

from practonaut.kinds.diagram.board.rects import Rect

SIDES = ("left", "right", "above", "below")
# The widest gap across which one step still directly follows another.
FURTHEST_AFTER = 500
# A step that does not fit on a line may lie this far beside it, or further beside a long one.
_ASIDE = 120
_ASIDE_PER_LENGTH = 0.25
# Boxes that are dragged against each other overlap by a stroke or so.
_OVERLAP = 3


def lies_between(rect: Rect, one: Rect, other: Rect) -> bool:
    """On the way from one to the other: on the straight line, near it, or round a corner."""
    (x, y), (start_x, start_y), (end_x, end_y) = rect.centre, one.centre, other.centre
    length = math.dist(one.centre, other.centre)
    if not length:
        return False
    along_x, along_y = (end_x - start_x) / length, (end_y - start_y) / length
    along = (x - start_x) * along_x + (y - start_y) * along_y
    # What is nearly level with an end lies beside that end.
    earliest = _radius(one, along_x, along_y) / 2
    latest = length - _radius(other, along_x, along_y) / 2
    if not earliest < along < latest:
        return False
    across = abs((x - start_x) * along_y - (y - start_y) * along_x)
    aside = across - _radius(rect, along_y, along_x)
    is_near_line = aside <= max(_ASIDE, _ASIDE_PER_LENGTH * length)
    return is_near_line or Rect.around([one, other]).holds_centre_of(rect)


def lies_beside(rect: Rect, anchor: Rect, side: str) -> bool:
    """Wholly on that side, and not much further off in the other direction."""
    gaps = _gaps(rect, anchor)
    crosswise = ("above", "below") if side in ("left", "right") else ("left", "right")
    aside = max(gaps[other] for other in crosswise)
    return gaps[side] >= -_OVERLAP and aside <= max(_ASIDE, gaps[side] / 2)


def lies_after(rect: Rect, previous: Rect) -> bool:
    """Near it, and further on in reading order: to its right, or below it."""
    x, y = rect.centre
    gaps = _gaps(rect, previous)
    is_right = x > previous.right and gaps["above"] <= max(_ASIDE, gaps["right"])
    is_below = y > previous.bottom and gaps["left"] <= 0
    return (is_right or is_below) and gap_between(rect, previous) <= FURTHEST_AFTER


def gap_between(one: Rect, other: Rect) -> float:
    gaps = _gaps(one, other)
    return math.hypot(max(0, gaps["left"], gaps["right"]), max(0, gaps["above"], gaps["below"]))


def is_in_the_way(rect: Rect, one: Rect, other: Rect) -> bool:
    """Whether it hides the two from each other. What surrounds or touches either does not."""
    if rect.touches(one) or rect.touches(other):
        return False
    return is_crossed(rect, one.centre, other.centre)


def is_crossed(rect: Rect, start: tuple[float, float], end: tuple[float, float]) -> bool:
    """Whether a straight line passes through the inside of the box."""
    (ax, ay), (bx, by), (left, top, right, bottom) = start, end, rect
    if max(ax, bx) <= left or min(ax, bx) >= right or max(ay, by) <= top or min(ay, by) >= bottom:
        return False
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    sides = [(bx - ax) * (y - ay) - (by - ay) * (x - ax) for x, y in corners]
    return min(sides) < 0 < max(sides)


def _gaps(rect: Rect, anchor: Rect) -> dict[str, float]:
    """How far it lies to each side of the anchor. Negative where it is not wholly on that side."""
    return {
        "left": anchor.left - rect.right,
        "right": rect.left - anchor.right,
        "above": anchor.top - rect.bottom,
        "below": rect.top - anchor.bottom,
    }


def _radius(rect: Rect, dx: float, dy: float) -> float:
    """From the centre to the edge, in the direction of a unit vector."""
    to_side = rect.width / 2 / abs(dx) if dx else math.inf
    to_top = rect.height / 2 / abs(dy) if dy else math.inf
    return min(to_side, to_top)
