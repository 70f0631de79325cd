"""The shipped apps and their tasks. `tests/trials/test_web_library.py` plays all of them."""

import json
import re

import pytest

from practonaut.kinds.web.apps.registry import app_named, shipped_names
from practonaut.worlds.library import LIBRARY, select
from tests.kinds.web.library import results_of

TASKS = select("trac,wagtail,tiddlywiki")


def world_file(task):
    return json.loads((LIBRARY / task / "world/world.json").read_text())


def test_the_oracle_files_a_ticket_in_the_real_trac_and_doing_nothing_fails(tmp_path):
    task = "trac/file-ticket"
    assert results_of("oracle", task, tmp_path / "oracle") == {task: True}
    assert results_of("nop", task, tmp_path / "nop") == {task: False}


@pytest.mark.parametrize("name", shipped_names())
def test_an_app_pins_all_that_it_installs_and_names_no_registry(name):
    app = app_named(name)
    assert "--no-deps" in app.manifest.install[1]
    lines = (app.folder / "requirements.txt").read_text().splitlines()
    assert [line for line in lines if not re.match(r"#|[\w-]+==[\w.]+(;|$)", line)] == []
    for lock in app.folder.glob("package-lock.json"):
        assert "://" not in lock.read_text()


@pytest.mark.parametrize("name", shipped_names())
def test_an_app_has_ten_tasks_with_one_question_and_one_that_cannot_be_done(name):
    conditions = [one for task in select(name) for one in world_file(task)["conditions"]]
    assert len(select(name)) == 10
    assert len([one for one in conditions if "answer" in one]) == 1
    assert len([one for one in conditions if "impossible" in one]) == 1


@pytest.mark.parametrize("task", TASKS)
def test_a_task_has_three_variants_in_english_and_in_german(task):
    world = world_file(task)
    assert world["translations"]["de"]["prompt"] != world["prompt"]
    assert {len(row[language]) for row in world["labels"].values() for language in row} == {3}
    assert {tuple(row) for row in world["labels"].values()} == {("en", "de")}
