"""Reads and writes the goal and the setup in a web task's `world.json`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from practonaut.base.errors import BadInput, StaleTask
from practonaut.base.files import blaming
from practonaut.base.jsonfiles import parse
from practonaut.kinds import require_app
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.goals.resolving import resolved_goal, start_in
from practonaut.kinds.web.rows.model import SetupRow
from practonaut.kinds.web.tasks.text_rules import tidied_goal
from practonaut.kinds.web.tasks.variants import relabelled, require_consistent
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.variants import every_label


def read_start_and_goal(
    folder: Path,
    file: WorldFile,
    labels: Mapping[str, str],
    oracle: Oracle | None,
    start: bytes | None,
) -> World:
    path = folder / "world.json"
    labels = every_label(file, labels)
    with blaming(path):
        if start is None:
            require_app(file.app)
        goal, setup = _goal_and_setup(file, labels)
        if file.labels:
            require_consistent(file, oracle)
    try:
        return world_with(goal, _start_of(file.app, setup) if start is None else start)
    except BadInput as error:
        raise StaleTask(f"{path}: {error}") from None


def start_and_goal(file: WorldFile) -> World:
    goal, setup = _goal_and_setup(file, {})
    return world_with(goal, _start_of(file.app, setup))


def world_with(goal: RowGoal, start: bytes) -> World:
    """A world that holds only these two. Raises `BadInput` if the goal does not fit the start."""
    goal = tidied_goal(goal, start_in(start).profile)
    world = World(document=start, row_goal=goal.to_json(), hide_conditions=goal.has_answer)
    resolved_goal(world)
    return world


def goal_fields(world: World) -> dict[str, Any]:
    resolved = resolved_goal(world)
    setup = [row.model_dump(exclude_defaults=True) for row in resolved.start.setup]
    return ({"setup": setup} if setup else {}) | resolved.goal.fields()


def _goal_and_setup(file: WorldFile, labels: Mapping[str, str]) -> tuple[RowGoal, list[SetupRow]]:
    goal = RowGoal.from_fields(relabelled(file.conditions, labels), relabelled(file.guard, labels))
    setup = [
        parse(fields, SetupRow, f"setup[{at}]")
        for at, fields in enumerate(relabelled(file.setup, labels))
    ]
    return goal, setup


def _start_of(app: str, setup: Sequence[SetupRow]) -> bytes:
    # These load SQLAlchemy and the browser's code, which a stored bench is read without.
    from practonaut.kinds.web.apps.registry import app_named
    from practonaut.kinds.web.live.preparing import start_of

    return start_of(app_named(app), setup)
