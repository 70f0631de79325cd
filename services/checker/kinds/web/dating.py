"""Fills in a goal's moving dates for the day of a run."""

import json
from collections.abc import Collection
from typing import Any

from practonaut.kinds.web.goals.dates import moved_on
from practonaut.kinds.web.goals.language import Match, RowGoal
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.v1.world_pb2 import World


def dated(rubric: Rubric, times: Collection[float]) -> Rubric:
    """For a run that saved at these times, in seconds since 1970."""
    if not times or '"as_of":' not in rubric.world.row_goal:
        return rubric
    fields = json.loads(rubric.world.row_goal)
    for part in (*fields["conditions"], *fields.get("guard", {}).get("allow", ())):
        if "values" in part:
            part["values"] = {c: _match_at(match, times) for c, match in part["values"].items()}
    world = World()
    world.CopyFrom(rubric.world)
    world.row_goal = RowGoal.from_fields(**fields).to_json()
    result = Rubric(world)
    result.rows_to_do = rubric.rows_to_do
    return result


def _match_at(spelt: Any, times: Collection[float]) -> Any:
    match = Match.model_validate(spelt)
    if not match.as_of or not match.one_of:
        return spelt
    # The app's default may as well be a fixed date, so the date as given stays right.
    moved = (date for one in match.one_of for date in moved_on(one, match.as_of, times))
    return {"one_of": list(dict.fromkeys([*match.one_of, *moved]))}
