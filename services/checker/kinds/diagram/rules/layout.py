"""Conditions on where things lie."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from practonaut.kinds.diagram.board.geometry import bounds, covered_share, outline, route, touching
from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge
from practonaut.kinds.diagram.board.lines import gaps, in_line, is_even
from practonaut.kinds.diagram.board.polylines import Point
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, mistake
from practonaut.v1 import goal_pb2 as pb

# Arrows that leave one step may meet this close to it.
_FAN = 30
# A clearance may fall short by so much, since places are rounded.
_SLACK = 0.5


def aligned(rule: pb.Aligned, candidate: Candidate) -> Iterator[RawMistake]:
    steps = candidate.nodes(rule.steps)
    if not in_line([step.rect for step in steps], rule.axis):
        yield mistake("wrong_order", "not_aligned", what=steps)


def ordered(rule: pb.Ordered, candidate: Candidate) -> Iterator[RawMistake]:
    for first, second in pairwise(candidate.nodes(rule.steps)):
        if gaps([first.rect, second.rect], rule.axis)[0] < -TOLERANCE:
            yield mistake("wrong_order", what=second, other=first)


def evenly_spaced(rule: pb.EvenlySpaced, candidate: Candidate) -> Iterator[RawMistake]:
    steps = candidate.nodes(rule.steps)
    if not is_even([step.rect for step in steps], rule.axis):
        yield mistake("wrong_order", "uneven", what=steps)


def inside(rule: pb.Inside, candidate: Candidate) -> Iterator[RawMistake]:
    for step in candidate.nodes(rule.steps):
        frame = candidate.at[rule.frame] if rule.frame else candidate.graph.nodes.get(step.frame)
        if frame is None:
            yield mistake("wrong_frame", "frameless", what=step)
        elif not frame.rect.grown(1).holds(bounds(step)):
            yield mistake("wrong_frame", "sticks_out", what=step, frame=frame)


def no_overlap(rule: pb.NoOverlap, candidate: Candidate) -> Iterator[RawMistake]:
    steps = candidate.nodes(rule.steps)
    order = {step.id: number for number, step in enumerate(steps)}
    for one, other in touching(steps, steps, rule.clearance):
        if order[one.id] >= order[other.id] or candidate.are_attached(one, other):
            continue
        if covered_share(one, other):
            yield mistake("overlap", what=one, other=other)
        elif outline(one).distance(outline(other)) < rule.clearance - _SLACK:
            yield mistake("overlap", "too_close", what=one, other=other)


def no_crossing(rule: pb.NoCrossing, candidate: Candidate) -> Iterator[RawMistake]:
    connections = candidate.connections
    if not connections:
        return
    drawn = [candidate.rendering.route(connection.edge) for connection in connections]
    found = _crossings(drawn, rule.clearance, candidate)
    if first := next(found, None):
        yield first
        yield from found
    elif candidate.rubric.guard.straight_arrows and all(len(points) == 2 for points in drawn):
        # Only the steps' places can untangle straight arrows. Sliding their ends does not.
        direct = [_between_centres(connection.edge, candidate) for connection in connections]
        for one in _crossings(direct, 0, candidate):
            yield mistake("crossing", "crossing_if_direct", **one.values)


def _between_centres(edge: Edge, candidate: Candidate) -> list[Point]:
    return [candidate.graph.nodes[id].rect.centre if id else tip for id, tip in edge.tips]


def _crossings(
    routes: Sequence[Sequence[Point]], clearance: float, candidate: Candidate
) -> Iterator[RawMistake]:
    """`routes` has one for each of the candidate's arrows."""
    import shapely

    connections = candidate.connections
    lines = [route(points) for points in routes]
    tree = shapely.STRtree(lines)
    # One at a time, since in a pile of arrows all the pairs would not fit in memory.
    for i, line in enumerate(lines):
        for j in sorted(j for j in tree.query(line, "intersects").tolist() if j > i):
            meeting = line.intersection(lines[j])
            for shared in (connections[i].ends & connections[j].ends) - {""}:
                meeting = meeting.difference(outline(candidate.node(shared)).buffer(_FAN))
            if not meeting.is_empty:
                yield mistake("crossing", what=connections[i], other=connections[j])
    for step in candidate.graph.steps:
        for j in sorted(tree.query(outline(step), "dwithin", max(0, clearance - _SLACK)).tolist()):
            if step.id not in connections[j].edge.ends:
                yield mistake("crossing", "too_close", what=connections[j], other=step)
