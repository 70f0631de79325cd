"""Costs as the terminal and the pages write them. An unknown cost never reads as a number."""

from practonaut.report.format import Cost, CostUnit, Estimate
from practonaut.report.wording import counted, dollars, quantity

PER_PASS = (
    "For each pass: all that the runs spent, failed ones too, divided by the number that passed."
)


def amount(value: float, unit: CostUnit) -> str:
    return dollars(value) if unit == "dollars" else quantity(value)


def per_run(cost: Cost, unit: CostUnit) -> str:
    return _estimate(cost.per_run, cost, unit)


def per_pass(cost: Cost, unit: CostUnit) -> str:
    return "no run passed" if cost.per_pass is None else _estimate(cost.per_pass, cost, unit)


def _estimate(estimate: Estimate, cost: Cost, unit: CostUnit) -> str:
    if estimate.value is None:
        if estimate.low is None:
            return "unknown"
        unknown = counted(cost.unknown_runs, "run")
        return f"at least {amount(estimate.low, unit)} (unknown for {unknown})"
    value = amount(estimate.value, unit)
    if estimate.low is None or estimate.high is None:
        return value
    return f"{value} (95%: {amount(estimate.low, unit)} to {amount(estimate.high, unit)})"
