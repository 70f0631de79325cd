"""What users stored with a released version opens whole."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from pydantic import create_model

from practonaut import PractonautError
from practonaut.client.owner import Owner
from practonaut.worlds.formats import Oracle, oracle_digest
from practonaut.worlds.instances import instance_of
from tests.commands import export_all, run, run_json

RELEASED = Path(__file__).parent / "0.1.0"
APPS = ("excalidraw", "bpmn")
BENCHES = sorted(folder.name for folder in (RELEASED / "benches").iterdir())
# Library tasks whose goal has changed since. The changelog lists them.
CHANGED_TASKS = {
    "bpmn/add-exception-path",
    "bpmn/insert-approval",
    "bpmn/make-parallel",
    "excalidraw/add-step",
    "excalidraw/decision",
    "excalidraw/insert-between",
}


def stored(name):
    return json.loads((RELEASED / name).read_text())


@pytest.fixture
def copy(tmp_path):
    return lambda name: Path(shutil.copytree(RELEASED / name, tmp_path / name))


def test_only_the_listed_tasks_have_other_hashes():
    changed = set()
    for key, hash in stored("instances.json").items():
        task, language, seed = key.split()
        if instance_of(task, int(seed), language).hash != hash:
            changed.add(task)
    assert changed == CHANGED_TASKS
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    assert [task for task in changed if task not in changelog] == []


@pytest.mark.parametrize("name", [name for name in BENCHES if name != "white-label"])
def test_a_bench_verifies_and_exports(name, copy, tmp_path):
    bench = copy(f"benches/{name}")
    found = run_json("report", bench, "--verify")
    assert found["differences"] == []
    summary = stored(f"benches/{name}/report.json")["summary"]
    for count in "runs", "scored", "passed", "planned":
        assert found["summary"][count] == summary[count]
    export_all(bench, tmp_path)
    assert "</html>" in (tmp_path / "page.html").read_text()


def test_a_verdict_that_todays_checker_changes_is_listed_as_that(copy):
    bench = copy("benches/white-label")
    found = run_json("report", bench, "--verify", code=1)
    assert found["differences"] == []
    [rejudged] = found["rejudged"]
    assert "it passed, and now fails" in rejudged
    assert "does not hold" not in run("report", bench, "--verify", code=1).stdout


def test_a_forged_verdict_of_an_older_checker_is_still_a_difference(copy):
    bench = copy("benches/failing")
    for file in bench / "report.json", *bench.glob("runs/*/run.json"):
        file.write_text(file.read_text().replace("missing_arrow", "loose_arrow"))
    [difference] = run_json("report", bench, "--verify", code=1)["differences"]
    assert "its history holds another verdict" in difference


@pytest.mark.parametrize("app", APPS)
def test_a_bench_pairs_with_one_of_today(app, copy, tmp_path):
    old = copy(f"benches/{app}-actions")
    task = stored(f"benches/{app}-actions/report.json")["instances"][0]["task"]
    for agent, code in ("oracle", 0), ("nop", 1):
        run("bench", "--agent", agent, "--tasks", task, "--repeats", 3, "--out", tmp_path / agent)
        found = run_json("compare", old, tmp_path / agent, "--fail-on-regression", code=code)
        assert found["only_before"] == found["only_after"] == []


@pytest.mark.parametrize("app", APPS)
def test_a_users_task_keeps_its_hash_and_its_answer(app, copy):
    task = copy(f"tasks/own-{app}")
    assert instance_of(str(task)).hash == stored("tasks/hashes.json")[task.name]
    run("tasks", "validate", task)
    run("check", task, task / f"answer.{app}")
    run("check", task, task / f"world/start.{app}", code=1)


def test_sessions_open_whole_and_can_be_carried_on(own_home, tmp_path):
    shutil.copy(RELEASED / "sessions.db", own_home.database)
    listed = {one["id"]: one for one in run_json("sessions", "list")}
    assert len(listed) == len(stored("sessions.json"))
    with Owner(own_home) as owner:
        for was in stored("sessions.json"):
            record = owner.record(was["id"])
            history = record.history.SerializeToString(deterministic=True)
            assert sha256(history).hexdigest() == was.pop("history_sha256")
            assert len(record.calls) == was.pop("logged_calls")
            assert {key: listed[was["id"]][key] for key in was} == was
            run("sessions", "export", was["id"], "--out", tmp_path / was["id"])

            fork = owner.fork(was["id"])
            assert fork.revision == was["revision"]
            if was["interface"] == "pixels":
                # No page outlives its host, and the agent is told so once.
                with pytest.raises(PractonautError, match="The drawing is kept"):
                    owner.as_agent(fork).send()
            verdict = owner.as_agent(fork).finish()
            assert was["passed"] in (None, verdict.passed)


def test_a_new_optional_field_leaves_an_oracles_digest_alone():
    [planned] = stored("benches/excalidraw-actions/report.json")["instances"]
    fields = stored(f"benches/excalidraw-actions/instances/{planned['hash'][:16]}/oracle.json")
    later = create_model("Later", __base__=Oracle, hint=(str, ""))
    assert oracle_digest(later(**fields)) == planned["oracle"]
    assert oracle_digest(later(**fields, hint="set")) != planned["oracle"]
