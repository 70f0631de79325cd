"""The Gymnasium environment."""

import json
import shutil
import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import practonaut
from practonaut.base.errors import BadInput
from practonaut.gym.episodes import episode_budget
from practonaut.report.format import Setup
from practonaut.report.terms import settings_for
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import LIBRARY

ENV = "practonaut.gym:Practonaut-v0"
TASK = "excalidraw/connect"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}
FINISH = {"name": "finish"}


@pytest.mark.parametrize(
    "options",
    [
        {"task": TASK, "lang": "de"},
        {"task": "bpmn/rename-task", "dense": True},
        {"task": TASK, "interface": "pixels"},
        {"task": "challenge/untangle-2"},
    ],
)
def test_check_env_passes(options):
    with gymnasium.make(ENV, render_mode="rgb_array", **options) as env:
        check_env(env.unwrapped)
        env.reset(seed=0)
        assert env.render().shape == (720, 1280, 3)


def rewards(env, *actions):
    env.reset(seed=0)
    return [env.step(action)[1:3] for action in actions]


def test_the_reward_comes_at_finish_or_when_the_budget_is_spent():
    with gymnasium.make(ENV, task=TASK, max_actions=3) as env:
        assert rewards(env, json.dumps(CONNECT), {"name": "check_result"}, FINISH) == [
            (0, False),
            (0, False),
            (1, True),
        ]
        assert rewards(env, FINISH) == [(0, True)]
        assert rewards(env, "garbage", CONNECT, None) == [(0, False), (0, False), (1, True)]
        assert rewards(env, *[{"name": "observe"}] * 12)[-1] == (0, True)


@pytest.mark.parametrize("interface", ["actions", "pixels"])
def test_an_unreadable_action_is_counted_and_told_the_form(interface):
    with gymnasium.make(ENV, task=TASK, interface=interface, max_actions=1) as env:
        env.reset(seed=0)
        *_, terminated, _, info = env.step("connect Request to Approve")
    assert (terminated, "as a dict or as JSON text" in info["result"]) == (True, True)


def test_the_dense_reward_pays_progress_and_no_cycle_gains_anything():
    harm = {"name": "delete_step", "params": {"id": "Archive"}}
    with gymnasium.make(ENV, task=TASK, dense=True) as env:
        paid = rewards(
            env,
            {"name": "observe"},
            CONNECT,
            harm,
            {"name": "undo"},
            {"name": "reset"},
            CONNECT,
            FINISH,
        )
    assert [reward for reward, _ in paid] == [0, 1, -1, 1, -1, 1, 0]


def test_the_score_can_be_the_reward_and_hidden_conditions_pay_only_at_the_end(tmp_path):
    task = shutil.copytree(LIBRARY / "excalidraw/connect", tmp_path / "task")
    fields = json.loads((task / "world/world.json").read_text())
    fields["conditions"].append({"exists": {"label": "Never added"}})
    for hidden, dense, paid in (
        (False, False, [0, 0.5]),
        (False, True, [0.5, 0]),
        (True, True, [0, 0.5]),
    ):
        (task / "world/world.json").write_text(json.dumps(fields | {"hide_conditions": hidden}))
        with gymnasium.make(ENV, task=task, reward="score", dense=dense) as env:
            assert [reward for reward, _ in rewards(env, CONNECT, FINISH)] == paid


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_envs_keep_umlauts_and_their_own_boards(mode):
    gymnasium.make(ENV, task=TASK).reset()
    envs = gymnasium.make_vec(
        ENV, num_envs=2, vectorization_mode=mode, task="excalidraw/decision", lang="de"
    )
    observations, _ = envs.reset(seed=[0, 1])
    assert ("Prüfen" in observations[0], "Bewerten" in observations[1]) == (True, True)
    observations, *_ = envs.step(
        (json.dumps({"name": "add_step", "params": {"label": "完"}}), "garbage")
    )
    assert ["完" in one for one in observations] == [True, False]
    envs.close()


def test_a_tasks_budget_on_pixels_is_the_same_in_a_session_an_episode_and_a_bench():
    world = instance_of(TASK).world
    with practonaut.open_session(TASK, interface="pixels", budget="task") as session:
        in_session = session.observe().budget.actions
    setup = Setup.model_construct(
        interface="pixels", max_actions=None, max_checks=None, timeout=None, hide_conditions=False
    )
    in_bench = settings_for(setup, world).budget.actions
    assert (in_session, episode_budget(world, "pixels")["actions"], in_bench) == (200, 200, 200)


def test_gymnasium_finds_the_environment_after_the_python_api_was_used():
    making = f"gymnasium.make({ENV!r}, task={TASK!r})"
    program = f"import practonaut; practonaut.Session; import gymnasium; {making}"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_reset_changes_the_task_and_refuses_other_options():
    other = "excalidraw/recolor"
    with gymnasium.make(ENV, task=TASK) as env:
        _, info = env.reset(seed=0, options={"task": other, "lang": "de"})
        assert info["prompt"] == instance_of(other, 0, "de").world.prompt
        with pytest.raises(BadInput, match="tsk"):
            env.reset(options={"tsk": TASK})
        with pytest.raises(BadInput, match="nothing"):
            env.reset(options={"task": "excalidraw/nothing"})
        assert env.reset(seed=0)[1] == info


def test_a_budget_of_no_actions_is_refused():
    with pytest.raises(BadInput, match="max_actions"):
        gymnasium.make(ENV, task=TASK, max_actions=0)
