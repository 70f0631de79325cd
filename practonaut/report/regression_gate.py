"""The rules by which `report` and `compare` fail a CI job."""

from collections.abc import Iterator
from dataclasses import dataclass

from practonaut.base.errors import BadInput
from practonaut.report.comparison import LEAST_REPEATS, Comparison
from practonaut.report.format import CostUnit, Report
from practonaut.report.headline import headline_of
from practonaut.report.shifts import Shift, UnknownShift
from practonaut.report.wording import counted, percent

_MOST_NAMED = 5
# Rates are rounded to six decimals, so their difference can be off by this much.
_ROUNDING = 1.5e-6
# With fewer ways to deal the runs to the two benches, hardly any rise is significant.
_LEAST_DEALS = 100


@dataclass(frozen=True)
class Gate:
    """The rules that `compare` was given."""

    fail_on_regression: bool
    min_pass: float | None
    max_drop: float | None
    max_cost_rise: float | None
    cost_unit: CostUnit

    def failures(self, comparison: Comparison, after: Report) -> list[str]:
        """Raises `BadInput` if there are none, but the reports could not have shown one."""
        # A gate that fails on a limit needs no more runs to say so.
        failures = list(self._beyond_limits(comparison, after))
        has_limit_on_change = self.max_drop is not None or self.max_cost_rise is not None
        if not failures and (self.fail_on_regression or has_limit_on_change):
            require_every_instance(comparison)
        if self.fail_on_regression:
            if not failures:
                require_enough_runs(comparison)
            failures += regressions(comparison)
        if not failures and self.max_cost_rise is not None:
            require_known_cost(comparison, self.cost_unit)
        return failures

    def _beyond_limits(self, comparison: Comparison, after: Report) -> Iterator[str]:
        if self.min_pass is not None:
            yield from below_floor(after, self.min_pass)
        if self.max_drop is not None:
            yield from beyond_drop(comparison, self.max_drop)
        if self.max_cost_rise is not None:
            yield from beyond_cost_rise(comparison, self.cost_unit, self.max_cost_rise)


def below_floor(report: Report, min_pass: float) -> Iterator[str]:
    headline = headline_of(report)
    if headline.rate.value < round(min_pass, 6):
        yield (
            f"pass@1 is {percent(headline.rate.value)} ({headline.counts}), "
            f"below --min-pass {100 * min_pass:g}%."
        )


def beyond_drop(comparison: Comparison, max_drop: float) -> Iterator[str]:
    """Runs without a score count in the way that makes the drop largest."""
    old = comparison.before.at_most
    new = comparison.after.rate.value
    if old - new > max_drop + _ROUNDING:
        is_known = comparison.before.is_complete and comparison.after.is_complete
        yield (
            f"pass@1 {'fell' if is_known else 'may have fallen'} from {percent(old)} to "
            f"{percent(new)}, by more than --max-drop {100 * max_drop:g}%."
        )


def regressions(comparison: Comparison) -> Iterator[str]:
    if comparison.regressions:
        count = counted(len(comparison.regressions), "instance")
        yield f"{count} passed every run before, and failed every run after."
    if comparison.tests.significant_drop:
        yield "The drop is too large to be chance."


def beyond_cost_rise(comparison: Comparison, unit: CostUnit, max_rise: float) -> Iterator[str]:
    shift = comparison.shifts[unit]
    if isinstance(shift, Shift) and is_cost_rise(shift, max_rise):
        yield (
            f"{shift.subject} {shift.change}. That is more than --max-cost-rise "
            f"{100 * max_rise:g}%, and too large to be chance."
        )


def is_cost_rise(shift: Shift, max_rise: float) -> bool:
    """Costs vary much from run to run, so a limit alone would often fail an unchanged agent."""
    return shift.is_significant and shift.after > shift.before * (1 + max_rise + _ROUNDING)


def require_known_cost(comparison: Comparison, unit: CostUnit) -> None:
    """A gate that could not have shown a rise must not pass."""
    _require_every_score(comparison, "a rise in cost")
    shift = comparison.shifts[unit]
    if isinstance(shift, UnknownShift):
        known = [one.measure for one in comparison.shifts.values() if isinstance(one, Shift)]
        others = " or ".join(measure for measure in known if measure != "score")
        raise BadInput(
            f"The gate cannot show a rise in cost: the {unit} are unknown for {shift.gaps}. "
            f"Have the agent report its usage, or use --cost-unit {others}."
        )
    if shift.deals < _LEAST_DEALS:
        raise BadInput(
            "The gate cannot tell a rise in cost from chance with so few runs. "
            "Bench 7 instances or more, or use --repeats 5."
        )


def require_every_instance(comparison: Comparison) -> None:
    """Leaving out an instance must not be a way through the gate."""
    if comparison.only_before:
        names = ", ".join(comparison.only_before[:_MOST_NAMED])
        raise BadInput(
            f"The gate cannot judge instances that the second bench lacks: {names}. "
            "Bench them too, or make a new baseline."
        )


def require_enough_runs(comparison: Comparison) -> None:
    """A gate that could not have shown a regression must not pass."""
    _require_every_score(comparison, "a regression")
    if any(pair.repeats < LEAST_REPEATS for pair in comparison.pairs):
        raise BadInput(
            f"The gate cannot show a regression with fewer than {LEAST_REPEATS} repeats. "
            f"Run both benches with --repeats {LEAST_REPEATS}."
        )


def _require_every_score(comparison: Comparison, finding: str) -> None:
    for side, headline in ("before", comparison.before), ("after", comparison.after):
        if not headline.is_complete:
            raise BadInput(
                f"The gate cannot show {finding}: the bench {side} has a score for only "
                f"{headline.scored} of {headline.planned} runs. Use `bench --resume`."
            )
