"""Task folders, as people export, edit and check them."""

import json
import shutil

import pytest

from practonaut.base.errors import BadInput
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of, require_free
from practonaut.worlds.library import LIBRARY
from tests.commands import run, run_json


@pytest.mark.parametrize(
    "task", ["excalidraw/decision", "bpmn/make-parallel", "challenge/repair-2"]
)
def test_an_exported_instance_is_the_same_instance(task, tmp_path):
    run("tasks", "export", task, "--seed", 2, "--lang", "de", "--out", tmp_path)
    exported = instance_of(str(tmp_path / "world"))
    original = instance_of(task, 2, "de")
    assert (exported.world, exported.oracle) == (original.world, original.oracle)
    assert "--force" in run("tasks", "export", task, "--out", tmp_path, code=2).stderr


@pytest.fixture
def task(tmp_path):
    return shutil.copytree(LIBRARY / "excalidraw/connect", tmp_path / "mine")


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_task_saved_by_a_windows_editor_is_the_same_task(task, encoding):
    before = instance_of(str(task), 1, "de")
    for file in task / "world/world.json", task / "oracle.json":
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert instance_of(str(task), 1, "de") == before


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"level": 1', '"level": "low"', "level: Input should be"),
        ('"level"', '"levle"', 'no field levle. Did you mean "level"'),
        ('"level": 1', '"level": 1, "level": 2', '"level" is given twice'),
        ('"level": 1', '"level": 1,', "line 5"),
        ('"connected"', '"conected"', r'conditions\[0\]: there is no field "conected". Did you'),
        ('"connected"', '"zzz"', "It takes: id, stays, exists, .* not_connected, "),
        ('"Approve"}}', '"Approve", "stays": true}}', 'connected: "stays" belongs to a condition'),
        ('"connected"', '"none_loose": {}, "connected"', 'has both "none_loose" and "connected"'),
        ('"to": "Approve"', '"to": 3', "connected.to should be a text in quotes, not 3"),
        (
            '"budget"',
            '"guard": {"free": [{"of": "A"}]}, "budget"',
            r"free\[0\].of should be a list",
        ),
        ('"format": 1', '"format": 2', "newer Practonaut"),
        ('"app": "excalidraw"', '"app": "figma"', 'no app "figma"'),
        ('"Request", "Commit", "Invoice"', '"Request"', "labels.Request.en needs 3"),
        ('"Request", "Commit", "Invoice"', "", "labels.Request.en: List should have at least 1"),
        ("{Request}", "Request", 'json: prompt: "Request" has variants, so write it as {Request}'),
        (r"\"{Request}\"", "Request", 'json: prompt: "Request" has variants'),
        (r"zu \"{Approve}", r"zu \"Approve", 'translations.de.prompt: "Approve" has variants'),
        ("{Request}", "{Reqest}", 'prompt: {Reqest} has no entry.*Did you mean "Request"'),
        ('"Archive": {', '"Archiv": {', 'labels.Archiv: neither.*Did you mean "Archive"'),
    ],
)
def test_a_fault_in_a_world_names_its_field(task, old, new, named):
    rewrite(task / "world/world.json", old, new)
    with pytest.raises(BadInput, match=named):
        instance_of(str(task))


def test_a_label_with_no_variants_in_a_language_stays_as_it_is_in_that_prompt(task):
    rewrite(task / "world/world.json", ', "de": ["Antrag", "Commit", "Rechnung"]', "")
    assert 'von "Request" zu "Bauen"' in instance_of(str(task), 1, "de").world.prompt


def test_a_prompt_may_use_a_label_as_an_ordinary_word(task):
    rewrite(task / "world/world.json", "Draw an", "Request nothing, and see the Archive. Draw an")
    assert 'Archive. Draw an arrow from "Commit"' in instance_of(str(task), 1).world.prompt


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"to": "Approve"', '"to": "Archive"', "reference: There is no arrow"),
        ('"to": "Approve"', '"to": "Aprove"', "reference: No step is labelled"),
        (
            '"fails": ["rest"]',
            '"fails": ["arrow"]',
            'near_misses[0] ("doubled arrow"): it should break "arrow"',
        ),
        ('["rest"]', '["rst"]', '"rst": there is no such condition. Did you mean "rest"?'),
    ],
)
def test_validation_points_to_the_fault_in_an_oracle(task, old, new, named):
    rewrite(task / "oracle.json", old, new)
    assert named in run("tasks", "validate", task, code=1).stdout


def test_a_condition_that_no_near_miss_breaks_is_named(task, owner):
    oracle = json.loads((task / "oracle.json").read_text())
    (task / "oracle.json").write_text(
        json.dumps(oracle | {"near_misses": oracle["near_misses"][:1]})
    )
    assert list(problems_of(instance_of(str(task)), owner)) == [
        'near_misses: none breaks the condition "arrow".'
    ]


def test_a_missing_oracle_is_named_with_no_option_that_the_command_lacks(task, owner):
    (task / "oracle.json").unlink()
    [problem] = problems_of(instance_of(str(task)), owner)
    assert "has no oracle.json" in problem
    assert "--" not in problem


def test_a_folder_with_a_world_of_another_kind_is_not_called_a_task(tmp_path):
    (tmp_path / "world").mkdir()
    (tmp_path / "world/map.txt").touch()
    with pytest.raises(BadInput, match=r"holds no task, but has world/map\.txt"):
        require_free(tmp_path, force=False)


def test_check_judges_a_saved_file(owner, task):
    start = task / "world/start.excalidraw"
    assert "There is no arrow" in run("check", task, start, code=1).stdout
    session = owner.open(instance_of(str(task)).world)
    owner.as_agent(session).act("connect", {"from": "Request", "to": "Approve"})
    run("sessions", "export", session.id, "--out", task / "saved")
    assert run_json("check", task, task / "saved/final.excalidraw")["passed"]
    run("check", task, task / "saved/final.excalidraw", "--seed", 1, code=1)
    assert (
        "oracle.json: It is not an Excalidraw drawing"
        in run("check", task, task / "oracle.json", code=2).stderr
    )
    run("sessions", "delete", session.id)
    assert session.id not in run("sessions", "list").stdout
