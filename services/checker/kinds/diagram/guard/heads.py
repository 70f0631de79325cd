"""An arrow's head points at its step from the near side, and its tail comes from its step."""

import math
from collections.abc import Sequence

from practonaut.kinds.diagram.board.polylines import (
    Point,
    beyond,
    corners,
    encloses,
    length_of,
    points_along,
)
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.rendering.intersections import length_inside

_HEAD_LENGTH = 8
# The app leaves 5 px between a tip and its step. A tip so close may meet it at any slant.
AT_THE_OUTLINE = 8
_OFF_THE_OUTLINE = 15
# The distances ahead of a tip at which its step is looked for.
_AHEAD = range(4, 124, 4)
_FAR_AHEAD = 10_000
# A head is on the far side if so many times more of its step lies behind it than ahead.
_FAR_SIDE = 4
_LEAST_CROSSED = 20
_LONGEST_SLIDE = 60


def points_away(arrow: DrawnArrow) -> bool:
    """Whether the line, just behind a head, is nearer to the step than the tip is."""
    for step, away in arrow.headed_ends:
        [behind] = points_along(away, [_HEAD_LENGTH])
        if arrow.gap(step, away[0]) > arrow.gap(step, behind) + _HEAD_LENGTH / 2:
            return True
    return False


def points_past(arrow: DrawnArrow, old: DrawnArrow | None = None) -> bool:
    """Whether going on from a head misses its step. The app may leave a tip where it was."""
    ends = arrow.bound_ends if arrow.edge.heads == "none" else arrow.headed_ends
    for step, away in ends:
        if old and old.has_tip_at(away[0]) and arrow.has_bends_of(old):
            continue
        gap = arrow.gap(step, away[0])
        if gap <= AT_THE_OUTLINE:
            if arrow.gap(step, _ahead(away, _HEAD_LENGTH)) > gap + _HEAD_LENGTH / 2:
                return True
        elif _misses(step, away, arrow):
            return True
    return False


def aims_into(step: str, away: Sequence[Point], arrow: DrawnArrow) -> bool:
    """Whether its last stretch, or the line that goes on from there, does more than graze it."""
    node = arrow.graph.nodes[step]
    shorter_side = min(node.rect.width, node.rect.height)
    rim = 0 if node.shape == "text" else min(AT_THE_OUTLINE, shorter_side / 4)
    core = corners(node.shape, node.rect.grown(-rim), node.angle)
    across = math.hypot(node.rect.width, node.rect.height) + _OFF_THE_OUTLINE
    return length_inside(core, (away[1], beyond(away[1], away[0], across))) > 0


def slides_along(arrow: DrawnArrow) -> bool:
    """Whether its head comes along the outline of its step, and so points at what lies beyond."""
    for step, away in arrow.headed_ends:
        gaps = (arrow.gap(step, point) for point in points_along(away, [0, _LONGEST_SLIDE]))
        is_long = length_of(away) > _LONGEST_SLIDE
        if is_long and max(gaps) <= _OFF_THE_OUTLINE and not aims_into(step, away, arrow):
            return True
    return False


def starts_astray(arrow: DrawnArrow) -> bool:
    """Whether its tail lies off its step, and does not lead away from that step either."""
    source = arrow.edge.source
    is_off = bool(source) and arrow.gap(source, arrow.line[0]) > _OFF_THE_OUTLINE
    return is_off and _misses(source, arrow.line, arrow)


def _misses(step: str, away: Sequence[Point], arrow: DrawnArrow) -> bool:
    near = min(arrow.gap(step, away[0]) / 2, AT_THE_OUTLINE)
    return all(arrow.gap(step, _ahead(away, distance)) > near for distance in _AHEAD)


def overshoots(arrow: DrawnArrow) -> bool:
    """Whether it runs through its step, and has its head on the far side."""
    for step, away in arrow.headed_ends:
        outline = arrow.outline(step)
        if len(arrow.edge.ends) > 1 and not encloses(outline, away[-1]):
            ahead = length_inside(outline, (away[0], _ahead(away, _FAR_AHEAD)))
            if length_inside(outline, away) > max(_FAR_SIDE * ahead, _LEAST_CROSSED):
                return True
    return False


def _ahead(away: Sequence[Point], distance: float) -> Point:
    """The point so far beyond the tip, in the direction of the last segment."""
    tip = away[0]
    behind = next((point for point in away if point != tip), tip)
    return beyond(behind, tip, distance)
