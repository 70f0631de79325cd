"""Tasks made from the drawings in PRACTONAUT_SAMPLES: the oracle solves each on both interfaces."""

import os
from contextlib import suppress
from random import Random

import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.apps import read_document
from tests.boards import client_on, world
from tests.kinds.diagram.authoring.drafting import task_between
from tests.pixels import errors_of_oracle
from tests.trials.samples import edit_at_random, read_pair, samples

pytestmark = pytest.mark.slow

TAKES = pytest.mark.parametrize("take", range(int(os.environ.get("PRACTONAUT_TAKES", 1))))


def task_from_random_edits(owner, app, path, take):
    start = read_document(app, path)
    client = client_on(owner, world(start, app=app))
    edit_at_random(client, app, Random(f"{path.name} {take}"), 8)
    # A pool may have no room for it.
    with suppress(Refusal):
        client.act("add_step", {"label": "One more"})
    return task_between(owner, app, start, owner.export(client.id).data)


@samples("pairs/*.start.excalidraw")
def test_the_oracle_does_a_real_edit(owner, screen_on, path):
    start, goal = read_pair(path)
    instance = task_between(owner, "excalidraw", start, goal)
    assert errors_of_oracle(owner, screen_on, instance) == {"actions": [], "pixels": []}


@TAKES
@samples("drawings/*")
def test_the_oracle_does_random_edits_of_a_drawing(owner, screen_on, path, take):
    instance = task_from_random_edits(owner, "excalidraw", path, take)
    assert errors_of_oracle(owner, screen_on, instance) == {"actions": [], "pixels": []}


@TAKES
@samples("bpmn/*")
def test_the_oracle_does_random_edits_of_a_model(owner, screen_on, path, take):
    instance = task_from_random_edits(owner, "bpmn", path, take)
    assert errors_of_oracle(owner, screen_on, instance) == {"actions": [], "pixels": []}
