"""One instance of a task, from a task folder or a generator, and back into a folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from practonaut.base.catalogue import LANGUAGES
from practonaut.base.errors import BadInput
from practonaut.base.files import blaming, read_file, write_file
from practonaut.base.jsonfiles import load, readable
from practonaut.base.messages import plain
from practonaut.history.chain import world_hash
from practonaut.kinds.diagram.apps import app_named, items_of, loadable_document
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.tasks.fields import parse_into
from practonaut.kinds.diagram.tasks.variants import (
    count_of,
    filled,
    relabelled,
    relabelled_oracle,
    require_consistent,
    variant_of,
)
from practonaut.kinds.diagram.traits import traits_of
from practonaut.runtime.home import Home
from practonaut.v1.goal_pb2 import Goal
from practonaut.v1.world_pb2 import Budget, World
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.library import LIBRARY, challenge_names, world_folder


@dataclass(frozen=True)
class Instance:
    world: World
    # None for a task that has no `oracle.json`.
    oracle: Oracle | None
    seed: int = 0

    @cached_property
    def hash(self) -> str:
        return world_hash(self.world)

    def required_oracle(self) -> Oracle:
        if self.oracle is None:
            raise BadInput(
                f"The task {self.world.task} has no oracle.json. Write one beside its world "
                "folder; `practonaut tasks export` gives an example."
            )
        return self.oracle


def instance_of(
    task: str, seed: int = 0, language: str | None = None, oracle: Path | None = None
) -> Instance:
    """`task` is a name or a path. The language's default is the task's own."""
    if not 0 <= seed < 2**63:
        raise BadInput("A seed is a whole number from 0.")
    catalogue_for(language or "")
    if task in challenge_names():
        from practonaut.kinds.diagram.families import generate

        return Instance(*generate(task, seed, language or "en"), seed)
    folder = TaskFolder(world_folder(task), oracle)
    if not folder.in_library:
        Home.default().remember(folder.root, *[oracle] if oracle else [])
    return folder.instance(seed, language)


class TaskFolder:
    def __init__(self, world: Path, oracle: Path | None = None) -> None:
        self._folder = world
        self._file = load(world / "world.json", WorldFile)
        self.root = world.parent if world.name == "world" else world
        self.in_library = world.resolve().is_relative_to(LIBRARY.resolve())
        beside = self.root / "oracle.json"
        self._oracle = load(oracle or beside, Oracle) if oracle or beside.exists() else None

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys([self._file.language, *self._file.translations]))

    def variants(self, language: str) -> int:
        return count_of(self._file, language)

    def instance(self, seed: int = 0, language: str | None = None) -> Instance:
        file: Any = self._file
        language = language or file.language
        with blaming(self._folder / "world.json"):
            if language not in self.languages:
                raise BadInput(f'It has no wording in "{language}". Add one under "translations".')
            labels = variant_of(file, seed, language)
            goal, extension = _goal(file, labels), traits_of(file.app).extension
        start = self._folder / f"start{extension}"
        with blaming(start):
            document = loadable_document(file.app, read_file(start))
        if file.labels:
            with blaming(self._folder / "world.json"):
                require_consistent(file, items_of(file.app, document), self._oracle)
        wording = file.translations.get(language, file)
        name = f"{self.root.parent.name}/" * self.in_library + self.root.name
        world = World(
            task=file.id or name,
            title=wording.title,
            app=file.app,
            level=file.level,
            language=language,
            prompt=filled(wording.prompt, file, labels),
            document=app_named(file.app).relabel(document, labels) if labels else document,
            goal=goal,
            budget=Budget(**file.budget.model_dump()),
            blind_checks=file.blind_checks,
        )
        return Instance(world, self._oracle and relabelled_oracle(self._oracle, labels), seed)


def require_free(folder: Path, *, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file. Name a folder for the task.")
    if force:
        return
    if (folder / "world/world.json").exists():
        raise BadInput(f"{folder} holds a task already. Give --force to replace it.")
    for path in (folder / "oracle.json", *sorted((folder / "world").glob("*"))):
        if path.exists():
            raise BadInput(
                f"{folder} holds no task, but has {path.relative_to(folder)} where a task's files "
                "go. Name another folder, or give --force to write there all the same."
            )


def publish(instance: Instance, folder: Path, *, force: bool = False, named: bool = True) -> None:
    """Saves a task for a user, out of the sight of sealed agents."""
    require_free(folder, force=force)
    save(instance, folder, named=named)
    Home.default().remember(folder)


def variants_of(task: str) -> list[Instance]:
    """Each instance in each language or, of a generated family, the first few."""
    if task in challenge_names():
        return [instance_of(task, seed, language) for seed in range(3) for language in LANGUAGES]
    folder = TaskFolder(world_folder(task))
    return [
        instance_of(task, n, one) for one in folder.languages for n in range(folder.variants(one))
    ]


def save(instance: Instance, folder: Path, *, named: bool = True) -> None:
    """Writes a task folder that gives the same world again. Unnamed, it goes by its folder."""
    world = instance.world
    fields = {"format": 1, "id": world.task} if named else {"format": 1}
    fields |= {
        name: getattr(world, name) for name in ("app", "title", "level", "language", "prompt")
    }
    fields |= {"conditions": [], **plain(world.goal), "budget": plain(world.budget)}
    fields |= {"blind_checks": True} if world.blind_checks else {}
    write_file(folder / "world" / f"start{traits_of(world.app).extension}", world.document)
    if instance.oracle:
        oracle = {"format": 1} | instance.oracle.model_dump(exclude_defaults=True)
        write_file(folder / "oracle.json", readable(oracle) + "\n")
    write_file(folder / "world" / "world.json", readable(fields) + "\n")


def _goal(file: WorldFile, labels: Mapping[str, str]) -> Goal:
    goal = Goal()
    bodies: list[tuple[str, Any, Any]] = [("guard", relabelled(file.guard, labels), goal.guard)]
    for number, condition in enumerate(file.conditions):
        data = {"id": f"c{number + 1}"} | {
            key: relabelled(value, labels) for key, value in condition.items()
        }
        bodies.append((f"conditions[{number}]", data, goal.conditions.add()))
    for where, data, message in bodies:
        parse_into(message, data, where)
    if not goal.guard.ListFields():
        goal.ClearField("guard")
    return goal
