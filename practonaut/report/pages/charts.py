"""Lays out charts of rates, by size and against cost. `charts.html` draws them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple

from practonaut.report.cost_wording import amount, per_run
from practonaut.report.format import CostUnit, Rate
from practonaut.report.headline import Headline
from practonaut.report.leaderboard import Entry
from practonaut.report.pages.words import say

# The plotted area, in the units of a picture of 480 by 300.
_LEFT = 52
_RIGHT = 444
_TOP = 22
_BOTTOM = 250
# The two marks of one size stand so far to its sides.
_SERIES_OFFSET = 7
# Costs that differ by more than this factor get a logarithmic axis.
_MOST_LINEAR_SPAN = 20
_MOST_STEPS = 5


class Tick(NamedTuple):
    place: float
    label: str


@dataclass(frozen=True)
class Mark:
    """A point, with a bar for its interval on each axis."""

    x: float
    y: float
    top: float
    bottom: float
    left: float
    right: float
    description: str
    label: str = ""


@dataclass(frozen=True)
class Series:
    marks: list[Mark]
    # For the legend. A series with a name has a line through its marks.
    name: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    x_ticks: list[Tick]
    series: list[Series]
    note: str = ""

    left = _LEFT
    right = _RIGHT
    bottom = _BOTTOM

    @property
    def y_ticks(self) -> list[Tick]:
        return [Tick(_y(share), f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)]


def size_chart(family: str, headlines: Mapping[int, Headline]) -> Chart:
    places = {size: _x((at + 0.5) / len(headlines)) for at, size in enumerate(headlines)}
    rates = []
    scores = []
    for size, own in headlines.items():
        text = say("chart.rate_at_size", size=size, rate=own.rate)
        rates.append(_mark(places[size] - _SERIES_OFFSET, own.rate, text))
        if own.score:
            text = say("chart.score_at_size", size=size, score=own.score.as_score())
            scores.append(_mark(places[size] + _SERIES_OFFSET, own.score, text))
    series = [Series(rates, say("chart.rate"))]
    if scores:
        series.append(Series(scores, say("chart.score")))
    ticks = [Tick(place, str(size)) for size, place in places.items()]
    return Chart(family, say("chart.size"), ticks, series)


def cost_chart(entries: Sequence[Entry], unit: CostUnit) -> Chart | None:
    """Marks are numbered as the entries are. None if no entry's cost is known."""
    spans = {}
    unknown = []
    for number, entry in enumerate(entries, 1):
        cost = entry.costs[unit].per_run
        if cost.value is None:
            unknown.append(f"{number}. {entry.agent}")
        else:
            spans[number] = cost.low or cost.value, cost.value, cost.high or cost.value
    if not spans:
        return None
    least = min(low for low, _, _ in spans.values())
    most = max(high for _, _, high in spans.values())
    is_logarithmic = least > 0 and most / least > _MOST_LINEAR_SPAN
    values, place = _logarithmic_axis(least, most) if is_logarithmic else _linear_axis(most)
    marks = []
    for number, span in spans.items():
        entry = entries[number - 1]
        rate = entry.headline.rate
        spent = per_run(entry.costs[unit], unit)
        text = say("chart.entry", agent=entry.agent, rate=rate, unit=unit, cost=spent)
        left, x, right = map(place, span)
        marks.append(
            Mark(x, _y(rate.value), _y(rate.high), _y(rate.low), left, right, text, str(number))
        )
    return Chart(
        title=say("chart.against", unit=unit),
        x_title=say("chart.log_cost" if is_logarithmic else "chart.cost", unit=unit),
        x_ticks=[Tick(place(value), amount(value, unit)) for value in values],
        series=[Series(marks)],
        note=say("chart.not_drawn", agents="; ".join(unknown)) if unknown else "",
    )


def _linear_axis(most: float) -> tuple[list[float], Callable[[float], float]]:
    """The values to label, which are round ones from 0, and the place of any value."""
    least_step = (most or 1) / _MOST_STEPS
    power = 10.0 ** floor(log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    values = [step * count for count in range(max(1, ceil(most / step)) + 1)]
    return values, lambda value: _x(value / values[-1])


def _logarithmic_axis(least: float, most: float) -> tuple[list[float], Callable[[float], float]]:
    first = floor(log10(least))
    last = ceil(log10(most))
    powers = range(first, last + 1, ceil((last - first) / _MOST_STEPS))
    values = [10.0**power for power in powers]
    return values, lambda value: _x((log10(value) - first) / (last - first))


def _mark(x: float, rate: Rate, description: str) -> Mark:
    return Mark(x, _y(rate.value), _y(rate.high), _y(rate.low), x, x, description)


def _x(share: float) -> float:
    return round(_LEFT + share * (_RIGHT - _LEFT), 1)


def _y(share: float) -> float:
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)
