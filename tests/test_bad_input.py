"""Input that is wrong or unusual gets a plain answer, and is never taken for something else."""

from pathlib import Path

import pytest

import practonaut
from practonaut.base.errors import BadInput, Unavailable
from practonaut.base.files import read_file, write_file
from practonaut.cli.model_options import model_options
from practonaut.report.metrics import inconsistencies
from practonaut.runtime.home import Home
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import LIBRARY, select
from practonaut.worlds.stored_drafts import DraftStore, new_id
from tests.commands import run
from tests.report.made_up import made_up

TASK = "excalidraw/connect"
BENCH = "bench", "--agent", "nop"


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ((*BENCH, "--tasks", ""), 2, "Name at least one task"),
        ((*BENCH, "--tasks", TASK, "--max-cost", "inf"), 2, "--max-cost"),
        ((*BENCH, "--tasks", TASK, "--max-cost", "nan"), 2, "--max-cost"),
        (("bench", "--agent", "~no-such-user/agent", "--tasks", TASK), 2, "no agent or program"),
        (("tasks", "validate", "~no-such-user/task"), 2, "There is no task"),
        (("sessions", "list", "--limit", 2**40), 2, "--limit"),
        (("report", "x" * 300), 3, "too long"),
    ],
)
def test_a_wrong_argument_is_named(arguments, code, said):
    assert said in run(*arguments, code=code).stderr


def test_a_list_of_tasks_may_be_longer_than_a_files_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [letter * 100 for letter in "abc"]
    for name in names:
        Path(name).symlink_to(LIBRARY / TASK.partition("/")[0])
    assert len(select(",".join(names))) == 3 * len(select("excalidraw"))


def test_an_open_file_is_written_through_its_link(tmp_path):
    with (tmp_path / "out").open("w") as file:
        write_file(Path(f"/dev/fd/{file.fileno()}"), "text")
    assert (tmp_path / "out").read_text() == "text"


def test_a_write_that_fails_leaves_no_draft(tmp_path):
    (tmp_path / ".out.draft").symlink_to("/dev/full")
    with pytest.raises(Unavailable, match="No space"):
        write_file(tmp_path / "out", "text")
    assert list(tmp_path.iterdir()) == []


def test_a_small_limit_is_given_in_its_own_unit(tmp_path):
    (tmp_path / "answer").write_bytes(bytes(2049))
    with pytest.raises(BadInput, match="larger than 2,048 bytes"):
        read_file(tmp_path / "answer", 2048)


def test_a_system_prompt_from_a_windows_editor_is_read_rightly_or_refused(tmp_path):
    (file := tmp_path / "prompt.txt").write_text("Prüfe.", "utf-8-sig")
    assert model_options(None, file, []).system_prompt == "Prüfe."
    file.write_text("Prüfe.", "utf-16")
    with pytest.raises(BadInput, match="UTF-8"):
        model_options(None, file, [])


def test_a_family_that_exits_is_at_fault(tmp_path):
    (tmp_path / "mine.py").write_text("import sys\nsys.exit()")
    with pytest.raises(BadInput, match="line 2: SystemExit"):
        instance_of(f"{tmp_path}/mine.py:task")


@pytest.mark.parametrize("damage", [{"errors": [{}]}, {"errors": None}, {"notes": "none"}])
def test_a_damaged_verdict_is_named(damage):
    report = made_up("-")
    report.runs[0].verdict.update(damage)
    [problem] = inconsistencies(report)
    assert "damaged" in problem


def test_a_damaged_draft_is_named(tmp_path):
    write_file(tmp_path / "drafts" / new_id() / "draft.json", "")
    with pytest.raises(BadInput, match=r"draft\.json is damaged"):
        DraftStore(Home(tmp_path)).unfinished()


def test_one_id_is_not_read_as_a_list_of_letters():
    with practonaut.open_session(TASK) as session, pytest.raises(BadInput, match="ids is a list"):
        session.observe(ids="s1")
