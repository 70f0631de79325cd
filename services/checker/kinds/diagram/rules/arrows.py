"""Conditions on arrows."""

import math
from collections.abc import Iterator

from practonaut.kinds.diagram.board.labels import quoted
from practonaut.services.checker.kinds.diagram.edges import (
    Edge,
    has_asked_condition,
    is_default_as_asked,
)
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene, Word, fault
from practonaut.v1 import goal_pb2 as pb

_TOUCHING = 25


def connected(rule: pb.Connected, scene: Scene) -> Iterator[Fault]:
    """Says why no arrow answers the condition. `Scene.claimed` has the one that does."""
    ends = {"source": scene.at[rule.source], "target": scene.at[rule.target]}
    spoken_for = set(scene.claimed.values())
    between = scene.between.get(frozenset((rule.source, rule.target)), ())
    spare = [edge for edge in between if edge not in spoken_for]
    leading = [edge for edge in spare if edge.leads(rule.source, rule.target)]
    if not spare:
        touching = [edge for edge in scene.edges if _only_touches(edge, rule, scene)]
        if touching:
            yield fault("loose_arrow", "only_touches", what=touching, **ends)
        else:
            yield fault("missing_arrow", "missing_arrow", **ends)
    elif not leading and rule.heads in ("", "end"):
        yield fault("reversed_arrow", what=spare, **ends)
    elif (edge := (leading or spare)[0]).link.heads != (rule.heads or "end"):
        yield fault("wrong_style", "wrong_heads", what=edge, **ends)
    elif rule.HasField("label") and edge.link.label != rule.label:
        yield fault(
            "wrong_label", what=edge, found=quoted(edge.link.label), wanted=quoted(rule.label)
        )
    elif not has_asked_condition(rule, edge.link):
        found = quoted(str(edge.link.looks.get("condition", "")))
        wanted = quoted(rule.condition)
        yield fault("wrong_label", "wrong_condition", what=edge, found=found, wanted=wanted)
    elif not is_default_as_asked(rule, edge.link):
        yield fault("wrong_style", "not_default" if rule.is_default else "is_default", what=edge)
    else:
        ink = Word(scene.case.palette.name_of(edge.link.stroke, "stroke"))
        yield fault(
            "wrong_style", what=edge, aspect=Word("stroke"), found=ink, wanted=Word(rule.stroke)
        )


def not_connected(rule: pb.NotConnected, scene: Scene) -> Iterator[Fault]:
    for edge in scene.between.get(frozenset((rule.source, rule.target)), ()):
        if edge.is_barred_by(rule):
            yield fault("extra_arrow", "still_there", what=edge)


def none_loose(rule: pb.NoneLoose, scene: Scene) -> Iterator[Fault]:
    return (fault("loose_arrow", what=edge) for edge in scene.edges if edge.is_loose)


def still_drawn(id: str, scene: Scene) -> Iterator[Fault]:
    """Of several arrows that are alike, any one may be the one to go."""
    case, link = scene.case, scene.case.figure.links[id]
    gone = Edge(link, link.source, link.target)
    if not gone.ends - {""} <= scene.at.keys():
        yield from _left_loose(gone, scene)
        return
    going = {condition.absent.arrow for condition in case.conditions}
    going |= {edge.link.id for edge in case.arrows.altered.values()}

    def alike(edges: list[Edge]) -> list[Edge]:
        return [edge for edge in edges if edge.link.label == link.label and edge.runs_like(gone)]

    staying = [edge for edge in alike(case.arrows.at_start[gone.ends]) if edge.link.id not in going]
    if len(found := alike(scene.between.get(gone.ends, []))) > len(staying):
        yield fault("extra_arrow", "still_there", what=found[-1])


def _left_loose(gone: Edge, scene: Scene) -> Iterator[Fault]:
    """What is left of an arrow whose step is gone, unless that of another may be left."""
    case, remnant = scene.case, _remnant(gone, scene)

    def is_alike(edge: Edge) -> bool:
        return edge.link.label == gone.link.label and edge.leads(remnant.source, remnant.target)

    found = [edge for edge in scene.between.get(remnant.ends, ()) if is_alike(edge)]
    if any(extra.kind == "arrow" for extra in case.guard.extras):
        # One that is drawn elsewhere may be the loose arrow that the goal lets be added.
        found = [edge for edge in found if _has_tips_of(edge, gone)]
    if found:
        staying = (*case.arrows.kept, *case.arrows.optional)
        if len(found) > sum(is_alike(_remnant(edge, scene)) for edge in staying):
            yield fault("loose_arrow", "still_there", what=found[-1])


def _remnant(edge: Edge, scene: Scene) -> Edge:
    source, target = (end if end in scene.at else "" for end in (edge.source, edge.target))
    return Edge(edge.link, source, target)


def _has_tips_of(edge: Edge, other: Edge) -> bool:
    tips = other.link.points[0], other.link.points[-1]
    loose = (point for end, point in edge.link.tips if not end)
    return all(min(math.dist(point, tip) for tip in tips) < _TOUCHING for point in loose)


def _only_touches(edge: Edge, rule: pb.Connected, scene: Scene) -> bool:
    tips = edge.link.points[0], edge.link.points[-1]
    rects = scene.at[rule.source].rect, scene.at[rule.target].rect
    return edge.is_loose and all(min(map(r.distance_to, tips)) < _TOUCHING for r in rects)
