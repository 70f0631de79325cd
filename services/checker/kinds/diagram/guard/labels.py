"""A label is whole, large enough, the right way up, and plainly belongs to its item."""

import math
from collections.abc import Iterator
from itertools import islice

from practonaut.kinds.diagram.board.figures import Link, Node
from practonaut.kinds.diagram.board.polylines import (
    Point,
    angle_between,
    box_around,
    distance_to_area,
    distance_to_line,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.appearance import Drawn, Label
from practonaut.services.checker.kinds.diagram.guard.subjects import Subject, label_holder
from practonaut.services.checker.kinds.diagram.picture import Picture, box_of
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene

_SMALLEST_FONT = 8
# A text on its side can be read, and one that is turned further cannot.
_MOST_TURN = math.radians(100)
# A file that only changes a label's words keeps the old box, which cuts some of them off.
_LEAST_UNCUT = 0.2
_MORE_CUT = 0.25
_MORE_DISTANCE = 10
_MOST_OVERFLOW = 50
# A label is taken for another item's if it is nearer to that by so much, and not close to its own.
_NEARER = 10
_CLOSE = 25
_MOST_RIVALS = 64


def faults(subject: Subject, scene: Scene) -> Iterator[Fault]:
    now, before, start = subject.now, subject.before, scene.case.picture
    label = scene.picture.drawn(label_holder(now)).label
    is_unchanged = {now.id, label_holder(now)} <= scene.picture.unchanged
    if label is None or is_unchanged or subject.is_free("visibility"):
        return
    old = before and start.drawn(label_holder(before)).label
    has_same_words = before is not None and before.label == now.label
    if label.font_size < min(_SMALLEST_FONT, old.font_size if old else math.inf):
        yield subject.fault("illegible", "too_small", "visibility")
    elif label.uncut < (old.uncut - _MORE_CUT if old and has_same_words else _LEAST_UNCUT):
        yield subject.fault("illegible", "label_hidden", "visibility")
    elif _is_upside_down(label) and not (old and _is_upside_down(old)):
        yield subject.fault("illegible", "upside_down", "visibility")
    elif _strays(label, subject, scene) or (
        _lies_at_another(now, scene.picture) and not (before and _lies_at_another(before, start))
    ):
        yield subject.fault("illegible", "label_astray", "visibility")


def _is_upside_down(label: Label) -> bool:
    return angle_between(label.angle, 0) > _MOST_TURN


def _strays(label: Label, subject: Subject, scene: Scene) -> bool:
    if isinstance(subject.now, Node) and subject.now.shape == "text":
        return False
    drawn, most_distance, most_overflow = scene.picture.drawn(subject.now.id), label.reach, 0.0
    start = scene.case.picture
    if subject.before and (old := start.drawn(label_holder(subject.before)).label):
        was = start.drawn(subject.before.id)
        most_distance = max(most_distance, _distance(was, old.rect.centre) + _MORE_DISTANCE)
        most_overflow = _overflow(old, was)
    overflows = not label.reach and _overflow(label, drawn) > most_overflow + _MOST_OVERFLOW
    return overflows or _distance(drawn, label.rect.centre) > most_distance


def _lies_at_another(one: Node | Link, picture: Picture) -> bool:
    """Whether an arrow's label is nearer to another arrow, or a step's to another step."""
    drawn = picture.drawn(one.id)
    if drawn.label is None or not 0 < drawn.label.reach < math.inf:
        return False
    centre = drawn.label.rect.centre
    if (own := _distance(drawn, centre)) <= _CLOSE:
        return False
    kind = type(picture.items[one.id])
    near = picture.everything.touching(Rect(*centre, *centre).grown(own))
    rivals = (picture.drawn(id) for id in near if type(picture.items[id]) is kind)
    # What a step sits on or in is no rival for its label.
    middle = box_around(drawn.line).centre
    return any(
        _distance(rival, centre) < own - _NEARER
        and not (rival.is_closed and _distance(rival, middle) <= _NEARER)
        for rival in islice(rivals, _MOST_RIVALS)
    )


def _distance(drawn: Drawn, point: Point) -> float:
    return (distance_to_area if drawn.is_closed else distance_to_line)(drawn.line, point)


def _overflow(label: Label, drawn: Drawn) -> float:
    inner, outer = box_of(label), box_around(drawn.line)
    across = max(outer.left - inner.left, inner.right - outer.right)
    return max(0, across, outer.top - inner.top, inner.bottom - outer.bottom)
