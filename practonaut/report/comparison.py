"""Compares two reports, instance by instance."""

from dataclasses import asdict, dataclass
from statistics import fmean

from practonaut.errors import BadInput
from practonaut.report.format import Rate, Report
from practonaut.report.metrics import inconsistencies, outcomes, pass_rate
from practonaut.report.statistics import mcnemar

LEAST_REPEATS = 3
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Pair:
    name: str
    before: list[bool]
    after: list[bool]

    @property
    def change(self) -> float:
        return fmean(self.after) - fmean(self.before)

    @property
    def is_regression(self) -> bool:
        enough = min(len(self.before), len(self.after)) >= LEAST_REPEATS
        return enough and all(self.before) and not any(self.after)


@dataclass(frozen=True)
class Comparison:
    interface: str
    pairs: list[Pair]
    only_before: list[str]
    only_after: list[str]
    before: Rate | None
    after: Rate | None
    worse: int
    better: int
    p_value: float
    notes: list[str]

    @property
    def regressions(self) -> list[str]:
        return [pair.name for pair in self.pairs if pair.is_regression]

    @property
    def significant_drop(self) -> bool:
        return self.p_value < SIGNIFICANT and self.worse > self.better

    @property
    def conclusion(self) -> str:
        counts = f"{self.worse} instances worse, {self.better} better"
        test = f"{counts}; exact McNemar p = {self.p_value:.3g}"
        if self.p_value >= SIGNIFICANT:
            return f"The two are not distinguishable at this n ({test})."
        return f"After is significantly {'worse' if self.significant_drop else 'better'} ({test})."

    def as_json(self) -> dict[str, object]:
        rates = {"before": self.before, "after": self.after}
        derived = ("regressions", "significant_drop", "conclusion")
        return (
            asdict(self)
            | {side: rate and rate.model_dump() for side, rate in rates.items()}
            | {name: getattr(self, name) for name in derived}
        )


def compare(before: Report, after: Report, *, same_kind: bool = True) -> Comparison:
    for side, report in ("before", before), ("after", after):
        if fault := next(inconsistencies(report), None):
            raise BadInput(f"The report {side} is not consistent: {fault}")
        if not report.summary.scored:
            raise BadInput(f"The report {side} has no scored run. Use `bench --resume`.")
    for name, old in _terms(before, same_kind).items():
        if old != (new := _terms(after, same_kind)[name]):
            raise BadInput(f"The reports differ in {name}: {old} before, and {new} after.")
    names = {
        one.hash: f"{one.task} seed {one.seeds[0]}" for one in (*after.instances, *before.instances)
    }
    old_runs, new_runs = outcomes(before.runs), outcomes(after.runs)
    pairs = [Pair(names[id], old_runs[id], new_runs[id]) for id in old_runs if id in new_runs]
    if not pairs:
        raise BadInput("The reports share no scored instance: the tasks, seeds or language differ.")
    worse, better = sum(p.change < 0 for p in pairs), sum(p.change > 0 for p in pairs)
    return Comparison(
        interface=after.setup.interface,
        pairs=sorted(pairs, key=lambda pair: (pair.change, pair.name)),
        only_before=[names[id] for id in old_runs if id not in new_runs],
        only_after=[names[id] for id in new_runs if id not in old_runs],
        before=pass_rate(pair.before for pair in pairs),
        after=pass_rate(pair.after for pair in pairs),
        worse=worse,
        better=better,
        p_value=mcnemar(worse, better),
        notes=[
            f"The version of {name} changed from {old} to {after.versions[name]}."
            for name, old in before.versions.items()
            if after.versions.get(name, old) != old
        ],
    )


def require_able_to_fire(before: Report, after: Report, comparison: Comparison) -> None:
    """A gate that could not have failed must not pass."""
    for side, report in ("before", before), ("after", after):
        if report.summary.scored < report.summary.planned:
            unscored = f"{report.summary.scored} of {report.summary.planned} runs scored"
            raise BadInput(
                f"The gate cannot fire: {side} has only {unscored}. Use `bench --resume`."
            )
    if lost := comparison.only_before:
        raise BadInput(
            f"The gate cannot fire on instances that after lacks: {', '.join(lost[:5])}."
        )
    if any(min(len(p.before), len(p.after)) < LEAST_REPEATS for p in comparison.pairs):
        raise BadInput(f"The gate cannot fire on so few repeats. Use --repeats {LEAST_REPEATS}.")


def _terms(report: Report, same_kind: bool) -> dict[str, object]:
    names = ("interface", "max_actions", "max_checks", "timeout", "hide_conditions")
    terms = {"mode": report.mode} | {name: getattr(report.setup, name) for name in names}
    kind = {"isolation": report.isolation, "kind of agent": report.setup.agent_kind}
    return terms | kind if same_kind else terms
