"""Which step the tip of an arrow seems to be at, whatever it is attached to."""

from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.graph import Graph, Node
from practonaut.kinds.diagram.board.polylines import Point
from practonaut.kinds.diagram.board.rects import Rect

# In pixels: how far outside a step, and how far inside it, a tip is still at the step.
AT_A_STEP = 20
_DEEPEST = 60


class StepsAtTips:
    """Called with a point, it gives the steps that the point is at, the likeliest first."""

    def __init__(self, graph: Graph, reach: float = AT_A_STEP) -> None:
        self._reach = reach
        self._index = BoxIndex((step.rect, step) for step in graph.steps)

    def __call__(self, point: Point) -> list[Node]:
        near = [
            step
            for step in self._index.touching_in_order(Rect(*point, *point).grown(self._reach))
            if step.rect.distance_to(point) <= self._reach
            and step.rect.grown(-_DEEPEST).distance_to(point) > 0
        ]
        return sorted(near, key=lambda step: (step.rect.distance_to(point), step.rect.area))
