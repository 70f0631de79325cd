"""The rules by which `report` and `compare` fail a CI job."""

from collections.abc import Iterator

from practonaut.base.errors import BadInput
from practonaut.report.comparison import LEAST_REPEATS, Comparison
from practonaut.report.format import Report
from practonaut.report.headline import headline_of
from practonaut.report.wording import counted, percent

_MOST_NAMED = 5
# Rates are rounded to six decimals, so their difference can be off by this much.
_ROUNDING = 1.5e-6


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
    for side, headline in ("before", comparison.before), ("after", comparison.after):
        if not headline.is_complete:
            raise BadInput(
                f"The gate cannot show a regression: the bench {side} has a score for only "
                f"{headline.scored} of {headline.planned} runs. Use `bench --resume`."
            )
    if any(pair.repeats < LEAST_REPEATS for pair in comparison.pairs):
        raise BadInput(
            f"The gate cannot show a regression with fewer than {LEAST_REPEATS} repeats. "
            f"Run both benches with --repeats {LEAST_REPEATS}."
        )
