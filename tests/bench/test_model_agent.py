"""`--agent model`, against a scripted server. The bench runs in this process, to save its start."""

import json

import pytest

from practonaut.base.errors import BadInput
from practonaut.bench.plan import Plan
from practonaut.cli.model_options import model_options
from practonaut.client.toolset import tools_for
from practonaut.v1.host_pb2 import ACTIONS
from tests.benches import run_bench
from tests.commands import run, run_json
from tests.models import (
    CONNECT,
    DONE,
    FINISH,
    INPUT_TOKENS,
    OUT_OF_TOKENS,
    OUTPUT_TOKENS,
    OVERFLOW,
    REMARK,
    SILENCE,
    Rejection,
    model_server,
)

TASK = "excalidraw/connect"
OBSERVE = "observe", {}
LOOK = "look", {}
SCREENSHOT = "screenshot", {}
FREE = "input_price=0", "output_price=0"
KEY = "a-key-of-no-account"
# For each provider: a model with a price, and the variables for its address and its key.
PROVIDERS = {
    "anthropic": ("anthropic:claude-sonnet-5-5", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "openai": ("openai:gpt-4o", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "google": ("google:gemini-3.8-flash", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_API_KEY"),
}
both_protocols = pytest.mark.parametrize("server", ["compatible", "anthropic"])


class Outcome:
    def __init__(self, plan, requests):
        [self.run] = plan.report.runs
        self.folder = plan.folder
        self.requests = requests

    @property
    def ending(self):
        return self.run.status, self.run.passed

    @property
    def turns(self):
        return self.folder.transcript(self.run).turns


@pytest.fixture
def server():
    return "compatible"


@pytest.fixture
def bench(owner, server, monkeypatch):
    def bench(*script, options=(), counts_tokens=True, usage_of=lambda _: {}, **choices):
        serving = model_server(*script, counts_tokens=counts_tokens, usage_of=usage_of)
        with serving as (url, requests):
            if server == "compatible":
                choices["model"] = "gpt-4o"
            else:
                choices["model"], address, key = PROVIDERS[server]
                monkeypatch.setenv(address, url)
                monkeypatch.setenv(key, KEY)
            base_url = url if server == "compatible" else None
            choices["model_options"] = model_options(base_url, None, options)
            plan = run_bench(owner, "model", [TASK], **choices)
        return Outcome(plan, requests)

    return bench


def pictures_in(request):
    sent = json.dumps(request["messages"])
    return sent.count('"type": "image_url"') + sent.count('"type": "image"')


def test_one_command_benches_a_model_and_records_its_settings_but_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-for-another-server")
    monkeypatch.setenv("PRACTONAUT_MODEL_KEY", KEY)
    (system := tmp_path / "system.txt").write_text("Be brief.")
    options = "temperature=0.5", "max_tokens=99", "reasoning=low", 'extra_body={"top_k": 7}'
    with model_server(CONNECT, ("finish", {"note": KEY})) as (url, requests):
        report = run_json(
            *("bench", "--agent", "model", "--model", "qwen3:8b", "--base-url", url),
            *("--tasks", TASK, "--system-prompt", system, "--out", tmp_path / "out"),
            *(f"--model-option={option}" for option in options),
        )
    assert report["summary"]["passed"] == 1
    first, _ = requests
    sent = {"temperature": 0.5, "max_tokens": 99, "reasoning_effort": "low", "top_k": 7}
    assert first.items() >= (sent | {"model": "qwen3:8b", "stream": False}).items()
    assert first["authorization"] == f"Bearer {KEY}"
    assert first["messages"][0] == {"role": "system", "content": "Be brief."}
    offered = {tool["function"]["name"]: tool["function"]["parameters"] for tool in first["tools"]}
    assert offered == {name: tool.schema for name, tool in tools_for("excalidraw", ACTIONS).items()}
    recorded = {"base_url": url, "system_prompt": "Be brief.", "reasoning": "low", "retries": 6}
    assert report["setup"]["model_options"].items() >= recorded.items()
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert [file for file in files if b"a-key-" in file.read_bytes()] == []
    changed = run("bench", "--resume", tmp_path / "out", "--model-option=temperature=1", code=2)
    assert "began with temperature 0.5" in changed.stderr


@pytest.mark.parametrize("server", PROVIDERS)
def test_a_provider_is_called_with_its_usual_key_and_its_tokens_are_priced(bench):
    done = bench(CONNECT, FINISH)
    assert done.ending == ("completed", True)
    usage = done.run.usage
    assert (usage.input_tokens, usage.output_tokens) == (2 * INPUT_TOKENS, 2 * OUTPUT_TOKENS)
    assert (usage.turns, done.run.cost_source) == (2, "priced")
    assert usage.cost > 0


def test_a_server_of_ones_own_has_only_the_prices_that_are_given(bench):
    assert bench(DONE).run.usage.cost is None
    assert bench(DONE, options=["input_price=2", "output_price=10"]).run.usage.cost == 0.0025


def test_the_transcript_has_the_models_words_and_each_reply_as_the_model_got_it(bench):
    done = bench(CONNECT, DONE)
    acted, last = done.turns
    [call] = acted.calls
    assert (acted.reasoning, acted.text, last.text) == ("Hmm.", REMARK, "Done.")
    assert (call.name, call.arguments) == CONNECT
    assert call.reply == done.requests[1]["messages"][-1]["content"]


@both_protocols
def test_on_pixels_the_model_sees_the_latest_screenshots(bench):
    done = bench(*[SCREENSHOT] * 4, DONE, options=["max_pictures=3"], interface="pixels")
    assert [*map(pictures_in, done.requests)] == [0, 1, 2, 3, 2]
    assert done.turns[0].calls[0].picture == "screenshots/0001.png"


def test_a_batch_of_inputs_is_one_call_and_one_picture_but_each_input_is_an_action(bench):
    inputs = [{"name": "click", "params": {"x": 700, "y": y}} for y in (600, 620, 640)]
    done = bench(("input_batch", {"inputs": inputs}), DONE, interface="pixels")
    assert [*map(pictures_in, done.requests)] == [0, 1]
    assert [call.name for call in done.turns[0].calls] == ["input_batch"]
    assert done.run.actions == 3
    assert [call.tool for call in done.folder.calls(done.run)] == ["click"] * 3


def test_a_model_that_cannot_see_pictures_carries_on_without_them_but_not_on_pixels(bench):
    blind = Rejection(500, {"message": "image input is not supported - hint: provide the mmproj"})
    done = bench(LOOK, blind, CONNECT, DONE)
    assert done.ending == ("completed", True)
    assert [*map(pictures_in, done.requests)] == [0, 1, 0, 0]
    assert bench(SCREENSHOT, blind, interface="pixels").ending == ("infra_error", None)


@both_protocols
def test_a_rate_limit_is_waited_out(bench):
    done = bench(429, CONNECT, DONE)
    assert done.ending == ("completed", True)
    assert b"ModelRateLimitError" in done.folder.file(done.run, "agent.stderr")


@both_protocols
@pytest.mark.parametrize(("status", "requests"), [(503, 2), (401, 1)])
def test_an_outage_or_a_wrong_key_leaves_the_run_unscored(bench, status, requests):
    done = bench(status, options=["retries=1"])
    assert (done.ending, len(done.requests)) == (("infra_error", None), requests)
    assert str(status) in done.run.cause


@pytest.mark.parametrize("script", [[SILENCE], [429]])
def test_time_that_the_server_took_away_does_not_count_against_the_model(bench, script):
    assert bench(*script, timeout=1).ending == ("infra_error", None)


@both_protocols
def test_an_overflow_leaves_out_older_replies_and_fails_the_model_if_that_is_not_enough(bench):
    done = bench(*[OBSERVE] * 4, OVERFLOW, CONNECT, DONE)
    assert done.ending == ("completed", True)
    boards = [json.dumps(request).count("Leave requests") for request in done.requests]
    assert boards == [0, 1, 2, 3, 4, 3, 3]
    assert done.turns[-1].replies_left_out == 1
    assert bench(*[OBSERVE] * 4, OVERFLOW).ending == ("agent_failed", False)


@pytest.mark.parametrize(
    "rejection",
    [
        Rejection(400, {"type": "exceed_context_size_error", "message": "Too long."}),
        Rejection(400, {"message": "The prompt has 9000 tokens: this model takes at most 8192."}),
        Rejection(400, {"code": "tool_use_failed", "message": "Failed to call a function."}),
        Rejection(500, {"message": "error parsing tool call: unexpected end of JSON input"}),
    ],
)
def test_what_a_local_server_rejects_through_the_models_fault_is_scored(bench, rejection):
    done = bench(rejection)
    assert (done.ending, len(done.requests)) == (("agent_failed", False), 1)


def tokens_in(request, first_message=0):
    return len(json.dumps([request["tools"], request["messages"][first_message:]])) // 4


def cut_at_a_token(requests):
    return {"prompt_tokens": min(tokens_in(requests[-1]), tokens_in(requests[0]) + 300)}


def cut_at_a_message(requests):
    sizes = (tokens_in(requests[-1], first) for first in range(99))
    return {"prompt_tokens": next(size for size in sizes if size < tokens_in(requests[0]) + 600)}


def cached_within(requests):
    cached = tokens_in(requests[-2]) if requests[1:] else 0
    details = {"cached_tokens": cached}
    return {"prompt_tokens": tokens_in(requests[-1]), "prompt_tokens_details": details}


def cached_apart(requests):
    details = {"cached_tokens": 700 * (len(requests) % 2 == 0)}
    uncached = tokens_in(requests[-1]) - details["cached_tokens"]
    return {"prompt_tokens": uncached, "prompt_tokens_details": details}


def cached_unreported(requests):
    cached = tokens_in(requests[-2]) if len(requests) % 3 != 1 else 0
    return {"prompt_tokens": tokens_in(requests[-1]) - cached}


@pytest.mark.parametrize("usage_of", [cut_at_a_token, cut_at_a_message])
def test_a_server_that_silently_cuts_the_conversation_leaves_the_run_unscored(bench, usage_of):
    done = bench(*[OBSERVE] * 8, FINISH, usage_of=usage_of)
    assert done.ending == ("infra_error", None)
    assert "cut the conversation" in done.run.cause


@pytest.mark.parametrize("usage_of", [cached_within, cached_apart, cached_unreported])
def test_a_server_that_reads_it_all_is_scored_however_it_counts_its_cache(bench, usage_of):
    assert bench(*[OBSERVE] * 8, FINISH, usage_of=usage_of).ending == ("completed", False)


def test_replies_that_we_leave_out_are_not_taken_for_a_cut(bench):
    done = bench(*[OBSERVE] * 8, OVERFLOW, CONNECT, DONE, usage_of=cached_within)
    assert done.ending == ("completed", True)


@both_protocols
def test_missing_usage_is_unknown_and_not_zero(bench):
    done = bench(CONNECT, DONE, counts_tokens=False, options=["max_tokens=99"])
    assert done.ending == ("completed", True)
    assert done.run.usage.model_dump(exclude_none=True) == {"turns": 2}


@both_protocols
def test_malformed_calls_are_answered_and_kept_as_they_were_sent(bench):
    broken = [("finish", '{"note": '), ("fly", {"to": 1}), ("act", {"name": 7})]
    done = bench(*broken, CONNECT, DONE)
    assert done.ending == ("completed", True)
    calls = [turn.calls[0] for turn in done.turns[:3]]
    assert [(call.name, call.arguments) for call in calls] == broken
    assert all(call.is_error for call in calls)


@both_protocols
def test_a_model_that_runs_out_of_tokens_or_of_turns_has_failed(bench):
    assert "limit of tokens" in bench(OUT_OF_TOKENS).run.cause
    done = bench(OBSERVE, options=["max_turns=2"])
    assert (done.ending, len(done.requests)) == (("agent_failed", False), 2)


def test_a_tool_that_is_not_chosen_is_neither_shown_nor_run(bench):
    done = bench(CONNECT, DONE, options=["tools=observe,finish"])
    assert [tool["function"]["name"] for tool in done.requests[0]["tools"]] == ["observe", "finish"]
    assert (done.ending, done.run.actions) == (("completed", False), 0)


@pytest.mark.parametrize(
    ("model", "base_url", "options", "said"),
    [
        (None, None, [], "needs --model"),
        ("test", None, [], "Put the provider before the model"),
        ("anthropic:claude-sonnet-5-5", None, [], "ANTHROPIC_API_KEY"),
        ("m", "localhost:8000", [], "Write it like"),
        ("m", "http://me:secret@127.0.0.1/v1", [], "PRACTONAUT_MODEL_KEY"),
        ("m", "http://127.0.0.1/v1", ["temprature=0"], 'Did you mean "temperature"'),
        ("m", "http://127.0.0.1/v1", ["tools=acts", *FREE], 'no tool "acts"'),
        ("gpt-4o", "http://127.0.0.1/v1", [], "no known price"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_run(
    owner, monkeypatch, model, base_url, options, said
):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)

    def plan():
        choices = {"model": model, "model_options": model_options(base_url, None, options)}
        Plan.new("model", [TASK], choices, owner, max_cost=1)

    with pytest.raises(BadInput, match=said):
        plan()
