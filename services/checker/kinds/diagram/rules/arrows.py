"""Conditions on arrows."""

import math
from collections.abc import Iterator

from practonaut.kinds.diagram.board.labels import quoted
from practonaut.kinds.diagram.goals.accepting import accepts
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import (
    Connection,
    has_asked_condition,
    is_default_as_asked,
)
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, Word, mistake
from practonaut.v1 import goal_pb2 as pb

_TOUCHING = 25


def connected(rule: pb.Connected, candidate: Candidate) -> Iterator[RawMistake]:
    """Says why no arrow answers the condition. `Candidate.claimed` has any that does."""
    ends = {"source": candidate.at[rule.source], "target": candidate.at[rule.target]}
    spoken_for = set(candidate.claimed.values())
    between = candidate.between.get(frozenset((rule.source, rule.target)), ())
    spare = [connection for connection in between if connection not in spoken_for]
    leading = [connection for connection in spare if connection.leads(rule.source, rule.target)]
    if not spare:
        touching = [
            connection
            for connection in candidate.connections
            if _only_touches(connection, rule, candidate)
        ]
        if touching:
            yield mistake("loose_arrow", "only_touches", what=touching, **ends)
        else:
            yield mistake("missing_arrow", "missing_arrow", **ends)
    elif not leading and rule.heads in ("", "end"):
        yield mistake("reversed_arrow", what=spare, **ends)
    elif (connection := (leading or spare)[0]).edge.heads != (rule.heads or "end"):
        yield mistake("wrong_style", "wrong_heads", what=connection, **ends)
    elif rule.HasField("label") and not accepts(rule, connection.edge.label):
        yield mistake(
            "wrong_label",
            what=connection,
            found=quoted(connection.edge.label),
            wanted=quoted(rule.label),
        )
    elif not has_asked_condition(rule, connection.edge):
        found = quoted(str(connection.edge.looks.get("condition", "")))
        wanted = quoted(rule.condition)
        yield mistake("wrong_label", "wrong_condition", what=connection, found=found, wanted=wanted)
    elif not is_default_as_asked(rule, connection.edge):
        yield mistake(
            "wrong_style", "not_default" if rule.is_default else "is_default", what=connection
        )
    else:
        ink = Word(candidate.rubric.palette.name_of(connection.edge.stroke, "stroke"))
        yield mistake(
            "wrong_style",
            what=connection,
            aspect=Word("stroke"),
            found=ink,
            wanted=Word(rule.stroke),
        )


def not_connected(rule: pb.NotConnected, candidate: Candidate) -> Iterator[RawMistake]:
    for connection in candidate.between.get(frozenset((rule.source, rule.target)), ()):
        if connection.is_barred_by(rule):
            yield mistake("extra_arrow", "still_there", what=connection)


def none_loose(rule: pb.NoneLoose, candidate: Candidate) -> Iterator[RawMistake]:
    return (
        mistake("loose_arrow", what=connection)
        for connection in candidate.connections
        if connection.is_loose
    )


def still_drawn(id: str, candidate: Candidate) -> Iterator[RawMistake]:
    """Of several arrows that are alike, any one may be the one to go."""
    rubric = candidate.rubric
    edge = candidate.rubric.graph.edges[id]
    gone = Connection(edge, edge.source, edge.target)
    if not gone.ends - {""} <= candidate.at.keys():
        yield from _left_loose(gone, candidate)
        return
    going = {condition.absent.arrow for condition in rubric.conditions}
    going |= {connection.edge.id for connection in rubric.arrows.altered.values()}

    def alike(connections: list[Connection]) -> list[Connection]:
        return [
            connection
            for connection in connections
            if connection.edge.label == edge.label and connection.runs_like(gone)
        ]

    staying = [
        connection
        for connection in alike(rubric.arrows.at_start[gone.ends])
        if connection.edge.id not in going
    ]
    if len(found := alike(candidate.between.get(gone.ends, []))) > len(staying):
        yield mistake("extra_arrow", "still_there", what=found[-1])


def _left_loose(gone: Connection, candidate: Candidate) -> Iterator[RawMistake]:
    """What is left of an arrow whose step is gone, unless that of another may be left."""
    rubric = candidate.rubric
    remnant = _remnant(gone, candidate)

    def is_alike(connection: Connection) -> bool:
        return connection.edge.label == gone.edge.label and connection.leads(
            remnant.source, remnant.target
        )

    found = [
        connection for connection in candidate.between.get(remnant.ends, ()) if is_alike(connection)
    ]
    if any(extra.kind == "arrow" for extra in rubric.guard.extras):
        # One that is drawn elsewhere may be the loose arrow that the goal lets be added.
        found = [connection for connection in found if _has_tips_of(connection, gone)]
    if found:
        staying = (*rubric.arrows.kept, *rubric.arrows.optional)
        if len(found) > sum(is_alike(_remnant(connection, candidate)) for connection in staying):
            yield mistake("loose_arrow", "still_there", what=found[-1])


def _remnant(connection: Connection, candidate: Candidate) -> Connection:
    source, target = (
        end if end in candidate.at else "" for end in (connection.source, connection.target)
    )
    return Connection(connection.edge, source, target)


def _has_tips_of(connection: Connection, other: Connection) -> bool:
    tips = other.edge.points[0], other.edge.points[-1]
    loose = (point for end, point in connection.edge.tips if not end)
    return all(min(math.dist(point, tip) for tip in tips) < _TOUCHING for point in loose)


def _only_touches(connection: Connection, rule: pb.Connected, candidate: Candidate) -> bool:
    tips = connection.edge.points[0], connection.edge.points[-1]
    rects = candidate.at[rule.source].rect, candidate.at[rule.target].rect
    return connection.is_loose and all(min(map(r.distance_to, tips)) < _TOUCHING for r in rects)
