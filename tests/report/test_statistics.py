"""The formulas, against brute force and published examples."""

from itertools import combinations, product
from random import Random
from statistics import fmean

import pytest
from scipy.stats import binomtest

from practonaut.report.metrics import pass_rate
from practonaut.report.statistics import all_pass_chance, mcnemar, wilson


@pytest.mark.parametrize(
    ("passes", "n", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wilson_gives_the_intervals_of_newcombe_1998(passes, n, interval):
    assert wilson(passes / n, n) == pytest.approx(interval, abs=5e-5)


def test_mcnemar_gives_the_exact_value_of_fagerland_2013():
    assert mcnemar(1, 7) == pytest.approx(0.070, abs=5e-4)


@pytest.mark.parametrize(("worse", "better"), [*product(range(6), repeat=2), (700, 800)])
def test_mcnemar_is_the_sign_test(worse, better):
    expected = binomtest(worse, worse + better).pvalue if worse + better else 1
    assert mcnemar(worse, better) == pytest.approx(expected)


@pytest.mark.parametrize(("passes", "k"), list(product(range(7), range(1, 7))))
def test_pass_hat_k_is_the_share_of_draws_that_all_pass(passes, k):
    runs = [True] * passes + [False] * (6 - passes)
    assert all_pass_chance(passes, 6, k) == pytest.approx(fmean(map(all, combinations(runs, k))))


@pytest.mark.parametrize("repeats", [1, 5])
@pytest.mark.parametrize("spread", [0.05, 5])
def test_the_interval_covers_the_true_rate_however_alike_the_repeats_are(repeats, spread):
    chance, covered = Random(0), []
    for _ in range(1000):
        skills = [chance.betavariate(3 * spread, spread) for _ in range(24)]
        rate = pass_rate([[chance.random() < skill for _ in range(repeats)] for skill in skills])
        assert rate.low <= rate.value <= rate.high
        covered.append(rate.low <= 0.75 <= rate.high)
    assert fmean(covered) > 0.93
