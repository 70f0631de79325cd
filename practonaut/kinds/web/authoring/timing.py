"""Tells the dates that were meant from those that go by the day of the run."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.dates import (
    DAY,
    ZONES_APART,
    clock_in,
    date_in,
    is_round_step,
    moments_in,
    moved_on,
)
from practonaut.kinds.web.goals.spelt_dates import clocks_in, days_ahead_in, names_date
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Scalar

# From here on, an app may count in months, whose days differ.
_SHORTEST_MONTH = 28


class Timing:
    """`by_take` is always one column's value, by the take's number."""

    def __init__(self, takes: Sequence[Take], prompt: str) -> None:
        self._takes = takes
        self._prompt = prompt

    def date_match(self, by_take: Mapping[int, Scalar]) -> Any:
        """For an ISO date, alone or with a chosen time of day. None for any other value."""
        number, value = next(iter(by_take.items()))
        take = self._takes[number]
        day = date_in(value)
        if day is None or self._is_off_the_clock(by_take):
            return None
        as_of = datetime.fromtimestamp(take.time).astimezone().isoformat(timespec="minutes")
        if not self._moves(value, day, take):
            is_agreed = len(set(by_take.values())) == 1 or names_date(self._prompt, day)
            return value if is_agreed else None
        for other, theirs in by_take.items():
            if theirs not in (value, *moved_on(value, as_of, [self._takes[other].time])):
                return None
        return {"is": value, "as_of": as_of}

    def time_match(self, by_take: Mapping[int, Scalar]) -> dict[str, Any] | None:
        """For a time that is as many days from each take, such as now or in a week."""
        ahead = [
            [moment - self._takes[number].time for moment in moments_in(text_of(value))]
            for number, value in by_take.items()
        ]
        for days in sorted(range(1 - _SHORTEST_MONTH, _SHORTEST_MONTH), key=abs):
            if all(any(abs(one - days * DAY) < ZONES_APART for one in row) for row in ahead):
                return {"in_days": days}
        return None

    def _is_off_the_clock(self, by_take: Mapping[int, Scalar]) -> bool:
        """Whether the time of day is that of the saving, and not one that somebody chose."""
        number, value = next(iter(by_take.items()))
        clock = clock_in(value)
        if clock is None:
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

    def _moves(self, value: Scalar, day: date, take: Take) -> bool:
        if self._is_meant(day, take):
            return False
        if _is_typed(day, take):
            return True
        is_copied = any(value in row.values() for row in take.start.rows.values())
        return (day in _today(take) or not is_copied) and not self._is_derived(value, day, take)

    def _is_meant(self, day: date, take: Take) -> bool:
        """As that very day. A typed one may stand for the prompt's "today" instead."""
        if names_date(self._prompt, day):
            return True
        ahead = {(day - today).days for today in _today(take)}
        is_relative = not ahead.isdisjoint(days_ahead_in(self._prompt))
        return _is_typed(day, take) and not is_relative

    def _is_derived(self, value: Scalar, day: date, take: Take) -> bool:
        """From a date that was meant, as a reminder on the day before an appointment is."""
        from_today = min(_distance(day, today) for today in _today(take))
        saved = (one for row in take.changes.values() for one in (row or {}).values())
        return any(
            (clock_in(value) and clock_in(value) == clock_in(other))
            or _distance(day, meant) <= from_today
            for other in saved
            if (meant := date_in(other)) and self._is_meant(meant, take)
        )


def _today(take: Take) -> set[date]:
    return {datetime.fromtimestamp(take.time, zone).date() for zone in (UTC, None)}


def _is_typed(day: date, take: Take) -> bool:
    return any(names_date(text, day) for text in (*take.entered, " ".join(take.entered)))


def _distance(day: date, origin: date) -> tuple[bool, int]:
    """The less it is, the likelier did an app count from there."""
    return not is_round_step(day, origin), abs((day - origin).days)
