"""The few formulas that reports rest on."""

from math import comb, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(rate: float, n: int) -> tuple[float, float]:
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
