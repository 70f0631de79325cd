"""Derives every number of a report from its runs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from json import dumps
from statistics import fmean
from typing import Any

from practonaut.report.costs import costs_of
from practonaut.report.format import PlannedInstance, Rate, Report, Run, Setup, Summary, Usage
from practonaut.report.headline import LARGEST_K, Headline, rate_of, tallies_of
from practonaut.report.statistics import all_pass_chance

# Reports of 0.1.0 lack these fields of the summary.
_LATER_FIELDS = ("pass_at_1_range", "mean_score_interval", "costs")


def outcomes(runs: Iterable[Run]) -> dict[str, list[bool]]:
    """Whether each scored run passed, by instance."""
    found = defaultdict(list)
    for run in runs:
        if run.passed is not None:
            found[run.instance].append(run.passed)
    return dict(found)


def pass_rate(by_instance: Iterable[list[bool]], k: int = 1) -> Rate | None:
    chances = [all_pass_chance(sum(passes), len(passes), k) for passes in by_instance]
    return rate_of(chances) if chances else None


def summary_of(runs: Sequence[Run], instances: Sequence[PlannedInstance], setup: Setup) -> Summary:
    scored = [run for run in runs if run.passed is not None]
    by_instance = outcomes(runs)
    tallies = tallies_of(runs, instances, setup)
    headline = Headline(list(tallies.values()))
    score = headline.score
    least = min((len(by_instance.get(one.hash, ())) for one in instances), default=0)
    reference = {one.hash: one.reference_actions for one in instances}
    ratios = [
        min(1, shortest / max(1, run.actions))
        for run in scored
        if run.passed and setup.interface == "actions" and (shortest := reference.get(run.instance))
    ]
    return Summary(
        runs=len(runs),
        scored=len(scored),
        passed=sum(bool(run.passed) for run in runs),
        planned=headline.planned,
        pass_at_1=pass_rate(by_instance.values()),
        pass_at_1_range=(headline.rate.value, headline.at_most),
        pass_hat_k={
            k: rate
            for k in range(1, min(least, LARGEST_K) + 1)
            if (rate := pass_rate(by_instance.values(), k))
        },
        mean_score=score.value if score else None,
        mean_score_interval=(score.low, score.high) if score else None,
        mean_actions=round(fmean(run.actions for run in scored), 6) if scored else None,
        efficiency=round(fmean(ratios), 6) if ratios else None,
        usage=total_usage([run.usage for run in runs]),
        costs=costs_of(runs, setup.interface),
    )


def total_usage(usages: Sequence[Usage]) -> Usage:
    return Usage.model_validate(
        {name: _total([getattr(one, name) for one in usages]) for name in Usage.model_fields}
    )


def by_task(runs: Iterable[Run]) -> dict[str, list[Run]]:
    found = defaultdict(list)
    for run in runs:
        found[run.task].append(run)
    return dict(found)


def inconsistencies(report: Report) -> Iterator[str]:
    """Each number that does not follow from the verdicts."""
    planned = {one.hash: one for one in report.instances}
    seen = set()
    setup = report.setup
    checker = report.versions.get("checker")
    seeds = Counter(seed for one in report.instances for seed in one.seeds)
    asked = range(setup.first_seed, setup.first_seed + setup.seeds)
    if len(seeds) != len(asked) or len({*seeds.values()}) > 1 or any(s not in asked for s in seeds):
        yield "The instances' seeds do not match the setup."
    for run in report.runs:
        instance = planned.get(run.instance)
        if not instance or run.task != instance.task or run.seed not in instance.seeds:
            yield f"{run.name}: it belongs to no instance that the bench planned."
        elif run.repeat >= len(instance.seeds) * setup.repeats:
            yield f"{run.name}: its repeat number is higher than the bench planned."
        elif instance.unprepared and run.passed is not None:
            yield f"{run.name}: it has a score, though its app could not be prepared."
        if (run.instance, run.repeat) in seen:
            yield f"{run.name}: it is listed twice."
        seen.add((run.instance, run.repeat))
        if run.passed != _outcome(run):
            yield f"{run.name}: passed does not follow from its status and verdict."
        if run.verdict and not _is_readable(run.verdict):
            yield f"{run.name}: its verdict's errors or notes are damaged."
        if run.verdict and str(run.verdict.get("checker_version")) != checker:
            yield f"{run.name}: its verdict's checker version is not the one in the report."
    yield from _inconsistent_summary(report)


def _inconsistent_summary(report: Report) -> Iterator[str]:
    derived = summary_of(report.runs, report.instances, report.setup).model_dump()
    for name, claimed in report.summary.model_dump().items():
        is_left_out = name in _LATER_FIELDS and claimed is None
        if claimed != derived[name] and not is_left_out:
            yield f"summary.{name} is {dumps(claimed)}, and the runs give {dumps(derived[name])}."


def _is_readable(verdict: dict[str, Any]) -> bool:
    errors = verdict.get("errors", [])
    if not (isinstance(errors, list) and isinstance(verdict.get("notes", []), list)):
        return False
    return all(
        isinstance(error, dict) and isinstance(error.get(key), str)
        for error in errors
        for key in ("class", "text")
    )


def _outcome(run: Run) -> bool | str | None:
    if run.status == "infra_error":
        return None
    verdict = run.verdict or {}
    try:
        met = [finding["met"] for finding in verdict["conditions"]]
        return all(met) if met and verdict["passed"] == all(met) else "unsound"
    except (KeyError, TypeError):
        return "unsound"


def _total(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(sum(known), 6) if known else None
