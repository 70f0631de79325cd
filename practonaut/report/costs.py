"""What a bench spent: for each run, and for each pass.

Both divide all that its runs spent, failed and unscored ones too. One divides by the number of
runs, and the other by the number of runs that passed.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from math import fsum

from practonaut.report.format import (
    COST_UNITS,
    Cost,
    CostUnit,
    Estimate,
    InterfaceName,
    Report,
    Run,
)
from practonaut.report.statistics import Cluster, cost_per_pass_interval, cost_per_run_interval

# Few enough that every machine's arithmetic gives the same report.
_DIGITS = 6


def spent(run: Run, unit: CostUnit, interface: InterfaceName) -> float | None:
    """None if it is not known."""
    usage = run.usage
    # Where Practonaut itself failed, the session's counts and the time were lost.
    was_recorded = run.passed is not None or run.seconds > 0
    match unit:
        case "actions":
            # On the other interfaces an agent acts with tools of its own.
            return run.actions if was_recorded and interface in ("actions", "pixels") else None
        case "seconds":
            return run.seconds if was_recorded else None
        case "tokens":
            if usage.input_tokens is None or usage.output_tokens is None or run.usage_is_partial:
                return None
            return usage.input_tokens + usage.output_tokens
        case "dollars":
            return None if run.usage_is_partial else usage.cost


def costs_of(runs: Iterable[Run], interface: InterfaceName) -> dict[CostUnit, Cost]:
    by_instance = defaultdict(list)
    for run in runs:
        if run.has_begun:
            by_instance[run.instance].append(run)
    return {unit: _cost(by_instance.values(), unit, interface) for unit in COST_UNITS}


def costs_on(report: Report, instances: Container[str]) -> dict[CostUnit, Cost]:
    """Of the instances with these hashes."""
    runs = (run for run in report.runs if run.instance in instances)
    return costs_of(runs, report.setup.interface)


def _cost(instances: Iterable[Sequence[Run]], unit: CostUnit, interface: InterfaceName) -> Cost:
    clusters = []
    unknown = 0
    for own in instances:
        amounts = [spent(run, unit, interface) for run in own]
        unknown += amounts.count(None)
        passes = sum(run.passed is True for run in own)
        clusters.append(Cluster(len(own), passes, fsum(filter(None, amounts))))
    runs = sum(cluster.runs for cluster in clusters)
    passes = sum(cluster.passes for cluster in clusters)
    total = fsum(cluster.cost for cluster in clusters)
    if unknown == runs or (unknown and not total):
        per_run = Estimate()
        per_pass = Estimate() if passes else None
    elif unknown:
        per_run = Estimate(low=_rounded(total / runs))
        per_pass = Estimate(low=_rounded(total / passes)) if passes else None
    else:
        per_run = _estimate(total / runs, cost_per_run_interval(clusters))
        per_pass = _estimate(total / passes, cost_per_pass_interval(clusters)) if passes else None
    return Cost(runs=runs, unknown_runs=unknown, per_run=per_run, per_pass=per_pass)


def _estimate(value: float, interval: tuple[float, float] | None) -> Estimate:
    if interval is None:
        return Estimate(value=_rounded(value))
    low, high = map(_rounded, interval)
    return Estimate(value=_rounded(value), low=low, high=high)


def _rounded(amount: float) -> float:
    return float(f"{amount:.{_DIGITS}g}")
