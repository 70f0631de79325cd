"""Other people's drawings and models, from PRACTONAUT_SAMPLES, yield thousands of valid tasks."""

import json
import os
import time
from collections import Counter
from pathlib import Path

import pytest

from practonaut.base.catalogue import LANGUAGES
from practonaut.kinds import DIAGRAM
from practonaut.validation.self_checks import check_tasks
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import select

SAMPLES = os.environ.get("PRACTONAUT_SAMPLES")
TASKS_A_FILE = 52
VALIDATE_EVERY = 15

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not SAMPLES, reason="needs PRACTONAUT_SAMPLES")]


@pytest.mark.timeout(7200)
def test_the_samples_yield_2000_distinct_valid_tasks(owner, tmp_path):
    files = [
        path for part in ("drawings", "bpmn") for path in sorted(Path(SAMPLES, part).iterdir())
    ]
    out = tmp_path / "tasks"
    statuses = Counter()
    began = time.monotonic()
    with (tmp_path / "dropped.jsonl").open("w", buffering=1) as dropped:
        for file in files:
            for outcome in DIAGRAM.tasks.generate_edits(file, out, owner, count=TASKS_A_FILE):
                statuses[outcome.status] += 1
                if outcome.status == "dropped":
                    print(json.dumps(outcome._asdict()), file=dropped)
    print(
        f"{len(files)} files: {dict(statuses)} in {time.monotonic() - began:.0f} s, in {tmp_path}"
    )

    assert len(select(str(out))) == statuses["saved"] >= 2000
    assert statuses["dropped"] < statuses.total() / 5
    assert_distinct_and_fair(select(str(out)))
    assert_some_validate(select(str(out)), owner)


def assert_distinct_and_fair(tasks):
    goals = set()
    for task in tasks:
        for language in LANGUAGES:
            world = instance_of(task, language=language).world
            assert DIAGRAM.tasks.ungiven_values(world) == [], task
        goals.add((hash(world.document), world.goal.SerializeToString()))
    assert len(goals) == len(tasks)


def assert_some_validate(tasks, owner):
    """Generating has tested each in the real app. This tests some again, as they were saved."""
    assert [one for one in check_tasks(tasks[::VALIDATE_EVERY], owner) if one.problems] == []
