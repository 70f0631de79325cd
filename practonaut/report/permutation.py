"""Tests of whether two benches differ, which use every repeat of every instance."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import comb, exp, lgamma, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The level of every test. They are two-sided, so each calls chance a drop at most 2.5% of the time.
SIGNIFICANT = 0.05

# So many random deals stand for all of them.
_DEALS = 3_999
# How many numbers are shuffled at once, which bounds the memory.
_CHUNK = 1_000_000
# Smaller chances are dropped from a distribution's tails, which keeps large benches quick.
_NEGLIGIBLE = 1e-30


class Table(NamedTuple):
    """One instance's scored runs, on both sides of a comparison."""

    passes_before: int
    runs_before: int
    passes_after: int
    runs_after: int


class Samples(NamedTuple):
    """A measure of each of one instance's runs, on both sides of a comparison."""

    before: Sequence[float]
    after: Sequence[float]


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


def mean_shift_p_value(samples: Sequence[Samples]) -> float:
    """The two-sided chance of so large a change in the sum of the instances' means.

    Each instance's runs are dealt to the two sides at random, from a fixed seed. The real deal
    counts as one of them, which keeps the test's level whatever the distribution.
    """
    by_shape = defaultdict(list)
    for one in samples:
        values = [*one.before, *one.after]
        if min(values) < max(values):
            by_shape[len(one.before), len(one.after)].append(values)
    generator = np.random.default_rng(0)
    observed = 0.0
    size = 0.0
    dealt = np.zeros(_DEALS)
    for (before, after), rows in by_shape.items():
        table = np.array(rows, dtype=float)
        weights = np.repeat([-1 / before, 1 / after], [before, after])
        observed += float((table @ weights).sum())
        size += float(table.max(axis=1).sum())
        for chunk in np.array_split(dealt, max(1, min(_DEALS, _DEALS * table.size // _CHUNK))):
            copies = np.broadcast_to(table, (len(chunk), *table.shape))
            chunk += (generator.permuted(copies, axis=2) @ weights).sum(axis=1)
    # Equal sums may differ in their last digits.
    rounding = 1e-12 * size
    so_low = 1 + int((dealt <= observed + rounding).sum())
    so_high = 1 + int((dealt >= observed - rounding).sum())
    return min(1, 2 * min(so_low, so_high) / (1 + _DEALS))


def deals_of(samples: Iterable[Samples]) -> int:
    """In how many ways each instance's runs can be dealt to the two sides."""
    return prod(comb(len(one.before) + len(one.after), len(one.after)) for one in samples)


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
