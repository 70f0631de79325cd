"""The library's tasks on diagrams, and the generated families."""

import pytest

from practonaut.kinds.diagram.apps import items_of
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of, variants_of
from practonaut.worlds.library import FIRST_TEST_SEED, select
from tests.commands import run, run_json

LONGEST_REFERENCE = {
    "align": 3,
    "group": 2,
    "insert-between": 4,
    "reorder": 4,
    "decision": 6,
    "restyle-flow": 6,
    "two-frames": 4,
}


def test_every_task_is_valid_in_every_variant():
    results = run_json("tasks", "validate", "all")
    assert len(results) == 26
    assert all(result["valid"] for result in results)


def test_the_excalidraw_tasks_are_valid_with_no_browser_too(monkeypatch):
    monkeypatch.setenv("PRACTONAUT_BROWSER", "none")
    assert "model-only" in run("tasks", "validate", "excalidraw").stderr


@pytest.mark.parametrize("task", select("all"))
def test_a_task_has_six_instances_and_its_prompt_names_what_its_goal_does(task):
    instances = variants_of(task)
    assert len({instance.hash for instance in instances}) == 6
    assert instance_of(task, 3).hash == instances[0].hash
    assert all("{" not in instance.world.prompt for instance in instances)
    if task.startswith("excalidraw/"):
        assert len(instances[0].oracle.reference) <= LONGEST_REFERENCE.get(
            task.partition("/")[2], 1
        )


@pytest.mark.parametrize("task", select("challenge"))
def test_a_generated_family_is_valid_and_its_test_seeds_share_no_label(owner, task):
    def labels(seeds):
        worlds = [instance_of(task, seed).world for seed in seeds]
        assert len({world.document for world in worlds}) == len(worlds)
        items = (item for world in worlds for item in items_of(world.app, world.document).values())
        return {getattr(item, "label", "") or getattr(item, "name", "") for item in items} - {""}

    assert labels(range(20)).isdisjoint(labels(range(FIRST_TEST_SEED, FIRST_TEST_SEED + 20)))
    instance = instance_of(task, FIRST_TEST_SEED + 77, "de")
    assert list(problems_of(instance, owner)) == []
    assert str(instance.seed) not in str(instance.world)


def test_an_unknown_task_gets_a_suggestion():
    assert (
        'Did you mean "excalidraw/connect"'
        in run("mcp", "--task", "excalidraw/conect", code=2).stderr
    )
