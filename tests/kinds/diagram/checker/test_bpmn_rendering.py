"""No change to a right BPMN answer passes if the real app then draws a wrong picture."""

from random import Random

import pytest

from tests.boards import client_on, world
from tests.kinds.diagram.apps.bpmn_models import ORDERS, rewritten
from tests.kinds.diagram.checker.bpmn_rendering import Renderer, passes, try_changes

GOAL = world(
    ORDERS,
    {"exists": {"label": "Wait", "shape": "intermediate_catch_event"}},
    {"styled": {"step": "Wait", "event": "timer"}},
    {"exists": {"label": "Call"}},
    {"connected": {"from": "Remind", "to": "Wait", "label": "later"}},
    {"connected": {"from": "Wait", "to": "Call"}},
    app="bpmn",
)


@pytest.fixture(scope="module")
def answer(owner):
    client = client_on(owner, GOAL)
    timer = {"shape": "intermediate_catch_event", "event": "timer"}
    client.act("add_step", {"label": "Wait", "x": 520, "y": 402} | timer)
    client.act("add_step", {"label": "Call", "x": 640, "y": 380})
    client.act("connect", {"from": "Remind", "to": "Wait", "label": "later"})
    client.act("connect", {"from": "Wait", "to": "Call"})
    assert client.finish().passed
    return owner.record(client.id).export


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        ('bpmnElement="new_2"', 'bpmnElement="new_2" bioc:stroke="white"', "has lost its label"),
        ('x="640" y="380"', 'x="490" y="380"', "new_1 has lost its body"),
        ('x="350" y="152"', 'x="350" y="340"', "paid has its label"),
    ],
)
def test_the_renderer_sees_what_is_wrong_and_the_checker_fails_it(
    owner, page, answer, old, new, flaw
):
    colours = b'<definitions xmlns:bioc="http://bpmn.io/schema/bpmn/biocolor/1.0" '
    if b"xmlns:bioc" not in answer:
        answer = answer.replace(b"<definitions ", colours)
    wrong = rewritten(answer, old, new)
    assert flaw in " ".join(Renderer(owner, page, answer).flaws(wrong, ["new_2", "paid"]))
    assert not passes(GOAL, wrong)


@pytest.mark.parametrize("singles", [100, pytest.param(250, marks=pytest.mark.slow)])
def test_whatever_passes_is_drawn_right(owner, page, answer, singles):
    renderer = Renderer(owner, page, answer)
    ids = ["new_1", "new_2", "new_3", "paid", "yes", "deliver"]
    tally = try_changes(GOAL, renderer, answer, ids, Random(1), singles=singles, pairs=10)
    assert not tally.wrong, "\n".join(tally.wrong)
    assert singles / 20 < tally.passed < tally.tried / 2
