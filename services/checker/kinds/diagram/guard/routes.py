"""An arrow is drawn as it is bound: from source to target, on a route that can be followed."""

import math
from collections.abc import Iterator
from itertools import chain, islice

from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.geometry import route
from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge, resized
from practonaut.kinds.diagram.board.polylines import (
    box_around,
    distance_to_line,
    length_of,
    turning_of,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard import (
    crossings,
    exemptions,
    heads,
    struck_steps,
)
from practonaut.services.checker.kinds.diagram.guard.clearance import takes_a_plain_way
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.guard.rerouting import is_bent_for_nothing
from practonaut.services.checker.kinds.diagram.guard.tips import REACH, TOUCHING, ends_at_another
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake

# When a step is resized, the app itself may leave an end where it was, up to so far away.
_LEFT_BEHIND = 300
_SMALLEST_HEAD = 7
_SMALLEST_HEAD_BY_HAND = 11
# The app clears 5 px around an arrow's label, and a head needs this much more.
_FROM_LABEL_TO_TIP = 15
_SHORTEST_ARROW = 12
# Eight right angles.
_MOST_TURNING = 4 * math.pi + 0.01
_SHARPEST_TURN = math.radians(130)
# This also bounds the work on a route.
_MOST_POINTS = 40
# How far outside the drawing a route may go.
_DETOUR = 400


def mistakes(
    guarded: GuardedItem, placed: BoxIndex[str], candidate: Candidate
) -> Iterator[RawMistake]:
    connection = guarded.what
    before = guarded.before
    rubric = candidate.rubric
    if not isinstance(connection, Connection) or "route" in guarded.free:
        return
    now = DrawnArrow(connection.edge, candidate.graph, candidate.rendering)
    old = DrawnArrow(before, rubric.graph, rubric.rendering) if isinstance(before, Edge) else None
    is_unchanged = {now.edge.id, *now.edge.ends} - {""} <= candidate.rendering.unchanged
    own = () if is_unchanged else _of_route(guarded, now, old, candidate)
    yield from islice(chain(own, crossings.mistakes(guarded, now, old, placed, candidate)), 1)


def _of_route(
    guarded: GuardedItem, now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate
) -> Iterator[RawMistake]:
    if _falls_short(now, old, candidate):
        yield guarded.mistake("loose_arrow", "falls_short", "route")
        return
    is_reshaped = old is None or not now.has_bends_of(old)
    has_moved_end = any(not exemptions.is_unmoved(id, candidate) for id, _ in now.bound_ends)
    if old and _is_rerouted(guarded, now, old, candidate, has_moved_end=has_moved_end):
        yield guarded.mistake("bystander_changed", "rerouted", "route")
        return
    tests = [
        ("reversed_arrow", "drawn_backwards", _is_backwards),
        ("illegible", "stub", _is_stub),
        ("illegible", "padded", _has_an_end_cleared),
    ]
    if is_reshaped:
        tests += [
            ("reversed_arrow", "drawn_backwards", heads.points_away),
            ("loose_arrow", "falls_short", ends_at_another),
            ("loose_arrow", "points_past", heads.slides_along),
            ("illegible", "head_hidden", _has_tiny_head),
            ("illegible", "head_hidden", _has_label_on_head),
            ("illegible", "scribbled", _is_scribbled),
            ("illegible", "overshoots", struck_steps.bends_in_a_step),
        ]
    elif len(now.edge.points) == 2 and (has_moved_end or not (old and now.has_route_of(old))):
        tests.append(("loose_arrow", "falls_short", ends_at_another))
        if not has_moved_end or any(
            exemptions.is_put_by_agent(id, candidate) for id, _ in now.bound_ends
        ):
            tests.append(("illegible", "head_hidden", _has_tiny_head))
    # A drag leaves an arrow's far end where it was, on whichever side that now is.
    if is_reshaped or not (
        now.edge.source and exemptions.is_put_by_agent(now.edge.source, candidate)
    ):
        tests.append(("illegible", "overshoots", heads.overshoots))
    reworded = {id for id, _ in now.bound_ends if exemptions.is_reworded_text(id, candidate)}
    if (old is None or not has_moved_end) and now.edge.source not in reworded:
        tests.append(("illegible", "overshoots", struck_steps.strikes_out_its_source))
    if old is None or not (has_moved_end or reworded):
        tests.append(("illegible", "on_its_label", struck_steps.blots_a_label))
        tests.append(("illegible", "overshoots", struck_steps.marks_a_symbol))
    is_resized = any(exemptions.is_sized_by_agent(id, candidate) for id, _ in now.bound_ends)
    # The app itself may leave a tip within a free text.
    joins_boxes = all(now.graph.nodes[id].shape != "text" for id, _ in now.bound_ends)
    is_redrawn = old and not (has_moved_end or now.has_route_of(old))
    if old and (is_resized or (is_redrawn and joins_boxes)):
        tests.append(("illegible", "overshoots", struck_steps.ends_in_a_label))
    for kind, sentence, has_flaw in tests:
        if has_flaw(now) and not (old and has_flaw(old)):
            yield guarded.mistake(kind, sentence, "route")
            return
    yield from _of_aim(guarded, now, old, candidate, has_reworded_end=bool(reworded))


def _of_aim(
    guarded: GuardedItem,
    now: DrawnArrow,
    old: DrawnArrow | None,
    candidate: Candidate,
    *,
    has_reworded_end: bool,
) -> Iterator[RawMistake]:
    is_reshaped = old is None or not now.has_bends_of(old)
    may_point_past = old is not None and (
        heads.points_past(old) or (has_reworded_end and not is_reshaped)
    )
    if heads.points_past(now, old) and not may_point_past:
        yield guarded.mistake("loose_arrow", "points_past", "route")
    elif is_reshaped and heads.starts_astray(now) and not (old and heads.starts_astray(old)):
        yield guarded.mistake("loose_arrow", "falls_short", "route")
    elif is_reshaped and _leaves_the_drawing(now, old, candidate):
        yield guarded.mistake("illegible", "too_far", "route")
    elif is_reshaped and _has_a_hairpin(now) and not (old and _has_a_hairpin(old)):
        yield guarded.mistake("illegible", "scribbled", "route")


def is_bent(edge: Edge) -> bool:
    chord = edge.points[0], edge.points[-1]
    return any(distance_to_line(chord, point) > TOLERANCE for point in edge.points[1:-1])


def _is_rerouted(
    guarded: GuardedItem,
    now: DrawnArrow,
    old: DrawnArrow,
    candidate: Candidate,
    *,
    has_moved_end: bool,
) -> bool:
    is_reshaped = not now.has_bends_of(old)
    if is_reshaped and _must_keep_bends(now, old) and "place" not in guarded.free:
        return True
    if has_moved_end:
        return False
    must_stay = candidate.rubric.guard.straight_arrows
    if must_stay and not (now.has_route_of(old) or _joins_the_centres(now)):
        return True
    return is_reshaped and is_bent_for_nothing(now, old, candidate)


def _must_keep_bends(now: DrawnArrow, old: DrawnArrow) -> bool:
    """An arrow that is bound to nothing says what it does by its route alone."""
    is_loose = now.edge.ends == old.edge.ends == {""}
    return is_loose and not old.rendering.drawn(old.edge.id).is_routed_by_app


def _joins_the_centres(arrow: DrawnArrow) -> bool:
    """As an arrow does that was deleted and drawn again."""
    centres = [arrow.graph.nodes[id].rect.centre for id, _ in arrow.bound_ends]
    return len(centres) == 2 and all(
        distance_to_line(centres, point) <= TOLERANCE for point in arrow.line
    )


def _falls_short(now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate) -> bool:
    """A file can bind an arrow that is drawn elsewhere, or move a step and not its arrows."""
    # An app with right-angled routes leaves no gap at all.
    must_touch = candidate.rubric.routes_matter or candidate.rubric.traits.layout.right_angled
    must_touch |= old is None and not now.rendering.drawn(now.edge.id).has_pointing_heads
    for step, (tip, *_) in now.bound_ends:
        gap = now.gap(step, tip)
        if gap <= (TOUCHING if must_touch else REACH):
            continue
        role = candidate.role(step)
        was = [away[0] for id, away in old.bound_ends if id == role] if old else []
        if old and any(gap <= min(2 * old.gap(role, point), REACH) for point in was):
            continue
        if old is None or not was or candidate.rubric.routes_matter:
            return True
        is_resized = resized(old.graph.nodes[role].rect, now.graph.nodes[step].rect)
        has_stayed = any(math.dist(tip, point) <= TOLERANCE for point in was)
        # The app keeps a gap that an end has, but measures it along the arrow.
        most = max(old.gap(role, point) for point in was) * 2 + REACH / 2
        if gap > most and not (is_resized and has_stayed and gap <= _LEFT_BEHIND):
            return True
    return False


def _is_backwards(arrow: DrawnArrow) -> bool:
    """Whether its ends would fit their steps better the other way round."""
    edge = arrow.edge
    line = arrow.line
    if not (edge.source and edge.target):
        return False
    as_bound = arrow.gap(edge.source, line[0]) + arrow.gap(edge.target, line[-1])
    swapped = arrow.gap(edge.source, line[-1]) + arrow.gap(edge.target, line[0])
    return as_bound > swapped + TOUCHING


def _is_stub(arrow: DrawnArrow) -> bool:
    """Whether it floats between its steps, and covers well under half of the way."""
    gaps = [arrow.gap(step, away[0]) for step, away in arrow.bound_ends]
    is_floating = len(gaps) == 2 and sum(gaps) > 2 * TOUCHING
    return is_floating and length_of(arrow.line) < sum(gaps) - TOUCHING


def _has_tiny_head(arrow: DrawnArrow) -> bool:
    first, last = arrow.rendering.head_sizes(arrow.edge)
    sizes = {"end": [last], "both": [first, last]}.get(arrow.edge.heads, [])
    # Between close steps the app draws no better, and only a plain head still has a direction.
    is_plain = arrow.rendering.drawn(arrow.edge.id).is_plain
    is_excused = is_plain and length_of(arrow.line) < _SHORTEST_ARROW
    least = _SMALLEST_HEAD_BY_HAND if _is_bent_by_hand(arrow) else _SMALLEST_HEAD
    return not is_excused and any(size < least for size in sizes)


def _is_bent_by_hand(arrow: DrawnArrow) -> bool:
    """Of an arrow between two steps."""
    if len(arrow.edge.points) == 2 or len(arrow.bound_ends) < 2:
        return False
    return not (arrow.rendering.drawn(arrow.edge.id).is_routed_by_app or takes_a_plain_way(arrow))


def _has_label_on_head(arrow: DrawnArrow) -> bool:
    """A bend next to the tip carries the label there. A straight arrow is judged by its room."""
    label = arrow.rendering.drawn(arrow.edge.id).label
    if label is None or label.reach < math.inf or not _is_bent_by_hand(arrow):
        return False
    return any(label.rect.grown(_FROM_LABEL_TO_TIP).has(away[0]) for _, away in arrow.headed_ends)


def _has_an_end_cleared(arrow: DrawnArrow) -> bool:
    """The app clears the line behind a label's whole box, blank lines and all."""
    hole = arrow.rendering.drawn(arrow.edge.id).hole
    return hole is not None and any(hole.has(away[0]) for _, away in arrow.bound_ends)


def _is_scribbled(arrow: DrawnArrow) -> bool:
    points = arrow.edge.points
    if len(points) < 3:
        return False
    if len(points) > _MOST_POINTS:
        return True
    crosses_itself = len(points) > 3 and not route(points).is_simple
    return turning_of(points) > _MOST_TURNING or (crosses_itself and len(arrow.edge.ends) > 1)


def _has_a_hairpin(arrow: DrawnArrow) -> bool:
    """So sharp a corner looks like a head."""
    points = arrow.edge.points
    return len(arrow.edge.ends) > 1 and any(
        min(math.dist(before, bend), math.dist(bend, after)) > _SMALLEST_HEAD
        and turning_of((before, bend, after)) > _SHARPEST_TURN
        for before, bend, after in zip(points, points[1:], points[2:], strict=False)
    )


def _leaves_the_drawing(now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate) -> bool:
    ends = [now.graph.nodes[step].rect for step, _ in now.bound_ends]
    known = [candidate.rubric.bounds, *ends, *([box_around(old.line)] if old else [])]
    return not Rect.around(known).grown(_DETOUR).holds(box_around(now.line))
