"""A label beside its item is not crossed out, lost in an arrow's head, or left on a step."""

import math
from collections.abc import Sequence

from practonaut.kinds.diagram.board.graph import TOLERANCE, Node
from practonaut.kinds.diagram.board.polylines import Point, box_around, corners, points_along
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering
from practonaut.services.checker.kinds.diagram.rendering.intersections import length_inside
from practonaut.services.checker.kinds.diagram.rendering.painter import Drawn, Label
from practonaut.v1.board_pb2 import Arrow

_MIDDLE_OF_A_HEAD = 5
# A line so close to a label's edge only underlines it.
_EDGE = 3
_SHORT_WORD = 25
# A line that crosses a label at a slant is longer than the label is high, by up to this much.
_SLANT = 10


def strikes_out(arrow: Drawn, label: Label | None) -> bool:
    """A line that only crosses a word leaves it legible."""
    if label is None or not 0 < label.reach < math.inf:
        return False
    letters = label.rect._replace(top=label.rect.top + _EDGE, bottom=label.rect.bottom - _EDGE)
    [head] = points_along(arrow.line[::-1], [_MIDDLE_OF_A_HEAD])
    along = length_inside(corners("", letters), arrow.line)
    return letters.has(head) or along > max(letters.height + 1, letters.width / 2)


def spoils(line: Sequence[Point], label: Label | None) -> bool:
    """Whether it does more than cross a label beside an item, or crosses one that is short."""
    if label is None or not label.reach:
        return False
    letters = label.rect.grown(-_EDGE)
    along = length_inside(corners("", letters, label.angle), line)
    return along > (0 if label.rect.width < _SHORT_WORD else letters.height + _SLANT)


def has_head_on(line: Sequence[Point], label: Label | None) -> bool:
    """Whether a label beside an item has any of its letters under the line's head."""
    if label is None or not label.reach:
        return False
    [head] = points_along(line[::-1], [_MIDDLE_OF_A_HEAD])
    return label.rect.grown(_MIDDLE_OF_A_HEAD - _EDGE).has(head)


def is_struck_out(id: str, rendering: Rendering) -> bool:
    label = rendering.drawn(id).label
    near = rendering.everything.touching(label.rect) if label else ()
    arrows = (rendering.drawn(one) for one in near if isinstance(rendering.items[one], Arrow))
    return any(strikes_out(arrow, label) for arrow in arrows)


def is_put_on_a_label(step: Node, candidate: Candidate) -> bool:
    """Whether the label of a new step, or one that has stayed where it was, lies on this step."""
    rendering = candidate.rendering
    outline = rendering.drawn(step.id).line
    for id in rendering.everything.touching(box_around(outline)):
        drawn = rendering.drawn(id)
        if id == step.id or drawn.label is None or not drawn.label.reach:
            continue
        is_held = box_around(outline).holds(box_around(drawn.line))
        if is_held or not is_on(drawn.label, outline):
            continue
        owner = candidate.graph.nodes.get(id)
        if owner and candidate.role(id) in candidate.rubric.resolved.new:
            if not candidate.are_attached(owner, step):
                return True
        elif _was_clear(drawn.label, candidate.role(step.id), candidate.rubric.rendering):
            return True
    return False


def is_on(label: Label, outline: Sequence[Point], spared: float = 0) -> bool:
    """`spared` is the share of its width, at either end, that does not count."""
    rect = label.rect
    left, right = rect.left + spared * rect.width, rect.right - spared * rect.width
    return any(
        length_inside(outline, ((left, y), (right, y)))
        for y in (rect.top + _EDGE, rect.centre[1], rect.bottom - _EDGE)
    )


def _was_clear(label: Label, role: str, start: Rendering) -> bool:
    """Whether a label lay just there at the start, and not on the step with that role."""
    olds = (start.drawn(id).label for id in start.everything.touching(label.rect))
    was_there = any(
        old and math.dist(old.rect.centre, label.rect.centre) <= TOLERANCE for old in olds
    )
    return was_there and not (role in start.items and is_on(label, start.drawn(role).line))
