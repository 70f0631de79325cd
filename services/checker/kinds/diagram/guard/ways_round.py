"""Whether a right-angled arrow has a plain way round all that lies between its two steps."""

from collections.abc import Iterator
from itertools import pairwise

from practonaut.kinds.diagram.board.polylines import Point, box_around
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.rendering.intersections import Segment, length_along

# Actions try these distances from the steps too, so a way that is free here is open to any agent.
_DETOURS = (30, 60, 100)
_CLEARANCE = 10
# A way round needs its two ends so much further apart than half the larger step.
_LEAST_SPAN = 20
# A line that crosses another lies along it for less than this.
_LONGEST_CROSSING = 10


def has_free_way_round(arrow: DrawnArrow) -> bool:
    ends = [arrow.graph.nodes[id] for id, _ in arrow.bound_ends]
    if [end.kind for end in ends] != ["step", "step"]:
        return False
    ways = _ways_round(ends[0].rect, ends[1].rect)
    return any(all(_is_free(stretch, arrow) for stretch in pairwise(way)) for way in ways)


def _ways_round(source: Rect, target: Rect) -> Iterator[list[Point]]:
    """Each leaves and enters on the same side of both steps."""
    (x0, y0), (x1, y1) = source.centre, target.centre
    for detour in _DETOURS:
        around = Rect.around([source, target]).grown(detour)
        if abs(x1 - x0) >= max(source.width, target.width) / 2 + _LEAST_SPAN:
            yield [(x0, source.top), (x0, around.top), (x1, around.top), (x1, target.top)]
            y = around.bottom
            yield [(x0, source.bottom), (x0, y), (x1, y), (x1, target.bottom)]
        if abs(y1 - y0) >= max(source.height, target.height) / 2 + _LEAST_SPAN:
            yield [(source.left, y0), (around.left, y0), (around.left, y1), (target.left, y1)]
            x = around.right
            yield [(source.right, y0), (x, y0), (x, y1), (target.right, y1)]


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
