"""Tasks written by hand, tried in the real sample app."""

import json

import pytest

from practonaut.base.errors import Refusal
from practonaut.client.replies import observation_json
from practonaut.kinds import WEB
from practonaut.validation.self_checks import check_tasks
from practonaut.worlds.instances import instance_of
from scripts.docs import DOCS
from tests.boards import client_on
from tests.doc_pages import blocks
from tests.kinds.web.notes_app import COMMENT_ON_GROCERIES, commenting, quick_notes_app


def moves(*actions):
    return [{"name": name, "params": params} for name, params in actions]


def task_in(folder, world, **oracle):
    (folder / "world").mkdir(parents=True)
    fields = {"format": 2, "title": "T", "prompt": "Say: Oats too."} | world
    (folder / "world/world.json").write_text(json.dumps(fields | {"app": quick_notes_app().name}))
    (folder / "oracle.json").write_text(json.dumps(oracle))
    return str(folder)


def test_the_example_of_the_docs_is_valid_and_fair(owner, tmp_path):
    reference = moves(
        ("goto", {"path": "/notes/new"}),
        ("fill", {"ref": "Title", "text": "Offsite"}),
        ("select", {"ref": "Folder", "option": "Work"}),
        ("click", {"ref": "Save"}),
        *commenting("The Budget is open.", note=5),
        ("goto", {"path": "/notes/1"}),
        ("check", {"ref": "Pinned"}),
        ("click", {"ref": "Save"}),
    )
    stray = {"name": "stray", "then": moves(*commenting("Done.")), "fails": ["rest"]}
    world = json.loads(blocks(DOCS / "row-goals.md", "json")[0])
    task = task_in(tmp_path, world, reference=reference, near_misses=[stray])
    assert list(check_tasks([task], owner)) == [(task, [], [])]


def test_each_task_that_no_longer_fits_its_app_is_named_with_the_reason(owner, tmp_path):
    gone = {"conditions": [{"removed": "notes", "where": {"title": "Older ideas"}}]}
    renamed = {"conditions": [COMMENT_ON_GROCERIES]}
    tasks = [
        task_in(tmp_path / "gone", gone, reference=moves(*commenting("x"))),
        task_in(tmp_path / "renamed", renamed, reference=moves(("click", {"ref": "Send"}))),
    ]
    [first], [second] = (one.problems for one in check_tasks(tasks, owner))
    assert 'One has the title "Old ideas"' in first
    assert second.startswith("reference: ")
    assert "Send" in second


def test_hidden_conditions_cannot_be_searched_for_by_checks_outside_a_bench(owner, tmp_path):
    task = task_in(tmp_path, {"conditions": [{"answer": "Room 204"}]}, answer="Room 204")
    with pytest.raises(Refusal, match="checks"):
        client_on(owner, instance_of(task).world).check()


def test_nothing_that_an_agent_is_told_gives_the_answer_away(owner, tmp_path):
    question = {"conditions": [{"answer": "Room 204"}], "budget": {"checks": 1}}
    agent = client_on(owner, instance_of(task_in(tmp_path, question, answer="Room 204")).world)
    told = [observation_json(agent.observe(), WEB.tools), agent.check(), agent.explain()]
    told.append(agent.finish(answer="Room 100"))
    assert "Room 204" not in str(told)
    assert {field.name for verdict in told[1:] for field, _ in verdict.ListFields()} <= {
        "revision",
        "score",
    }
    assert [error.kind for error in owner.info(agent.id).verdict.errors] == ["wrong_answer"]
