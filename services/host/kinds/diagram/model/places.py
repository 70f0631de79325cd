"""Where things lie: the frame around a step, and free places."""

from collections.abc import Iterator
from itertools import pairwise, product

from practonaut.base import limits
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import Item, Items, of_kind
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.host.kinds.diagram.layout.obstacles import Obstacles
from practonaut.services.host.kinds.diagram.model.indexed import Indexed
from practonaut.v1.board_pb2 import Frame, Step
from practonaut.v1.traits_pb2 import Traits

_GAP = 60
# A drawing grows to the right until it is this much wider than twice its height.
_SPARE_WIDTH = 1200
# Inside a frame we try for a margin first, and then for any room at all.
_GAPS_IN_FRAME = (20, 4)
# One box around a slanted stretch would take up the free room on both sides of it.
_BOXES_ALONG_A_SLANT = 6


def frame_around(items: Indexed, rect: Rect, own: str = "") -> str:
    around = [frame for frame in items.frames if Rect.of(frame).holds_centre_of(rect)]

    def rank(frame: Item) -> tuple[float, bool, bool, str]:
        """The smallest wins. On a tie: one within another, then the step's own."""
        box = Rect.of(frame)
        is_outermost = not (isinstance(frame, Frame) and frame.parent)
        return box.width * box.height, is_outermost, frame.id != own, frame.id

    smallest = min(around, key=rank, default=None)
    return smallest.id if smallest else ""


def place_beside(items: Items, width: float, height: float) -> tuple[float, float]:
    """To the right of the drawing or, once that is far wider than high, below it."""
    reach = Rect(0, 0, 0, 0).grown(limits.COORDINATE)
    rects = [rect for rect in map(Rect.of, items.values()) if reach.holds(rect)]
    if not rects:
        return 0, 0
    whole = Rect.around(rects)
    if whole.right - whole.left > _SPARE_WIDTH + 2 * (whole.bottom - whole.top):
        return whole.left, whole.bottom + _GAP
    rightmost = max(rects, key=lambda rect: (rect.right, -rect.top))
    return whole.right + _GAP, rightmost.centre[1] - height / 2


def place_within(
    items: Items, frame: Item, width: float, height: float, traits: Traits, moving: str = ""
) -> tuple[float, float] | None:
    """The first place in reading order that keeps clear of the steps, and if it can of all else."""
    room = Rect.of(frame)
    steps = [
        rect
        for step in of_kind(items, Step)
        if step.id != moving and (rect := Rect.of(step)).touches(room) and not rect.holds(room)
    ]
    rest = [rect for rect in _lines_and_labels(items, traits, moving) if rect.touches(room)]
    room = room._replace(left=room.left + traits.layout.frame_header)
    for taken, gap in product((sorted(steps + rest), sorted(steps)), _GAPS_IN_FRAME):
        for y in sorted({room.top + gap, *(rect.bottom + gap for rect in taken)}):
            x = room.left + gap
            for rect in taken:
                if rect.touches(Rect.at(x, y, width, height), gap):
                    x = rect.right + gap
            if room.holds(Rect.at(x, y, width + gap, height + gap)):
                return x, y
    return None


def _lines_and_labels(items: Items, traits: Traits, moving: str) -> Iterator[Rect]:
    """The boxes along each arrow, and around the labels outside of steps."""
    obstacles = Obstacles(traits)
    obstacles.add(item for item in items.values() if item.id != moving)
    yield from obstacles.labels.values()
    for line in obstacles.lines.values():
        if not (moving and moving in (line.source, line.target)):
            for start, end in pairwise(line.points):
                yield from _boxes_along(start, end)
            if line.label:
                yield line.label


def _boxes_along(start: Point, end: Point) -> Iterator[Rect]:
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    count = _BOXES_ALONG_A_SLANT if min(abs(dx), abs(dy)) > _GAP else 1
    cuts = [(start[0] + dx * at / count, start[1] + dy * at / count) for at in range(count + 1)]
    for one, other in pairwise(cuts):
        yield Rect.around([Rect(*one, *one), Rect(*other, *other)])
