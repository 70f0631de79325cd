"""What a run and a pass cost, and how sure that is."""

from math import exp
from random import Random
from statistics import fmean

import pytest
from scipy.stats import t

from practonaut.bench.cost import is_partial_sum
from practonaut.report import cards
from practonaut.report.cost_wording import per_pass, per_run
from practonaut.report.costs import costs_of
from practonaut.report.format import Usage
from practonaut.report.junit import junit
from practonaut.report.metrics import inconsistencies
from practonaut.report.statistics import (
    Cluster,
    cost_per_pass_interval,
    cost_per_run_interval,
    student_t,
)
from practonaut.report.wording import score_text
from tests.commands import run, run_json
from tests.report.made_up import made_up, measured, saved

HALF_PASS = {"a": [(1, 0.1), (0.5, 0.5)], "b": [(1, 0.2), (0, 0.4)]}


def test_a_pass_costs_what_all_runs_spent_divided_by_the_passes():
    costs = measured(HALF_PASS).summary.costs
    found = {unit: (cost.per_run.value, cost.per_pass.value) for unit, cost in costs.items()}
    assert found == {
        "dollars": (0.3, 0.6),
        "tokens": (30_000, 60_000),
        "seconds": (30, 60),
        "actions": (3, 6),
    }


def test_an_unscored_run_counts_if_it_spent_something_and_not_if_it_never_began():
    paid = made_up("+?", usage=Usage(cost=1), seconds=1)
    assert paid.summary.costs["dollars"].per_pass.value == 2
    runs = [paid.runs[0], made_up("+?").runs[1]]
    assert costs_of(runs, "actions")["dollars"].per_run.value == 1


@pytest.mark.parametrize(
    ("runs", "each_run", "each_pass"),
    [
        ([(1, None), (1, None)], "unknown", "unknown"),
        ([(1, 0), (1, None)], "unknown", "unknown"),
        ([(1, 0), (1, 0)], "$0.00", "$0.00"),
        ([(0, 1), (0, 3)], "$2.00", "no run passed"),
        (
            [(1, 3), (0, None)],
            "at least $1.50 (unknown for 1 run)",
            "at least $3.00 (unknown for 1 run)",
        ),
    ],
)
def test_an_unknown_cost_is_never_a_number(runs, each_run, each_pass):
    cost = measured({"a": runs}).summary.costs["dollars"]
    assert (per_run(cost, "dollars"), per_pass(cost, "dollars")) == (each_run, each_pass)
    assert (cost.per_run.value is None) == ("unknown" in each_run)


def test_actions_are_unknown_where_the_agent_has_tools_of_its_own():
    assert costs_of(measured(HALF_PASS).runs, "url")["actions"].per_run.value is None


def test_a_retry_of_unknown_cost_does_not_pass_for_the_cost_of_its_first_try():
    [paid] = made_up("?", usage=Usage(cost=1)).runs
    [never_began] = made_up("?").runs
    [untold] = made_up("+").runs
    assert is_partial_sum(paid, untold)
    assert not is_partial_sum(never_began, paid)
    summed = made_up("+", usage=Usage(cost=1), usage_is_partial=True)
    assert summed.summary.costs["dollars"].per_pass.value is None


def test_a_forged_cost_for_each_pass_is_found():
    report = measured(HALF_PASS)
    cheap = report.summary.model_copy(update={"costs": measured({"a": [(1, 0)]}).summary.costs})
    [problem] = inconsistencies(report.model_copy(update={"summary": cheap}))
    assert problem.startswith("summary.costs is")


@pytest.mark.parametrize("degrees", [*range(1, 12), 30, 1000])
def test_the_series_gives_students_t(degrees):
    assert student_t(degrees) == pytest.approx(t.ppf(0.975, degrees), rel=5e-4)


@pytest.mark.parametrize(("instances", "repeats"), [(10, 1), (10, 3), (48, 1)])
@pytest.mark.parametrize(("rate", "spread"), [(0.9, 0.05), (0.5, 0.5), (0.9, 0.5)])
def test_the_intervals_cover_the_true_costs(instances, repeats, rate, spread):
    chance = Random(0)

    def cluster():
        size = chance.lognormvariate(0, spread)
        skill = chance.betavariate(2 * rate, 2 * (1 - rate))
        passes = sum(chance.random() < skill for _ in range(repeats))
        # A failure costs twice as much.
        return Cluster(repeats, passes, size * (2 * repeats - passes))

    true_cost = exp(spread**2 / 2) * (2 - rate)
    benches = [[cluster() for _ in range(instances)] for _ in range(400)]
    benches = [bench for bench in benches if any(one.passes for one in bench)]
    of_passes = map(cost_per_pass_interval, benches)
    assert fmean(low <= true_cost / rate <= high for low, high in of_passes) > 0.9
    if spread > 0.1:
        of_runs = map(cost_per_run_interval, benches)
        assert fmean(low <= true_cost <= high for low, high in of_runs) > 0.9


@pytest.mark.parametrize(("score", "text"), [(1, "1.000"), (0.9999, "0.999"), (1e-5, "0.001")])
def test_no_score_rounds_to_all_or_none(score, text):
    assert score_text(score) == text


def test_the_score_and_the_costs_show_with_their_intervals(tmp_path):
    report = measured(HALF_PASS)
    file = saved(tmp_path, "report", report)
    said = run("report", file).stdout
    assert "mean score 0.625 (95%: 0.142 to 0.944, n=2)" in said
    assert "$0.60 (95%: $0.33 to $3.17)" in said
    assert "divided by the number that passed" in said
    summary = run_json("report", file)["summary"]
    assert summary["mean_score_interval"] == pytest.approx([0.142, 0.944], abs=1e-3)
    assert summary["costs"]["tokens"]["per_pass"]["value"] == 60_000
    assert "mean score 0.625 (95%: 0.142 to" in cards.card(report, "re-verified", "dark").svg()
    assert "score 0.625 (0.142–0.944)" in cards.badge(report, "re-verified").svg()
    for words in 'name="mean_score" value="0.625"', 'name="mean_score_high" value="0.94':
        assert words in junit(report)
