"""The instances that a bench plans, also of tasks whose app could not be prepared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from practonaut.base.errors import BadInput, Unavailable
from practonaut.history.chain import world_hash
from practonaut.report.format import PlannedInstance, Setup
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import oracle_digest
from practonaut.worlds.instances import Instance, TaskFolder, instance_of
from practonaut.worlds.library import challenges, world_folder
from practonaut.worlds.own_families import own_family

_MOST_RUNS = 1_000_000

# By hash: the instance at each seed that gives it.
Instances = dict[str, list[Instance]]


@dataclass(frozen=True, kw_only=True)
class Unprepared(Instance):
    """Stands for a task whose app could not be installed, started or logged in to.

    Its world has only the task's id. Its runs are unscored, and the other tasks' runs go ahead.
    """

    # The task's name or path.
    source: str
    cause: str

    @cached_property
    def hash(self) -> str:
        return world_hash(self.world)


def instances_of(tasks: Sequence[str], setup: Setup, oracle: Path | None = None) -> Instances:
    if len(tasks) * setup.seeds * setup.repeats > _MOST_RUNS:
        raise BadInput(f"A bench holds at most {_MOST_RUNS:,} runs.")
    found: Instances = {}
    # An install can take minutes to fail, so it is tried once.
    failures: dict[str, str] = {}
    for task in tasks:
        id, app = _id_and_app(task)
        for seed in range(setup.first_seed, setup.first_seed + setup.seeds):
            if app not in failures:
                try:
                    instance = instance_of(task, seed, setup.language, oracle)
                except Unavailable as error:
                    failures[app] = str(error)
            if app in failures:
                instance = Unprepared(World(task=id), None, seed, source=task, cause=failures[app])
            found.setdefault(instance.hash, []).append(instance)
    return found


def prepared(instances: Instances) -> list[Instance]:
    """One of each, without those that are `Unprepared`."""
    return [same[0] for same in instances.values() if not isinstance(same[0], Unprepared)]


def as_planned(same: list[Instance]) -> PlannedInstance:
    first = same[0]
    return PlannedInstance(
        hash=first.hash,
        task=first.world.task,
        seeds=[instance.seed for instance in same],
        reference_actions=len(first.oracle.reference) if first.oracle else None,
        oracle=oracle_digest(first.oracle),
        unprepared=first.source if isinstance(first, Unprepared) else "",
    )


def _id_and_app(task: str) -> tuple[str, str]:
    """A user's family does not say beforehand which app it is on, so its name stands for that."""
    if challenge := challenges().get(task):
        return task, challenge.app
    if own := own_family(task):
        return own.id, task
    folder = TaskFolder(world_folder(task))
    return folder.id, folder.app
