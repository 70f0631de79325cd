"""The generated families on the web apps, over many seeds, in the real apps."""

import os

import pytest

from practonaut.kinds import WEB
from practonaut.report.folder import BenchFolder
from practonaut.worlds.library import FIRST_TEST_SEED, SIZES
from tests.commands import run

pytestmark = [pytest.mark.slow, pytest.mark.timeout(4 * 3600)]

# At each size. Half of them are training seeds, and half test seeds.
EPISODES = int(os.environ.get("PRACTONAUT_FAMILY_EPISODES", 50))


@pytest.mark.parametrize("agent", ["oracle", "nop", "random"])
@pytest.mark.parametrize("family", WEB.tasks.families)
def test_the_oracle_passes_every_seed_and_nop_and_random_none(family, agent, tmp_path):
    seeds = "--first-seed", FIRST_TEST_SEED - EPISODES // 2, "--seeds", EPISODES
    options = "--agent", agent, "--tasks", f"challenge/{family}", "--out", tmp_path / "bench"
    run("bench", *options, *seeds, "--jobs", 2)
    runs = BenchFolder(tmp_path / "bench").report().runs
    assert len({one.instance for one in runs}) == EPISODES * len(SIZES)
    assert {one.passed for one in runs} == {agent == "oracle"}
    if agent != "random":
        assert {one.score for one in runs} == {1 if agent == "oracle" else 0}


@pytest.mark.parametrize("family", WEB.tasks.families)
def test_a_family_is_valid_and_its_near_misses_fail(family):
    run("tasks", "validate", f"challenge/{family}-2")
