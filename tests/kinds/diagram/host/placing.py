"""Actions that leave the place to the host, and what is wrong with the places it chose."""

from itertools import combinations

import pytest
import shapely

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE

both_modes = pytest.mark.parametrize("mode", [REAL_ENGINE, MODEL_ONLY])


def flaws(client):
    """Steps that overlap, and arrows that run through a step."""
    board = client.observe(points=True).board
    boxes = {one.id: shapely.box(*Rect.of(one)) for one in board.steps}
    found = [(a, b) for a, b in combinations(boxes, 2) if boxes[a].intersects(boxes[b])]
    for one in board.arrows:
        line = shapely.LineString(list(zip(one.points[0::2], one.points[1::2], strict=True)))
        others = boxes.keys() - {one.source, one.target}
        found += [(one.id, id) for id in others if line.intersects(boxes[id])]
    return found


def add(label, **more):
    return "add_step", {"label": label, **more}


def connect(source, target):
    return "connect", {"from": source, "to": target}
