"""Several inputs in one call, with one screenshot at its end."""

from practonaut.base import limits
from practonaut.v1.world_pb2 import Budget
from tests.boards import drawing, step

START = drawing(step("A"))
WRITING = [
    {"name": "click", "params": {"x": 700, "y": 620, "count": 2}},
    {"name": "type", "params": {"text": "Hello!", "x": None}},
    {"name": "key", "params": {"keys": "Backspace Escape"}},
]
OFF_SCREEN = {"name": "click", "params": {"x": 2000, "y": 5}}


def test_a_batch_does_and_costs_what_its_inputs_do_one_by_one(screen_on):
    together, apart = (screen_on(START, budget=Budget(actions=10)) for _ in range(2))
    reply = together.send("input_batch", inputs=WRITING)
    for one in WRITING:
        last = apart.send(one["name"], **one["params"])
    assert reply.data == last.data
    assert reply.data["budget"] == {"actions": 6}
    assert reply.picture.data.startswith(b"\x89PNG")
    assert together.labels() == apart.labels() == ["A", "Hello"]


def test_a_batch_stops_at_a_refusal_and_shows_how_far_it_got(screen_on, monkeypatch):
    screen = screen_on(START, budget=Budget(actions=7))
    reply = screen.tools.call("input_batch", {"inputs": [*WRITING, OFF_SCREEN, *WRITING]})
    assert reply.data["done"] == 3
    assert reply.data["error"]["message"].startswith("The batch stopped at input 4.")
    assert reply.picture
    assert screen.labels() == ["A", "Hello"]
    assert screen.send("screenshot").data["budget"] == {"actions": 2}

    monkeypatch.setattr(limits, "BATCH_SECONDS", -1)
    late = screen.tools.call("input_batch", {"inputs": WRITING}).data
    assert (late["done"], late["error"]["code"]) == (1, "limit_exceeded")
    monkeypatch.undo()
    spent = screen.tools.call("input_batch", {"inputs": WRITING}).data
    assert (spent["done"], spent["error"]["code"]) == (1, "budget_exhausted")


def test_a_batch_that_cannot_be_read_does_nothing_and_costs_one_action(screen_on):
    faults = {
        "1 to 50 inputs, and this has 0": [],
        "this has 51": WRITING[:1] * (limits.BATCH_INPUTS + 1),
        'input 4. There is no input "finish"': [*WRITING, {"name": "finish", "params": {}}],
        "input 4. click needs y": [*WRITING, {"name": "click", "params": {"x": 1}}],
        "input 4. input needs params": [*WRITING, {"name": "scroll", "dy": 100}],
        "must be an object": ["click"],
    }
    screen = screen_on(START, budget=Budget(actions=10))
    for cause, inputs in faults.items():
        assert cause in screen.error("input_batch", inputs=inputs)["message"]
    assert screen.send("screenshot").data == {"revision": 0, "budget": {"actions": 4}}


def test_an_argument_that_an_input_does_not_have_is_named(screen_on):
    inputs = [{"name": "click", "params": {"x": 5, "y": 5, "double": True}}]
    assert screen_on(START).send("input_batch", inputs=inputs).data["ignored"] == ["double"]
