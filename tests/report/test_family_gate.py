"""`tasks gate`, which says whether a family tells agents apart."""

import pytest

from practonaut.report.family_gate import rulings
from practonaut.report.folder import BenchFolder
from practonaut.worlds.library import FIRST_TEST_SEED
from tests.commands import run
from tests.report.made_up import with_runs


@pytest.mark.slow
def test_the_gate_wants_real_agents_that_it_can_tell_apart(tmp_path, owner):
    for agent in "oracle", "random":
        run(
            "bench",
            "--agent",
            agent,
            "--tasks",
            "challenge/pack-1",
            "--seeds",
            24,
            "--first-seed",
            FIRST_TEST_SEED,
            "--out",
            tmp_path / agent,
        )
    assert (
        "still a candidate"
        in run("tasks", "gate", tmp_path / "oracle", tmp_path / "random", code=1).stdout
    )
    good, bad = (BenchFolder(tmp_path / agent).report() for agent in ("oracle", "random"))

    def made_up(passes, runs=24):
        setup = good.setup.model_copy(update={"agent": "made up", "agent_kind": "template"})
        return with_runs(
            good.model_copy(update={"setup": setup}), [*good.runs[:passes], *bad.runs[passes:runs]]
        )

    def standing(*reports):
        return rulings([good, bad, *reports], owner)[0].standing

    assert standing(made_up(14), made_up(4)) == "passed"
    assert standing(made_up(14), made_up(9)) == "still a candidate"
    assert standing(made_up(23), made_up(4)) == "still a candidate"
    assert standing(made_up(14), made_up(4, runs=22)).startswith("void")
