"""No arrow comes to run through a step, and so to suggest another graph.

An agent is blamed for a route that it bent, for what comes of where it put a step, and for a new
route if there is a free way round.
"""

from collections.abc import Iterator, Sequence

from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.board.polylines import (
    Point,
    box_around,
    closed,
    corners,
    distance_to_line,
    encloses,
    middle_of,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard import among_arrows, exemptions, room
from practonaut.services.checker.kinds.diagram.guard.clearance import touched_by_hand
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.guard.foreign_steps import is_foreign
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.guard.strikes import has_head_on, spoils, strikes_out
from practonaut.services.checker.kinds.diagram.guard.ways_round import has_free_way_round
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake
from practonaut.services.checker.kinds.diagram.rendering.intersections import (
    SAME_LINE,
    length_along,
    length_inside,
    parts_inside,
)

# An arrow that cuts no deeper into a step only grazes it.
_GRAZE = 8
_LONGEST_ALONG_AN_OUTLINE = 20
_LONGEST_ALONG_A_FRAME = 100
# The apps' own routes stay so close to the box around their two steps.
_USUAL_DETOUR = 50
# A text so close to an arrow may be meant as its label.
_BESIDE = 60
# One so close to its middle is read as that.
_AT_ITS_MIDDLE = 40


def placed_steps(candidate: Candidate) -> BoxIndex[str]:
    """The ids of the steps whose place the agent chose."""
    rendering = candidate.rendering
    return BoxIndex(
        (box_around(rendering.drawn(id).line), id)
        for id in rendering.changed
        if id in candidate.graph.nodes and exemptions.is_put_by_agent(id, candidate)
    )


def mistakes(
    guarded: GuardedItem,
    now: DrawnArrow,
    old: DrawnArrow | None,
    placed: BoxIndex[str],
    candidate: Candidate,
) -> Iterator[RawMistake]:
    if now.edge.ends == {""} or exemptions.should_go(guarded, candidate):
        return
    has_moved_end = any(exemptions.is_put_by_agent(id, candidate) for id, _ in now.bound_ends)
    if room.has_lost_its_room(now, old, candidate):
        yield guarded.mistake("illegible", "no_room", "route")
    # Where routes matter, a condition judges what they cross.
    if candidate.rubric.routes_matter:
        return
    is_new_detour = _takes_a_detour(now) and not (old and now.has_bends_of(old))
    is_own_doing = has_moved_end or is_new_detour
    could_avoid_steps = is_own_doing or _could_go_round(now, old, candidate)
    # Actions bend a straight arrow for a step in its way, but not for every arrow.
    is_chosen = could_avoid_steps if candidate.rubric.traits.layout.right_angled else is_own_doing
    is_bent_anew = _is_bent_anew(now, old, candidate)
    around = box_around(now.line).grown(_GRAZE)
    is_drawn_anew = is_bent_anew or (old is None and len(now.edge.ends - {""}) == 2)
    is_to_blame = could_avoid_steps or is_drawn_anew
    near = (now.rendering.everything if is_to_blame else placed).touching(around)
    for step in (now.graph.nodes[id] for id in near if id in now.graph.nodes):
        is_avoidable = could_avoid_steps or exemptions.is_put_by_agent(step.id, candidate)
        if (
            (is_avoidable and _newly_runs_through(step, now, old, candidate))
            or (is_drawn_anew and _is_led_to(step, now, old, candidate))
            or _is_put_on_its_end(step, now, candidate)
            or (is_new_detour and _strikes_out_its_label(step, now))
        ):
            yield guarded.mistake("crossing", "runs_through", "route", other=step)
    if old is None and has_moved_end and (owner := _owner_of_spoilt_label(now)):
        other = _as_told(owner, candidate)
        yield guarded.mistake("crossing", "through_label", "route", other=other)
    if old and has_moved_end and (text := _text_taken_for_label(now, old, candidate)):
        yield guarded.mistake("illegible", "takes_text", "route", other=text)
    if is_new_detour and (frame := _frame_along(now)):
        yield guarded.mistake("crossing", "runs_along", "route", other=frame)
    if not (old and now.has_route_of(old)):
        choice = among_arrows.Choice(is_chosen, is_new_detour, is_bent_anew)
        yield from among_arrows.mistakes(guarded, now, old, choice, candidate)
    if is_bent_anew and (touched := touched_by_hand(now, candidate)):
        other = _as_told(touched, candidate)
        yield guarded.mistake("crossing", "bent_too_close", "route", other=other)


def _as_told(item: Node | Edge, candidate: Candidate) -> Node | Connection:
    return among_arrows.named(item, candidate) if isinstance(item, Edge) else item


def _owner_of_spoilt_label(arrow: DrawnArrow) -> Node | Edge | None:
    for id in arrow.rendering.labels.touching(box_around(arrow.line).grown(_GRAZE)):
        is_own = id == arrow.edge.id or id in arrow.edge.ends
        label = arrow.rendering.drawn(id).label
        if not is_own and (spoils(arrow.line, label) or has_head_on(arrow.line, label)):
            return arrow.graph.nodes.get(id) or arrow.graph.edges.get(id)
    return None


def _text_taken_for_label(now: DrawnArrow, old: DrawnArrow, candidate: Candidate) -> Node | None:
    """A free text, such as a heading, that an unlabelled arrow has been carried to."""
    middle = middle_of(now.line)
    if now.edge.label:
        return None
    for id in now.rendering.everything.touching(Rect(*middle, *middle).grown(_AT_ITS_MIDDLE)):
        text, was = now.graph.nodes.get(id), old.graph.nodes.get(candidate.role(id))
        if text and was and text.shape == "text" and is_foreign(text, now, candidate):
            is_beside = text.rect.distance_to(middle) < _AT_ITS_MIDDLE
            if is_beside and not _passes_within(_BESIDE, was, old.line):
                return text
    return None


def _frame_along(arrow: DrawnArrow) -> Node | None:
    """One in whose border it vanishes for a long way."""
    near = arrow.rendering.everything.touching(box_around(arrow.line).grown(SAME_LINE))
    for node in (arrow.graph.nodes[id] for id in near if id in arrow.graph.nodes):
        along = node.kind == "frame" and length_along(arrow.line, closed(arrow.outline(node.id)))
        if along > _LONGEST_ALONG_A_FRAME:
            return node
    return None


def _takes_a_detour(arrow: DrawnArrow) -> bool:
    ends = Rect.around(box_around(arrow.outline(id)) for id, _ in arrow.bound_ends)
    return not ends.grown(_USUAL_DETOUR).holds(box_around(arrow.line))


def _is_bent_anew(now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate) -> bool:
    """Whether it has new bends, other than those that the app makes to follow a step."""
    if len(now.edge.points) == 2 or len(now.edge.ends - {""}) < 2:
        return False
    if old is None:
        return True
    has_still_ends = all(exemptions.is_unmoved(id, candidate) for id in now.edge.ends)
    return has_still_ends and not now.has_bends_of(old)


def _could_go_round(now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate) -> bool:
    """Not an arrow that the app only drags along with a step: no action bends that one."""
    is_right_angled = candidate.rubric.traits.layout.right_angled
    if old and old.edge.ends == among_arrows.named(now.edge, candidate).ends:
        is_dragged = not all(exemptions.is_unmoved(id, candidate) for id, _ in now.bound_ends)
        if is_dragged or now.has_route_of(old) or not is_right_angled:
            return False
    return has_free_way_round(now, may_wind=is_right_angled)


def _newly_runs_through(
    step: Node, now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate
) -> bool:
    if not is_foreign(step, now, candidate):
        return False
    role = candidate.role(step.id)
    # An arrow that stays where it was is plain to see, so a step need not even graze it.
    has_stayed = old is not None and now.has_route_of(old)
    # Nor need a right-angled one, which cannot just cut a corner.
    must_keep_off = has_stayed or candidate.rubric.traits.layout.right_angled
    if must_keep_off and step.shape != "text" and _touches(step, now):
        return not (old and role in old.graph.nodes and _touches(old.graph.nodes[role], old))
    if _depth_in(step.id, now) <= _GRAZE and not _runs_along_outline(step, now):
        return False
    if old is None or role not in old.graph.nodes:
        return True
    if step.shape == "text":
        return not _passes_within(_BESIDE, old.graph.nodes[role], old.line)
    return not (_depth_in(role, old) or _runs_along_outline(old.graph.nodes[role], old))


def _touches(step: Node, arrow: DrawnArrow) -> bool:
    return (
        length_inside(corners(step.shape, step.rect.grown(SAME_LINE), step.angle), arrow.line) > 0
    )


def _runs_along_outline(step: Node, arrow: DrawnArrow) -> bool:
    along = length_along(arrow.line, closed(arrow.outline(step.id)))
    return step.shape != "text" and along > _LONGEST_ALONG_AN_OUTLINE


def _strikes_out_its_label(step: Node, arrow: DrawnArrow) -> bool:
    return strikes_out(arrow.rendering.drawn(arrow.edge.id), arrow.rendering.drawn(step.id).label)


def _is_put_on_its_end(step: Node, arrow: DrawnArrow, candidate: Candidate) -> bool:
    """Whether it is an event on the border of the arrow's step, which now seems to be its end."""
    tips = [away[0] for id, away in arrow.bound_ends if id == step.attached_to]
    if step.id in arrow.edge.ends or not any(encloses(arrow.outline(step.id), tip) for tip in tips):
        return False
    is_new = candidate.role(step.id) not in candidate.rubric.graph.nodes
    has_only_followed = not (is_new or exemptions.is_unmoved(step.attached_to, candidate))
    return exemptions.is_put_by_agent(step.id, candidate) and not has_only_followed


def _is_led_to(step: Node, now: DrawnArrow, old: DrawnArrow | None, candidate: Candidate) -> bool:
    """Whether it is led into, or onto the outline of, a step that was not in its way."""
    if not is_foreign(step, now, candidate):
        return False
    bends_at_it = any(now.gap(step.id, bend) < _GRAZE for bend in now.edge.points[1:-1])
    meets_its_outline = _runs_along_outline(step, now) or (bends_at_it and step.shape != "text")
    if not (meets_its_outline or _depth_in(step.id, now) > _GRAZE):
        return False
    # An app that draws straight arrows never bends one at a step that is in its way.
    is_own_bend = bends_at_it and not _is_routed_by_app(now, candidate)
    excused: list[Sequence[Point]] = [] if is_own_bend else list(_direct_routes(now, candidate))
    if old and candidate.role(step.id) not in old.edge.ends:
        excused.append(old.line)
    return not any(_passes_within(_GRAZE, step, line) for line in excused)


def _is_routed_by_app(arrow: DrawnArrow, candidate: Candidate) -> bool:
    is_elbowed = arrow.rendering.drawn(arrow.edge.id).is_routed_by_app
    return is_elbowed or candidate.rubric.traits.layout.right_angled


def _direct_routes(arrow: DrawnArrow, candidate: Candidate) -> Iterator[list[Point]]:
    """Those that an app may choose, looking at nothing but the two steps."""
    source, target = (arrow.graph.nodes[id].rect for id, _ in arrow.bound_ends)
    start, end = source.centre, target.centre
    yield [start, end]
    if _is_routed_by_app(arrow, candidate):
        middle_x = (max(source.left, target.left) + min(source.right, target.right)) / 2
        middle_y = (max(source.top, target.top) + min(source.bottom, target.bottom)) / 2
        for x in start[0], middle_x, end[0]:
            yield [start, (x, start[1]), (x, end[1]), end]
        yield [start, (start[0], middle_y), (end[0], middle_y), end]


def _passes_within(distance: float, step: Node, line: Sequence[Point]) -> bool:
    return length_inside(corners("", step.rect.grown(distance), step.angle), line) > 0


def _depth_in(step: str, arrow: DrawnArrow) -> float:
    outline = arrow.outline(step)
    middles = map(middle_of, parts_inside(outline, arrow.line))
    return max((distance_to_line(closed(outline), point) for point in middles), default=0)
