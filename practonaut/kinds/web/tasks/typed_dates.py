"""A reference types a date that moves as "{today+14}", or with a form, "{today+14 %d.%m.%Y}"."""

import re
from collections.abc import Collection
from datetime import date, timedelta

from practonaut.kinds.web.goals.date_forms import ISO, iso_of, readings_of
from practonaut.kinds.web.goals.dates import date_in, moment_in, moved_on
from practonaut.kinds.web.goals.language import Added, Changed, RowGoal
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move, Oracle

_MARK = re.compile(r"\{today([+-]\d{1,5})(?: ([^{}]+))?\}")


def with_dates(text: str, today: date) -> str:
    return _MARK.sub(
        lambda mark: (today + timedelta(int(mark[1]))).strftime(mark[2] or "%Y-%m-%d"), text
    )


def lasting_oracle(oracle: Oracle, world: World, time: float) -> Oracle:
    """From one that is right at `time`: a date that it types moves if the goal's does."""
    moving, today = _moving_days(world, time), date.fromtimestamp(time)
    result = oracle.model_copy(deep=True)
    slips = (moves for one in result.near_misses for moves in (one.then, *one.instead.values()))
    for moves in result.reference, *slips:
        moves[:] = [_marked(move, moving, today) for move in moves]
    return result


def _moving_days(world: World, time: float) -> set[date | None]:
    conditions = RowGoal.from_json(world.row_goal).conditions
    rows = (one.values for one in conditions if isinstance(one, Added | Changed))
    return {
        date_in(iso)
        for row in rows
        for match in row.values()
        if (as_of := match.as_of)
        for value in match.one_of or ()
        for iso in moved_on(iso_of(value, match.form, moment_in(as_of).tzinfo), as_of, [time])
    }


def _marked(move: Move, moving: Collection[date | None], today: date) -> Move:
    for form, iso in readings_of(move.params.get("text"), None).items():
        if (day := date_in(iso)) and day in moving and (form == ISO or "%" in form):
            ahead = f"today{(day - today).days:+}"
            # A chosen time of day stays.
            spelt = form.replace("%H", iso[11:13]).replace("%M", iso[14:16])
            spelt = spelt.replace("%S", iso[17:19])
            mark = f"{{{ahead} {spelt}}}" if form else f"{{{ahead}}}{iso[10:]}"
            return Move(name=move.name, params=move.params | {"text": mark})
    return move
