"""An exact test of whether two benches differ, which uses every repeat of every instance."""

from collections.abc import Iterable
from functools import lru_cache
from math import exp, lgamma
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Smaller chances are dropped from a distribution's tails, which keeps large benches quick.
_NEGLIGIBLE = 1e-30


class Table(NamedTuple):
    """One instance's scored runs, on both sides of a comparison."""

    passes_before: int
    runs_before: int
    passes_after: int
    runs_after: int


class _Distribution(NamedTuple):
    """The chance of each count, from `least` upwards."""

    least: int
    chances: NDArray[np.float64]


def permutation_tails(tables: Iterable[Table]) -> tuple[float, float]:
    """The chances of so few passes after, and of so many, if the two sides do not differ.

    Each instance's runs are then dealt to the two sides at random. This is the exact form of the
    Cochran-Mantel-Haenszel test, and so Fisher's exact test where there is one instance.
    """
    observed = 0
    parts = []
    for table in tables:
        observed += table.passes_after
        passes = table.passes_before + table.passes_after
        parts.append(_hypergeometric(passes, table.runs_before, table.runs_after))
    total = _sum_of(parts)
    counts = total.least + np.arange(len(total.chances))
    so_few = float(total.chances[counts <= observed].sum())
    so_many = float(total.chances[counts >= observed].sum())
    return min(so_few, 1), min(so_many, 1)


@lru_cache(maxsize=1024)
def _hypergeometric(passes: int, runs_before: int, runs_after: int) -> _Distribution:
    """How many of the passes fall to the side after."""
    counts = range(max(0, passes - runs_before), min(passes, runs_after) + 1)
    all_ways = _log_comb(runs_before + runs_after, passes)
    chances = [
        exp(_log_comb(runs_after, count) + _log_comb(runs_before, passes - count) - all_ways)
        for count in counts
    ]
    return _trimmed(counts.start, np.array(chances))


def _sum_of(parts: list[_Distribution]) -> _Distribution:
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    left = _sum_of(parts[:half])
    right = _sum_of(parts[half:])
    return _trimmed(left.least + right.least, np.convolve(left.chances, right.chances))


def _trimmed(least: int, chances: NDArray[np.float64]) -> _Distribution:
    kept = np.flatnonzero(chances > _NEGLIGIBLE)
    return _Distribution(least + int(kept[0]), chances[kept[0] : kept[-1] + 1])


def _log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
