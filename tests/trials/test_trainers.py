"""TRL, verl and verifiers themselves, each in its own environment, with a real small model."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from practonaut.client.owner import Owner
from practonaut.client.toolset import tools_for
from practonaut.v1.host_pb2 import ACTIONS, SCRATCH
from tests.commands import PRACTONAUT, ROOT, openenv_server
from tests.models import CONNECT, FINISH, Says, model_server
from tests.trials.conftest import TOOLS

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

EXAMPLES = ROOT / "examples"


@pytest.fixture
def python_of(offline, own_home, monkeypatch):
    """Runs a trainer's Python on this clone, and then checks that it has left no session."""
    monkeypatch.setenv("HF_HOME", str(TOOLS / "huggingface"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(EXAMPLES / "verl")]))

    def python_of(trainer, *arguments):
        output = subprocess.check_output([TOOLS / trainer / "bin/python", *arguments], text=True)
        with Owner(own_home) as owner:
            assert owner.sessions(purposes=[SCRATCH]) == []
        return output

    return python_of


def labels_in(bench):
    boards = "".join(file.read_text() for file in bench.glob("instances/*/world/*.excalidraw"))
    return set(re.findall(r'"(?:originalText|name)": ?"([^"]+)"', boards))


def test_a_small_model_learns_from_the_oracle_and_then_takes_steps_of_grpo(python_of, tmp_path):
    out = tmp_path / "out"
    python_of("trl", EXAMPLES / "fine_tune/fine_tune.py", out)
    before, after = (
        json.loads((out / bench / "report.json").read_text())["summary"]
        for bench in ("before", "after")
    )
    assert before["scored"] == after["scored"] == 15
    assert after["passed"] >= before["passed"] + 8
    assert len(labels_in(out / "after")) > 30
    assert labels_in(out / "after") & labels_in(out / "oracle") == set()

    python_of("trl", EXAMPLES / "fine_tune/grpo.py", out / "SmolLM2-135M-tuned", out / "grpo")
    *steps, _ = json.loads((out / "grpo/trainer_state.json").read_text())["log_history"]
    assert len(steps) == 4
    assert any(0 < step["reward"] < 1 and step["grad_norm"] > 0 for step in steps)


TRL_TOOLS = """
import json
from transformers.utils import get_json_schema
from practonaut.gym.trl import dataset, environments, grpo_config

rows = dataset("bpmn/rename-task")
environment = environments(rows)["bpmn"]()
environment.reset(**rows[0])
names = [name for name in vars(type(environment)) if not name.startswith("_")]
tools = {name: get_json_schema(getattr(environment, name))["function"] for name in names}
room = grpo_config(use_cpu=True, bf16=False).max_completion_length
print(json.dumps([tools, environment.act(nme="x"), environment.get_reward(), room]))
"""


def test_trl_describes_our_tools_as_mcp_does_and_leaves_wrong_calls_to_the_session(python_of):
    tools, refusal, reward, room = json.loads(python_of("trl", "-c", TRL_TOOLS))
    tools["reset"] = tools.pop("start_over")
    offered = tools_for("bpmn", ACTIONS)
    assert offered.keys() - tools.keys() == {"look"}
    for name, described in tools.items():
        schema = offered[name].schema
        assert described["description"] == offered[name].description
        assert described["parameters"]["properties"].keys() == schema["properties"].keys()
        assert described["parameters"].get("required") == schema.get("required")
    assert ("Did you mean" in refusal, reward) == (True, 0)
    assert room > 16_000


def test_verls_loop_makes_every_call_cuts_no_reply_and_rewards_a_right_answer_alone(python_of):
    wrong = "act", {"name": "connect", "params": {"from": "Approve", "to": "Request"}}
    scripts = [[[("observe", {}), call], [FINISH], []] for call in (CONNECT, wrong)]
    [template] = TOOLS.glob("trl/lib/*/site-packages/trl/chat_templates/qwen2_5.jinja")
    output = python_of(
        *("verl", ROOT / "tests/trials/scripted_verl.py", EXAMPLES / "verl/agent_loops.yaml"),
        *(template, json.dumps(scripts)),
        "data.max_prompt_length=4096 data.max_response_length=8192",
    )
    right, wrong, with_defaults = json.loads(output.splitlines()[-1])
    assert (right["reward"], wrong["reward"]) == (1, 0)
    assert '"name": "act_batch"' in right["prompt"]
    replies = re.findall(r"<tool_response>\s*(.*?)\s*</tool_response>", right["response"], re.S)
    observed, acted, finished = map(json.loads, replies)
    assert (len(observed["board"]["steps"]), acted["revision"], finished["passed"]) == (4, 1, True)
    assert "data.max_response_length" in with_defaults


def test_verifiers_scores_a_model_through_openenv(offline, tmp_path, monkeypatch):
    def solve_two_of_three(request):
        shown = json.loads(request["messages"][-1]["content"])
        assert "connect" in shown["action_schema"]["properties"]["name"]["enum"]
        start, end = re.findall('"(.+?)"', shown["observation"]["task"]["prompt"])
        if shown["observation"]["revision"] or start == "Invoice":
            return Says(json.dumps({"name": "finish"}))
        return Says(json.dumps({"name": "connect", "params": {"from": start, "to": end}}))

    # It has uv install its harness, which here must find all that it needs on the disk.
    monkeypatch.setenv("PATH", str(Path(PRACTONAUT).parent), prepend=":")
    monkeypatch.setenv("UV_DEFAULT_INDEX", str(TOOLS / "wheels"))
    monkeypatch.setenv("UV_FIND_LINKS", str(TOOLS / "wheels"))
    with (
        model_server(solve_two_of_three) as (model_url, _),
        openenv_server("excalidraw/connect") as url,
    ):
        command = [TOOLS / "verifiers/bin/vf-eval", "@", EXAMPLES / "verifiers/eval.toml"]
        command += ["--env.taskset.base-url", url]
        command += ["--client.base-url", f"{model_url}/v1", "--model", "script"]
        subprocess.run(command, cwd=tmp_path, check=True)
    [traces] = tmp_path.rglob("traces.jsonl")
    episodes = map(json.loads, traces.read_text().splitlines())
    rewards = [episode["traces"][0]["rewards"]["openenv_reward"]["score"] for episode in episodes]
    assert sorted(rewards) == [0, 1, 1]
