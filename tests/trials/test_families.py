"""The generated families of diagrams, over many seeds."""

import os

import pytest

from benchmarks.baselines import pass_rate
from practonaut.kinds import DIAGRAM
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import select

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

SEEDS = int(os.environ.get("PRACTONAUT_FAMILY_SEEDS", 200))


@pytest.mark.parametrize("task", select("challenge"))
def test_instances_are_distinct_references_pass_and_near_misses_fail(owner, task):
    instances = [instance_of(task, seed) for seed in range(SEEDS)]
    assert len({instance.hash for instance in instances}) == SEEDS
    assert [(one.seed, problem) for one in instances for problem in problems_of(one, owner)] == []


@pytest.mark.parametrize("family", DIAGRAM.tasks.families)
def test_a_greedy_script_passes_the_smallest_size_and_not_the_largest(family):
    assert pass_rate(family, 1, 30) >= 0.8
    assert pass_rate(family, 5, 30) < 0.2
