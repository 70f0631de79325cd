"""`compare` tests the score and the costs by instance, and can fail a job on a rise in cost."""

from random import Random
from statistics import fmean

import numpy as np
import pytest
from scipy.stats import permutation_test

from practonaut.base.errors import BadInput
from practonaut.report import regression_gate as gate
from practonaut.report.comparison import compare
from practonaut.report.format import Usage
from practonaut.report.permutation import Samples, mean_shift_p_value
from practonaut.report.shifts import shift_of
from tests.commands import run, run_json
from tests.report.made_up import made_up, measured, saved


def bench(factor=1, score=1, tasks=8):
    """The tasks' costs differ far more than the benches do, so only a paired test can tell."""
    return measured({f"task-{at}": [(score, factor * 2**at)] for at in range(tasks)})


def alarms(instances, repeats, spread, factor, max_rise, trials):
    """How often the gate fails an agent whose costs, all log-normal, have grown by the factor."""
    chance = Random(0)

    def samples():
        size = chance.lognormvariate(0, 1)
        before, after = (
            [size * growth * chance.lognormvariate(0, spread) for _ in range(repeats)]
            for growth in (1, factor)
        )
        return Samples(before, after)

    shifts = (shift_of("dollars", [samples() for _ in range(instances)]) for _ in range(trials))
    return fmean(gate.is_cost_rise(shift, max_rise) for shift in shifts)


def test_with_one_repeat_it_is_scipys_paired_permutation_test():
    before, after = np.random.default_rng(1).lognormal([[0], [0.6]], size=(2, 10))
    exact = permutation_test(
        (after, before), lambda a, b: np.mean(a - b), permutation_type="samples"
    )
    found = mean_shift_p_value([Samples([b], [a]) for b, a in zip(before, after, strict=True)])
    assert found == pytest.approx(exact.pvalue, abs=0.02)


def test_on_one_instance_it_is_scipys_test_of_two_samples():
    before, after = [1, 2, 2, 5, 3], [4, 6, 2, 7, 9, 5, 3]
    exact = permutation_test((after, before), lambda a, b: np.mean(a) - np.mean(b))
    assert mean_shift_p_value([Samples(before, after)]) == pytest.approx(exact.pvalue, abs=0.02)


@pytest.mark.parametrize(("instances", "repeats"), [(10, 1), (4, 3)])
def test_an_unchanged_agent_raises_few_false_alarms_and_a_doubled_cost_is_caught(
    instances, repeats
):
    assert alarms(instances, repeats, spread=1, factor=1, max_rise=0, trials=300) < 0.05
    assert alarms(instances, repeats, spread=0.2, factor=2, max_rise=0.2, trials=30) > 0.9


def test_a_rise_beyond_the_limit_fails_the_job(tmp_path):
    files = saved(tmp_path, "before", bench()), saved(tmp_path, "after", bench(1.5))
    said = run("compare", *files, "--max-cost-rise=20%", code=1).stdout
    assert said.startswith("pass@1 stayed at 100%; dollars for each run rose by 50%, from $31.88")
    assert "more than --max-cost-rise 20%" in said
    found = run_json("compare", *files, "--max-cost-rise=50%", "--cost-unit=tokens")
    assert found["changes"]["tokens"]["significant"]
    assert found["after"]["costs"]["dollars"]["per_pass"]["value"] == 47.8125


@pytest.mark.parametrize("limit", ["20", "nan", "inf%", "-1%"])
def test_a_limit_that_is_unclear_is_refused(limit):
    assert "such as 20%" in run("compare", "a", "b", f"--max-cost-rise={limit}", code=2).stderr


def test_a_fall_in_cost_passes_and_a_rise_from_nothing_fails():
    assert not list(gate.beyond_cost_rise(compare(bench(), bench(0.1)), "dollars", 0))
    [failure] = gate.beyond_cost_rise(compare(bench(0), bench()), "dollars", 10)
    assert "rose from $0.00 to $31.88" in failure


def test_the_gate_refuses_if_the_cost_of_one_run_is_unknown(tmp_path):
    holed = measured({f"task-{at}": [(1, at or None)] for at in range(8)})
    files = saved(tmp_path, "before", bench()), saved(tmp_path, "after", holed)
    said = run("compare", *files, "--max-cost-rise=20%", code=2).stderr
    assert "the dollars are unknown for 1 run after" in said
    assert "--cost-unit seconds or actions" in said


def test_the_gate_refuses_benches_that_could_not_show_a_rise():
    gate.require_known_cost(compare(bench(tasks=7), bench(tasks=7)), "dollars")
    with pytest.raises(BadInput, match="so few runs"):
        gate.require_known_cost(compare(bench(tasks=6), bench(9, tasks=6)), "dollars")
    whole, holed = (made_up(*marks, usage=Usage(cost=1)) for marks in ("++++++++", "+++++++?"))
    with pytest.raises(BadInput, match="a score for only 7 of 8 runs"):
        gate.require_known_cost(compare(whole, holed), "dollars")


def test_a_fall_in_score_leads_though_the_rate_is_the_same():
    found = compare(bench(score=0.99), bench(score=0.98))
    assert found.headline == "pass@1 stayed at 0%; mean score fell from 0.990 to 0.980"


def test_a_bench_without_graded_scores_is_not_taken_to_score_0():
    found = compare(made_up("+"), made_up("+"))
    assert "not compared, unknown for 1 run before" in str(found.shifts["score"])
