"""Conditions on where things lie."""

from collections.abc import Iterator
from itertools import pairwise

from practonaut.kinds.diagram.board.figures import TOLERANCE
from practonaut.kinds.diagram.board.geometry import bounds, covered_share, outline, route, touching
from practonaut.kinds.diagram.board.lines import gaps, in_line, is_even
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene, fault
from practonaut.v1 import goal_pb2 as pb

# Arrows that leave one step may meet this close to it.
_FAN = 30


def aligned(rule: pb.Aligned, scene: Scene) -> Iterator[Fault]:
    steps = scene.nodes(rule.steps)
    if not in_line([step.rect for step in steps], rule.axis):
        yield fault("wrong_order", "not_aligned", what=steps)


def ordered(rule: pb.Ordered, scene: Scene) -> Iterator[Fault]:
    for first, second in pairwise(scene.nodes(rule.steps)):
        if gaps([first.rect, second.rect], rule.axis)[0] < -TOLERANCE:
            yield fault("wrong_order", what=second, other=first)


def evenly_spaced(rule: pb.EvenlySpaced, scene: Scene) -> Iterator[Fault]:
    steps = scene.nodes(rule.steps)
    if not is_even([step.rect for step in steps], rule.axis):
        yield fault("wrong_order", "uneven", what=steps)


def inside(rule: pb.Inside, scene: Scene) -> Iterator[Fault]:
    for step in scene.nodes(rule.steps):
        frame = scene.at[rule.frame] if rule.frame else scene.figure.nodes.get(step.frame)
        if frame is None:
            yield fault("wrong_frame", "frameless", what=step)
        elif not frame.rect.grown(1).holds(bounds(step)):
            yield fault("wrong_frame", "sticks_out", what=step, frame=frame)


def no_overlap(rule: pb.NoOverlap, scene: Scene) -> Iterator[Fault]:
    steps = scene.nodes(rule.steps)
    order = {step.id: number for number, step in enumerate(steps)}
    for one, other in touching(steps, steps, rule.clearance):
        if order[one.id] >= order[other.id]:
            continue
        if covered_share(one, other):
            yield fault("overlap", what=one, other=other)
        elif outline(one).distance(outline(other)) < rule.clearance - 0.5:
            yield fault("overlap", "too_close", what=one, other=other)


def no_crossing(rule: pb.NoCrossing, scene: Scene) -> Iterator[Fault]:
    import shapely

    edges, steps = scene.edges, scene.figure.steps
    if not edges:
        return
    lines = [route(scene.picture.route(edge.link)) for edge in edges]
    tree = shapely.STRtree(lines)
    # One at a time, since in a pile of arrows all the pairs would not fit in memory.
    for i, line in enumerate(lines):
        for j in sorted(j for j in tree.query(line, "intersects").tolist() if j > i):
            meeting = line.intersection(lines[j])
            for shared in (edges[i].ends & edges[j].ends) - {""}:
                meeting = meeting.difference(outline(scene.node(shared)).buffer(_FAN))
            if not meeting.is_empty:
                yield fault("crossing", what=edges[i], other=edges[j])
    for step in steps:
        for j in sorted(
            tree.query(outline(step), "dwithin", max(0, rule.clearance - 0.5)).tolist()
        ):
            if step.id not in edges[j].link.ends:
                yield fault("crossing", "too_close", what=edges[j], other=step)
