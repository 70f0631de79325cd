"""The forms in which apps store a date. Other code works on its ISO text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, tzinfo

from practonaut.kinds.web.goals.dates import DAY, date_in, moment_in, moved_on
from practonaut.kinds.web.rows.model import Scalar

ISO = ""
_TICKS_A_SECOND = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6}
_DAYS = (
    *("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d", "%Y.%m.%d"),
    *("%d/%m/%y", "%m/%d/%y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%a %b %d %Y"),
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", ", %H:%M", ", %H:%M:%S")
# Without all their zeros, these could be any number or a version.
_PADDED = ("%d.%m.%y", "%Y%m%d", "%Y%m%d%H%M%S", "%Y%m%d%H%M%S000")
FORMS = (ISO, *_TICKS_A_SECOND, *_PADDED, *(day + clock for day in _DAYS for clock in _CLOCKS))
_MAY_BE_A_DATE = re.compile(r"(?=.*\d)[\w ,./:-]{6,32}")
# Every time zone's midnight is on a quarter of an hour.
_QUARTER = 900
_HOUR = 3600


def readings_of(value: Scalar, zone: tzinfo | None) -> dict[str, str]:
    """Its ISO text by each form that it may be in. `zone` is the app's, unless that is UTC."""
    if date_in(value):
        return {ISO: str(value)}
    if not _MAY_BE_A_DATE.fullmatch(str(value)):
        return {}
    return {form: iso for form in FORMS if (iso := iso_of(value, form, zone))}


def iso_of(value: Scalar, form: str, zone: tzinfo | None) -> str | None:
    """None if the value is not in that form."""
    if form == ISO:
        return str(value) if date_in(value) else None
    if form in _TICKS_A_SECOND:
        with suppress(ValueError, OverflowError, OSError):
            seconds = float(str(value)) / _TICKS_A_SECOND[form]
            # A day is stored as its beginning or its last second. Any other number is no date.
            if _is_at_an_end(seconds, _QUARTER):
                moment = datetime.fromtimestamp(
                    seconds, UTC if _is_at_an_end(seconds, DAY) else zone
                )
                return moment.replace(tzinfo=None).isoformat()
        return None
    for pattern in _patterns_of(form):
        with suppress(ValueError):
            moment = datetime.strptime(str(value), pattern)
            if str(value) in spellings_of(moment, form):
                return moment.isoformat()
    return None


def stored_at(value: Scalar, form: str, as_of: str, times: Iterable[float]) -> list[Scalar]:
    """What the app would store at these times, if it stored `value` at `as_of`."""
    zone = moment_in(as_of).tzinfo
    moved = moved_on(iso_of(value, form, zone), as_of, times)
    return [stored for iso in moved for stored in _stored_as(iso, form, value, zone)]


def _stored_as(iso: str, form: str, like: Scalar, zone: tzinfo | None) -> list[Scalar]:
    """The ways to store a date that differs from `like` only in its day."""
    if form == ISO:
        return [iso]
    moment = datetime.fromisoformat(iso)
    if form not in _TICKS_A_SECOND:
        return [*spellings_of(moment, form)]
    ticks, stored = _TICKS_A_SECOND[form], int(float(str(like)))
    days = (moment - datetime.fromisoformat(iso_of(like, form, zone) or iso)).days
    # Summer time moves a local midnight by an hour.
    is_midnight = _is_at_an_end(moment.replace(tzinfo=UTC).timestamp(), DAY)
    shifts = (0, _HOUR, -_HOUR) if is_midnight and not _is_at_an_end(stored / ticks, DAY) else (0,)
    return [stored + (days * DAY + shift) * ticks for shift in shifts]


def spellings_of(moment: datetime, form: str) -> list[str]:
    """One date such as 12/24/2027 does not show whether the app writes leading zeros."""
    patterns = _patterns_of(form)
    if form not in _PADDED:
        day, month = str(moment.day), str(moment.month)
        patterns += [one.replace("%d", day).replace("%m", month) for one in patterns]
    return list(dict.fromkeys(map(moment.strftime, patterns)))


def _is_at_an_end(seconds: float, period: int) -> bool:
    return not 0 < seconds % period < period - 1


def _patterns_of(form: str) -> list[str]:
    """Nor does "May" show whether it shortens a month's name."""
    return list(dict.fromkeys([form, form.replace("%b", "%B")]))
