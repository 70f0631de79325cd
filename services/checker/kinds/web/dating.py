"""Makes a goal ready for the day of a run."""

from collections.abc import Collection

from practonaut.kinds.web.goals.dating import world_at
from practonaut.services.checker.kinds.web.rubric import Rubric


def dated(rubric: Rubric, times: Collection[float]) -> Rubric:
    """For a run that saved at these times, in seconds since 1970."""
    world = world_at(rubric.world, times)
    if world is rubric.world:
        return rubric
    result = Rubric(world)
    result.rows_to_do = rubric.rows_to_do
    return result
