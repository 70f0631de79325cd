"""Boxes along an axis: "row" (or nothing) runs left to right, and "column" top to bottom."""

from collections.abc import Sequence
from itertools import pairwise

from practonaut.kinds.diagram.board.rects import Rect

_OUT_OF_LINE = 8
_UNEVEN = 8


def span(rect: Rect, axis: str) -> tuple[float, float]:
    return (rect.top, rect.bottom) if axis == "column" else (rect.left, rect.right)


def gaps(rects: Sequence[Rect], axis: str) -> list[float]:
    return [span(after, axis)[0] - span(before, axis)[1] for before, after in pairwise(rects)]


def in_line(rects: Sequence[Rect], axis: str) -> bool:
    """By their centres, or by either edge."""
    spans = [span(rect, "row" if axis == "column" else "column") for rect in rects]
    marks = zip(*((low, (low + high) / 2, high) for low, high in spans), strict=True)
    return any(max(mark) - min(mark) <= _OUT_OF_LINE for mark in marks)


def is_even(rects: Sequence[Rect], axis: str) -> bool:
    spaces = gaps(sorted(rects, key=lambda rect: span(rect, axis)), axis)
    return not spaces or 0 <= min(spaces) >= max(spaces) - _UNEVEN
