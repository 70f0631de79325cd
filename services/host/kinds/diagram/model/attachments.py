"""Steps that belong to another: events on its border, and what lies in a sub-process."""

from practonaut.kinds.diagram.board.items import Items, of_kind
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.traits_pb2 import Traits

# How far from a border the app still attaches what is dropped there.
_BORDER_REACH = 10
_GAP = 4


def holder_at(items: Items, rect: Rect, traits: Traits, moving: str = "") -> str:
    """The smallest step around the centre of `rect` that can hold others."""
    if not traits.holders:
        return ""
    steps = (step for step in of_kind(items, Step) if step.id != moving)
    around = [
        step
        for step in steps
        if step.shape in traits.holders
        and Rect.of(step).holds_centre_of(rect)
        and not _belongs_to(step, moving, items)
    ]
    return min(around, key=_area).id if around else ""


def border_owner_at(items: Items, rect: Rect, traits: Traits) -> str:
    """The smallest step whose border the centre of `rect` is on."""
    on_border = {shape.name for shape in traits.shapes if shape.is_on_border}
    steps = (step for step in of_kind(items, Step) if step.shape not in on_border)
    touched = [step for step in steps if is_on_border(rect, step)]
    return min(touched, key=_area).id if touched else ""


def is_on_border(rect: Rect, owner: Step) -> bool:
    box = Rect.of(owner)
    is_near = box.grown(_BORDER_REACH).holds_centre_of(rect)
    return is_near and not box.grown(-_BORDER_REACH).holds_centre_of(rect)


def place_on_border(
    items: Items, owner: Step, width: float, height: float
) -> tuple[float, float] | None:
    """The first place from the right with no event or arrow: on the lower edge, or the upper."""
    box = Rect.of(owner)
    steps = of_kind(items, Step)
    taken = [Rect.of(step) for step in steps if step.attached_to == owner.id]
    for arrow in of_kind(items, Arrow):
        if owner.id in (arrow.source, arrow.target):
            tips = arrow.points[:2], arrow.points[-2:]
            taken += [Rect(*tip, *tip) for tip in tips]
    for edge in box.bottom, box.top:
        for x in range(round(box.right - width - _GAP), round(box.left - width / 2), -_GAP):
            spot = Rect.at(x, edge - height / 2, width, height)
            if not any(spot.touches(other, _GAP) for other in taken):
                return spot.left, spot.top
    return None


def _belongs_to(step: Step, holder: str, items: Items) -> bool:
    while step.attached_to and step.attached_to != holder:
        outer = items[step.attached_to]
        assert isinstance(outer, Step)
        step = outer
    return bool(step.attached_to)


def _area(step: Step) -> float:
    return step.width * step.height
