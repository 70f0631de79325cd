"""Conditions on where things lie."""

from collections.abc import Iterator
from itertools import pairwise

from practonaut.kinds.diagram.board.geometry import bounds, covered_share, outline, route, touching
from practonaut.kinds.diagram.board.graph import TOLERANCE
from practonaut.kinds.diagram.board.lines import gaps, in_line, is_even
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
        if order[one.id] >= order[other.id]:
            continue
        if covered_share(one, other):
            yield mistake("overlap", what=one, other=other)
        elif outline(one).distance(outline(other)) < rule.clearance - _SLACK:
            yield mistake("overlap", "too_close", what=one, other=other)


def no_crossing(rule: pb.NoCrossing, candidate: Candidate) -> Iterator[RawMistake]:
    import shapely

    connections = candidate.connections
    steps = candidate.graph.steps
    if not connections:
        return
    lines = [route(candidate.rendering.route(connection.edge)) for connection in connections]
    tree = shapely.STRtree(lines)
    # One at a time, since in a pile of arrows all the pairs would not fit in memory.
    for i, line in enumerate(lines):
        for j in sorted(j for j in tree.query(line, "intersects").tolist() if j > i):
            meeting = line.intersection(lines[j])
            for shared in (connections[i].ends & connections[j].ends) - {""}:
                meeting = meeting.difference(outline(candidate.node(shared)).buffer(_FAN))
            if not meeting.is_empty:
                yield mistake("crossing", what=connections[i], other=connections[j])
    for step in steps:
        for j in sorted(
            tree.query(outline(step), "dwithin", max(0, rule.clearance - _SLACK)).tolist()
        ):
            if step.id not in connections[j].edge.ends:
                yield mistake("crossing", "too_close", what=connections[j], other=step)
