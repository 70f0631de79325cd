import json

import pytest

from practonaut.base.errors import BadInput, StaleTask
from practonaut.kinds import WEB
from practonaut.kinds.web.rows.model import Snapshot
from practonaut.worlds.instances import Instance, TaskFolder, save
from tests.kinds.web.checker.tracker import ROWS, TABLES, world_of

START = Snapshot(tables=TABLES, rows=ROWS).to_bytes()
ASSIGN = {"changed": "ticket", "where": {"summary": "Slow search"}, "values": {"owner": "ada"}}


def task_with(folder, *conditions, oracle=None, **fields):
    (folder / "world").mkdir(parents=True)
    world = {
        "format": 2,
        "app": "tracker",
        "title": "T",
        "prompt": "Do it.",
        "conditions": conditions,
    }
    (folder / "world/world.json").write_text(json.dumps(world | fields))
    if oracle:
        (folder / "oracle.json").write_text(json.dumps(oracle))
    return TaskFolder(folder / "world", start=START)


def test_a_variant_changes_the_prompt_the_goal_and_the_reference_alike(tmp_path):
    comment = {"added": "comment", "values": {"ticket": 2, "text": {"contains": "Over to {ada}"}}}
    task = task_with(
        tmp_path,
        ASSIGN,
        comment,
        prompt="Give it to {ada}.",
        labels={"ada": {"en": ["ada", "eve"]}},
        oracle={"reference": [{"name": "fill", "params": {"ref": "Owner", "text": "ada"}}]},
    )
    instance = task.instance(seed=1)
    assert instance.world.prompt == "Give it to eve."
    assert '"owner":"eve"' in instance.world.row_goal
    assert '"Over to eve"' in instance.world.row_goal
    assert instance.oracle.reference[0].params["text"] == "eve"


def test_a_saved_instance_loads_as_the_same_world(tmp_path):
    task = task_with(
        tmp_path / "a", ASSIGN, {"answer": [1, "@x y"]}, oracle={"answer": [1, "@x y"]}
    )
    instance = task.instance()
    save(instance, tmp_path / "b")
    assert TaskFolder(tmp_path / "b/world", start=START).instance() == instance
    assert {path.name for path in (tmp_path / "b").rglob("*.*")} == {"world.json", "oracle.json"}


@pytest.mark.parametrize(("budget", "checks"), [({}, 0), ({"checks": 2}, 2)])
def test_a_question_hides_its_conditions_and_has_only_the_checks_it_asks_for(
    tmp_path, budget, checks
):
    world = task_with(tmp_path, {"answer": 3}, budget=budget).instance().world
    assert (world.hide_conditions, world.budget.HasField("checks")) == (True, True)
    assert world.budget.checks == checks


@pytest.mark.parametrize(
    ("condition", "named"),
    [
        ({"add": "ticket"}, r'conditions\[0\] needs exactly one of.*Did you mean "added"'),
        (
            {"added": "ticket", "value": {}},
            r'no field conditions\[0\].value. Did you mean "values"',
        ),
        ({"added": "ticket", "values": {"a": {"contain": "x"}}}, r'values.a: .*mean "contains"'),
        ({"added": "ticket", "values": {"a": [1, 2]}}, "one_of"),
        ({"added": "ticket", "values": {"id": 4}}, "the app makes up ticket.id"),
        ({"added": "ticket[4]"}, "a new row has no id yet"),
        ({"added": "comment", "values": {"ticket": "@bug"}}, 'no new row is named "@bug"'),
        ({"removed": "tickets[1]"}, 'Did you mean "ticket"'),
        ({"removed": "ticket", "where": {"owner": "ada"}}, "2 rows of the start fit"),
        ({"answer": {"any": True}}, "an answer needs"),
    ],
)
def test_a_mistake_in_a_goal_is_named_with_its_place(tmp_path, condition, named):
    with pytest.raises(BadInput, match=f"world.json: .*{named}"):
        task_with(tmp_path, condition).instance()


def test_a_task_whose_row_has_left_the_seed_says_so(tmp_path):
    renamed = {"removed": "ticket", "where": {"summary": "Slow searches"}}
    with pytest.raises(StaleTask, match=r'no row of ticket fits .* the summary "Slow search"'):
        task_with(tmp_path, renamed).instance()


def seeded(first, second):
    return {
        f"ticket[{first}]": {"id": first, "summary": "Slow search"},
        f"ticket[{second}]": {"id": second, "summary": "Crash"},
    }


def hash_of(first, second, commented, condition=ASSIGN):
    comment = {f"comment[c{first}]": {"id": f"c{first}", "ticket": commented, "text": "Yes."}}
    return Instance(world_of(condition, rows=seeded(first, second) | comment), None).hash


def test_an_instance_has_the_same_hash_whatever_ids_a_fresh_seed_makes_up():
    assert hash_of("x7", "k2", commented="x7") == hash_of("a1", "z9", commented="a1")
    assert hash_of("x7", "k2", commented="x7") != hash_of("x7", "k2", commented="k2")
    by_id = {"removed": "ticket[1]"}
    assert hash_of(1, 2, 1, by_id) != hash_of(2, 1, 2, by_id)


@pytest.mark.parametrize(
    ("prompt", "values", "ungiven"),
    [
        ("Give it to whoever has the crash.", {"owner": "ada"}, []),
        ("Give it to someone.", {"owner": "eve"}, [("owner", "eve", '"any"')]),
        ("Give it to Eve.", {"owner": "eve"}, [("owner", "eve", "ignore_case")]),
        ("Give it to Eve.", {"owner": {"is": "eve", "ignore_case": True}}, []),
        ("Add (urgent) to its summary.", {"summary": "Slow search (urgent)"}, []),
        ('Note "Blocks #N" for the crash.', {"note": "Blocks #1"}, []),
        ("Add the bullet Soon.", {"summary": "Slow search\n* Soon"}, []),
        ("Describe it as Too slow.", {"body": "<p>Too slow</p>"}, []),
        ("Estimate it.", {"hours": 16, "note": {"any": True}}, [("hours", "16", '"any"')]),
    ],
)
def test_a_value_that_neither_prompt_nor_start_gives_is_named(prompt, values, ungiven):
    found = WEB.tasks.ungiven_values(world_of(ASSIGN | {"values": values}, prompt=prompt))
    assert [(one.field, one.value) for one in found] == [one[:2] for one in ungiven]
    assert all(advice in one.advice for one, (*_, advice) in zip(found, ungiven, strict=True))
