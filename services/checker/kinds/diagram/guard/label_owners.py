"""Whose label a reader takes a text for, where labels lie beside their items."""

import math

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.polylines import (
    Point,
    box_around,
    closed,
    corners,
    distance_to_area,
    distance_to_line,
    nearest_on,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering
from practonaut.services.checker.kinds.diagram.rendering.intersections import SAME_LINE, cross
from practonaut.services.checker.kinds.diagram.rendering.painter import Drawn
from practonaut.v1.board_pb2 import Arrow, Step

# A label is taken for another item's if it is nearer to that by so much, and not close to its own.
_NEARER = 10
_CLOSE = 25
# Close to its own arrow, it is taken for another's if it is nearer to that by so much.
_SLIGHTLY_NEARER = 5
# A label whose edge is so close to its item is right beside it.
_BESIDE = 15
# Actions put a label half as far from its flow.
_AT_ITS_LINE = 8
# Other arrows must be further from it than its own: by so many pixels then, and else so many times.
_LEAST_LEAD = 3
_LEAD = 1.5
# Two labels so close together read as one text.
_OF_ONE_TEXT = 20
# The name of an event or a gateway lies within this distance of it.
_REACH_OF_A_NAME = 50


def lies_at_another(one: Node | Edge, rendering: Rendering) -> bool:
    """Whether an arrow's label is nearer to another arrow, or a step's to another step."""
    drawn = rendering.drawn(one.id)
    if drawn.label is None or not drawn.label.reach:
        return False
    centre = drawn.label.rect.centre
    own = distance_from(drawn, centre)
    if own <= _CLOSE and (isinstance(one, Node) or drawn.label.is_at_default_place):
        return False
    margin = _SLIGHTLY_NEARER if own <= _CLOSE else _NEARER
    kind = type(rendering.items[one.id])
    near = list(rendering.everything.touching(Rect(*centre, *centre).grown(own)))
    events = (rendering.drawn(id) for id in near if _is_unnamed_event(rendering.items[id]))
    if kind is Arrow and any(distance_from(event, centre) < own - _NEARER for event in events):
        return True
    rivals = (rendering.drawn(id) for id in near if type(rendering.items[id]) is kind)
    return any(
        _distance_with_label(rival, centre) < own - margin
        and not _holds(rival, drawn)
        and not _has_nearer_label(rival, drawn, centre)
        for rival in rivals
    )


def is_plainly_its_own(id: str, rendering: Rendering) -> bool:
    """Whether a label is right beside its item, as actions put it, or else far from its rivals."""
    drawn = rendering.drawn(id)
    assert drawn.label
    rect = drawn.label.rect
    reach = max(_LEAD * distance_from(drawn, rect.centre), _OF_ONE_TEXT)
    near = (one for one in rendering.everything.touching(rect.grown(reach)) if one != id)
    could_take = _could_take_name if drawn.is_closed else _could_take_arrows_label
    return not any(
        could_take(rival, drawn, rect)
        or _continues_label(rival, drawn, rect)
        or _lies_between(rival, drawn, rect)
        for rival in map(rendering.drawn, near)
    )


def muddles_a_name(id: str, rendering: Rendering) -> bool:
    """Whether it lies so near another event or gateway that one's name is nearer to the other."""
    drawn = rendering.drawn(id)
    if not is_named_outside(rendering.items[id]):
        return False
    near = rendering.everything.touching(box_around(drawn.line).grown(_REACH_OF_A_NAME))
    others = (one for one in near if one != id and is_named_outside(rendering.items[one]))
    return any(
        _is_nearer_to_name(drawn, other) or _is_nearer_to_name(other, drawn)
        for other in map(rendering.drawn, others)
    )


def _is_nearer_to_name(rival: Drawn, own: Drawn) -> bool:
    if own.label is None:
        return False
    centre = own.label.rect.centre
    return distance_from(rival, centre) < distance_from(own, centre)


def is_named_outside(item: Item) -> bool:
    return isinstance(item, Step) and item.shape.endswith(("event", "gateway"))


def _could_take_name(rival: Drawn, own: Drawn, rect: Rect) -> bool:
    gap = _gap(rect, own)
    if gap > _BESIDE:
        return not _holds(rival, own) and _gap(rect, rival) < gap
    return _underlines(rival, own, rect)


def _underlines(rival: Drawn, own: Drawn, rect: Rect) -> bool:
    """Whether a flow with no label runs close along a name that is off to one side of its step."""
    is_centred = rect.left <= box_around(own.line).centre[0] <= rect.right
    if rival.is_closed or rival.label is not None or is_centred:
        return False
    top, bottom = rect.top - _BESIDE, rect.bottom + _BESIDE
    quarters = rect.left + rect.width / 4, rect.right - rect.width / 4
    return all(cross(((x, top), (x, bottom)), rival.line) for x in quarters)


def _could_take_arrows_label(rival: Drawn, own: Drawn, rect: Rect) -> bool:
    distance, rivals_distance = (distance_from(one, rect.centre) for one in (own, rival))
    gap = _gap(rect, own)
    if rival.is_closed and rival.label is not None:
        # At an event or a gateway, it reads as a second name.
        is_nearer = rivals_distance < distance - _SLIGHTLY_NEARER
        return bool(rival.label.reach) and gap > _AT_ITS_LINE and is_nearer
    if rival.is_closed:
        # A shape with no name seems to have this one.
        return rivals_distance > 0 and gap > max(_BESIDE, _gap(rect, rival))
    is_shared = distance_from(rival, nearest_on(own.line, rect.centre)) < SAME_LINE
    if is_shared and rival.label is not None:
        # On a stretch that two flows share, it could be either's.
        return True
    if _has_nearer_label(rival, own, rect.centre):
        return gap > _BESIDE and rivals_distance < distance - _SLIGHTLY_NEARER
    if gap > _BESIDE:
        return rivals_distance < _LEAD * distance
    return not is_shared and rivals_distance < distance + _LEAST_LEAD


def _continues_label(rival: Drawn, own: Drawn, rect: Rect) -> bool:
    """Whether it has left its item, and so reads as more of another label."""
    gap = _gap(rect, own)
    if gap <= _BESIDE or rival.label is None or not rival.label.reach:
        return False
    return rival.label.rect.touches(rect, min(gap, _OF_ONE_TEXT))


def _lies_between(rival: Drawn, own: Drawn, rect: Rect) -> bool:
    """Whether it has left its item, and an outline or an arrow parts the two."""
    sight = rect.centre, nearest_on(own.stroke, rect.centre)
    return _gap(rect, own) > _BESIDE and cross(sight, rival.stroke)


def _holds(rival: Drawn, own: Drawn) -> bool:
    """What a step sits on or in is no rival for its label."""
    return rival.is_closed and distance_from(rival, box_around(own.line).centre) <= _NEARER


def _gap(rect: Rect, drawn: Drawn) -> float:
    """Between a label and an arrow, or the box around a step."""
    line = corners("", box_around(drawn.line)) if drawn.is_closed else drawn.line
    nearest = nearest_on(closed(line) if drawn.is_closed else line, rect.centre)
    return rect.distance_to(nearest)


def _is_unnamed_event(item: Item) -> bool:
    """A label beside one is taken for its name."""
    return isinstance(item, Step) and item.shape.endswith("event") and not item.label


def _has_nearer_label(rival: Drawn, own: Drawn, centre: Point) -> bool:
    """Whether it is an arrow whose own label is plainly its own, and nearer than that point."""
    if rival.is_closed or rival.label is None:
        return False
    its_centre = rival.label.rect.centre
    distance = distance_from(rival, its_centre)
    return distance < min(distance_from(own, its_centre), distance_from(rival, centre) - _NEARER)


def _distance_with_label(drawn: Drawn, point: Point) -> float:
    """A label that is put under a step's label reads as more of that label."""
    to_label = drawn.label.rect.distance_to(point) if drawn.is_closed and drawn.label else math.inf
    return min(distance_from(drawn, point), to_label)


def distance_from(drawn: Drawn, point: Point) -> float:
    return (distance_to_area if drawn.is_closed else distance_to_line)(drawn.line, point)
