"""What fails a CI job, and how often that is a false alarm."""

from itertools import combinations, combinations_with_replacement, product
from random import Random
from statistics import fmean

import pytest
from scipy.stats import fisher_exact

from practonaut.report.comparison import Pair, compare, significance_of
from practonaut.report.permutation import Table, permutation_tails
from tests.commands import run, run_json
from tests.report.made_up import made_up, saved

GOOD = ["+++"] * 7 + ["---"] * 3
WORSE = ["+--"] * 5 + ["+++"] * 2 + ["---"] * 3


@pytest.fixture
def compared(tmp_path):
    def command(before, after, *options, code=0):
        files = saved(tmp_path, "before", before), saved(tmp_path, "after", after)
        done = run("compare", *files, *options, code=code)
        return done.stdout + done.stderr

    return command


def test_the_test_within_instances_counts_every_way_to_deal_the_runs():
    tables = [Table(3, 3, 1, 3), Table(1, 2, 1, 4), Table(2, 3, 0, 2), Table(0, 3, 0, 3)]
    deals = []
    for table in tables:
        passes = table.passes_before + table.passes_after
        runs = [True] * passes + [False] * (table.runs_before + table.runs_after - passes)
        deals.append([sum(after) for after in combinations(runs, table.runs_after)])
    totals = [sum(deal) for deal in product(*deals)]
    expected = fmean(total <= 2 for total in totals), fmean(total >= 2 for total in totals)
    assert permutation_tails(tables) == pytest.approx(expected)


def test_on_one_instance_it_is_fishers_exact_test():
    expected = fisher_exact([[1100, 1900], [1210, 1790]], alternative="less").pvalue
    assert permutation_tails([Table(1210, 3000, 1100, 3000)])[0] == pytest.approx(expected)


@pytest.mark.parametrize(("instances", "repeats"), [(5, 10), (10, 3), (48, 3)])
@pytest.mark.parametrize(
    "skills", [(0.2, 0.1), (2, 1), (500, 500)], ids=["steady", "mixed", "coin"]
)
def test_an_unchanged_agent_raises_at_most_5_percent_false_alarms(instances, repeats, skills):
    chance = Random(0)

    def pair():
        skill = chance.betavariate(*skills)
        sides = ([chance.random() < skill for _ in range(repeats)] for _ in range(2))
        return Pair("", "", *sides)

    trials = (significance_of([pair() for _ in range(instances)]) for _ in range(400))
    assert fmean(trial.significant_drop for trial in trials) <= 0.05


@pytest.mark.parametrize(("instances", "repeats"), [(6, 5), (3, 10), (1, 30)])
def test_21_of_30_falling_to_11_is_caught_however_the_passes_lie(instances, repeats):
    chance = Random(0)

    def dealt(passes):
        runs = chance.sample([True] * passes + [False] * (30 - passes), 30)
        return [runs[at * repeats : (at + 1) * repeats] for at in range(instances)]

    for _ in range(300):
        pairs = [Pair("", "", *sides) for sides in zip(dealt(21), dealt(11), strict=True)]
        assert significance_of(pairs).significant_drop


def test_21_of_30_falling_to_11_is_caught_in_every_way_on_10_instances():
    # The test sees only each instance's passes on both sides together.
    for totals in combinations_with_replacement(range(7), 10):
        after = [max(0, total - 3) for total in totals]
        if sum(totals) == 21 + 11 and sum(after) <= 11:
            for at, total in enumerate(totals):
                after[at] = min(3, total, after[at] + 11 - sum(after))
            tables = [Table(t - a, 3, a, 3) for t, a in zip(totals, after, strict=True)]
            assert sum(after) == 11
            assert 2 * permutation_tails(tables)[0] < 0.05


def test_a_drop_within_instances_fails_the_gate(compared):
    said = compared(made_up(*GOOD), made_up(*WORSE), "--fail-on-regression", code=1)
    assert said.startswith("Worse: pass@1 fell from 70% to 37%")
    assert "Worse: task-0 seed 0, 3 of 3 to 1 of 3" in said
    assert compared(made_up(*WORSE), made_up(*GOOD), "--fail-on-regression").startswith("Better")


@pytest.mark.parametrize(
    ("option", "code"),
    [
        ("--min-pass=0.36", 0),
        ("--min-pass=37%", 1),
        ("--max-drop=34%", 0),
        ("--max-drop=0.33", 1),
        ("--min-pass=80", 2),
        ("--max-drop=nan", 2),
    ],
)
def test_a_floor_and_a_largest_drop_can_be_set(compared, option, code):
    said = compared(made_up(*GOOD), made_up(*WORSE), option, code=code)
    assert ("The gate fails" in said) == (code == 1)


def test_a_result_exactly_at_a_limit_passes(compared):
    compared(made_up(*"+++++++---"), made_up(*"++++++----"), "--max-drop=10%", "--min-pass=60%")


def test_limits_count_runs_without_a_score_against_the_agent(compared, tmp_path):
    whole = made_up("++", "++")
    holed = made_up("++", "+?")
    assert "1 unscored" in compared(whole, holed, "--min-pass=0.9", code=1)
    assert "may have fallen" in compared(whole, holed, "--max-drop=0.1", code=1)
    assert "may have fallen" in compared(holed, made_up("++", "+-"), "--max-drop=0.1", code=1)
    assert "the second bench lacks" in compared(whole, made_up("++"), "--max-drop=0.1", code=2)
    found = run_json("report", saved(tmp_path, "holed", holed), "--min-pass=0.9", code=1)
    assert "below --min-pass 90%" in found["gate_failures"][0]


def test_an_edited_task_is_named_and_the_rest_is_judged(compared):
    same = made_up(*GOOD, edited=[9])
    assert "Edited, so not compared: task-9" in compared(
        made_up(*GOOD), same, "--fail-on-regression"
    )
    compared(made_up(*GOOD), made_up(*WORSE, edited=[9]), "--fail-on-regression", code=1)
    assert "task-0 was edited" in compared(made_up("+"), made_up("+", edited=[0]), code=2)


@pytest.mark.parametrize(
    ("before", "after", "headline"),
    [
        ("+ + +", "- - -", "pass@1 fell from 100% to 0%, on too few runs to rule out chance"),
        ("+ " * 16, "- " * 16, "Worse: pass@1 fell from 100% to 0%"),
        ("+ + + + +", "+ ? ? ? .", "Incomplete: no score for 4 of 5 runs after"),
        ("+++ ---", "--- +++", "1 regression: pass@1 stayed at 50%"),
        ("+ -", "- +", "pass@1 stayed at 50%, with 1 instance worse"),
        ("+ -", "+ -", "No change: pass@1 stayed at 50%"),
        ("+ -", "+", "No change: pass@1 stayed at 100%; the second bench lacks 1 instance"),
    ],
)
def test_a_comparisons_headline_says_what_happened(before, after, headline):
    assert compare(made_up(*before.split()), made_up(*after.split())).headline == headline
