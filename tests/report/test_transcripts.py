"""What is kept of all that an agent sent and saw, and the exports that are made of it."""

import json
from pathlib import Path

import pytest

from practonaut.base.errors import BadInput
from practonaut.bench.agents import AgentResult
from practonaut.bench.agents.mcp_client import McpClient
from practonaut.bench.seal.answers import is_answer
from practonaut.bench.transcribing import merged
from practonaut.report.atif import trajectory
from practonaut.report.folder import BenchFolder
from practonaut.report.pages import report_page
from practonaut.report.sft import dataset
from practonaut.report.transcript import ToolCall, Turn
from practonaut.runtime import exchange_log
from tests.benches import run_bench
from tests.commands import ROOT, run
from tests.models import CONNECT
from tests.sft import unseen_refs

TASK = "excalidraw/connect"
MARKUP = "<b id='injected'>Let me connect them.</b>"
CALLS = [
    ("list_actions", {}),
    ("act", {"name": "connect", "params": '{"from": "Request", "to": 7}', "why": None}),
    ("look", {}),
    CONNECT,
]


@pytest.fixture(scope="module")
def talkative(owner):
    """A bench of one run, and the results that its agent got."""
    results = []

    def script(context):
        mcp = McpClient(context, "script")
        results.extend(mcp.result_of(*call) for call in CALLS)
        last = ToolCall(name=CONNECT[0], arguments=CONNECT[1])
        return AgentResult(turns=[Turn(reasoning="Hmm.", text=MARKUP, calls=[last])])

    return run_bench(owner, "oracle", [TASK], script=script), results


def test_each_call_is_kept_as_it_was_sent_and_each_reply_as_it_was_given(talkative):
    plan, results = talkative
    [only] = plan.report.runs
    calls = [call for turn in plan.folder.transcript(only).turns for call in turn.calls]
    assert [(call.name, call.arguments) for call in calls] == CALLS
    assert [call.reply for call in calls] == [result["content"][0]["text"] for result in results]
    assert [call.is_error for call in calls] == [False, True, False, False]
    assert plan.folder.file(only, calls[2].picture).startswith(b"\x89PNG")
    assert is_answer(plan.folder.root / only.folder / "transcript.json")


def test_atif_and_the_page_hold_the_words_and_the_replies(talkative, owner, page, tmp_path):
    plan, results = talkative
    reply = results[-1]["content"][0]["text"]
    step = trajectory(plan.report.runs[0], plan.report, plan.folder)["steps"][-1]
    assert (step["message"], step["reasoning_content"]) == (MARKUP, "Hmm.")
    assert step["observation"]["results"][0]["content"] == reply
    (file := tmp_path / "page.html").write_text(report_page(plan.report, plan.folder, "", owner))
    page.goto(file.as_uri())
    shown = page.locator(".transcript pre").all_text_contents()
    assert (shown[-3], shown[-1]) == (MARKUP, reply)
    assert page.locator(".transcript .picture").count() == 1


def test_a_passing_run_is_a_conversation_with_its_tools_which_the_seal_hides(talkative, tmp_path):
    plan, results = talkative
    run("report", plan.folder.root, "--sft", tmp_path / "runs.jsonl")
    example = json.loads((tmp_path / "runs.jsonl").read_text())
    prompt, *_, acted, reply = example["messages"]
    assert prompt["content"].startswith('Draw an arrow from "Request" to "Approve".')
    call = {"type": "function", "function": {"name": "act", "arguments": CONNECT[1]}}
    words = {"role": "assistant", "content": MARKUP, "reasoning_content": "Hmm."}
    assert acted == words | {"tool_calls": [call]}
    assert reply == {"role": "tool", "name": "act", "content": results[-1]["content"][0]["text"]}
    assert "act" in [tool["function"]["name"] for tool in example["tools"]]
    assert "images" not in example
    assert is_answer(tmp_path / "runs.jsonl")


def test_on_pixels_a_conversation_has_an_image_for_each_place_of_one(owner):
    plan = run_bench(owner, "oracle", ["excalidraw/remove-step"], interface="pixels")
    example = json.loads(dataset(plan.report, plan.folder))
    assert len(example["images"]) == json.dumps(example["messages"]).count('"type": "image"') > 0
    assert example["images"][0].startswith("data:image/png;base64,")


def test_the_oracle_sends_only_ids_that_it_has_been_shown(owner):
    tasks = "excalidraw/disconnect", "bpmn/make-parallel", "challenge/repair-5"
    plan = run_bench(owner, "oracle", tasks)
    assert [*map(unseen_refs, dataset(plan.report, plan.folder).splitlines())] == [[], [], []]


def test_a_bench_without_a_passing_transcript_is_refused_with_the_reason(owner):
    failed = run_bench(owner, "oracle", [TASK], script=lambda context: AgentResult())
    with pytest.raises(BadInput, match="No run passed"):
        dataset(failed.report, failed.folder)
    released = BenchFolder(Path(ROOT, "tests/released/0.1.0/benches/excalidraw-actions"))
    with pytest.raises(BadInput, match="kept none"):
        dataset(released.report(), released)


def test_calls_that_an_agent_did_not_tell_of_keep_their_place():
    first, second, third = (ToolCall(name=name, arguments={}, reply=name) for name in "abc")
    lost = ToolCall(name="never sent", arguments={})
    said = [Turn(text="1", calls=[ToolCall(name="b", arguments=None), lost]), Turn(text="2")]
    turns = [(turn.text, turn.calls) for turn in merged(said, [first, second, third])]
    assert turns == [("", [first]), ("1", [second, lost]), ("", [third]), ("2", [])]


def test_the_log_stops_at_its_limit_and_exists_only_while_it_is_kept(home, monkeypatch):
    monkeypatch.setattr(exchange_log, "MOST_BYTES", 15)
    others = set(home.runtime.glob("exchanges-*"))
    log = exchange_log.ExchangeLog(home, "a token")
    log.append({"n": 0})
    with log.kept():
        for number in 1, 2, 3:
            log.append({"n": number})
        assert log.read() == ([{"n": 1}, {"n": 2}], True)
    assert set(home.runtime.glob("exchanges-*")) <= others
