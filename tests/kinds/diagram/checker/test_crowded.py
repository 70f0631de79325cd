"""A crowded BPMN model excuses no route that an action could have avoided."""

import pytest

from practonaut.worlds.instances import instance_of
from tests.boards import client_on, world
from tests.kinds.diagram.checker.judged import verdict_on_file, with_last_route
from tests.kinds.diagram.checker.test_misleading import assert_told

FLOW = {"from": "Check request", "to": "Grant request"}


@pytest.fixture(scope="module")
def crowded(owner):
    """A task whose flow has a gateway in its way and no plain way round, and an action's answer."""
    client = client_on(owner, instance_of("bpmn/label-branches").world)
    client.act("add_step", {"label": "Above", "x": 490, "y": -37})
    client.act("move_step", {"id": "Reject request", "x": 490, "y": 157})
    task = world(owner.export(client.id).data, {"connected": FLOW}, app="bpmn")
    client = client_on(owner, task)
    client.act("connect", FLOW)
    return task, owner.export(client.id).data.decode()


def test_the_winding_route_of_an_action_passes(crowded):
    task, document = crowded
    assert_told(verdict_on_file(task, document.encode()), None)


@pytest.mark.parametrize(
    "points",
    [
        pytest.param([(290, 100), (490, 100)], id="through the gateway"),
        pytest.param(
            [(290, 100), (365, 100), (390, 75), (415, 100), (490, 100)], id="along its outline"
        ),
        pytest.param(
            [(240, 140), (240, 170), (390, 170), (390, 132), (490, 132)], id="up another flow"
        ),
    ],
)
def test_a_route_that_hides_in_the_crowd_fails(crowded, points):
    task, document = crowded
    verdict = verdict_on_file(task, with_last_route(document, points))
    assert {error.kind for error in verdict.errors} == {"crossing"}
