"""An arrow leaves what its own steps show legible."""

from collections.abc import Iterator, Sequence

from practonaut.kinds.diagram.board.polylines import (
    Point,
    closed,
    corners,
    distance_to_line,
    encloses,
)
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.guard.label_owners import is_named_outside
from practonaut.services.checker.kinds.diagram.rendering.intersections import length_inside
from practonaut.services.checker.kinds.diagram.rendering.painter import Label

# So much of a line within a label leaves it legible.
_SLIGHT = 15
# A drag from centre to centre misses each by up to this much.
_OFF_CENTRE = 6
# A head leaves too little of a narrower label.
_NARROWEST_UNDER_A_HEAD = 50
# What lies no deeper in a step is at its outline.
_RIM = 8


def ends_in_a_label(arrow: DrawnArrow) -> bool:
    """As an arrow does whose step has grown over it."""
    return any(_length_in(label, away) > _SLIGHT for _, label, away in _labels_at_ends(arrow))


def blots_a_label(arrow: DrawnArrow) -> bool:
    """Whether it does more to one than a plain arrow that is dragged to a filled step's centre."""
    is_plain = arrow.rendering.drawn(arrow.edge.id).is_plain
    tips = [away[0] for _, away in arrow.headed_ends]
    for step, label, away in _labels_at_ends(arrow):
        length = _length_in(label, away)
        if length <= _OFF_CENTRE:
            continue
        # The app itself may leave a tip within a free text.
        is_in_a_box = length > _SLIGHT and arrow.graph.nodes[step].shape != "text"
        binds_inside = arrow.rendering.drawn(step).binds_inside
        if is_in_a_box and (not binds_inside or _is_struck_twice(label, arrow)):
            return True
        if away[0] in tips and not (is_plain and label.rect.width >= _NARROWEST_UNDER_A_HEAD):
            return True
        if length > max(label.rect.width / 2, label.rect.height) + _OFF_CENTRE:
            return True
    return False


def _is_struck_twice(label: Label, arrow: DrawnArrow) -> bool:
    near = arrow.rendering.everything.touching(label.rect)
    others = (id for id in near if id in arrow.graph.edges and id != arrow.edge.id)
    return any(_length_in(label, arrow.rendering.drawn(id).line) > _OFF_CENTRE for id in others)


def bends_in_a_step(arrow: DrawnArrow) -> bool:
    """There its head may point anywhere, even back at where it comes from."""
    return any(
        encloses(outline, bend) and distance_to_line(closed(outline), bend) > _RIM
        for outline in _outlines_it_joins(arrow)
        for bend in arrow.edge.points[1:-1]
    )


def marks_a_symbol(arrow: DrawnArrow) -> bool:
    """Whether it runs into an event or a gateway, whose kind is told by what is drawn inside."""
    symbols = (id for id in arrow.edge.ends if id and is_named_outside(arrow.rendering.items[id]))
    return any(length_inside(arrow.outline(id), arrow.line) > _RIM for id in symbols)


def _outlines_it_joins(arrow: DrawnArrow) -> Iterator[Sequence[Point]]:
    """Not that of a step which holds its other end."""
    for step, away in arrow.bound_ends:
        if len(arrow.edge.ends) > 1 and not encloses(arrow.outline(step), away[-1]):
            yield arrow.outline(step)


def _labels_at_ends(arrow: DrawnArrow) -> Iterator[tuple[str, Label, Sequence[Point]]]:
    for step, away in arrow.bound_ends:
        label = arrow.rendering.drawn(step).label
        if label and not label.reach:
            yield step, label, away


def _length_in(label: Label, line: Sequence[Point]) -> float:
    return length_inside(corners("", label.rect, label.angle), line)


def strikes_out_its_source(arrow: DrawnArrow) -> bool:
    """Whether it starts beyond its source's label, and runs through the middle of it."""
    source = arrow.edge.source
    label = arrow.rendering.drawn(source).label if source else None
    if label is None or label.reach or len(arrow.edge.ends) == 1:
        return False
    line = arrow.line
    if label.rect.has(line[0]) or encloses(arrow.outline(source), line[-1]):
        return False
    return distance_to_line(line, label.rect.centre) < label.font_size / 2
