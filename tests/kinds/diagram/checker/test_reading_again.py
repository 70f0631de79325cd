"""Building on an earlier reading gives the same as reading from nothing."""

import json
import random

from practonaut.services.checker.kinds.diagram.parsers import read_parts
from tests.boards import arrow, drawing, frame, step, text


def test_a_drawing_reads_the_same_with_or_without_an_earlier_reading():
    a, b, c = step("A", frame="F"), step("B", 300), step("C", 600)
    items = a, b, c, text("T", 0, 300), frame("F", -20, -20, 250, 150)
    document = drawing(*items, arrow(a, b, label="yes"), arrow(b, c))
    start = {one["id"]: one for one in json.loads(document)["elements"]}
    ids = sorted(start)
    chance = random.Random(0)
    changes = [
        lambda other: {"x": chance.randrange(900)},
        lambda other: {"opacity": chance.randrange(100)},
        lambda other: {"text": other, "originalText": other},
        lambda other: {"containerId": chance.choice([other, None])},
        lambda other: {"frameId": chance.choice(["F", other, None])},
        lambda other: {"boundElements": [{"id": other, "type": "text"}] if other < "B" else []},
        lambda other: {"endBinding": {"elementId": other}},
    ]
    for _ in range(40):
        elements = dict(start)
        reading = None
        for _ in range(12):
            id = chance.choice(ids)
            if id in elements and chance.random() < 0.2:
                del elements[id]
            else:
                change = chance.choice(changes)(chance.choice(ids))
                elements[id] = elements.get(id, start[id]) | change
            parts = {f"e:{id}": json.dumps(one) for id, one in elements.items()}
            reading = read_parts("excalidraw", parts, reading)
            assert reading == read_parts("excalidraw", parts)
