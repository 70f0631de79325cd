"""A user's own family: a function that is named as FILE.py:FUNCTION."""

import json

import gymnasium
import pytest

import practonaut
from practonaut.base.errors import BadInput
from practonaut.gym.rollouts import Rollout, dataset_rows
from practonaut.worlds.instances import instance_of, publish, variants_of
from practonaut.worlds.library import select
from tests.commands import ROOT, run, run_json
from tests.doc_pages import blocks
from tests.kinds.web.notes_app import quick_notes_app

FAMILY = """
import random
from pathlib import Path

import practonaut

Path(__file__).with_name("was-run").touch()


def reply(seed, size, language):
    code = random.Random(seed).randrange(10**size, 10 ** (size + 1))
    assert practonaut.rows_of("quick-notes")["notes[1]"]["title"] == "Groceries"
    return {
        "app": "quick-notes",
        "prompt": {"en": "Repeat the code as a comment.", "de": "Wiederhole den Code."}[language],
        "setup": [{"table": "notes", "where": {"id": 1}, "values": {"body": f"Code {code}"}}],
        "conditions": [{"added": "comments", "values": {"note_id": 1, "text": str(code)}}],
        "reference": [
            {"name": "goto", "params": {"path": "/notes/1"}},
            {"name": "fill", "params": {"ref": "Comment", "text": str(code)}},
            {"name": "click", "params": {"ref": "Add comment"}},
        ],
    }


def plain(seed):
    return reply(seed, 1, "en")


def unseeded(seed):
    return plain(random.getrandbits(64)) | {"title": str(random.random())}


def misspelt(seed):
    return plain(seed) | {"set_up": []}


def on_a_diagram(seed):
    return plain(seed) | {"app": "excalidraw"}


def silent(seed):
    pass


def broken(seed):
    return 1 / 0
"""


@pytest.fixture
def file(tmp_path, owner):
    quick_notes_app()
    (tmp_path / "codes.py").write_text(FAMILY)
    return tmp_path / "codes.py"


def test_a_function_that_takes_a_size_is_five_tasks_and_any_other_is_one(file):
    assert select(f"{file}:reply") == [f"{file}:reply-{size}" for size in range(1, 6)]
    assert select(f"{file}:reply-2,{file}:plain") == [f"{file}:reply-2", f"{file}:plain"]


def test_an_instance_hides_its_conditions_and_does_not_name_its_file(file, home):
    world = instance_of(f"{file}:reply-2", 3, "de").world
    assert (world.task, world.level, world.language) == ("family/codes.reply-2", 2, "de")
    assert world.hide_conditions
    assert world.budget.HasField("checks")
    assert world.budget.checks == 0
    assert str(file.parent) not in str(world)
    # So the seal hides it from agents, and there is no compiled copy to find.
    assert file in home.known()
    assert not (file.parent / "__pycache__").exists()


def test_a_bench_of_it_verifies_once_the_function_is_gone(file):
    out = file.parent / "bench"
    options = "--tasks", "codes.py:reply-1", "--seeds", 2, "--out", out
    report = run_json("bench", "--agent", "oracle", *options, cwd=file.parent)
    assert [one["passed"] for one in report["runs"]] == [True, True]
    file.unlink()
    run("report", out, "--verify")


def test_a_report_that_names_a_function_does_not_get_it_run(file):
    out = file.parent / "bench"
    run("bench", "--agent", "nop", "--tasks", f"{file}:plain", "--out", out)
    (file.parent / "was-run").unlink()
    report = json.loads((out / "report.json").read_text())
    report["instances"][0]["unprepared"] = f"{file}:plain"
    (out / "report.json").write_text(json.dumps(report))
    assert "Give --tasks again" in run("bench", "--resume", out, code=2).stderr
    assert not (file.parent / "was-run").exists()


def test_a_task_folder_that_is_called_like_a_function_is_only_read(file):
    name = f"{file}:broken"
    publish(instance_of("excalidraw/connect"), file.with_name("codes.py:broken"))
    assert instance_of(name).world.app == "excalidraw"
    assert not (file.parent / "was-run").exists()


def test_trainers_take_it_by_its_name(file):
    (row,) = dataset_rows(f"{file}:reply-1", first_seed=5)
    rollout = Rollout(row["task"], row["seed"], row["lang"])
    for move in instance_of(row["task"], row["seed"]).oracle.reference:
        rollout.call("act", move.model_dump())
    assert rollout.reward() == 1
    with gymnasium.make("practonaut.gym:Practonaut-v0", task=f"{file}:plain") as environment:
        observation, _ = environment.reset(seed=1)
        assert "Repeat the code" in str(observation)


def test_an_edit_to_the_file_takes_effect_in_a_running_program(file):
    instance_of(f"{file}:plain")
    file.write_text(FAMILY.replace("Repeat", "Copy"))
    assert instance_of(f"{file}:plain").world.prompt.startswith("Copy")


@pytest.mark.parametrize(
    ("name", "language", "message"),
    [
        ("repy", None, 'no function "repy". Did you mean "reply"'),
        ("reply", None, "comes in sizes. Name one"),
        ("reply-6", None, "a size is from 1 to 5"),
        ("plain-2", None, 'takes no "size"'),
        ("plain", "de", 'no wording in "de"'),
        ("misspelt", None, 'There is no field set_up. Did you mean "setup"'),
        ("on_a_diagram", None, "is a diagram editor"),
        ("silent", None, "must return a dict"),
        ("broken", None, r"codes.py, line \d+: ZeroDivisionError"),
    ],
)
def test_a_fault_is_named(file, name, language, message):
    with pytest.raises(BadInput, match=message):
        instance_of(f"{file}:{name}", 0, language)


def test_validation_notices_a_function_that_ignores_its_seed(file):
    assert len(variants_of(f"{file}:reply-1")) == 6
    with pytest.raises(BadInput, match="two different tasks for seed 0"):
        variants_of(f"{file}:unseeded")


def test_the_example_in_the_docs_is_solved_by_its_reference(tmp_path):
    (tmp_path / "tickets.py").write_text(blocks(ROOT / "docs/own-families.md", "python")[0])
    task = f"{tmp_path}/tickets.py:escalate-2"
    with practonaut.open_session(task, seed=7) as session:
        for move in instance_of(task, 7).oracle.reference:
            session.act(move.name, move.params)
        assert session.finish().passed
