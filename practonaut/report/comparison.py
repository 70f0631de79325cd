"""Compares two reports, instance by instance."""

from dataclasses import asdict, dataclass
from statistics import fmean

from practonaut.base.errors import BadInput
from practonaut.report.costs import costs_on
from practonaut.report.format import Cost, CostUnit, PlannedInstance, Report
from practonaut.report.headline import Headline, headline_of
from practonaut.report.metrics import inconsistencies, outcomes
from practonaut.report.permutation import SIGNIFICANT, Table, permutation_tails
from practonaut.report.shifts import Measure, Shift, UnknownShift, shifts_of
from practonaut.report.statistics import mcnemar
from practonaut.report.wording import counted, p_value, percent

LEAST_REPEATS = 3


@dataclass(frozen=True)
class Pair:
    """One instance, and whether each of its scored runs passed."""

    name: str
    # The instance's hash, as in `Run.instance`.
    instance: str
    before: list[bool]
    after: list[bool]

    @property
    def change(self) -> float:
        return fmean(self.after) - fmean(self.before)

    @property
    def repeats(self) -> int:
        return min(len(self.before), len(self.after))

    @property
    def is_regression(self) -> bool:
        return self.repeats >= LEAST_REPEATS and all(self.before) and not any(self.after)

    @property
    def trend(self) -> str:
        if self.is_regression:
            return "regression"
        if self.change:
            return "worse" if self.change < 0 else "better"
        return "same"

    @property
    def counts(self) -> str:
        return " to ".join(f"{sum(side)} of {len(side)}" for side in (self.before, self.after))


@dataclass(frozen=True)
class Significance:
    """Two exact tests of the pairs, each with its two-sided p-value."""

    worse: int
    better: int
    # McNemar's test, which counts the instances that changed.
    p_value: float
    # The permutation test, which counts the runs within each instance.
    p_value_within: float
    significant_drop: bool
    significant_rise: bool


@dataclass(frozen=True)
class Comparison:
    """What two benches show on the instances that both planned."""

    interface: str
    before: Headline
    after: Headline
    # The instances that have scored runs on both sides, the largest drop first.
    pairs: list[Pair]
    tests: Significance
    shifts: dict[Measure, Shift | UnknownShift]
    costs_before: dict[CostUnit, Cost]
    costs_after: dict[CostUnit, Cost]
    # The names of what could not be paired. An edited task has the same seeds, and another world.
    unscored: list[str]
    edited: list[str]
    only_before: list[str]
    only_after: list[str]
    notes: list[str]

    @property
    def regressions(self) -> list[str]:
        return [pair.name for pair in self.pairs if pair.is_regression]

    @property
    def is_worse(self) -> bool:
        return bool(self.regressions) or self.tests.significant_drop

    @property
    def headline(self) -> str:
        """What happened, in one line."""
        sides = {"before": self.before, "after": self.after}
        missing = [
            f"{one.without_score:,} of {counted(one.planned, 'run')} {side}"
            for side, one in sides.items()
            if not one.is_complete
        ]
        if missing:
            text = f"Incomplete: no score for {' and '.join(missing)}"
            return f"{text}, and the rest is worse" if self.is_worse else text
        text = "; ".join([self._change(), *self._leading_shifts()])
        if self.only_after:
            text += f"; {counted(len(self.only_after), 'new instance')} not compared"
        if self.only_before:
            text += f"; the second bench lacks {counted(len(self.only_before), 'instance')}"
        return text

    @property
    def conclusion(self) -> str:
        tests = self.tests
        evidence = (
            f"{counted(tests.worse, 'instance')} worse, {tests.better} better; "
            f"exact test within instances {p_value(tests.p_value_within)}, "
            f"exact McNemar {p_value(tests.p_value)}"
        )
        if tests.significant_drop:
            return f"After is significantly worse ({evidence})."
        if tests.significant_rise:
            return f"After is significantly better ({evidence})."
        overall = "Apart from that, the" if self.regressions else "The"
        return f"{overall} two pass rates are not distinguishable at this n ({evidence})."

    def as_json(self) -> dict[str, object]:
        return {
            "headline": self.headline,
            "conclusion": self.conclusion,
            "interface": self.interface,
            "before": result_as_json(self.before, self.costs_before),
            "after": result_as_json(self.after, self.costs_after),
            **asdict(self.tests),
            "changes": {measure: shift.as_json() for measure, shift in self.shifts.items()},
            "regressions": self.regressions,
            "pairs": [asdict(pair) for pair in self.pairs],
            "unscored": self.unscored,
            "edited": self.edited,
            "only_before": self.only_before,
            "only_after": self.only_after,
            "notes": self.notes,
        }

    def _change(self) -> str:
        old = self.before.rate.value
        new = self.after.rate.value
        if old == new:
            rate = f"pass@1 stayed at {percent(new)}"
        else:
            rate = f"pass@1 {'fell' if new < old else 'rose'} from {percent(old)} to {percent(new)}"
        if self.regressions:
            return f"{counted(len(self.regressions), 'regression')}: {rate}"
        if self.tests.significant_drop:
            return f"Worse: {rate}"
        if self.tests.significant_rise:
            return f"Better: {rate}"
        if old != new:
            return f"{rate}, on too few runs to rule out chance"
        if self.tests.worse:
            return f"{rate}, with {counted(self.tests.worse, 'instance')} worse"
        return rate if self._leading_shifts() else f"No change: {rate}"

    def _leading_shifts(self) -> list[str]:
        """The significant changes that belong in the headline."""
        shifts = self.shifts["score"], self.shifts["dollars"]
        return [
            f"{shift.subject} {shift.change}"
            for shift in shifts
            if isinstance(shift, Shift) and shift.is_significant
        ]


def compare(before: Report, after: Report) -> Comparison:
    _require_comparable(before, after)
    before, after = as_if_prepared(before, after), as_if_prepared(after, before)
    old_instances = {one.hash: one for one in before.instances}
    new_instances = {one.hash: one for one in after.instances}
    shared = [hash for hash in old_instances if hash in new_instances]
    old_runs = outcomes(before.runs)
    new_runs = outcomes(after.runs)
    pairs = []
    unscored = []
    for hash in shared:
        name = _name(old_instances[hash])
        if hash in old_runs and hash in new_runs:
            pairs.append(Pair(name, hash, old_runs[hash], new_runs[hash]))
        else:
            unscored.append(name)
    edited, only_before = _unpaired(before, after)
    _, only_after = _unpaired(after, before)
    if not pairs:
        cause = "Their tasks, seeds or language differ."
        if edited:
            cause = f"{edited[0]} was edited, or is in another language."
        raise BadInput(f"The reports share no scored instance. {cause}")
    return Comparison(
        interface=after.setup.interface,
        before=headline_of(before, shared),
        after=headline_of(after, shared),
        pairs=sorted(pairs, key=lambda pair: (pair.change, pair.name)),
        tests=significance_of(pairs),
        shifts=shifts_of(before, after, [pair.instance for pair in pairs]),
        costs_before=costs_on(before, set(shared)),
        costs_after=costs_on(after, set(shared)),
        unscored=unscored,
        edited=edited,
        only_before=only_before,
        only_after=only_after,
        notes=_notes(before, after),
    )


def significance_of(pairs: list[Pair]) -> Significance:
    worse = sum(pair.change < 0 for pair in pairs)
    better = sum(pair.change > 0 for pair in pairs)
    between = mcnemar(worse, better)
    so_few, so_many = permutation_tails(
        Table(sum(pair.before), len(pair.before), sum(pair.after), len(pair.after))
        for pair in pairs
    )
    return Significance(
        worse=worse,
        better=better,
        p_value=between,
        p_value_within=min(1, 2 * min(so_few, so_many)),
        significant_drop=2 * so_few < SIGNIFICANT or (between < SIGNIFICANT and worse > better),
        significant_rise=2 * so_many < SIGNIFICANT or (between < SIGNIFICANT and better > worse),
    )


def result_as_json(headline: Headline, costs: dict[CostUnit, Cost]) -> dict[str, object]:
    """pass@1 with its interval, and beside it the score and the costs."""
    return headline.rate.model_dump() | {
        "at_most": headline.at_most,
        "mean_score": headline.score.model_dump() if headline.score else None,
        "costs": {unit: cost.model_dump() for unit, cost in costs.items()},
    }


def _notes(before: Report, after: Report) -> list[str]:
    notes = [
        f"The version of {name} changed from {old} to {after.versions[name]}."
        for name, old in before.versions.items()
        if after.versions.get(name, old) != old
    ]
    old_sources, new_sources = (
        {run.cost_source for run in report.runs if run.cost_source} for report in (before, after)
    )
    if old_sources and new_sources and old_sources != new_sources:
        notes.append("Some dollars are as the agent reported them, and some priced from tokens.")
    return notes


def _require_comparable(before: Report, after: Report) -> None:
    for side, report in ("before", before), ("after", after):
        if problem := next(inconsistencies(report), None):
            raise BadInput(f'The "{side}" report is not consistent: {problem}')
        if not report.summary.scored:
            raise BadInput(f'The "{side}" report has no scored run. Use `bench --resume`.')
    new_terms = terms_of(after)
    for name, old in terms_of(before).items():
        if old != new_terms[name]:
            raise BadInput(
                f"The reports differ in {name}: {old} before, and {new_terms[name]} after."
            )


def as_if_prepared(report: Report, other: Report) -> Report:
    """A task whose app could not be prepared stands for the other's instances, without a score."""
    instances = []
    for one in report.instances:
        same_task = [own for own in other.instances if one.unprepared and own.task == one.task]
        instances += same_task or [one]
    return report.model_copy(update={"instances": instances})


def terms_of(report: Report) -> dict[str, object]:
    """All the conditions under which a bench ran."""
    return report.terms | {
        "isolation": report.isolation_name,
        "kind of agent": report.setup.agent_kind,
    }


def _unpaired(report: Report, other: Report) -> tuple[list[str], list[str]]:
    """The tasks that the other report ran in another version, and the instances that it lacks."""
    hashes = {one.hash for one in other.instances}
    seeds = {(one.task, seed) for one in other.instances for seed in one.seeds}
    edited = {}
    lacking = []
    for one in report.instances:
        if one.hash in hashes:
            continue
        if any((one.task, seed) in seeds for seed in one.seeds):
            edited[one.task] = True
        else:
            lacking.append(_name(one))
    return list(edited), lacking


def _name(instance: PlannedInstance) -> str:
    return f"{instance.task} seed {instance.seeds[0]}"
