"""Small boards, worlds and sessions of our own making."""

import json
from itertools import pairwise

from google.protobuf.json_format import ParseDict

from practonaut.kinds.diagram.apps.excalidraw.composing import compose, straight_route
from practonaut.kinds.diagram.board.items import board_of
from practonaut.kinds.diagram.tools.replies import board_json
from practonaut.v1.board_pb2 import Arrow, Frame, Step
from practonaut.v1.host_pb2 import SCRATCH, Settings
from practonaut.v1.world_pb2 import World

ADD_A_STEP = ({"exists": {"label": "Never added"}},)


def step(id, x=0, y=0, **fields):
    defaults = {"label": id, "shape": "rectangle", "width": 160, "height": 70}
    return Step(id=id, x=x, y=y, **defaults | fields)


def text(id, x, y, **fields):
    return step(id, x, y, **{"shape": "text", "width": 80, "height": 25} | fields)


def frame(id, x, y, width, height):
    return Frame(id=id, name=id, x=x, y=y, width=width, height=height)


def arrow(start, end, **fields):
    defaults = {"id": f"{start.id}-{end.id}", "source": start.id, "target": end.id, "heads": "end"}
    return Arrow(**defaults | {"points": straight_route(start, end)} | fields)


def chain(count):
    """`count` steps S0, S1, ... in rows of 25, each with an arrow to the next in its row."""
    steps = [step(f"S{n}", n % 25 * 240, n // 25 * 160) for n in range(count)]
    return [*steps, *(arrow(a, b) for a, b in pairwise(steps) if a.y == b.y)]


def drawing(*items):
    return compose(board_of(items))


def edited(document, change):
    """The document after `change` has had its elements, by id."""
    data = json.loads(document)
    elements = {element["id"]: element for element in data["elements"]}
    change(elements)
    return json.dumps(data | {"elements": list(elements.values())}).encode()


def with_new_ids(document):
    """The same drawing, with ids that sort the other way round."""
    data = json.loads(document)
    names = {element["id"] for element in data["elements"]}
    names |= {group for element in data["elements"] for group in element.get("groupIds") or ()}
    new = {name: f"z{len(names) - number}" for number, name in enumerate(sorted(names))}
    keys = ("id", "elementId", "containerId", "frameId", "groupIds", "boundElementIds")

    def renamed(value, key=""):
        if isinstance(value, dict):
            return {key: renamed(one, key) for key, one in value.items()}
        if isinstance(value, list):
            return [renamed(one, key) for one in value]
        return new.get(value, value) if key in keys else value

    return json.dumps(data | {"elements": renamed(data["elements"])}).encode()


def world(document, *conditions, app="excalidraw", **guard):
    made = World(task="test", title="Test", app=app, language="en", prompt="Do.", document=document)
    numbered = [{"id": f"c{n}"} | one for n, one in enumerate(conditions or ADD_A_STEP, 1)]
    ParseDict({"conditions": numbered} | ({"guard": guard} if guard else {}), made.goal)
    return made


def client_on(owner, on, **settings):
    """An agent's client, on a world or on a bare document."""
    chosen = Settings(**{"purpose": SCRATCH} | settings)
    return owner.as_agent(owner.open(on if isinstance(on, World) else world(on), chosen))


def seen(client, **narrowing):
    return {"steps": [], "arrows": []} | board_json(client.observe(**narrowing).board)


def exported(owner, client):
    return {one["id"]: one for one in json.loads(owner.export(client.id).data)["elements"]}


def unmet(verdict):
    return [finding.id for finding in verdict.conditions if not finding.met]


def classes(verdict):
    return [error.kind for error in verdict.errors]
