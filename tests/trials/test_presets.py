"""The real agent CLIs, against a scripted model server."""

import json

import pytest

from tests.commands import run, run_json
from tests.models import model_server

pytestmark = pytest.mark.slow

TASK = "--tasks", "excalidraw/connect", "--timeout", 60
# The variables that give each CLI its server and its key.
PRESETS = {
    "claude-code": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "codex": ("OPENAI_BASE_URL", "CODEX_API_KEY"),
    "gemini": ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
}


@pytest.fixture
def server(offline, monkeypatch, preset, request):
    address, key = PRESETS[preset]
    (offline / ".gemini").mkdir()
    (offline / ".gemini/settings.json").write_text(
        '{"security": {"auth": {"selectedType": "gemini-api-key"}}}'
    )
    with model_server(getattr(request, "param", 200)) as (url, requests):
        monkeypatch.setenv(address, url)
        monkeypatch.setenv(key, "a-key-of-no-account")
        yield requests


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_solves_a_task_sealed_and_with_our_tools_alone(server, preset, tmp_path):
    report = run_json(
        "bench",
        "--agent",
        preset,
        *TASK,
        "--keep-env",
        PRESETS[preset][1],
        "--model",
        "scripted",
        "--out",
        tmp_path,
    )
    [only] = report["runs"]
    assert (report["isolation"], only["status"], only["passed"]) == ("sealed", "completed", True)
    assert only["usage"]["output_tokens"] >= 10
    offered = json.dumps([request.get("tools") for request in server])
    assert "check_result" in offered
    forbidden = (
        "Bash",
        "Read",
        "shell",
        "exec_command",
        "run_shell_command",
        "read_file",
        "web_search",
        "view_image",
        "spawn_agent",
        "apply_patch",
    )
    assert [name for name in forbidden if f'"{name}"' in offered] == []
    assert not any(
        b"a-key-of" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()
    )
    run("report", tmp_path, "--verify")


@pytest.mark.parametrize("server", [401], indirect=True)
@pytest.mark.parametrize("preset", PRESETS)
def test_a_missing_login_is_unscored_and_says_so(server, preset):
    report = run_json("bench", "--agent", preset, *TASK, code=3)
    assert report["withheld"] == [PRESETS[preset][1]]
    assert report["runs"][0]["status"] == "infra_error"
    assert "logged in" in report["runs"][0]["cause"]
