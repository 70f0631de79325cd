"""Fills in a goal's moving dates and times for one run."""

import json
from collections.abc import Collection
from datetime import UTC, datetime
from time import localtime
from typing import Any

from practonaut.kinds.web.goals.date_forms import stored_at
from practonaut.kinds.web.goals.dates import DAY, ZONES_APART
from practonaut.kinds.web.goals.language import Match, RowGoal
from practonaut.v1.world_pb2 import World

_MOVING = ("as_of", "in_days", "in_minutes")


def world_at(world: World, times: Collection[float]) -> World:
    """For a run that saved at these times, in seconds since 1970. If nothing moves, `world`."""
    if not times or not any(f'"{key}":' in world.row_goal for key in _MOVING):
        return world
    fields = json.loads(world.row_goal)
    options = (option for one in fields["conditions"] for option in one.get("options", ()))
    for part in (*fields["conditions"], *options, *fields.get("guard", {}).get("allow", ())):
        if "values" in part:
            part["values"] = {c: _match_at(match, times) for c, match in part["values"].items()}
    result = World()
    result.CopyFrom(world)
    result.row_goal = RowGoal.from_fields(**fields).to_json()
    return result


def _match_at(spelt: Any, times: Collection[float]) -> Any:
    match = Match.model_validate(spelt)
    kept = {"differs": True} if match.differs else {}
    if match.in_days is not None:
        return kept | {"between": _span(times, match.in_days * DAY, ZONES_APART)}
    if match.in_minutes is not None:
        ahead, within = match.in_minutes * 60, match.within * 60
        offsets = {localtime(max(times)).tm_gmtoff if z == "local" else 0 for z in match.zones}
        spans = (_span(times, ahead + offset, within) for offset in sorted(offsets))
        return kept | {"between": [end for span in spans for end in span]}
    if not match.as_of or not match.one_of:
        return spelt
    moved = (day for one in match.one_of for day in stored_at(one, match.form, match.as_of, times))
    return kept | {"one_of": list(dict.fromkeys(moved)) or match.one_of}


def _span(times: Collection[float], ahead: int, within: int) -> list[str]:
    ends = (min(times) + ahead - within, max(times) + ahead + within)
    return [datetime.fromtimestamp(end, UTC).isoformat(timespec="seconds") for end in ends]
