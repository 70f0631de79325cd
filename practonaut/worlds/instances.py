"""One instance of a task, from a task folder or a generator, and back into a folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from practonaut.base.catalogue import LANGUAGES, require_language
from practonaut.base.errors import BadInput
from practonaut.base.files import blaming, write_file
from practonaut.base.jsonfiles import load, readable, require_known_format
from practonaut.base.messages import plain
from practonaut.kinds import kind_of
from practonaut.runtime.home import Home
from practonaut.v1.world_pb2 import World
from practonaut.worlds.family_tasks import cached_fields_from, fields_from, task_from
from practonaut.worlds.formats import Oracle, Wording, WorldFile
from practonaut.worlds.library import LIBRARY, Listing, challenge_names, challenges, world_folder
from practonaut.worlds.own_families import OwnFamily, blaming_code, own_family, takes
from practonaut.worlds.variants import every_label, variant_count, variant_of
from practonaut.worlds.world_fields import add_wording_and_terms

_SEED_LIMIT = 2**63
# So many seeds of a generated family stand for it in `tasks validate`.
_SEEDS_TO_VALIDATE = 3


@dataclass(frozen=True)
class Instance:
    """A task in one variant and one language: what an agent is given, and the right answer."""

    world: World
    # None for a task that has no `oracle.json`.
    oracle: Oracle | None
    seed: int = 0

    @cached_property
    def hash(self) -> str:
        """Two reports pair their runs by it."""
        return kind_of(self.world.app).tasks.instance_hash(self.world)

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
    """`task` is a name, a path, or a user's `FILE.py:FUNCTION`, which is run.

    The language's default is the task's own.
    """
    if not 0 <= seed < _SEED_LIMIT:
        raise BadInput("A seed is a whole number from 0.")
    if language:
        require_language(language)
    if challenge := challenges().get(task):
        kind, family, size = challenge
        return Instance(*kind.tasks.generate(task, family, size, seed, language or "en"), seed)
    if own := own_family(task):
        return _own_instance(own, seed, language)
    return _remembered_folder(task, oracle).instance(seed, language)


def _remembered_folder(task: str, oracle: Path | None = None) -> "TaskFolder":
    """A user's own folder is noted, so that the seal hides it from agents."""
    folder = TaskFolder(world_folder(task), oracle)
    if not folder.in_library:
        Home.default().remember(folder.root, *[oracle] if oracle else [])
    return folder


def _own_instance(family: OwnFamily, seed: int, language: str | None) -> Instance:
    if (sized := family.in_each_size()) != [family]:
        raise BadInput(f"{family.name} comes in sizes. Name one, such as {sized[0].name}.")
    Home.default().remember(family.file)
    function = family.function()
    size = family.size or 1
    with blaming(f"{family.name} at seed {seed}"):
        with blaming_code(family.file):
            fields = cached_fields_from(function, seed, size, language or "en")
        world, oracle = task_from(
            fields,
            id=family.id,
            title=family.function_name,
            size=size,
            language=language if language and takes(function, "language") else "en",
        )
        if language and world.language != language:
            raise BadInput(f'It has no wording in "{language}". Let the function take "language".')
    return Instance(world, oracle, seed)


class TaskFolder:
    """A task as it is stored: a `world` folder, and usually an `oracle.json` beside it.

    A web task's start comes from its app. With `start`, that is used, and the app is not needed.
    """

    def __init__(self, world: Path, oracle: Path | None = None, start: bytes | None = None) -> None:
        self._folder = world
        self._start = start
        self._file = load(world / "world.json", WorldFile)
        self.app = self._file.app
        self._tasks = kind_of(self.app).tasks
        require_known_format(world / "world.json", self._file.format, self._tasks.file_format)
        self.root = world.parent if world.name == "world" else world
        self.in_library = world.resolve().is_relative_to(LIBRARY.resolve())
        beside = self.root / "oracle.json"
        self._oracle = load(oracle or beside, Oracle) if oracle or beside.exists() else None

    @property
    def id(self) -> str:
        default = f"{self.root.parent.name}/{self.root.name}" if self.in_library else self.root.name
        return self._file.id or default

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys([self._file.language, *self._file.translations]))

    def listing(self, language: str) -> Listing:
        """In that language, if the task has it. Unlike an instance, it does not need the app."""
        titles: dict[str, str] = {key: one.title for key, one in self._file.translations.items()}
        return Listing(self.id, titles.get(language, self._file.title), self._file.level)

    def variants(self, language: str) -> int:
        return variant_count(self._file, language)

    def instances(self) -> list[Instance]:
        """Each variant in each language."""
        return [self.instance(n, one) for one in self.languages for n in range(self.variants(one))]

    def instance(self, seed: int = 0, language: str | None = None) -> Instance:
        file: Any = self._file
        language = language or file.language
        with blaming(self._folder / "world.json"):
            if language not in self.languages:
                raise BadInput(f'It has no wording in "{language}". Add one under "translations".')
            labels = variant_of(file, seed, language)
        tasks = self._tasks
        world = tasks.read_start_and_goal(self._folder, file, labels, self._oracle, self._start)
        labels = every_label(file, labels)
        add_wording_and_terms(world, file, self.id, language, labels)
        return Instance(world, self._oracle and tasks.relabel_oracle(self._oracle, labels), seed)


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


def publish(
    instance: Instance,
    folder: Path,
    *,
    force: bool = False,
    named: bool = True,
    translations: Mapping[str, Wording] | None = None,
) -> None:
    """Saves a task for a user, and notes its folder so that the seal hides it from agents."""
    require_free(folder, force=force)
    save(instance, folder, named=named, translations=translations)
    Home.default().remember(folder)


def variants_of(task: str) -> list[Instance]:
    """Each instance in each language or, of a generated family, the first few."""
    if task in challenge_names():
        return [
            instance_of(task, seed, language)
            for seed in range(_SEEDS_TO_VALIDATE)
            for language in LANGUAGES
        ]
    if own := own_family(task):
        return _own_variants(own)
    return _remembered_folder(task).instances()


def _own_variants(family: OwnFamily) -> list[Instance]:
    function = family.function()
    languages = LANGUAGES if takes(function, "language") else [None]
    instances = [
        _own_instance(family, seed, language)
        for seed in range(_SEEDS_TO_VALIDATE)
        for language in languages
    ]
    for seed in range(_SEEDS_TO_VALIDATE):
        arguments = function, seed, family.size or 1, "en"
        with blaming_code(family.file):
            is_repeatable = fields_from(*arguments) == cached_fields_from(*arguments)
        if not is_repeatable:
            raise BadInput(
                f"{family.name} gave two different tasks for seed {seed}. "
                "Take every random choice from `random.Random(seed)`."
            )
    return instances


def save(
    instance: Instance,
    folder: Path,
    *,
    named: bool = True,
    translations: Mapping[str, Wording] | None = None,
) -> None:
    """Writes a task folder. Unless it is `named`, the task takes its id from the folder's name."""
    world = instance.world
    tasks = kind_of(world.app).tasks
    fields: dict[str, Any] = {"format": tasks.file_format}
    if named:
        fields["id"] = world.task
    fields |= {
        name: getattr(world, name) for name in ("app", "title", "level", "language", "prompt")
    }
    if translations:
        fields["translations"] = {key: one.model_dump() for key, one in translations.items()}
    fields |= tasks.goal_fields(world) | {"budget": plain(world.budget)}
    if world.blind_checks:
        fields["blind_checks"] = True
    if world.hide_conditions:
        fields["hide_conditions"] = True
        fields["budget"].setdefault("checks", None)
    tasks.write_start(world, folder / "world")
    if instance.oracle:
        write_oracle(instance.oracle, folder)
    write_file(folder / "world" / "world.json", readable(fields) + "\n")


def write_oracle(oracle: Oracle, folder: Path) -> None:
    fields = {"format": 1} | oracle.model_dump(exclude_defaults=True)
    write_file(folder / "oracle.json", readable(fields) + "\n")
