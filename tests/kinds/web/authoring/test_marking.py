"""A table of values is put into a task's files, and the variants are read back."""

import json

import pytest

from practonaut.base.errors import BadInput
from practonaut.base.jsonfiles import load
from practonaut.kinds.web.authoring.near_misses import near_miss_of
from practonaut.kinds.web.authoring.provider import WebAuthoring
from practonaut.kinds.web.authoring.takes import Take
from practonaut.worlds.formats import Move, Oracle, WorldFile
from practonaut.worlds.variant_tables import with_labels
from tests.kinds.web.tasks.test_web_task_files import START, task_with

SLOW = {"changed": "ticket", "where": {"summary": "Slow search"}}


def typing(*texts):
    return [Move(name="type", params={"text": text}) for text in texts]


def marked(folder, condition, table, *, typed="x", answer=None, prompt="Do it.", rewritten=()):
    oracle = Oracle(reference=typing(typed), answer=answer).model_dump()
    task = task_with(folder, condition, oracle=oracle, prompt=prompt).instance()
    file = with_labels(load(folder / "world/world.json", WorldFile), {"en": table})
    return WebAuthoring().marked(file, task, rewritten)


def first_variant(folder, file, oracle):
    fields = file.model_dump(exclude_unset=True)
    return task_with(
        folder, *fields.pop("conditions"), oracle=oracle.model_dump(), **fields
    ).instance()


def test_a_value_varies_where_it_stands_alone_and_a_number_stays_a_number(tmp_path):
    values = {"summary": "Pay 9 by 2026-9-1", "cost": 9, "fee": 12.5, "done": True}
    table = {"9": ["7.50"], "12.50": ["3"], "Pay": ["Send"]}
    files = marked(tmp_path / "a", {"added": "ticket", "values": values}, table, typed="Payday 9")
    task = first_variant(tmp_path / "b", *files)
    [condition] = json.loads(task.world.row_goal)["conditions"]
    assert condition["values"] == {
        "summary": "Send 7.50 by 2026-9-1",
        "cost": 7.5,
        "fee": 3,
        "done": True,
    }
    assert task.oracle.reference == typing("Payday 7.50")


@pytest.mark.parametrize(("variant", "wanted"), [("7.50", 7.5), ("GK-7", "GK-7")])
def test_an_answer_is_a_number_only_if_all_its_variants_are(tmp_path, variant, wanted):
    files = marked(tmp_path / "a", {"answer": 12.5}, {"12.50": [variant]}, answer=12.5)
    task = first_variant(tmp_path / "b", *files)
    assert json.loads(task.world.row_goal)["conditions"][0]["answer"] == wanted
    assert task.oracle.answer == variant


def test_what_an_edited_text_said_before_does_not_vary(tmp_path):
    text = "Slow search in Safari"
    table = {"search": ["login"], "Safari": ["Chrome"]}
    edit = {"changed": "ticket[2]", "values": {"summary": text}}
    file, oracle = marked(tmp_path, edit, table, typed=text, prompt="Add Safari to search.")
    assert file.conditions[0]["values"] == {"summary": "Slow search in {Safari}"}
    assert oracle.reference == typing("Slow search in {Safari}")


def test_a_rewritten_column_becomes_the_setup(tmp_path):
    removal = {"removed": "ticket", "where": {"summary": "Slow search"}}
    table = {"Slow search": ["Buy now"]}
    file, _ = marked(tmp_path / "a", removal, table, rewritten=["ticket.summary"])
    assert file.setup == [
        {"table": "ticket", "where": {"id": 2}, "values": {"summary": "Slow search"}}
    ]
    with pytest.raises(BadInput, match=r'Did you mean "ticket\.summary"'):
        marked(tmp_path / "b", removal, table, rewritten=["ticket.sumary"])


def test_a_value_that_the_task_does_not_have_is_refused(tmp_path):
    with pytest.raises(BadInput, match='Did you mean "Slow search"'):
        marked(tmp_path, SLOW | {"values": {"owner": "ada"}}, {"Slow serch": ["Other"]})


@pytest.mark.parametrize("wrong", ["abcd", "xabc", "ac", "axyc", "bxcy", "", "cba"])
def test_a_near_miss_plays_as_the_wrong_attempt_did(wrong):
    oracle = Oracle(reference=typing(*"abc"), answer=3)
    miss = near_miss_of("wrong", Take("s", START, {}, typing(*wrong)), oracle, ["c1"])
    assert miss.actions(oracle.reference) == typing(*wrong)
    assert miss.answer == ""
