"""The few formulas that reports rest on."""

from collections.abc import Sequence
from math import comb, exp, fsum, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
# Student's t at 97.5%, where the series in `student_t` is too rough.
_T_BY_DEGREES = {1: 12.7062, 2: 4.30265, 3: 3.18245}


class Cluster(NamedTuple):
    """The totals of one instance's runs. They are alike, so intervals count instances."""

    runs: int
    passes: int
    cost: float


def wilson(rate: float, n: float) -> tuple[float, float]:
    """The 95% score interval."""
    spread = _Z * sqrt(rate * (1 - rate) / n + (_Z / (2 * n)) ** 2)
    centre = rate + _Z**2 / (2 * n)
    scale = 1 + _Z**2 / n
    return max(0, (centre - spread) / scale), min(1, (centre + spread) / scale)


def all_pass_chance(passes: int, runs: int, k: int) -> float:
    """That k of an instance's runs, drawn at random, all pass."""
    return comb(passes, k) / comb(runs, k)


def mcnemar(worse: int, better: int) -> float:
    """The exact two-sided p-value, from the counts of the pairs that differ."""
    n = worse + better
    tail = 0
    ways = 1
    for k in range(min(worse, better) + 1):
        tail += ways
        ways = ways * (n - k) // (k + 1)
    return float(min(1, 2 * tail / 2**n))


def student_t(degrees: int) -> float:
    """The 97.5% quantile, by the Cornish-Fisher series. Importing scipy would slow every bench."""
    if degrees in _T_BY_DEGREES:
        return _T_BY_DEGREES[degrees]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return fsum(term / degrees**power for power, term in enumerate(terms))


def cost_per_run_interval(clusters: Sequence[Cluster]) -> tuple[float, float] | None:
    """A 95% t interval on the logarithm, since costs are skewed and never below 0."""
    if len(clusters) < 2:
        return None
    costs = [one.cost for one in clusters]
    mean = fsum(costs) / sum(one.runs for one in clusters)
    margin = _margin(_deviations(costs, clusters))
    return mean / exp(margin), mean * exp(margin)


def cost_per_pass_interval(clusters: Sequence[Cluster]) -> tuple[float, float] | None:
    """95%, for clusters with a pass. It joins the cost's interval and the pass rate's.

    This is the "method of variance estimates recovery", on logarithms. Unlike a bootstrap, it
    allows for failures that a small bench happened not to see.
    """
    if len(clusters) < 2:
        return None
    costs = [one.cost for one in clusters]
    passes = [one.passes for one in clusters]
    runs = sum(one.runs for one in clusters)
    rate = sum(passes) / runs
    # Instances with unequal numbers of runs tell as much as fewer equal ones.
    instances = runs**2 / sum(one.runs**2 for one in clusters)
    least_rate, most_rate = wilson(rate, instances)
    of_cost = _deviations(costs, clusters)
    cost_margin = _margin(of_cost)
    correlation = _correlation(of_cost, _deviations(passes, clusters))

    def factor(rate_margin: float) -> float:
        shared = 2 * correlation * cost_margin * rate_margin
        return exp(sqrt(max(0, cost_margin**2 + rate_margin**2 - shared)))

    value = fsum(costs) / sum(passes)
    return value / factor(log(most_rate / rate)), value * factor(log(rate / least_rate))


def _deviations(amounts: Sequence[float], clusters: Sequence[Cluster]) -> list[float]:
    """By how much each cluster's share of the amounts exceeds its share of the runs."""
    total = fsum(amounts)
    if not total:
        return [0] * len(clusters)
    runs = sum(one.runs for one in clusters)
    return [own / total - one.runs / runs for own, one in zip(amounts, clusters, strict=True)]


def _margin(deviations: Sequence[float]) -> float:
    n = len(deviations)
    return student_t(n - 1) * sqrt(n / (n - 1) * fsum(one**2 for one in deviations))


def _correlation(first: Sequence[float], second: Sequence[float]) -> float:
    """Of two lists that each sum to 0. It is 0 if either does not vary."""
    scale = sqrt(fsum(one**2 for one in first) * fsum(one**2 for one in second))
    return fsum(a * b for a, b in zip(first, second, strict=True)) / scale if scale else 0
