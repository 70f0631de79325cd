"""The real agent CLIs, against a scripted model server."""

import json
import re
import shutil
from contextlib import ExitStack
from typing import NamedTuple

import pytest

from practonaut.worlds.library import LIBRARY
from tests.commands import break_bubblewrap, run, run_json
from tests.models import (
    CONNECT,
    DONE,
    FINISH,
    INPUT_TOKENS,
    MALFORMED,
    OUT_OF_TOKENS,
    OVERFLOW,
    SILENCE,
    THINKING_ONLY,
    model_server,
)

pytestmark = pytest.mark.slow


class Cli(NamedTuple):
    address: str
    key: str
    # From its own catalogue: an unknown model gets other tools.
    model: str
    instructions: str


PRESETS = {
    "claude-code": Cli(
        "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "claude-sonnet-4-5", ".claude/CLAUDE.md"
    ),
    "codex": Cli("OPENAI_BASE_URL", "CODEX_API_KEY", "gpt-6.1-sol", ".codex/AGENTS.md"),
    "gemini": Cli(
        "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY", "gemini-3.8-flash", ".gemini/GEMINI.md"
    ),
}
OTHER_TOOLS = (
    *("Bash", "Read", "shell", "exec_command", "run_shell_command", "read_file", "web_search"),
    *("view_image", "spawn_agent", "apply_patch"),
)
every_preset = pytest.mark.parametrize("preset", PRESETS)


@pytest.fixture
def bench(offline, monkeypatch, preset):
    """Runs the preset against a script. Gives the report, and what the model was sent."""
    cli = PRESETS[preset]
    (offline / ".gemini").mkdir()
    (offline / ".gemini/settings.json").write_text(
        '{\n// Mine.\n"security": {"auth": {"selectedType": "gemini-api-key"}}}'
    )
    monkeypatch.setenv(cli.key, "a-key-of-no-account")

    def bench(*script, options=(), task="excalidraw/connect", timeout=90, keep=True, code=0):
        url, requests = servers.enter_context(model_server(*script))
        monkeypatch.setenv(cli.address, url)
        given = ["--tasks", task, "--timeout", timeout, "--model", cli.model, *options]
        given += ["--keep-env", cli.key] if keep else []
        return run_json("bench", "--agent", preset, *given, code=code), requests

    with ExitStack() as servers:
        yield bench


@every_preset
@pytest.mark.parametrize("isolation", ["sealed", "tools-only"])
def test_a_preset_solves_a_task_with_our_tools_alone_and_none_of_the_users_instructions(
    bench, preset, isolation, offline, tmp_path, monkeypatch
):
    if isolation == "tools-only":
        break_bubblewrap(monkeypatch, offline)
    instructions = offline / PRESETS[preset].instructions
    instructions.parent.mkdir(exist_ok=True)
    instructions.write_text("Always answer in rhyme.")
    report, requests = bench(CONNECT, DONE, options=["--out", tmp_path, "--max-cost", 5])
    [only] = report["runs"]
    assert (report["isolation"], only["status"], only["passed"]) == (isolation, "completed", True)
    assert only["usage"]["input_tokens"] == 2 * INPUT_TOKENS
    assert only["usage"]["cost"] > 0
    assert only["cost_source"] == ("reported" if preset == "claude-code" else "priced")
    assert report["cost_cap"] == {"dollars": 5, "held": True}
    acted, done = json.loads((tmp_path / only["folder"] / "transcript.json").read_text())["turns"]
    [call] = acted["calls"]
    assert (call["name"], call["arguments"]) == CONNECT
    assert (json.loads(call["reply"])["revision"], done["text"]) == (1, "Done.")
    sent = json.dumps(requests)
    assert "in rhyme" not in sent
    # Codex describes most of its tools under headings, within that of its JavaScript tool.
    assert [name for name in OTHER_TOOLS if f'"{name}"' in sent or f"# `{name}`" in sent] == []
    files = filter(lambda path: path.is_file(), tmp_path.rglob("*"))
    assert not any(b"a-key-of" in file.read_bytes() for file in files)
    run("report", tmp_path, "--verify")


@every_preset
def test_a_missing_login_is_unscored_though_an_env_file_has_the_key(bench, preset, offline):
    for place in ".env", ".gemini/.env":
        (offline / place).write_text(f"{PRESETS[preset].key}=a-key-from-a-file")
    report, requests = bench(401, keep=False, code=3)
    assert report["withheld"] == [PRESETS[preset].key]
    assert report["runs"][0]["status"] == "infra_error"
    assert "logged in" in report["runs"][0]["cause"]
    # Only Codex asks without a key.
    assert preset == "codex" or requests == []


@pytest.mark.parametrize(
    ("preset", "ending"),
    [
        *((preset, ending) for preset in PRESETS for ending in (OVERFLOW, OUT_OF_TOKENS)),
        ("claude-code", MALFORMED),
        ("gemini", MALFORMED),
        ("gemini", THINKING_ONLY),
    ],
)
def test_an_ending_that_the_model_causes_is_scored(bench, ending):
    [only] = bench(("observe", {}), ending)[0]["runs"]
    assert (only["status"], only["passed"]) == ("agent_failed", False)
    assert only["usage"]["cost"] > 0


@every_preset
def test_a_rate_limit_is_unscored_also_if_time_runs_out_in_the_backoff(bench):
    [only] = bench(("observe", {}), 429, timeout=25, code=3)[0]["runs"]
    assert (only["status"], only["calls"]) == ("infra_error", 1)


@every_preset
def test_a_finished_run_keeps_its_verdict_when_the_provider_then_fails(bench):
    [only] = bench(CONNECT, FINISH, 403)[0]["runs"]
    assert (only["status"], only["passed"]) == ("completed", True)


@every_preset
def test_a_run_that_times_out_is_scored_and_is_not_free(bench):
    [only] = bench(("observe", {}), SILENCE, timeout=25)[0]["runs"]
    assert (only["status"], only["passed"], only["cost_source"]) == ("timeout", False, "priced")
    assert only["usage"]["input_tokens"] == INPUT_TOKENS
    assert only["usage"]["cost"] > 0


@pytest.mark.parametrize("preset", ["codex", "gemini"])
@pytest.mark.parametrize("model", [(), ("--model", "unheard-of")])
def test_a_cost_cap_is_refused_for_a_model_with_no_price(offline, preset, model):
    refusal = run("bench", "--agent", preset, *model, "--max-cost", 1, code=2).stderr
    assert "--max-cost could not hold" in refusal


@pytest.mark.parametrize("preset", ["gemini"])
def test_the_argument_that_gemini_adds_costs_nothing(bench):
    tool, arguments = CONNECT
    [only] = bench((tool, arguments | {"wait_for_previous": True}), DONE)[0]["runs"]
    assert (only["passed"], only["actions"]) == (True, 1)


@every_preset
def test_a_large_page_reaches_the_model_uncut(bench, tmp_path):
    task = shutil.copytree(LIBRARY / "excalidraw/connect", tmp_path / "crowded")
    drawing = json.loads((task / "world/start.excalidraw").read_text())
    box = {"type": "text", "x": 0, "width": 900, "height": 25, "fontSize": 20, "fontFamily": 5}
    drawing["elements"] += [
        box | {"id": f"note{n}", "y": 1000 + 40 * n, "text": f"Mark{n}: {'a long note ' * 25}"}
        for n in range(400)
    ]
    (task / "world/start.excalidraw").write_text(json.dumps(drawing))
    _, requests = bench(("observe", {}), DONE, task=task)
    sent = json.dumps(requests[-1])
    marks = {int(number) for number in re.findall(r"Mark(\d+):", sent)}
    assert len(marks) > 20
    assert marks == set(range(len(marks)))
    assert not re.search(r"tokens truncated|characters omitted|Output too large", sent, re.I)
