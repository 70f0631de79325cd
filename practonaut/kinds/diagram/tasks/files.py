"""Reads and writes a diagram task's start drawing and goal."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from practonaut.base.errors import BadInput
from practonaut.base.files import blaming, read_file, write_file
from practonaut.kinds.diagram.apps import app_named, items_of, loadable_document
from practonaut.kinds.diagram.tasks.fields import parse_into
from practonaut.kinds.diagram.tasks.variants import relabelled, require_consistent
from practonaut.kinds.diagram.traits import traits_of
from practonaut.v1.goal_pb2 import Goal
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Oracle, WorldFile


def read_start_and_goal(
    folder: Path, file: WorldFile, labels: Mapping[str, str], oracle: Oracle | None
) -> World:
    with blaming(folder / "world.json"):
        if file.setup:
            raise BadInput('"setup" is for web apps. A diagram starts as its start file is.')
        goal = _goal(file, labels)
    start = _start_file(folder, file.app)
    with blaming(start):
        document = _start_document(file.app, read_file(start))
    if file.labels:
        with blaming(folder / "world.json"):
            require_consistent(file, items_of(file.app, document), oracle)
    if labels:
        document = app_named(file.app).relabel(document, labels)
    return World(document=document, goal=goal)


def write_start(world: World, folder: Path) -> None:
    write_file(_start_file(folder, world.app), world.document)


# Generated tasks come in long runs that start from one drawing, which is then read only once.
@lru_cache(maxsize=1)
def _start_document(app: str, file: bytes) -> bytes:
    return loadable_document(app, file)


def _start_file(folder: Path, app: str) -> Path:
    return folder / f"start{traits_of(app).extension}"


def _goal(file: WorldFile, labels: Mapping[str, str]) -> Goal:
    goal = Goal()
    parse_into(goal.guard, relabelled(file.guard, labels), "guard")
    for number, condition in enumerate(file.conditions):
        fields = {key: relabelled(value, labels) for key, value in condition.items()}
        default_id = {"id": f"c{number + 1}"}
        parse_into(goal.conditions.add(), default_id | fields, f"conditions[{number}]")
    if not goal.guard.ListFields():
        goal.ClearField("guard")
    return goal
