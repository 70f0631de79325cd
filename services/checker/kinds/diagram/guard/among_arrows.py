"""No arrow comes to look like one with another, or to take its label."""

from collections.abc import Iterator
from typing import NamedTuple

from practonaut.kinds.diagram.board.graph import Edge
from practonaut.kinds.diagram.board.polylines import (
    box_around,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard import arrow_pairs
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.guard.ways_round import has_free_way_round
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake

_OF_A_BENT_ARROW = arrow_pairs.branches_off, arrow_pairs.ends_on_tail, arrow_pairs.swallows


class Choice(NamedTuple):
    """In what ways a route is the agent's doing."""

    is_chosen: bool
    is_new_detour: bool
    is_bent_anew: bool


def mistakes(
    guarded: GuardedItem,
    now: DrawnArrow,
    old: DrawnArrow | None,
    choice: Choice,
    candidate: Candidate,
) -> Iterator[RawMistake]:
    is_chosen, _, is_bent_anew = choice
    ends = (now.graph.nodes[id].rect for id, _ in now.bound_ends if old is None)
    around = Rect.around([box_around(now.line), *ends]).grown(arrow_pairs.LONGEST_JOINT)
    near = now.rendering.everything.touching(around)
    for edge in (now.graph.edges[id] for id in near if id in now.graph.edges and id != now.edge.id):
        other = now._replace(edge=edge)
        if _look_like_one(now, other, old, choice, candidate) and not _misled_before(
            edge, old, candidate
        ):
            yield guarded.mistake("crossing", "runs_along", "route", other=named(edge, candidate))
        elif (old is None or is_chosen) and arrow_pairs.share_labels(now, other):
            if not (old and _shared_labels_before(edge, old)):
                yield guarded.mistake(
                    "illegible", "shared_labels", "route", other=named(edge, candidate)
                )
        elif old is None and is_chosen and arrow_pairs.takes_label(now, other):
            yield guarded.mistake("crossing", "runs_through", "route", other=named(edge, candidate))
        elif (old is None or is_bent_anew) and arrow_pairs.change_sides(now, other):
            yield guarded.mistake("crossing", "crossed", "route", other=named(edge, candidate))


def _look_like_one(
    now: DrawnArrow,
    other: DrawnArrow,
    old: DrawnArrow | None,
    choice: Choice,
    candidate: Candidate,
) -> bool:
    is_chosen, is_new_detour, is_bent_anew = choice
    is_right_angled = candidate.rubric.traits.layout.right_angled
    edge = other.edge
    if edge.ends == now.edge.ends:
        # Elsewhere the app itself sets such arrows side by side.
        is_misleading = is_right_angled and is_chosen and arrow_pairs.coincide(now, other)
    elif edge.ends.isdisjoint(now.edge.ends - {""}):
        is_misleading = (is_chosen and arrow_pairs.run_together(now, other)) or (
            old is None and arrow_pairs.run_against(now, other) and has_free_way_round(now)
        )
    elif old and is_bent_anew and arrow_pairs.share_default_mark(now, other):
        is_misleading = not _shared_its_start(old)
    elif is_new_detour and not arrow_pairs.fork_or_join(now, other):
        is_misleading = arrow_pairs.run_together(now, other) or arrow_pairs.merge(now, other)
    else:
        is_misleading = (is_chosen or is_bent_anew) and arrow_pairs.merge(now, other)
    return (
        is_misleading
        or (is_bent_anew and any(is_so(now, other) for is_so in _OF_A_BENT_ARROW))
        or (is_chosen and is_right_angled and arrow_pairs.meet_head_to_tail(now, other))
        or (old is None and arrow_pairs.pass_by(now, other))
    )


def _misled_before(other: Edge, old: DrawnArrow | None, candidate: Candidate) -> bool:
    if old is None:
        return False
    olds = candidate.rubric.arrows.at_start.get(named(other, candidate).ends, ())
    others = (old._replace(edge=one.edge) for one in olds if one.edge.id != old.edge.id)
    return any(
        arrow_pairs.merge(old, one)
        or arrow_pairs.meet_head_to_tail(old, one)
        or (one.edge.ends == old.edge.ends and arrow_pairs.coincide(old, one))
        or (arrow_pairs.run_together(old, one) and not arrow_pairs.fork_or_join(old, one))
        for one in others
    )


def _shared_its_start(old: DrawnArrow) -> bool:
    siblings = (one for one in old.graph.edges.values() if one.id != old.edge.id)
    return any(arrow_pairs.set_out_together(old, old._replace(edge=one)) for one in siblings)


def _shared_labels_before(other: Edge, old: DrawnArrow) -> bool:
    siblings = (one for one in old.graph.edges.values() if one.label == other.label)
    return any(arrow_pairs.share_labels(old, old._replace(edge=one)) for one in siblings)


def named(edge: Edge, candidate: Candidate) -> Connection:
    return Connection(edge, candidate.role(edge.source), candidate.role(edge.target))
