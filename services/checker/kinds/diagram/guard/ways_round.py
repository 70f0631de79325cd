"""Whether a right-angled arrow has a way round all that lies between its two steps."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise

from practonaut.kinds.diagram.board.graph import Edge
from practonaut.kinds.diagram.board.plain_ways import DETOURS, ways_round
from practonaut.kinds.diagram.board.polylines import Point, box_around
from practonaut.kinds.diagram.board.winding_ways import unusual_ways
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.rendering.intersections import Segment, length_along

_NEAREST_DETOURS = DETOURS[:3]
_CLEARANCE = 10
# A line that crosses another lies along it for less than this.
_LONGEST_CROSSING = 10


def has_free_way_round(arrow: DrawnArrow, *, may_wind: bool = False) -> bool:
    """Actions try these ways too, so one that is free here is open to any agent."""
    ends = [arrow.graph.nodes[id] for id, _ in arrow.bound_ends]
    if [end.kind for end in ends] != ["step", "step"]:
        return False
    source, target = ends[0].rect, ends[1].rect

    @cache
    def is_free(stretch: Segment, *, may_join: bool) -> bool:
        if _meets_a_step(stretch, arrow):
            return False
        return all(may_join and _joins(one, arrow.edge) for one in _arrows_along(stretch, arrow))

    def is_open(way: Sequence[Point]) -> bool:
        *others, last = pairwise(way)
        return is_free(last, may_join=may_wind) and all(
            is_free(stretch, may_join=False) for stretch in others
        )

    winding = unusual_ways(source, target) if may_wind else ()
    return any(map(is_open, chain(ways_round(source, target, _NEAREST_DETOURS), winding)))


def _joins(one: Edge, other: Edge) -> bool:
    return one.target == other.target and one.source != other.source


def _meets_a_step(stretch: Segment, arrow: DrawnArrow) -> bool:
    graph = arrow.graph
    ends = [graph.nodes[id].rect for id in arrow.edge.ends]
    room = box_around(stretch).grown(_CLEARANCE)
    near = arrow.rendering.everything.touching(room)
    nodes = (graph.nodes[id] for id in near if id in graph.nodes)
    steps = (node.rect for node in nodes if node.kind == "step")
    return any(step.touches(room) and not any(map(step.holds, ends)) for step in steps)


def _arrows_along(stretch: Segment, arrow: DrawnArrow) -> list[Edge]:
    edges = arrow.graph.edges
    near = arrow.rendering.everything.touching(box_around(stretch).grown(_CLEARANCE))
    others = (edges[id] for id in near if id in edges and id != arrow.edge.id)
    return [
        one
        for one in others
        if length_along(stretch, arrow.rendering.route(one)) > _LONGEST_CROSSING
    ]
