"""How the score and the costs changed between two benches, on the instances that both scored."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Literal

from practonaut.report.cost_wording import amount
from practonaut.report.costs import spent
from practonaut.report.format import COST_UNITS, CostUnit, Report, Run
from practonaut.report.permutation import SIGNIFICANT, Samples, deals_of, mean_shift_p_value
from practonaut.report.wording import counted, p_value, percent, score_text

Measure = Literal["score"] | CostUnit


@dataclass(frozen=True)
class Shift:
    """One measure's mean for a run, before and after. Each instance weighs the same."""

    measure: Measure
    before: float
    after: float
    # Two-sided, from dealing each instance's runs to the two benches at random.
    p_value: float
    # In how many ways they can be dealt. With few, no change can be significant.
    deals: int

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANT

    @property
    def change(self) -> str:
        """Such as "rose by 40%, from $0.10 to $0.14"."""
        old = self._shown(self.before)
        if self.before == self.after:
            return f"stayed at {old}"
        verb = "rose" if self.after > self.before else "fell"
        if self.measure != "score" and self.before:
            verb += f" by {percent(abs(self.after / self.before - 1))},"
        return f"{verb} from {old} to {self._shown(self.after)}"

    @property
    def subject(self) -> str:
        return _subject(self.measure)

    def __str__(self) -> str:
        if self.before == self.after:
            return f"{self.subject} {self.change}"
        evidence = "significant" if self.is_significant else "not distinguishable at this n"
        return f"{self.subject} {self.change}: {evidence} ({p_value(self.p_value)})"

    def as_json(self) -> dict[str, object]:
        return {
            "known": True,
            "before": self.before,
            "after": self.after,
            "p_value": self.p_value,
            "significant": self.is_significant,
        }

    def _shown(self, value: float) -> str:
        return score_text(value) if self.measure == "score" else amount(value, self.measure)


@dataclass(frozen=True)
class UnknownShift:
    """A measure that some runs lack. The rest are not compared, as they may be the cheap ones."""

    measure: Measure
    unknown_before: int
    unknown_after: int

    @property
    def gaps(self) -> str:
        """Such as "3 runs before and 1 run after"."""
        sides = {"before": self.unknown_before, "after": self.unknown_after}
        return " and ".join(f"{counted(n, 'run')} {side}" for side, n in sides.items() if n)

    def __str__(self) -> str:
        return f"{_subject(self.measure)}: not compared, unknown for {self.gaps}"

    def as_json(self) -> dict[str, object]:
        return {
            "known": False,
            "unknown_before": self.unknown_before,
            "unknown_after": self.unknown_after,
        }


def shifts_of(
    before: Report, after: Report, instances: Sequence[str]
) -> dict[Measure, Shift | UnknownShift]:
    """`instances` are the hashes of those that have a scored run on both sides."""
    old_runs = _scored_runs(before)
    new_runs = _scored_runs(after)
    paired = [(old_runs[hash], new_runs[hash]) for hash in instances]
    readers: dict[Measure, Callable[[Run], float | None]] = {"score": lambda run: run.score}
    for unit in COST_UNITS:
        readers[unit] = partial(spent, unit=unit, interface=after.setup.interface)
    return {measure: _shift(measure, read, paired) for measure, read in readers.items()}


def _shift(
    measure: Measure,
    read: Callable[[Run], float | None],
    paired: Sequence[tuple[list[Run], list[Run]]],
) -> Shift | UnknownShift:
    def known(runs: list[Run]) -> list[float]:
        return [value for value in map(read, runs) if value is not None]

    samples = [Samples(known(old), known(new)) for old, new in paired]
    unknown_before = sum(len(old) for old, _ in paired) - sum(len(one.before) for one in samples)
    unknown_after = sum(len(new) for _, new in paired) - sum(len(one.after) for one in samples)
    if unknown_before or unknown_after:
        return UnknownShift(measure, unknown_before, unknown_after)
    return shift_of(measure, samples)


def shift_of(measure: Measure, samples: Sequence[Samples]) -> Shift:
    return Shift(
        measure,
        before=round(fmean(fmean(one.before) for one in samples), 9),
        after=round(fmean(fmean(one.after) for one in samples), 9),
        p_value=mean_shift_p_value(samples),
        deals=deals_of(samples),
    )


def _scored_runs(report: Report) -> dict[str, list[Run]]:
    found = defaultdict(list)
    for run in report.runs:
        if run.passed is not None:
            found[run.instance].append(run)
    return found


def _subject(measure: Measure) -> str:
    return "mean score" if measure == "score" else f"{measure} for each run"
