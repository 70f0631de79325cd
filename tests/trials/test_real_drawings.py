"""Other people's drawings, from the `drawings` and `pairs` folders in PRACTONAUT_SAMPLES."""

import os
from contextlib import suppress
from random import Random

import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.apps import items_of, read_document
from practonaut.kinds.diagram.apps.bpmn.documents import parsed
from practonaut.kinds.diagram.authoring.drafts import Options, draft_from, finished
from practonaut.kinds.diagram.board.items import of_kind
from practonaut.v1.board_pb2 import Step
from practonaut.validation.self_checks import problems_of
from tests.boards import client_on, exported, seen, with_new_ids, world
from tests.kinds.diagram.authoring.drafting import task_between
from tests.trials.samples import edit_at_random, read_pair, samples

pytestmark = pytest.mark.slow


def assert_checker_agrees(client):
    """It gives no verdict unless its own replay ends at the app's board."""
    assert client.finish().checker_version


@samples("drawings/*")
def test_four_edits_leave_all_else_as_the_app_loaded_it(owner, path):
    client = client_on(owner, read_document("excalidraw", path))
    before = exported(owner, client)
    steps = [s for s in seen(client)["steps"] if s["shape"] != "image" and not s.get("locked")]
    first, last = steps[0], steps[-1]
    client.act("rename_step", {"id": first["id"], "label": "Renamed"})
    client.act("move_step", {"id": last["id"], "x": last["x"] + 37, "y": last["y"] + 53})
    client.act("connect", {"from": first["id"], "to": last["id"]})
    client.act("delete_step", {"id": steps[len(steps) // 2]["id"]})
    entries = owner.record(client.id).history.entries
    touched = {id for e in entries for id in e.diff.removed}
    touched |= {item.id for e in entries for item in (*e.diff.put.steps, *e.diff.put.arrows)}
    after = exported(owner, client)
    for id, element in before.items():
        arrows = {entry["id"] for entry in after.get(id, element)["boundElements"] or ()}
        ends = [(element.get(f"{end}Binding") or {}).get("elementId") for end in ("start", "end")]
        if touched.isdisjoint({id, element.get("containerId"), *arrows, *ends}):
            assert after[id] == element
    assert_checker_agrees(client)


@samples("drawings/*")
def test_model_app_and_checker_agree_on_random_edits(owner, path):
    client = client_on(owner, read_document("excalidraw", path))
    assert edit_at_random(client, "excalidraw", Random(path.name), 60) == []
    with suppress(Refusal):
        client.undo()
    assert_checker_agrees(client)
    record = owner.record(client.id)
    owner.reenact(record.world, record.history)


@samples("drawings/*")
@pytest.mark.parametrize("take", range(int(os.environ.get("PRACTONAUT_TAKES", 2))))
def test_random_edits_become_a_task_that_accepts_them(owner, path, take):
    start = read_document("excalidraw", path)
    client = client_on(owner, start)
    edit_at_random(client, "excalidraw", Random(f"{path.name} {take}"), 8)
    client.act("add_step", {"label": "One more"})
    goal = owner.export(client.id).data
    for drawn in goal, with_new_ids(goal):
        instance = task_between(owner, "excalidraw", start, drawn)
        assert list(problems_of(instance, owner)) == []
        for answer in goal, with_new_ids(goal):
            assert [error.text for error in owner.check_file(instance.world, answer).errors] == []


@samples("pairs/*.start.excalidraw")
def test_a_real_edit_becomes_a_valid_task(owner, path):
    start, goal = read_pair(path)
    instance = task_between(owner, "excalidraw", start, goal)
    assert list(problems_of(instance, owner)) == []


@samples("bpmn/*")
def test_a_model_takes_an_edit_and_keeps_all_else(owner, path):
    document = read_document("bpmn", path)
    steps = of_kind(items_of("bpmn", document), Step)
    id = "#" + next(step.id for step in steps if step.shape.endswith("task"))
    renaming = world(document, {"labelled": {"step": id, "label": "Renamed"}}, app="bpmn")
    client = client_on(owner, renaming)
    client.act("rename_step", {"id": id, "label": "Renamed"})
    assert [error.text for error in client.finish().errors] == []
    before, after = (parsed(one) for one in (document, owner.record(client.id).export))
    assert {one.get("id") for one in before.iter("{*}*")} <= {
        one.get("id") for one in after.iter("{*}*")
    }


@samples("bpmn/*")
def test_random_edits_of_a_model_agree_and_become_a_task(owner, path):
    start = read_document("bpmn", path)
    client = client_on(owner, world(start, app="bpmn"))
    refusals = edit_at_random(client, "bpmn", Random(path.name), 25)
    assert [one for one in refusals if "something else" in one[1]] == []
    assert_checker_agrees(client)
    draft = draft_from("bpmn", start, owner.record(client.id).export, Options("t", "T"), owner)
    assert list(problems_of(finished(draft, owner), owner)) == []
