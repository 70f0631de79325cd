"""Dates that an app works out from the current day, such as a due date in 14 days."""

import re
from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime

from practonaut.kinds.web.rows.model import Scalar

_DATE = re.compile(r"(\d{4}-\d\d-\d\d)([ T]\d\d:\d\d\S*)?")


def date_in(value: Scalar) -> date | None:
    """Of an ISO date, which may have a time of day."""
    if found := _DATE.fullmatch(str(value)):
        with suppress(ValueError):
            return date.fromisoformat(found[1])
    return None


def moment_in(as_of: str) -> datetime:
    try:
        moment = datetime.fromisoformat(as_of)
    except ValueError:
        raise ValueError('"as_of" takes a time such as "2027-01-04T09:30+01:00"') from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def moved_on(value: Scalar, as_of: str, times: Iterable[float]) -> list[str]:
    """What the app would write at these times, if it wrote `value` at `as_of`."""
    day = date_in(value)
    assert day
    then = moment_in(as_of)
    days = set()
    for time in times:
        # An app goes by UTC, or by its machine's zone.
        for zone in UTC, then.tzinfo:
            today = datetime.fromtimestamp(time, zone).date()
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
