"""The Python API, Gymnasium, Inspect and the examples."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import threading

import aiohttp
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import practonaut
from practonaut.base.errors import BadInput
from practonaut.gym.episodes import episode_budget
from practonaut.report.format import Setup
from practonaut.report.terms import settings_for
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import LIBRARY
from tests.commands import PRACTONAUT, ROOT, run

ENV = "practonaut.gym:Practonaut-v0"
TASK = "excalidraw/connect"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}
FINISH = {"name": "finish"}


def example(name, *arguments):
    return subprocess.check_output(
        [sys.executable, ROOT / "examples" / name, *map(str, arguments)], text=True
    )


def test_a_session_is_deleted_on_close_unless_kept(owner):
    with practonaut.open_session(TASK) as gone, practonaut.open_session(TASK, keep=True) as kept:
        gone.act(**CONNECT)
        assert gone.check().passed
    assert owner.info(kept.id).revision == 0
    with pytest.raises(BadInput, match="no session"):
        owner.info(gone.id)


def test_a_fork_branches_at_any_revision_and_outlives_its_parent():
    with practonaut.open_session(TASK) as parent:
        parent.act(**CONNECT)
        parent.act("delete_step", {"id": "Archive"})
        start = parent.fork(0)
        solved = parent.fork(1)
        spoilt = parent.fork()
    assert [one.check().passed for one in (start, solved, spoilt)] == [False, True, False]
    spoilt.undo()
    start.act(**CONNECT)
    assert all(one.finish().passed for one in (start, solved, spoilt))


def test_a_batch_takes_pairs_and_the_form_of_the_tools():
    with practonaut.open_session(TASK, budget={"actions": 9}) as session:
        assert session.act_batch([CONNECT, ("add_step", {"label": "N"})]).revision == 2
        for entry in "connect", {"params": {}}, CONNECT | {"label": "yes"}:
            with pytest.raises(practonaut.Refusal, match="Each action of a batch"):
                session.act_batch([entry])
        assert session.observe().budget.actions == 4


def test_numpys_numbers_are_numbers_and_truth_values_are_not():
    with practonaut.open_session(TASK) as session:
        place = {"label": "N", "x": np.int64(900), "y": np.float32(700.5)}
        [step] = session.act("add_step", place).changed.put.steps
        assert (step.x, step.y) == (900, 700.5)
        assert not session.call("observe", {"page": np.int64(1)}).is_error
        for truth in True, np.True_:
            with pytest.raises(practonaut.Refusal, match="x must be a number"):
                session.act("add_step", place | {"x": truth})


def test_null_leaves_an_optional_parameter_out_and_fills_no_required_one():
    with practonaut.open_session(TASK) as session:
        session.act("add_step", {"label": "N", "fill": "red", "x": None, "frame": None})
        restyled = session.act("set_style", {"id": "N", "shape": "ellipse", "fill": None})
        assert [(one.shape, one.fill) for one in restyled.changed.put.steps] == [("ellipse", "red")]
        for name, params, hint in (
            ("set_style", {"id": "N", "fill": None}, "Give what to set: set_style.id, shape"),
            ("rename_step", {"id": "N", "label": None}, "label must be a text"),
            ("add_arrow", {}, "The actions are: .* connect,"),
        ):
            with pytest.raises(practonaut.Refusal, match=hint):
                session.act(name, params)


@pytest.mark.parametrize(
    "wrong",
    [
        {"seed": "1"},
        {"seed": None},
        {"interface": "pixel"},
        {"budget": "tsk"},
        {"budget": 20},
        {"budget": {"action": 20}},
        {"budget": {"actions": -1}},
        {"hide_conditions": "no"},
    ],
    ids=str,
)
def test_a_wrong_option_is_named(wrong):
    with pytest.raises(BadInput, match=next(iter(wrong))):
        practonaut.open_session(TASK, **wrong)


def test_a_wrong_argument_is_named_and_a_document_may_be_text():
    with practonaut.open_session(TASK, seed=np.int64(0), interface="file") as session:
        for method, name in (
            (session.fork, "revision"),
            (session.observe, "page"),
            (session.export, "format"),
        ):
            with pytest.raises(BadInput, match=name):
                method(**{name: "1"})
        session.submit(session.export().decode().replace("Archive", "Ablage"))
        assert "Ablage" in [step.label for step in session.observe().board.steps]
    with pytest.raises(BadInput, match="max_actions"):
        gymnasium.make(ENV, task=TASK, max_actions=0)


def test_the_async_api_runs_sessions_side_by_side():
    async def episode():
        async with practonaut.open_async_session(TASK) as session, session.fork() as branch:
            await branch.act(**CONNECT)
            return (await session.check()).passed, (await branch.finish()).passed

    async def many():
        return await asyncio.gather(*(episode() for _ in range(8)))

    assert asyncio.run(many()) == [(False, True)] * 8


def test_calls_on_an_async_session_run_in_the_order_in_which_they_start():
    async def episode():
        async with practonaut.open_async_session(TASK) as session:
            adds = [session.act("add_step", {"label": f"N{n}"}) for n in range(20)]
            *changes, branch, _, verdict = await asyncio.gather(
                *adds, session.reset(), session.fork(), session.act(**CONNECT), session.finish()
            )
            async with branch:
                revisions = [one.revision for one in (*changes, await branch.observe())]
            return revisions, verdict.passed

    assert asyncio.run(episode()) == ([*range(1, 22), 21], True)


def test_a_cancelled_call_takes_effect_if_it_has_begun_and_is_dropped_if_not():
    begun = threading.Event()
    go_on = threading.Event()

    def slowly():
        begun.set()
        go_on.wait(30)
        yield "connect", CONNECT["params"]

    async def episode():
        async with practonaut.open_async_session(TASK) as session:
            running = asyncio.create_task(session.act_batch(slowly()))
            waiting = asyncio.create_task(session.act("delete_step", {"id": "Archive"}))
            last = asyncio.create_task(session.finish())
            await asyncio.to_thread(begun.wait)
            running.cancel()
            waiting.cancel()
            # The time in which `finish` would overtake.
            await asyncio.wait([last], timeout=0.3)
            go_on.set()
            return await last

    assert asyncio.run(episode()).passed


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


@pytest.fixture
def inspect(tmp_path, monkeypatch):
    """Runs `practonaut/bench` with a model that makes the given calls, and then stops."""
    from inspect_ai import eval as evaluate
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    def samples(*calls, message_limit=None, **task_args):
        def scripted(messages, tools, *_):
            assert next(one for one in tools if one.name == "act").parameters.required
            output = ModelOutput.from_content("mockllm", "Done.")
            if to_make := calls[len(messages) // 2 :]:
                output = ModelOutput.for_tool_call("mockllm", *to_make[0])
            return output.model_copy(update={"usage": ModelUsage()})

        [log] = evaluate(
            "practonaut/bench",
            get_model("mockllm/model", custom_outputs=scripted),
            task_args={"tasks": TASK} | task_args,
            message_limit=message_limit,
            log_dir=str(tmp_path),
            display="none",
        )
        assert log.status == "success", log.error
        return log.samples

    return samples


def test_inspect_runs_our_tasks_and_our_checker_scores_them_also_at_a_limit(inspect):
    samples = inspect(("act", CONNECT), *[("observe", {})] * 9, seeds=4, message_limit=6)
    assert [sample.scores["verdict"].value for sample in samples] == ["C", "I", "I"]
    assert samples[0].limit.type == "message"
    with pytest.raises(BadInput, match='"actions" or "pixels"'):
        inspect(interface="file")


def test_inspect_reads_and_counts_calls_as_mcp_does(inspect):
    calls = [
        ("act", CONNECT | {"params": json.dumps(CONNECT["params"])}),
        ("act", {"name": "fly", "params": {}}),
        ("act", {"name": "connect"}),
        ("observe", {"page": "1", "ids": '["s2"]', "near": None}),
    ]
    [sample] = inspect(*calls)
    told = [one for one in sample.messages if one.role == "tool"]
    replies = [json.loads(one.error.message if one.error else one.text) for one in told]
    with practonaut.open_session(TASK, budget={"actions": 50}) as session:
        assert replies == [session.call(*call).data for call in calls]
    assert (replies[-1]["budget"], sample.scores["verdict"].value) == ({"actions": 47}, "C")


def test_openenv_is_served_in_its_wire_format():
    async def episode(url):
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{url}/ws") as socket:
            assert (await (await http.get(f"{url}/health")).json())["status"] == "healthy"
            assert (await http.get(f"{url.rpartition('/')[0]}/health")).status == 404
            answers = []
            for kind, data in (
                ("step", CONNECT),
                ("reset", {"seed": 0}),
                ("step", CONNECT),
                ("step", FINISH),
                ("state", None),
            ):
                await socket.send_json({"type": kind, "data": data})
                answers.append(await socket.receive_json())
            return answers

    with subprocess.Popen(
        [PRACTONAUT, "openenv", "--task", TASK], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            early, _, acted, finished, state = asyncio.run(
                episode(server.stdout.readline().strip())
            )
        finally:
            server.terminate()
    assert (
        early["type"],
        acted["data"]["done"],
        finished["data"]["reward"],
        state["data"]["step_count"],
    ) == ("error", False, 1, 2)


def test_a_right_answer_passes_on_a_terminal_that_cannot_show_its_labels(tmp_path):
    task = "excalidraw/decision"
    with practonaut.open_session(task, lang="de") as session:
        session.act_batch(move.model_dump() for move in instance_of(task, 0, "de").oracle.reference)
        (file := tmp_path / "answer.excalidraw").write_bytes(session.export())
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert r"Pr\xfcfen" in run("check", task, file, "--lang", "de", env=ascii_only).stdout


def test_the_grpc_example_passes(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", PRACTONAUT.rpartition("/")[0], prepend=":")
    run("tasks", "export", TASK, "--out", tmp_path)
    assert example("grpc_client.py", tmp_path / "world") == "passed: True\n"


def test_the_tree_search_example_finds_a_solution():
    assert "('connect', {'from': 'Ticket', 'to': 'Support'})" in example("tree_search.py")


@pytest.mark.slow
def test_the_learning_example_beats_chance_on_instances_that_it_never_saw():
    first, *_, last = (float(line.split()[1]) for line in example("learn_policy.py").splitlines())
    assert first < 0.1
    assert last > 0.5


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


def test_the_python_api_does_not_import_gymnasium():
    program = "import sys, practonaut; practonaut.Session; sys.exit('gymnasium' in sys.modules)"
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
