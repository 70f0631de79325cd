"""The result that the terminal, the page, the card and the badge lead with.

A planned run that has no score counts as a failure here, so losing runs never improves it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import fsum
from statistics import fmean

from practonaut.report.format import PlannedInstance, Rate, Report, Run, Setup
from practonaut.report.statistics import all_pass_chance, wilson
from practonaut.report.wording import counted, dollars, percent

# pass^k is given for up to so many tries.
LARGEST_K = 20


@dataclass(frozen=True)
class Tally:
    """The runs of one instance."""

    planned: int
    made: int
    scored: int
    passed: int
    # Unscored tries that were replaced by a later one.
    retries: int
    # The graded scores of the runs that have one.
    scores: Sequence[float]


@dataclass(frozen=True)
class Headline:
    """The pass rate of some instances, and the counts behind it."""

    tallies: Sequence[Tally]

    @property
    def planned(self) -> int:
        return sum(tally.planned for tally in self.tallies)

    @property
    def passed(self) -> int:
        return sum(tally.passed for tally in self.tallies)

    @property
    def scored(self) -> int:
        return sum(tally.scored for tally in self.tallies)

    @property
    def unscored(self) -> int:
        """Runs that were made, and have no score."""
        return sum(tally.made - tally.scored for tally in self.tallies)

    @property
    def unmade(self) -> int:
        return sum(tally.planned - tally.made for tally in self.tallies)

    @property
    def without_score(self) -> int:
        """Runs that are unscored, or were never made."""
        return self.planned - self.scored

    @property
    def retries(self) -> int:
        return sum(tally.retries for tally in self.tallies)

    @property
    def retried(self) -> str:
        """Says that some runs had more than one chance. Empty if none had."""
        if not self.retries:
            return ""
        return "after 1 retry" if self.retries == 1 else f"after {self.retries:,} retries"

    @property
    def is_complete(self) -> bool:
        return not self.without_score

    @property
    def rate(self) -> Rate:
        """pass@1, with every run that has no score as a failure."""
        return self.pass_hat(1)

    @property
    def at_most(self) -> float:
        """pass@1 if every run that has no score had passed."""
        return round(fmean(1 - (one.scored - one.passed) / one.planned for one in self.tallies), 6)

    @property
    def score(self) -> Rate | None:
        """The mean graded score, with 0 for a run without one. None if no run was graded.

        A number between 0 and 1 varies no more than a pass or a failure of the same mean, so
        Wilson's interval holds for it too.
        """
        if not any(tally.scores for tally in self.tallies):
            return None
        return rate_of([fsum(tally.scores) / tally.planned for tally in self.tallies])

    @property
    def largest_k(self) -> int:
        return min(LARGEST_K, *(tally.planned for tally in self.tallies))

    def pass_hat(self, k: int) -> Rate:
        return rate_of([all_pass_chance(one.passed, one.planned, k) for one in self.tallies])

    @property
    def counts(self) -> str:
        """Such as "11 of 15 passed, 3 unscored, 1 not run"."""
        parts = [f"{self.passed:,} of {self.planned:,} passed"]
        if self.unscored:
            parts.append(f"{self.unscored:,} unscored")
        if self.unmade:
            parts.append(f"{self.unmade:,} not run")
        if self.retries:
            parts.append(self.retried)
        return ", ".join(parts)

    @property
    def range(self) -> str:
        """What the runs without a score leave open. Empty if there are none."""
        if self.is_complete:
            return ""
        missing = counted(self.without_score, "run")
        return (
            f"{missing} without a score counted as failed: "
            f"the rate is {percent(self.rate.value)} to {percent(self.at_most)}"
        )


def headline_of(report: Report, instances: Collection[str] | None = None) -> Headline:
    """Of the whole report, or of the instances with these hashes."""
    tallies = tallies_of(report.runs, report.instances, report.setup)
    return Headline([tallies[hash] for hash in (tallies if instances is None else instances)])


def headlines_by_task(report: Report) -> dict[str, Headline]:
    tallies = tallies_of(report.runs, report.instances, report.setup)
    by_task = defaultdict(list)
    for instance in report.instances:
        by_task[instance.task].append(tallies[instance.hash])
    return {task: Headline(found) for task, found in by_task.items()}


def cost_of(report: Report) -> str:
    """The total in words that say how well it is known, or nothing if there is none to give."""
    total = report.summary.usage.cost
    parts = []
    if total is not None:
        unknown = sum(run.usage.cost is None or run.usage_is_partial for run in report.runs)
        parts.append(f"at least {dollars(total)}" if unknown else dollars(total))
        if any(run.cost_source == "priced" for run in report.runs):
            parts.append("estimated from tokens")
        else:
            parts.append("as the agent reported it")
        if unknown:
            parts.append(f"unknown for {counted(unknown, 'run')}")
    if report.cost_cap and not report.cost_cap.held:
        parts = parts or ["unknown"]
        parts.append(f"so the cap of {dollars(report.cost_cap.dollars)} did not hold")
    return ", ".join(parts)


def tallies_of(
    runs: Iterable[Run], instances: Iterable[PlannedInstance], setup: Setup
) -> dict[str, Tally]:
    results = defaultdict(list)
    scores = defaultdict(list)
    retries: Counter[str] = Counter()
    for run in runs:
        results[run.instance].append(run.passed)
        retries[run.instance] += len(run.earlier_tries)
        if run.score is not None:
            scores[run.instance].append(run.score)
    tallies = {}
    for instance in instances:
        own = results[instance.hash]
        tallies[instance.hash] = Tally(
            planned=len(instance.seeds) * setup.repeats,
            made=len(own),
            scored=len(own) - own.count(None),
            passed=own.count(True),
            retries=retries[instance.hash],
            scores=scores[instance.hash],
        )
    return tallies


def rate_of(shares: Sequence[float]) -> Rate:
    """The mean of one share for each instance, with its interval."""
    value = fmean(shares)
    low, high = wilson(value, len(shares))
    return Rate(value=round(value, 6), low=round(low, 6), high=round(high, 6), n=len(shares))
