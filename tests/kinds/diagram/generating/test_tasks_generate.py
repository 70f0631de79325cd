"""The command `tasks generate`, and what other commands make of its folder."""

import json
import os

import gymnasium
import pytest

from practonaut.worlds.instances import instance_of
from tests.boards import drawing, step, text
from tests.commands import run, run_json
from tests.kinds.diagram.generating.shop import LANES, SHOP


def generate(file, out, count, *options, **settings):
    return run_json("tasks", "generate", file, "--count", count, "--out", out, *options, **settings)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    file = tmp_path_factory.mktemp("drawings") / "my shop.excalidraw"
    file.write_bytes(SHOP)
    return file


@pytest.fixture(scope="module")
def folder(shop, tmp_path_factory):
    """Tasks from a drawing and from a model, side by side."""
    out = tmp_path_factory.mktemp("generated") / "tasks"
    model = shop.with_name("lanes.bpmn")
    model.write_bytes(LANES)
    assert len(generate(shop, out, 4)["saved"]) == 4
    assert len(generate(model, out, 2)["saved"]) == 2
    return out


def test_each_task_is_valid_and_fair_in_both_languages(folder):
    results = run_json("tasks", "validate", folder)
    assert [(one["valid"], one["warnings"]) for one in results] == [(True, [])] * 6


def test_a_bench_takes_the_folder(folder, tmp_path):
    run("bench", "--agent", "oracle", "--tasks", folder, "--lang", "de", "--out", tmp_path / "out")
    runs = json.loads((tmp_path / "out/report.json").read_text())["runs"]
    assert [one["passed"] for one in runs] == [True] * 6


def test_gymnasium_takes_the_folder_and_shows_the_prompt_alone(folder):
    with gymnasium.make("practonaut.gym:Practonaut-v0", task=str(folder)) as env:
        observation, info = env.reset(seed=5)
        instance = instance_of(str(folder / info["task"]))
        assert info["prompt"] == instance.world.prompt
        assert not json.loads(observation).get("conditions")
        for move in instance.oracle.reference:
            env.step(move.model_dump())
        assert env.step({"name": "finish"})[1] == 1


def test_the_tasks_share_one_copy_of_the_drawing_which_cannot_be_edited_by_mistake(folder):
    starts = [path.stat() for path in folder.glob("my-shop-*/world/start.excalidraw")]
    assert [(one.st_nlink, one.st_mode & 0o222) for one in starts] == [(4, 0)] * 4


def test_a_seed_gives_the_same_files_and_a_larger_count_adds_to_them(shop, folder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    other_hashes = {"env": os.environ | {"PYTHONHASHSEED": "7"}}
    [first, second] = generate(shop, tmp_path, 2, **other_hashes)["saved"]
    assert contents(tmp_path / first) == contents(folder / first)
    (tmp_path / first / "world/world.json").write_text("edited")
    (tmp_path / second / "world/world.json").unlink()
    before = contents(tmp_path)
    again = generate(shop, tmp_path, 3)
    assert again["present"] == [first]
    assert "is no task" in again["dropped"][0]["problems"][0]
    assert [contents(tmp_path / one) == contents(folder / one) for one in again["saved"]] == [
        True
    ] * 2
    assert contents(tmp_path).items() >= before.items()


def test_the_options_choose_the_seed_the_size_the_language_and_what_agents_see(
    shop, folder, tmp_path
):
    options = "--seed", 1, "--max-edits", 1, "--lang", "de", "--show-conditions"
    [name] = generate(shop, tmp_path, 1, *options)["saved"]
    world = instance_of(str(tmp_path / name)).world
    assert (world.title, world.hide_conditions) == ("Eine Änderung", False)
    assert instance_of(str(tmp_path / name), language="en").world.title == "One edit"
    assert not (folder / name).exists()


def test_a_drawing_that_yields_too_few_tasks_says_so_and_keeps_those(tmp_path):
    file = tmp_path / "title.excalidraw"
    file.write_bytes(drawing(text("Title", 0, 0)))
    result = run("tasks", "generate", file, "--count", 5, "--out", tmp_path / "out", code=1)
    assert "Only 1 distinct task(s)" in result.stderr
    assert len(list((tmp_path / "out").iterdir())) == 1


def test_a_drawing_that_yields_none_says_why_and_leaves_no_folder(tmp_path):
    file = tmp_path / "twins.excalidraw"
    file.write_bytes(drawing(step("a", label="Pay"), step("b", 400, label="pay")))
    result = run("tasks", "generate", file, "--count", 5, "--out", tmp_path / "out", code=2)
    assert "yields no task" in result.stderr
    assert "unlike all the others" in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_file_in_place_of_the_folder_and_a_missing_browser_are_refused(shop, tmp_path):
    command = "tasks", "generate", shop, "--count", 1, "--out"
    assert "is a file" in run(*command, shop, code=2).stderr
    no_browser = os.environ | {"PRACTONAUT_BROWSER": "none"}
    assert "needs a browser" in run(*command, tmp_path, code=3, env=no_browser).stderr
