"""What a goal asks of a time that the app counts from the moment of saving."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.dates import DAY, ZONES_APART, clock_in, date_in, moments_in
from practonaut.kinds.web.goals.spelt_dates import minutes_ahead_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Scalar

# In days. From here on, an app may count in months, whose days differ.
_SHORTEST_MONTH = 28
_MONTHS_APART = 3
_MOST_DAYS = 3660
# In minutes.
_DAY = DAY // 60
_ZONES_APART = ZONES_APART // 60
_QUARTER = 15
_SUMMER_TIME = 60
_LEAST_SLACK = 2
_MOST_SLACK = 20
_EITHER = ["utc", "local"]

Fields = dict[str, Any]


def moment_match(
    by_take: Mapping[int, Scalar], row: str, takes: Sequence[Take], prompt: str
) -> Fields | None:
    """`by_take` is the column's value, by the take's number. None if that is no such time."""
    number, value = next(iter(by_take.items()))
    take = takes[number]
    saves = [one.time for one in take.effects if row in one.rows] or [take.time]
    aheads = [(moment - saved) / 60 for moment in moments_in(text_of(value)) for saved in saves]
    named = minutes_ahead_in(" ".join([prompt, *take.entered, *(e.label for e in take.effects)]))
    has_clock = not date_in(value) or clock_in(value)
    local = _local_offset(value, take)
    for ahead in aheads if has_clock else ():
        match = _as_named(ahead, named, local) or _as_unnamed(ahead, local)
        if match and _fits_all(by_take, takes, ahead, match["within"]):
            return match
    for days in sorted({round(one / _DAY) for one in aheads}, key=abs):
        if abs(days) < _SHORTEST_MONTH and _fits_all(by_take, takes, days * _DAY, _ZONES_APART):
            return {"in_days": days}
    return None


def _as_named(ahead: float, spans: set[int], local: int | None) -> Fields | None:
    """For a span that the prompt or the take names, such as "in 1 hour"."""
    offsets = {"utc": 0} if local is None else {"utc": 0, "local": local}
    for span in sorted(spans):
        zones = [zone for zone, offset in offsets.items() if _is_near(ahead, span + offset)]
        if zones:
            return {"in_minutes": span, "within": _slack(span), "zones": zones}
    if local is None or _is_whole_days(ahead, local):
        return None
    # The app has a time zone of its own.
    for span in sorted(spans, key=lambda span: abs(ahead - span)):
        offset = _in_quarters(ahead - span)
        if offset is not None and abs(offset) < _ZONES_APART:
            return {"in_minutes": span + offset, "within": _MOST_SLACK + _SUMMER_TIME}
    return None


def _as_unnamed(ahead: float, local: int | None) -> Fields | None:
    """None for a few whole days, in which no choice of hours shows."""
    minutes, days = _in_quarters(ahead), round(ahead / _DAY)
    if minutes is None or abs(days) > _MOST_DAYS:
        return None
    if abs(days) >= _SHORTEST_MONTH:
        return {"in_minutes": days * _DAY, "within": _MONTHS_APART * _DAY + _ZONES_APART}
    if _is_whole_days(ahead, local or 0):
        return None
    if local is None:
        return {"in_minutes": minutes, "within": _slack(minutes)}
    # Nothing tells the span from the offset of the app's time zone.
    within = _MOST_SLACK + _SUMMER_TIME
    return {"in_minutes": minutes, "within": within} | ({} if local else {"zones": _EITHER})


def _is_whole_days(ahead: float, local: int) -> bool:
    return any(_is_near(one, round(one / _DAY) * _DAY) for one in (ahead, ahead - local))


def _slack(span: int) -> int:
    """A form may have been opened a while before it is saved. Days may span a change of clocks."""
    if abs(span) >= _DAY:
        return _MOST_SLACK + _SUMMER_TIME
    return min(max(abs(span) // 4, _LEAST_SLACK), _MOST_SLACK) if span else _MOST_SLACK


def _local_offset(value: Scalar, take: Take) -> int | None:
    """Of this machine's time zone. None for a time since 1970, which has no zone."""
    if not date_in(value) and not text_of(value).startswith("20"):
        return None
    offset = datetime.fromtimestamp(take.time).astimezone().utcoffset()
    return round(offset.total_seconds() / 60) if offset else 0


def _in_quarters(minutes: float) -> int | None:
    rounded = round(minutes / _QUARTER) * _QUARTER
    return rounded if _is_near(minutes, rounded) else None


def _is_near(minutes: float, wanted: int) -> bool:
    return abs(minutes - wanted) < _LEAST_SLACK


def _fits_all(
    by_take: Mapping[int, Scalar], takes: Sequence[Take], ahead: float, within: int
) -> bool:
    return all(
        any(
            min(takes[number].times) - within * 60
            <= moment - ahead * 60
            <= max(takes[number].times) + within * 60
            for moment in moments_in(text_of(value))
        )
        for number, value in by_take.items()
    )
