"""Where things lie: the frame around a step, and free places."""

from practonaut import limits
from practonaut.board.items import Item, Items, of_kind
from practonaut.board.rects import Rect
from practonaut.services.host.model.indexed import Indexed
from practonaut.v1.board_pb2 import Step

_GAP = 60
# Inside a frame we try for some air first, and then for any room at all.
_GAPS_IN_FRAME = (20, 4)


def frame_around(items: Indexed, rect: Rect, own: str = "") -> str:
    around = [frame for frame in items.frames if Rect.of(frame).holds_centre_of(rect)]
    smallest = min(
        around,
        key=lambda f: (
            Rect.of(f).width * Rect.of(f).height,
            not getattr(f, "parent", ""),
            f.id != own,
            f.id,
        ),
        default=None,
    )
    return smallest.id if smallest else ""


def place_beside(items: Items, width: float, height: float) -> tuple[float, float]:
    """To the right of the drawing or, once that is far wider than high, below it."""
    reach = Rect(*[-limits.COORDINATE] * 2, *[limits.COORDINATE] * 2)
    rects = [rect for rect in map(Rect.of, items.values()) if reach.holds(rect)]
    if not rects:
        return 0, 0
    whole = Rect.around(rects)
    if whole.right - whole.left > 1200 + 2 * (whole.bottom - whole.top):
        return whole.left, whole.bottom + _GAP
    rightmost = max(rects, key=lambda rect: (rect.right, -rect.top))
    return whole.right + _GAP, rightmost.centre[1] - height / 2


def place_within(
    items: Items, frame: Item, width: float, height: float, moving: str = ""
) -> tuple[float, float] | None:
    """The first place in reading order that keeps clear of the steps, if there is one."""
    room = Rect.of(frame)
    steps = (Rect.of(step) for step in of_kind(items, Step) if step.id != moving)
    taken = sorted(rect for rect in steps if rect.touches(room) and not rect.holds(room))
    for gap in _GAPS_IN_FRAME:
        for y in sorted({room.top + gap, *(rect.bottom + gap for rect in taken)}):
            x = room.left + gap
            for rect in taken:
                if rect.touches(Rect.at(x, y, width, height), gap):
                    x = rect.right + gap
            if room.holds(Rect.at(x, y, width + gap, height + gap)):
                return x, y
    return None
