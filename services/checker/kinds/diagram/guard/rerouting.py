"""An arrow whose steps stay may be drawn again, or led round something, but not bent at will."""

import math
from itertools import pairwise

from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge
from practonaut.kinds.diagram.board.polylines import (
    box_around,
    corners,
    length_of,
    slant_of,
    turning_of,
)
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.rendering.intersections import (
    length_inside,
    runs_beside,
)

# What an arrow that is drawn again may add to its route, with nothing in its way.
_SLIGHT_TURN = math.radians(20)
_SLIGHTLY_LONGER = 100
# And what it may need to get round something: four right angles, and twice the widest detour.
_TURNING_OF_A_WAY_ROUND = 2 * math.pi + 0.01
_LENGTH_OF_A_WAY_ROUND = 700
# A step so close to a line is in its way.
_CLEARANCE = 15


def is_bent_for_nothing(now: DrawnArrow, old: DrawnArrow, candidate: Candidate) -> bool:
    """Of an arrow between unmoved steps: whether it winds more than drawing it again explains."""
    roles = {candidate.role(id) for id in now.edge.ends}
    if candidate.rubric.routes_matter or roles != old.edge.ends or len(roles - {""}) < 2:
        return False
    # What was in its way when it was drawn may have been removed since.
    is_in_the_way = (
        _has_a_step_in_its_way(now, old)
        or _has_a_step_in_its_way(old, old)
        or any(map(_has_an_arrow_in_its_way, (now, old)))
    )
    is_right_angled = (
        candidate.rubric.traits.layout.right_angled
        or now.rendering.drawn(now.edge.id).is_routed_by_app
    )
    most_turning = turning_of(old.edge.points) + _SLIGHT_TURN
    if is_in_the_way or is_right_angled:
        most_turning = max(most_turning, _TURNING_OF_A_WAY_ROUND)
    across, down = (abs(a - b) for a, b in zip(now.line[0], now.line[-1], strict=True))
    most_length = max(length_of(old.line), across + down)
    most_length += _LENGTH_OF_A_WAY_ROUND if is_in_the_way else _SLIGHTLY_LONGER
    is_slanted = is_right_angled and _has_slant(now.edge) and not _has_slant(old.edge)
    return (
        turning_of(now.edge.points) > most_turning
        or length_of(now.line) > most_length
        or (is_slanted and len(now.edge.points) > 2)
    )


def _has_a_step_in_its_way(now: DrawnArrow, old: DrawnArrow) -> bool:
    """On its old route, or on the straight line between its steps."""
    ends = [now.graph.nodes[id].rect for id, _ in now.bound_ends]
    for line in old.line, [end.centre for end in ends]:
        near = now.rendering.everything.touching(box_around(line).grown(_CLEARANCE))
        for step in (now.graph.nodes[id] for id in near if id in now.graph.nodes):
            is_own = any(step.rect.holds_centre_of(end) for end in ends)
            around = corners("", step.rect.grown(_CLEARANCE))
            if step.kind == "step" and not is_own and length_inside(around, line):
                return True
    return False


def _has_an_arrow_in_its_way(arrow: DrawnArrow) -> bool:
    """One that the straight line between its steps would run along."""
    line = [arrow.graph.nodes[id].rect.centre for id, _ in arrow.bound_ends]
    near = arrow.rendering.everything.touching(box_around(line).grown(_CLEARANCE))
    others = (
        arrow.graph.edges[id] for id in near if id in arrow.graph.edges and id != arrow.edge.id
    )
    return any(
        runs_beside(stretch, (line[0], line[1]), _CLEARANCE)
        for other in others
        for stretch in pairwise(arrow.rendering.route(other))
    )


def _has_slant(edge: Edge) -> bool:
    return slant_of(edge.points) > TOLERANCE
