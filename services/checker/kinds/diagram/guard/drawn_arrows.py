"""An arrow together with the rendering that shows it, for the guards of routes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge, Graph
from practonaut.kinds.diagram.board.polylines import Point, distance_to_area
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering


class DrawnArrow(NamedTuple):
    """An arrow in one rendering."""

    edge: Edge
    graph: Graph
    rendering: Rendering

    @property
    def line(self) -> Sequence[Point]:
        return self.rendering.route(self.edge)

    @property
    def bound_ends(self) -> list[tuple[str, Sequence[Point]]]:
        """Each step that it is bound to, with the route as it leads away from there."""
        line = self.line
        ends = (self.edge.source, line), (self.edge.target, line[::-1])
        return [(id, away) for id, away in ends if id]

    @property
    def headed_ends(self) -> list[tuple[str, Sequence[Point]]]:
        if self.edge.heads == "both":
            return self.bound_ends
        return self.bound_ends[-1:] if self.edge.heads == "end" and self.edge.target else []

    def outline(self, step: str) -> Sequence[Point]:
        return self.rendering.drawn(step).line

    def gap(self, step: str, point: Point) -> float:
        return distance_to_area(self.outline(step), point)

    def has_bends_of(self, other: "DrawnArrow") -> bool:
        return are_alike(self.edge.points[1:-1], other.edge.points[1:-1])

    def has_route_of(self, other: "DrawnArrow") -> bool:
        return are_alike(self.line, other.line)

    def has_tip_at(self, point: Point) -> bool:
        return min(math.dist(point, self.line[0]), math.dist(point, self.line[-1])) <= TOLERANCE


def are_alike(points: Sequence[Point], others: Sequence[Point], within: float = TOLERANCE) -> bool:
    return len(points) == len(others) and any(
        all(math.dist(a, b) <= within for a, b in zip(points, way, strict=True))
        for way in (others, others[::-1])
    )
