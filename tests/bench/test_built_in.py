"""The scripted agents, on every interface."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.commands import run, run_json, until


def bench(out, agent, *options):
    report = run_json("bench", "--agent", agent, "--out", out, *options)
    assert run_json("report", out, "--verify")["ok"]
    summary = report["summary"]
    return report, (summary["passed"], summary["scored"], summary["runs"])


@pytest.mark.parametrize("language", ["en", pytest.param("de", marks=pytest.mark.slow)])
def test_the_oracle_passes_everything(tmp_path, language):
    report, counts = bench(tmp_path, "oracle", "--tasks", "all", "--seeds", 3, "--lang", language)
    assert counts == (78, 78, 78)
    assert (report["mode"], report["isolation"], report["summary"]["efficiency"]) == (
        "real-engine",
        "built-in",
        1,
    )
    kept = {path.name for path in (tmp_path / report["runs"][-1]["folder"]).iterdir()}
    assert kept == {
        "history.json",
        "calls.jsonl",
        "agent.stdout",
        "agent.stderr",
        "final.excalidraw",
        "run.json",
        "transcript.json",
    }


def test_the_oracle_passes_with_no_browser(tmp_path, monkeypatch):
    monkeypatch.setenv("PRACTONAUT_BROWSER", "none")
    report, counts = bench(tmp_path, "oracle", "--tasks", "all", "--seeds", 3)
    assert (report["mode"], counts) == ("model-only", (48, 48, 48))


SOME = "excalidraw/decision,excalidraw/two-frames,bpmn/rename-task,bpmn/add-rework-loop"


@pytest.mark.parametrize(
    ("interface", "tasks", "count"),
    [
        ("file", "all", 26),
        ("pixels", SOME, 4),
        pytest.param("pixels", "all", 26, marks=pytest.mark.slow),
    ],
    ids=["file", "some on pixels", "all on pixels"],
)
def test_the_oracle_passes_on_the_other_interfaces(tmp_path, interface, tasks, count):
    _, counts = bench(tmp_path, "oracle", "--interface", interface, "--tasks", tasks)
    assert counts == (count, count, count)
    run("report", tmp_path, "--html", tmp_path / "page.html", "--only", "bpmn/rename-task")
    has_screenshots = "The screen after call" in (tmp_path / "page.html").read_text()
    assert has_screenshots == (interface == "pixels")


@pytest.mark.parametrize("interface", ["actions", "file", "pixels"])
def test_nop_passes_nothing_and_random_is_scored(tmp_path, interface):
    report, counts = bench(tmp_path / "nop", "nop", "--interface", interface)
    assert counts == (0, 26, 26)
    assert {one["verdict"]["progress"] for one in report["runs"]} == {0}
    tasks = "excalidraw/decision,bpmn/make-parallel"
    assert bench(tmp_path / "random", "random", "--interface", interface, "--tasks", tasks)[1] == (
        0,
        2,
        2,
    )


def test_one_board_is_one_instance_and_a_moved_folder_verifies(tmp_path):
    report, counts = bench(
        tmp_path / "here", "oracle", "--tasks", "excalidraw/connect", "--seeds", 7
    )
    assert (counts, report["summary"]["pass_at_1"]["n"]) == ((7, 7, 7), 3)
    assert list(report["summary"]["pass_hat_k"]) == ["1", "2"]
    run("report", shutil.move(tmp_path / "here", tmp_path / "there"), "--verify")


def test_a_budget_that_is_too_small_fails_the_run_and_not_the_bench(tmp_path):
    report, counts = bench(tmp_path, "oracle", "--tasks", "excalidraw/decision", "--max-actions", 2)
    assert (counts, report["runs"][0]["actions"]) == ((0, 1, 1), 2)


@pytest.mark.slow
def test_rescaling_during_a_bench_changes_no_verdict(tmp_path):
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(bench, tmp_path, "oracle", "--tasks", "excalidraw", "--repeats", 12)
        until((tmp_path / "runs").exists)
        for engines in 3, 1, 2, 1:
            run("up", "--engines", engines)
        assert running.result()[1] == (192, 192, 192)
