"""Tells the dates that were meant from those that go by the day of the run."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal

from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.date_forms import ISO, iso_of, readings_of, stored_at
from practonaut.kinds.web.goals.dates import clock_in, date_in, is_round_step
from practonaut.kinds.web.goals.spelt_dates import (
    clocks_in,
    days_ahead_in,
    days_from_today_in,
    names_date,
)
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Scalar, table_of

_MOST_YEARS = 10
# In place of a match, for a date that may as well move as stay.
UNTOLD = object()
_Course = Literal["stays", "moves", "untold"]
_END_OF_DAY = time(23, 59, 59)


class Timing:
    """`by_take` is always one column's value, by the take's number."""

    def __init__(self, takes: Sequence[Take], prompt: str) -> None:
        self._takes = takes
        self._prompt = prompt

    def date_match(self, by_take: Mapping[int, Scalar], row: str, column: str) -> Any:
        """For a date, alone or with a chosen time of day. None for any other value."""
        number, value = next(iter(by_take.items()))
        take = self._takes[number]
        moment = datetime.fromtimestamp(take.time).astimezone()
        as_of = moment.isoformat(timespec="minutes")
        courses = {}
        for form, iso in _readings_in_column(value, take, row, column).items():
            isos = {n: iso_of(one, form, moment.tzinfo) for n, one in by_take.items()}
            if not self._is_off_the_clock(isos):
                courses[form] = self._course(by_take, form, iso, as_of, row)
        moving = [form for form, course in courses.items() if course == "moves"]
        # Of 01/04/2027, both readings count as typed, though only one was.
        is_contested = "stays" in courses.values() and not take.entered_in(value)
        if len(moving) == 1 and not is_contested:
            return {"is": value, "as_of": as_of} | ({"form": moving[0]} if moving[0] else {})
        if "stays" in courses.values() and not moving:
            return value
        return UNTOLD if moving or "untold" in courses.values() else None

    def _is_off_the_clock(self, by_take: Mapping[int, Scalar]) -> bool:
        """Whether the time of day is that of the saving, and not one that somebody chose."""
        number, value = next(iter(by_take.items()))
        clock = clock_in(value)
        if clock is None or clock >= _END_OF_DAY:
            return False
        if len(set(map(clock_in, by_take.values()))) > 1 or clock.second or clock.microsecond:
            return True
        # By the minutes, since the app may store another time zone's hour.
        take = self._takes[number]
        if any(minute == clock.minute for one in take.entered for _, minute in clocks_in(one)):
            return False
        day = date_in(value)
        is_near = day is not None and any(abs((day - one).days) <= 1 for one in _today(take))
        # A default such as 09:00 is a time of the day, unless the take was made on the hour.
        since_the_hour = datetime.fromtimestamp(take.time, UTC).minute
        return is_near and (clock.minute != 0 or since_the_hour <= 1)

    def _course(
        self, by_take: Mapping[int, Scalar], form: str, iso: str, as_of: str, row: str
    ) -> _Course | None:
        """What becomes of the date on another day. None if the takes fit neither way."""
        number, value = next(iter(by_take.items()))
        take, day = self._takes[number], date.fromisoformat(iso[:10])
        may_stay = len(set(by_take.values())) == 1
        may_move = all(
            text_of(theirs) in map(text_of, stored_at(value, form, as_of, [self._takes[n].time]))
            for n, theirs in by_take.items()
        )
        if self._is_meant(day, take) or (take.entered_in(value) and not _is_typed(day, take)):
            return "stays" if may_stay or names_date(self._prompt, day) else None
        if _is_typed(day, take):
            # The replay types the same date again, also on a later day.
            return "moves" if may_move or may_stay else None
        if not (may_stay and may_move):
            return "stays" if may_stay else "moves" if may_move else None
        return "stays" if self._is_derived(iso, day, take) else self._guess(value, day, take, row)

    def _guess(self, value: Scalar, day: date, take: Take, row: str) -> _Course:
        """For a date that the app filled in, if all takes are from one day."""
        if day in _today(take):
            return "moves"
        origins = [one for one in _dates_around(row, take) if _may_count_from(one, day)]
        is_copied = any(value in one.values() for one in take.start.rows.values())
        if self._is_counted_to(day, take):
            # "Add 14 days" may as well count from a date of the start that happens to be today.
            spans = days_ahead_in(self._prompt) - days_from_today_in(self._prompt)
            return "untold" if any((day - one).days in spans for one in origins) else "moves"
        if day in origins or not any(_may_count_from(today, day) for today in _today(take)):
            return "stays" if origins or is_copied else "untold"
        # A month's first or last day may as well be where a period ends.
        is_boundary = 1 in (day.day, (day + timedelta(1)).day)
        return "untold" if origins or is_copied or is_boundary else "moves"

    def _is_counted_to(self, day: date, take: Take) -> bool:
        """By the prompt, as with "in two weeks"."""
        ahead = {(day - today).days for today in _today(take)}
        return not ahead.isdisjoint(days_ahead_in(self._prompt))

    def _is_meant(self, day: date, take: Take) -> bool:
        """As that very day. A typed one may stand for the prompt's "today" instead."""
        if names_date(self._prompt, day):
            return True
        return _is_typed(day, take) and not self._is_counted_to(day, take)

    def _is_derived(self, value: Scalar, day: date, take: Take) -> bool:
        """From a date that was meant, as a reminder on the day before an appointment is."""
        from_today = min(_distance(day, today) for today in _today(take))
        values = (one for row in take.changes.values() for one in (row or {}).values())
        saved = (iso for one in values for iso in _readings(one, take).values())
        return any(
            (clock_in(value) and clock_in(value) == clock_in(other))
            or _distance(day, meant) <= from_today
            for other in saved
            if (meant := date_in(other)) and self._is_meant(meant, take)
        )


def _readings(value: Scalar, take: Take) -> dict[str, str]:
    """As `readings_of`. A number or a text is no date just because it reads as a far-off one."""
    moment = datetime.fromtimestamp(take.time).astimezone()
    return {
        form: iso
        for form, iso in readings_of(value, moment.tzinfo).items()
        if form == ISO or abs(int(iso[:4]) - moment.year) <= _MOST_YEARS
    }


def _readings_in_column(value: Scalar, take: Take, row: str, column: str) -> dict[str, str]:
    """The column's other dates may show whether the day or the month comes first."""
    readings = _readings(value, take)
    for id, other in take.start.rows.items() if len(readings) > 1 else ():
        if table_of(id) == table_of(row):
            fitting = {f: iso for f, iso in readings.items() if iso_of(other.get(column), f, UTC)}
            readings = fitting or readings
    return readings


def _dates_around(id: str, take: Take) -> set[date]:
    """Those that a row had at the start, and those of the start's rows that it links to."""
    start, row = take.start, take.end.rows.get(id, {})
    rows = [start.rows.get(id, {})]
    for column, link in start.table(table_of(id)).links.items():
        rows += (
            other
            for other_id, other in start.rows.items()
            if column in row
            and table_of(other_id) == link.table
            and text_of(other.get(link.column)) == text_of(row[column])
        )
    values = (value for one in rows for column, value in one.items() if not is_stamp(column))
    return {day for one in values for iso in _readings(one, take).values() if (day := date_in(iso))}


def _may_count_from(origin: date, day: date) -> bool:
    return is_round_step(day, origin) and abs(day.year - origin.year) <= _MOST_YEARS


def _today(take: Take) -> set[date]:
    return {datetime.fromtimestamp(take.time, zone).date() for zone in (UTC, None)}


def _is_typed(day: date, take: Take) -> bool:
    return any(names_date(text, day) for text in (*take.entered, " ".join(take.entered)))


def _distance(day: date, origin: date) -> tuple[bool, int]:
    """The less it is, the likelier did an app count from there."""
    return not is_round_step(day, origin), abs((day - origin).days)
