"""The ways in which two arrows are drawn so that one is taken for the other."""

import math
from collections.abc import Sequence
from itertools import pairwise

from practonaut.kinds.diagram.board.graph import Edge
from practonaut.kinds.diagram.board.polylines import (
    Point,
    angle_between,
    beyond,
    distance_to_line,
    heading_of,
    length_of,
    nearest_on,
    points_along,
    slant_of,
)
from practonaut.services.checker.kinds.diagram.guard import heads
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.rendering.intersections import (
    SAME_LINE,
    cross,
    length_against,
    length_along,
    length_along_after_parting,
    length_inside,
)

# This bounds the work on a long route.
_MOST_POINTS = 100
_LONGEST_SHARED = 40
_LONGEST_OPPOSED = 10
_LEAST_SLANT = 8
# An end so close to its step's outline plainly belongs to the step.
_AT_ITS_STEP = 8
# So much of a branch must be its own.
_LEAST_APART = 15
_UP_TO_A_DEFAULT_MARK = 10
# How far the eye carries a line on past a bend.
_FOLLOWED_ON = 100
# The eye bridges such a gap between a head and a tail, if the line turns no more than this.
LONGEST_JOINT = 30
_LONGEST_STUB = 15
_SLIGHT_TURN = math.radians(45)


def fork_or_join(one: DrawnArrow, other: DrawnArrow) -> bool:
    return one.edge.source == other.edge.source or one.edge.target == other.edge.target


def run_together(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether the two look like one line for a stretch."""
    return length_along(one.line, _line(other)) > _LONGEST_SHARED


def run_against(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether the two look like one line with a head at each end."""
    are_directed = one.edge.heads == other.edge.heads == "end"
    return are_directed and length_against(_line(one), _line(other)) > _LONGEST_OPPOSED


def branches_off(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether it stops short of a step, on an arrow that leads the other way at that step."""
    ends = (
        (one.edge.source, one.line[0], other.edge.target),
        (one.edge.target, one.line[-1], other.edge.source),
    )
    return any(
        step
        and step == others
        and one.gap(step, tip) > _AT_ITS_STEP
        and distance_to_line(_line(other), tip) <= SAME_LINE
        for step, tip, others in ends
    )


def ends_on_tail(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether its head lies on the other's tail, and so seems to be a second head of that one."""
    is_onward = one.edge.target and one.edge.target == other.edge.source != other.edge.target
    if not (is_onward and one.edge.heads == other.edge.heads == "end"):
        return False
    [behind_head] = points_along(one.line[::-1], [_AT_ITS_STEP])
    return all(
        distance_to_line(_line(other), point) < _AT_ITS_STEP
        for point in (one.line[-1], behind_head)
    )


def meet_head_to_tail(one: DrawnArrow, other: DrawnArrow) -> bool:
    return ends_on_tail(one, other) or ends_on_tail(other, one)


def pass_by(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether the arrows into and out of a step meet beside it, and look like one that skips it."""
    for way_in, way_out in (one, other), (other, one):
        step = way_in.edge.target
        if not step or step != way_out.edge.source:
            continue
        arriving, leaving = way_in.line[::-1], way_out.line
        if _meet_beside(step, arriving, leaving, one):
            return True
        if _meet_beside(step, _without_stub(arriving), _without_stub(leaving), one):
            return True
        both_graze = not any(heads.aims_into(step, away, one) for away in (arriving, leaving))
        if both_graze and _is_onward(arriving, leaving):
            return True
    return False


def _meet_beside(
    step: str, arriving: Sequence[Point], leaving: Sequence[Point], arrow: DrawnArrow
) -> bool:
    """Both routes are given as they lead away from the step."""
    joint = arriving[0], leaving[0]
    is_beside = math.dist(*joint) < LONGEST_JOINT and not length_inside(arrow.outline(step), joint)
    return is_beside and _is_onward(arriving, leaving)


def _is_onward(arriving: Sequence[Point], leaving: Sequence[Point]) -> bool:
    before, after = heading_of(arriving[1], arriving[0]), heading_of(leaving[0], leaving[1])
    return angle_between(before, after) < _SLIGHT_TURN


def _without_stub(away: Sequence[Point]) -> Sequence[Point]:
    """The eye skips a last stretch that is no longer than a head."""
    return away[1:] if len(away) > 2 and math.dist(*away[:2]) <= _LONGEST_STUB else away


def swallows(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether it follows another branch all the way to that one's step, and goes on from there."""
    is_fork = one.edge.source == other.edge.source and one.edge.target != other.edge.target
    shared = length_along(_line(other), _line(one))
    return is_fork and shared > max(_LONGEST_SHARED, length_of(_line(other)) - _LEAST_APART)


def coincide(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether two arrows between the same two steps lie on each other for most of their way."""
    return length_along(one.line, _line(other)) > length_of(one.line) / 2


def merge(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether two arrows at the same step share a stretch that is no common start or end."""
    line = _line(one)
    other_line = _line(other)
    if run_against(one, other):
        return True
    # Where they run the same way, only their labels can be mixed up.
    if one.edge.label == other.edge.label or not fork_or_join(one, other):
        return False
    from_shared_step = line if one.edge.source == other.edge.source else line[::-1]
    return length_along_after_parting(from_shared_step, other_line) > _LONGEST_SHARED


def set_out_together(one: DrawnArrow, other: DrawnArrow) -> bool:
    is_fork = one.edge.source == other.edge.source
    return is_fork and length_along(one.line[:2], other.line[:2]) > _UP_TO_A_DEFAULT_MARK


def share_default_mark(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether the slash that marks one as the default flow lies on the other too."""
    return "default" in {*one.edge.looks, *other.edge.looks} and set_out_together(one, other)


def share_labels(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether two branches both have their labels before they part, or one has it in the fork."""
    if one.edge.source != other.edge.source or one.edge.label == other.edge.label:
        return False
    are_labelled = one.edge.label and other.edge.label
    if are_labelled and (_has_label_in_fork(one, other) or _has_label_in_fork(other, one)):
        return True
    return _has_label_on_stem(one, other) and _has_label_on_stem(other, one)


def _has_label_in_fork(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether its label lies as near to the other's own stretch as to its line."""
    label = one.rendering.drawn(one.edge.id).label
    if label is None or label.reach == math.inf or not set_out_together(one, other):
        return False
    centre = label.rect.centre
    nearest = nearest_on(_line(other), centre)
    has_parted = distance_to_line(_line(one), nearest) > SAME_LINE
    return (
        has_parted and math.dist(centre, nearest) < distance_to_line(_line(one), centre) + SAME_LINE
    )


def _has_label_on_stem(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether its label lies at a stretch that it shares with the other."""
    label = one.rendering.drawn(one.edge.id).label
    if label is None or not run_together(one, other):
        return False
    own, others = (distance_to_line(_line(arrow), label.rect.centre) for arrow in (one, other))
    return abs(own - others) < SAME_LINE


def takes_label(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether it has no label, and runs through the middle of the one beside the other."""
    label = other.rendering.drawn(other.edge.id).label
    if one.edge.label or label is None or label.reach == math.inf or fork_or_join(one, other):
        return False
    return distance_to_line(_line(one), label.rect.centre) < label.font_size / 2


def change_sides(one: DrawnArrow, other: DrawnArrow) -> bool:
    """Whether they are two branches, bent so that they seem to have each other's labels."""
    if one.edge.source != other.edge.source or not (one.edge.label and other.edge.label):
        return False
    if other.edge.id in one.rendering.unchanged or one.edge.target == other.edge.target:
        return False
    if _heads_for(other.edge.target, one) and _heads_for(one.edge.target, other):
        return True
    return _has_slanted_bend(one.edge) and cross(_line(one), _line(other))


def _heads_for(step: str, arrow: DrawnArrow) -> bool:
    """Whether it runs straight at that step, and turns away only just before it."""
    if not step:
        return False
    for start, bend in pairwise(arrow.edge.points[:-1][:_MOST_POINTS]):
        if length_inside(arrow.outline(step), (bend, beyond(start, bend, _FOLLOWED_ON))):
            return True
    return False


def _has_slanted_bend(edge: Edge) -> bool:
    """The routes that actions bend run level or upright."""
    return len(edge.points) > 2 and slant_of(edge.points) > _LEAST_SLANT


def _line(arrow: DrawnArrow) -> Sequence[Point]:
    return arrow.line[:_MOST_POINTS]
