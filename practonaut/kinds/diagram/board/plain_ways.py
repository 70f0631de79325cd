"""The simplest right-angled ways between two steps. Actions choose among these first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from practonaut.kinds.diagram.board.polylines import Point
from practonaut.kinds.diagram.board.rects import Rect

# The least length of an arrow's first and last stretch.
STUB = 20
# How far from both steps a way round may run.
DETOURS = (30, 60, 100, 160, 240)
_LEVEL_TOLERANCE = 1


def plain_ways(source: Rect, target: Rect) -> list[list[Point]]:
    """Each leaves and enters at the middle of a side, where every shape has its outline."""
    return [*direct_ways(source, target), *ways_round(source, target)]


def direct_ways(source: Rect, target: Rect) -> Iterator[list[Point]]:
    """Those that set out towards the target."""
    return along_both_axes(_direct_ways_sideways, source, target)


def ways_round(
    source: Rect, target: Rect, detours: Sequence[float] = DETOURS
) -> Iterator[list[Point]]:
    """Those that leave and enter both steps on the same side."""
    return along_both_axes(partial(_ways_round_sideways, detours=detours), source, target)


def along_both_axes(
    sideways: Callable[[Rect, Rect], Iterable[list[Point]]], source: Rect, target: Rect
) -> Iterator[list[Point]]:
    """The ways that set out sideways, and then their like that set out up or down."""
    yield from sideways(source, target)
    flipped = (Rect(rect.top, rect.left, rect.bottom, rect.right) for rect in (source, target))
    for way in sideways(*flipped):
        yield [(y, x) for x, y in way]


def _direct_ways_sideways(source: Rect, target: Rect) -> Iterator[list[Point]]:
    (source_x, source_y), (target_x, target_y) = source.centre, target.centre
    if target_x > source_x:
        start, end = source.right, target.left
        direction = 1
    else:
        start, end = source.left, target.right
        direction = -1
    gap = (end - start) * direction
    middle = (start + end) / 2
    if abs(source_y - target_y) <= _LEVEL_TOLERANCE:
        if gap > 0:
            yield [(start, source_y), (end, source_y)]
        return
    if gap >= 2 * STUB:
        yield [(start, source_y), (middle, source_y), (middle, target_y), (end, target_y)]
    is_clear_of_target = not target.top - STUB < source_y < target.bottom + STUB
    if is_clear_of_target and (target_x - start) * direction >= STUB:
        entry = target.top if source_y < target_y else target.bottom
        yield [(start, source_y), (target_x, source_y), (target_x, entry)]


def _ways_round_sideways(
    source: Rect, target: Rect, detours: Sequence[float]
) -> Iterator[list[Point]]:
    source_y, target_y = source.centre[1], target.centre[1]
    if abs(source_y - target_y) < max(source.height, target.height) / 2 + STUB:
        return
    for detour in detours:
        right = max(source.right, target.right) + detour
        left = min(source.left, target.left) - detour
        for start, x, end in (source.right, right, target.right), (source.left, left, target.left):
            yield [(start, source_y), (x, source_y), (x, target_y), (end, target_y)]
