"""Other people's drawings and models, in the folder that PRACTONAUT_SAMPLES names."""

import os
from pathlib import Path

import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.agents.random_moves import random_move
from practonaut.kinds.diagram.apps import read_document
from practonaut.kinds.diagram.traits import traits_of
from tests.boards import seen

FOLDER = os.environ.get("PRACTONAUT_SAMPLES")


def samples(pattern):
    """Runs a test on each file that fits. It is skipped only if no folder is named."""
    found = sorted(Path(FOLDER).glob(pattern)) if FOLDER else []
    assert found or not FOLDER, f"{FOLDER} has no {pattern}."
    return pytest.mark.parametrize("path", found, ids=lambda path: path.name[:30])


def read_pair(path):
    """The start at `path`, and the goal beside it."""
    files = path, path.with_name(path.name.replace(".start.", ".goal."))
    return [read_document("excalidraw", file) for file in files]


def edit_at_random(client, app, chance, count):
    """Gives the refusals in which the app and the model differed."""
    surprises = []
    for _ in range(count):
        move = random_move(seen(client), traits_of(app), chance)
        try:
            client.act(**move)
        except Refusal as refusal:
            surprises += [(move, refusal.message)] * (refusal.code == "app_refused")
    return surprises
