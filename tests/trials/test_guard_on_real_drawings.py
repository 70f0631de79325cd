"""On other people's drawings, right answers pass, and whatever passes looks right in the app."""

import json
import os
from random import Random

import pytest

from practonaut.kinds.diagram.apps import items_of, read_document
from practonaut.kinds.diagram.authoring.drafts import Options, draft_from
from practonaut.kinds.diagram.board.graph import graph_of
from practonaut.v1.history_pb2 import MODEL_ONLY
from tests.boards import client_on, with_new_ids, world
from tests.kinds.diagram.checker import excalidraw_mutants as mutants
from tests.kinds.diagram.checker.judged import verdict_on_file
from tests.kinds.diagram.checker.rendering import Oracle
from tests.trials.samples import read_pair, samples

pytestmark = pytest.mark.slow

MUTANTS = int(os.environ.get("PRACTONAUT_MUTANTS", 4))


def errors(verdict):
    return [error.text for error in verdict.errors]


def task_on(start):
    """Renames the rightmost label, and connects its step to a new one. Gives the actions too."""
    graph = graph_of(items_of("excalidraw", start))
    steps = [s for s in graph.steps if s.label and not (s.locked or s.caption)]
    last = max(steps or graph.steps, key=lambda step: (step.rect.right, step.id))
    id, right_edge = f"#{last.id}", max(node.rect.right for node in graph.nodes.values())
    goal = (
        {"labelled": {"step": id, "label": "Last"}},
        {"exists": {"label": "One more"}},
        {"connected": {"from": id, "to": "One more"}},
    )
    actions = [
        ("rename_step", {"id": id, "label": "Last"}),
        ("add_step", {"label": "One more", "x": right_edge + 200, "y": last.rect.top}),
        ("connect", {"from": id, "to": "One more"}),
    ]
    return world(start, *goal), actions


@samples("drawings/*")
def test_a_right_answer_passes_however_it_is_made_or_saved(owner, path):
    task, actions = task_on(read_document("excalidraw", path))
    model, real = client_on(owner, task, mode=MODEL_ONLY), client_on(owner, task)
    for client in model, real:
        client.act_batch(actions)
        assert errors(client.check()) == errors(client.finish()) == []
    answer = owner.export(real.id).data
    for file in answer, with_new_ids(answer), owner.convert("excalidraw", answer).data:
        assert errors(verdict_on_file(task, file)) == []


@samples("pairs/*.start.excalidraw")
def test_an_authors_own_file_passes_and_so_does_the_apps_copy_of_it(owner, path):
    start, goal = read_pair(path)
    draft = draft_from("excalidraw", start, goal, Options("t", "T"), owner)
    for file in draft.goal, owner.convert("excalidraw", draft.goal).data:
        assert errors(verdict_on_file(draft.world, file)) == []


@samples("drawings/*")
def test_whatever_passes_shows_every_item_in_its_place(owner, path):
    task, actions = task_on(read_document("excalidraw", path))
    client = client_on(owner, task)
    client.act_batch(actions)
    right, chance = owner.export(client.id).data, Random(path.name)
    old = {element["id"] for element in json.loads(task.document)["elements"]}
    changes = mutants.changes_for(right)
    restacked = [one for one in changes if one[1] == "place in the stack"]
    of_new = [one for one in changes if one[0] not in old]
    some = [
        one for part in (changes, restacked, of_new) for one in chance.choices(part, k=MUTANTS * 3)
    ]
    # Among large steps, a new one may be large too, and must still be in the picture.
    oracle = Oracle(mutants.ExcalidrawCamera(owner, right, margin=600), right)
    found, drawn = mutants.wrongly_passed(
        task, right, oracle, some, chance, singles=MUTANTS, combinations=MUTANTS // 2
    )
    print(f"{len(some)} changes, {drawn} passing mutants drawn")
    assert found == []
