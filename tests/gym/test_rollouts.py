"""What the adapters for trainers share, and environments that draw from many tasks."""

import gc
import json

import gymnasium
import pytest

from practonaut.base.errors import Unavailable
from practonaut.client.tools import Reply, Tools
from practonaut.gym.rollouts import Rollout, dataset_rows
from practonaut.v1.host_pb2 import SCRATCH
from tests.models import CONNECT

TASK = "excalidraw/connect"
TASKS = [TASK, "excalidraw/recolor", "bpmn/rename-task"]


@pytest.fixture
def new_sessions(owner):
    def ids():
        return {session.id for session in owner.sessions(purposes=[SCRATCH])}

    before = ids()
    return lambda: ids() - before


def test_a_dataset_has_a_row_for_each_distinct_instance():
    rows = dataset_rows(TASKS, seeds=5)
    assert [(row["task"], row["seed"]) for row in rows] == [(t, s) for t in TASKS for s in range(3)]
    assert rows[1]["prompt"][0]["content"].startswith('Draw an arrow from "Commit" to "Build".')


@pytest.mark.parametrize(("calls", "reward"), [([CONNECT], 1), ([("act", "{")], 0)])
def test_a_rollout_is_judged_as_it_stands_and_its_session_is_then_gone(new_sessions, calls, reward):
    rollout = Rollout(TASK)
    for call in calls:
        rollout.call(*call)
    assert len(new_sessions()) == 1
    assert (rollout.reward(), new_sessions()) == (reward, set())


def test_a_rollout_that_is_dropped_leaves_no_session(new_sessions):
    Rollout(TASK).call("observe", {})
    gc.collect()
    assert new_sessions() == set()


def test_an_outage_is_never_a_reward_of_nothing(new_sessions, monkeypatch):
    rollout = Rollout(TASK)
    outage = Reply({"error": {"code": "engine_unavailable", "message": "The app is down."}})
    monkeypatch.setattr(Tools, "call", lambda *_: outage)
    rollout.call(*CONNECT)
    with pytest.raises(Unavailable, match="The app is down"):
        rollout.reward()
    assert new_sessions() == set()


def test_only_a_rollout_on_pixels_gets_pictures():
    on_actions = Rollout(TASK)
    assert "look" not in json.dumps([tool["function"]["name"] for tool in on_actions.tool_schemas])
    assert on_actions.call("look", {})[1] is None
    assert Rollout(TASK, interface="pixels").call("screenshot", {})[1].size == (1280, 720)


def test_one_gymnasium_environment_draws_from_many_tasks_by_its_seed(new_sessions):
    with gymnasium.make("practonaut.gym:Practonaut-v0", task=TASKS) as env:
        drawn = [env.reset(seed=seed)[1]["task"] for seed in (0, 1, 5, 0)]
    assert (set(drawn), drawn[-1], new_sessions()) == (set(TASKS), drawn[0], set())
