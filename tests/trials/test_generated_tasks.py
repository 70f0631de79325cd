"""Other people's drawings and models, from PRACTONAUT_SAMPLES, yield thousands of valid tasks."""

import json
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from practonaut.kinds import DIAGRAM
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import select

SAMPLES = os.environ.get("PRACTONAUT_SAMPLES")
TASKS_A_FILE = 52

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not SAMPLES, reason="needs PRACTONAUT_SAMPLES")]


@pytest.mark.timeout(7200)
def test_the_samples_yield_2000_distinct_valid_tasks(owner, tmp_path):
    """Generating tests each in English. Here it is read from its folder, and tested in German."""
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

    def faults(task):
        english, german = (instance_of(task, language=one) for one in ("en", "de"))
        ungiven = [DIAGRAM.tasks.ungiven_values(one.world) for one in (english, german)]
        return [f"{task}: {one}" for one in (*problems_of(german, owner), *ungiven) if one]

    tasks = select(str(out))
    worlds = (instance_of(task).world for task in tasks)
    goals = {(hash(world.document), world.goal.SerializeToString()) for world in worlds}
    assert len(goals) == len(tasks) == statuses["saved"] >= 2000
    assert statuses["dropped"] < len(tasks) / 5
    with ThreadPoolExecutor(4) as threads:
        assert [fault for found in threads.map(faults, tasks) for fault in found] == []
