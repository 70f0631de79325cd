"""Benches on web apps: their agents, their seal, their folders and their pages."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import jsonschema
import pytest

from practonaut.base.errors import BadInput
from practonaut.bench.plan import Plan
from practonaut.bench.runner import locally, run_plan
from practonaut.kinds import WEB
from practonaut.kinds.web.apps.registry import app_named, read_app, register, remove_app
from practonaut.report.comparison import compare
from practonaut.report.folder import BenchFolder
from practonaut.report.pages import report_page
from practonaut.report.rejudging import verify
from practonaut.worlds.library import select
from tests.benches import run_bench
from tests.commands import ROOT, run, run_json
from tests.kinds.web.client.notes_tasks import write_tasks
from tests.kinds.web.notes_app import add_app, copy_of_notes, quick_notes_app

AGENT = Path(__file__).with_name("agent.py")
DIAGRAM_TASK = "excalidraw/connect"


@pytest.fixture
def bench(owner, tmp_path):
    def bench(agent, *tasks, **choices):
        out = tmp_path / f"bench-{len(list(tmp_path.glob('bench-*')))}"
        run_bench(owner, agent, select(",".join(map(str, tasks))), out=out, **choices)
        return BenchFolder(out)

    return bench


def template(*words):
    return shlex.join([sys.executable, str(AGENT), *map(str, words)])


def results(folder):
    return {run.task: run.passed for run in folder.report().runs}


def notes_named(name, folder, replacements=()):
    return copy_of_notes(folder, {'name = "notes"': f'name = "{name}"', **dict(replacements)})


@pytest.mark.parametrize("interface", ["actions", "pixels"])
def test_the_oracle_passes_and_its_folder_keeps_the_start_once(bench, tasks, owner, interface):
    folder = bench("oracle", tasks, interface=interface)
    assert results(folder) == {"add": True, "ask": True, "delete": True}
    assert len(list(folder.root.glob("starts/*"))) == 1
    assert verify(folder, folder.report(), owner).holds
    calls = [call for run in folder.report().runs for call in folder.calls(run)]
    assert not any("role" in call.arguments for call in calls)


def test_the_oracle_brings_its_own_browser_to_the_url(bench, tasks):
    assert results(bench("oracle", tasks / "add", interface="url")) == {"add": True}


@pytest.mark.parametrize("agent", ["nop", "random"])
def test_chance_and_idleness_fail_with_a_score(bench, tasks, agent):
    [run] = bench(agent, tasks / "add").report().runs
    assert (run.status, run.passed) == ("completed", False)


def test_the_report_keeps_an_answer_secret_that_the_page_shows(bench, tasks, owner):
    folder = bench("nop", tasks / "ask")
    assert "The answer is" not in folder.report_file.read_text()
    assert '{\\"answer' not in folder.report_file.read_text()
    assert "The answer is" in report_page(folder.report(), folder, "", owner)
    assert verify(folder, folder.report(), owner).holds


def test_a_mixed_bench_pairs_across_seeds_and_verifies_without_its_app(bench, owner, tmp_path):
    app = notes_named("passing-notes", tmp_path / "app")
    task = write_tasks(tmp_path / "tasks", add_app(app).name) / "delete"
    before = bench("oracle", task, DIAGRAM_TASK)
    add_app(app)
    after = bench("nop", task, DIAGRAM_TASK)
    remove_app("passing-notes")

    assert [pair.trend for pair in compare(before.report(), after.report()).pairs] == ["worse"] * 2
    verification = verify(before, before.report(), owner)
    assert (verification.holds, verification.judged, verification.replayed) == (True, 2, 1)

    [start] = before.root.glob("starts/*")
    start.write_text(start.read_text().replace("Milk", "Tea"))
    [difference] = verify(BenchFolder(before.root), before.report(), owner).differences
    assert "was changed" in difference


def test_an_app_that_fails_leaves_its_runs_unscored_until_a_resume(tmp_path):
    """The app's seed fails while a file is missing."""
    seed = {'seed = "{python} seed.py {state}"': 'seed = "{python} seed_if_ready.py {state}"'}
    app = notes_named("failing-notes", tmp_path / "app", seed)
    register(read_app(app))
    task = write_tasks(tmp_path / "tasks", "failing-notes") / "ask"
    out = tmp_path / "bench"

    chosen = "--agent", "oracle", "--tasks", task, "--tasks", DIAGRAM_TASK
    report = run_json("bench", *chosen, "--out", out, code=3)
    unscored, scored = report["runs"]
    assert (unscored["passed"], scored["passed"]) == (None, True)
    assert "seed_if_ready.py" in unscored["cause"]

    shutil.copy(app / "seed.py", app / "seed_if_ready.py")
    assert [one["passed"] for one in run_json("bench", "--resume", out)["runs"]] == [True, True]
    run("report", out, "--verify")
    remove_app("failing-notes")


def test_a_sealed_agent_works_at_the_url_and_answers_in_a_file(bench, tasks, owner):
    agent = template("use-the-url", "{app_url}", "{answer_file}", "{prompt}")
    folder = bench(agent, tasks / "ask", tasks / "delete", interface="url")
    assert results(folder) == {"ask": True, "delete": True}
    assert folder.report().isolation_name == "sealed"
    assert verify(folder, folder.report(), owner).holds


def test_a_draft_answer_is_not_scored_if_the_provider_then_fails(bench, tasks):
    agent = "sh -c 'echo 1 > $0; exit 75' {answer_file} {app_url}"
    folder = bench(agent, tasks / "ask", interface="url")
    [run] = folder.report().runs
    assert (run.status, run.passed) == ("infra_error", None)


def test_a_web_runs_history_fits_the_published_schema(bench, tasks):
    folder = bench("oracle", tasks / "delete")
    [run] = folder.report().runs
    schema = json.loads((ROOT / "docs/schemas/history.json").read_text())
    jsonschema.validate(json.loads(folder.file(run, "history.json")), schema)


def test_an_answer_file_that_is_a_link_is_not_followed(bench, tasks, tmp_path):
    (tmp_path / "secret").write_text("204")
    agent = template("link-the-answer", "{app_url}", "{answer_file}", f"{tmp_path}/./secret")
    [run] = bench(agent, tasks / "ask", interface="url").report().runs
    assert (run.status, run.passed) == ("agent_failed", False)
    assert "not followed" in run.cause


def test_the_url_interface_needs_an_agent_and_an_app_that_can_use_it(bench, tasks):
    with pytest.raises(BadInput, match=r"{app_url} needs --interface url"):
        bench(template("use-the-url", "{app_url}"), tasks)
    with pytest.raises(BadInput, match=r"put {app_url} or {prompt} into --agent"):
        bench(template("use-the-url", "{mcp_url}"), tasks, interface="url")
    with pytest.raises(BadInput, match='excalidraw has no interface "url"'):
        bench("nop", tasks, DIAGRAM_TASK, interface="url")


def test_a_sealed_agent_sees_no_state_seed_task_or_bench(bench, tasks, home, tmp_path):
    earlier = bench("nop", tasks / "ask").root
    frozen = shutil.copytree(quick_notes_app().frozen, tmp_path / "copied-seed")
    [start] = earlier.glob("starts/*")
    hidden = [
        *(frozen / "state/notes.db", start, shutil.copy(start, tmp_path / "copied-start")),
        *(quick_notes_app().frozen, home.database, tasks / "ask/world/world.json"),
        app_named("trac").folder / "sample/tickets.csv",
    ]
    shown = tmp_path / "shown.txt"
    shown.touch()
    assert all(map(os.path.exists, hidden))
    paths = os.pathsep.join(map(str, [*hidden, shown]))
    shared = [str(tmp_path), str(tasks), str(app_named("trac").folder.parents[2])]
    folder = bench(template("look-around", "{mcp_url}", paths), tasks / "ask", share=shared)
    [run] = folder.report().runs
    assert json.loads(folder.file(run, "agent.stdout")) == [str(shown)]


def test_the_report_says_if_a_server_was_not_isolated(bench, tasks, owner, monkeypatch):
    monkeypatch.setattr(WEB, "is_exposed", lambda app: True)
    folder = bench("nop", tasks / "ask")
    assert folder.report().isolation_name == "built-in, app exposed"
    assert "quick-notes was not isolated" in report_page(folder.report(), folder, "", owner)


def test_the_page_shows_the_rows_that_differ_as_text(bench, tasks, owner, page, tmp_path):
    folder = bench(template("edit-the-wrong-note", "{mcp_url}"), tasks / "delete")
    (tmp_path / "page.html").write_text(report_page(folder.report(), folder, "", owner))
    page.goto((tmp_path / "page.html").as_uri())

    [row] = page.locator(".differences tbody.at-fault tr").all()
    assert row.locator("td").all_inner_texts() == [
        "body",
        "Thursday at ten, in room 204.",
        "<img src=x onerror=alert(1)></td></table>",
    ]
    assert page.locator("img").count() == 0
    assert 'Call 4: Clicked the button "Save"' in page.locator(".errors").inner_text()
    assert 'Tried to click "No such button"' in page.locator(".calls").inner_text()
    assert page.locator("figure .screenshot").count() >= 1


def test_a_bench_mixes_no_runs_from_before_and_after_an_edit_of_its_app(owner, tmp_path):
    app = notes_named("edited-notes", tmp_path / "app", {})
    add_app(app)
    task = write_tasks(tmp_path / "tasks", "edited-notes") / "ask"
    plan = Plan.new("oracle", [str(task)], {"repeats": 3}, owner, out=tmp_path / "bench")
    code = (app / "server.py").read_text()

    with locally(plan, owner, 1) as start:
        run_plan(plan, start, 1, lambda _: (app / "server.py").write_text(f"{code}# Edited"))

    assert [one.passed for one in plan.report.runs] == [True, None]
    assert "edited during the bench" in plan.report.runs[1].cause
    copy = shutil.copytree(tmp_path / "bench", tmp_path / "copy")
    assert "cannot resume with edited-notes" in run("bench", "--resume", copy, code=2).stderr
    (app / "server.py").write_text(code)
    assert run_json("bench", "--resume", copy)["summary"]["passed"] == 3
    remove_app("edited-notes")
