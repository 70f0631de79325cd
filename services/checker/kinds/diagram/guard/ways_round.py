"""Whether a right-angled arrow has a plain way round all that lies between its two steps."""

from itertools import pairwise

from practonaut.kinds.diagram.board.plain_ways import DETOURS, ways_round
from practonaut.kinds.diagram.board.polylines import box_around
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.rendering.intersections import Segment, length_along

# Actions try these too, so a way that is free here is open to any agent.
_NEAREST_DETOURS = DETOURS[:3]
_CLEARANCE = 10
# A line that crosses another lies along it for less than this.
_LONGEST_CROSSING = 10


def has_free_way_round(arrow: DrawnArrow) -> bool:
    ends = [arrow.graph.nodes[id] for id, _ in arrow.bound_ends]
    if [end.kind for end in ends] != ["step", "step"]:
        return False
    ways = ways_round(ends[0].rect, ends[1].rect, _NEAREST_DETOURS)
    return any(all(_is_free(stretch, arrow) for stretch in pairwise(way)) for way in ways)


def _is_free(stretch: Segment, arrow: DrawnArrow) -> bool:
    graph = arrow.graph
    ends = [graph.nodes[id].rect for id in arrow.edge.ends]
    room = box_around(stretch).grown(_CLEARANCE)
    near = list(arrow.rendering.everything.touching(room))
    nodes = (graph.nodes[id] for id in near if id in graph.nodes)
    steps = (node.rect for node in nodes if node.kind == "step")
    if any(step.touches(room) and not any(map(step.holds, ends)) for step in steps):
        return False
    others = (graph.edges[id] for id in near if id in graph.edges and id != arrow.edge.id)
    routes = map(arrow.rendering.route, others)
    return all(length_along(stretch, route) <= _LONGEST_CROSSING for route in routes)
