"""Dates that an app works out from the current day, such as a due date in 14 days."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time

from practonaut.kinds.web.rows.model import Scalar

DAY = 24 * 3600
# A stored time may be that of any zone, and the furthest is 14 hours from UTC.
ZONES_APART = 15 * 3600
_TICKS_A_SECOND = (1, 10**3, 10**6, 10**9)
_DIGITS_OF_A_COMPACT_TIME = 14
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)([ T]\d\d:\d\d\S*(?: UTC| [+-][\d:]+)?)?")


def date_in(value: Scalar) -> date | None:
    """Of an ISO date, which may have a time of day."""
    if found := _DATE.fullmatch(str(value)):
        with suppress(ValueError):
            return date.fromisoformat(found[1])
    return None


def clock_in(value: Scalar) -> time | None:
    """Of an ISO date. Midnight is none, since that is how many apps store a plain date."""
    found = _DATE.fullmatch(str(value))
    if found and found[2]:
        with suppress(ValueError):
            clock = time.fromisoformat(found[2][1:].split()[0]).replace(tzinfo=None)
            return None if clock == time() else clock
    return None


def moments_in(text: str) -> list[float]:
    """What a stored time may mean, in seconds since 1970. A plain date is read as its noon."""
    return [one if one % DAY else one + DAY / 2 for one in _readings_as_time(text)]


def _readings_as_time(text: str) -> Iterator[float]:
    with suppress(ValueError):
        yield from (float(text) / ticks for ticks in _TICKS_A_SECOND)
    with suppress(ValueError):
        yield datetime.fromisoformat(text.removesuffix(" UTC")).replace(tzinfo=UTC).timestamp()
    if text.isdigit():
        with suppress(ValueError):
            compact = datetime.strptime(text[:_DIGITS_OF_A_COMPACT_TIME], "%Y%m%d%H%M%S")
            yield compact.replace(tzinfo=UTC).timestamp()


def is_round_step(day: date, origin: date) -> bool:
    """Such as an app would count: a few days, or whole weeks, tens of days or months."""
    days = abs((day - origin).days)
    return days <= 3 or day.day == origin.day or (days <= 90 and 0 in (days % 7, days % 10))


def moment_in(text: str, field: str = "as_of") -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f'"{field}" takes a time such as "2027-01-04T09:30+01:00"') from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def moved_on(value: Scalar, as_of: str, times: Iterable[float]) -> list[str]:
    """What the app would write at these times, if it wrote `value` at `as_of`."""
    day = date_in(value)
    assert day
    then = moment_in(as_of)
    days = set()
    for saved in times:
        # An app goes by UTC, or by its machine's zone.
        for zone in UTC, then.tzinfo:
            today = datetime.fromtimestamp(saved, zone).date()
            with suppress(OverflowError, ValueError):
                days |= _as_far_ahead(day, then.astimezone(zone).date(), today)
    return [str(value).replace(day.isoformat(), one.isoformat()) for one in sorted(days)]


def _as_far_ahead(day: date, then: date, today: date) -> set[date]:
    """In days and, if it is a whole number of them, in months."""
    found = {today + (day - then)}
    if day.day == then.day:
        months = 12 * (today.year + day.year - then.year) + today.month + day.month - then.month
        year, month = divmod(months - 1, 12)
        found.add(date(year, month + 1, min(today.day, monthrange(year, month + 1)[1])))
    return found
