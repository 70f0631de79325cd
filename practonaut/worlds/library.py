"""Where tasks are, and which ones a name stands for. It imports little, to list them quickly."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from practonaut.base.errors import BadInput
from practonaut.base.files import expanded
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds import APPS, KINDS
from practonaut.kinds.contract import Kind
from practonaut.worlds.own_families import SIZES, own_family

LIBRARY = Path(__file__).parents[1] / "tasks"
EXAMPLE = "excalidraw/insert-between"
CHALLENGE = "challenge"
# Seeds below it are for training. The two ranges share no labels.
FIRST_TEST_SEED = 1_000_000


class Challenge(NamedTuple):
    """A generated family in one size."""

    kind: Kind
    family: str
    size: int

    @property
    def app(self) -> str:
        return self.kind.tasks.families[self.family].app


class Listing(NamedTuple):
    """A row of `practonaut tasks list`."""

    id: str
    title: str
    level: int
    # A generated family that has not passed the gate with real agents.
    candidate: bool = False


def library_names() -> list[str]:
    worlds = LIBRARY.glob("*/*/world/world.json")
    return sorted(world.parents[1].relative_to(LIBRARY).as_posix() for world in worlds)


def challenges() -> dict[str, Challenge]:
    """Each generated family in each size, by its name as a task."""
    return {
        f"{CHALLENGE}/{family}-{size}": Challenge(kind, family, size)
        for kind in KINDS
        for family in kind.tasks.families
        for size in SIZES
    }


def challenge_names() -> list[str]:
    return list(challenges())


def listings(language: str = "en") -> list[Listing]:
    found = []
    for name in library_names():
        world: dict[str, Any] = json.loads((LIBRARY / name / "world/world.json").read_bytes())
        title = world.get("translations", {}).get(language, world)["title"]
        found.append(Listing(name, title, world["level"]))
    # The example's app comes first, and web apps come last.
    first = EXAMPLE.partition("/")[0]

    def order(one: Listing) -> tuple[bool, bool, str, int]:
        app = one.id.partition("/")[0]
        return app != first, app not in APPS, app, one.level

    found.sort(key=order)
    for name, (kind, family, size) in challenges().items():
        titles = kind.tasks.families[family].titles
        found.append(Listing(name, titles.get(language, titles["en"]), size, candidate=True))
    return found


def world_folder(name: str) -> Path:
    """`name` is a library task, or the path of a task's folder, `world` or `world.json`."""
    if name in library_names():
        return LIBRARY / name / "world"
    path = expanded(name)
    candidates = [path / "world", path]
    if path.name == "world.json":
        candidates.append(path.parent)
    for folder in candidates:
        if (folder / "world.json").is_file():
            return folder.resolve()
    if path.exists():
        raise BadInput(f"{name} is not a task: it has no world/world.json.")
    hint = did_you_mean(name, [*library_names(), *challenge_names()])
    raise BadInput(f'There is no task "{name}".{hint or " See `practonaut tasks list`."}')


def select(wanted: str) -> list[str]:
    """The tasks of "all", an app's or a family's name, a folder of tasks, or a comma list."""
    # `Path.exists` raises on a list that is too long for a file's name.
    words = [wanted] if os.path.lexists(wanted) else [word.strip() for word in wanted.split(",")]
    names = [name for word in words if word for name in _tasks_of(word)]
    if not names:
        raise BadInput("Name at least one task.")
    return list(dict.fromkeys(names))


def _tasks_of(word: str) -> list[str]:
    library = library_names()
    # A web app installs itself on first use, so its tasks are asked for by name.
    if word == "all":
        return [name for name in library if name.partition("/")[0] in APPS]
    if word == CHALLENGE:
        return [name for name, challenge in challenges().items() if challenge.app in APPS]
    if own := own_family(word):
        return [one.name for one in own.in_each_size()]
    known = [*library, *challenge_names()]
    if names := [n for n in known if word in (n, n.partition("/")[0], re.sub(r"-\d$", "", n))]:
        return names
    path = expanded(word)
    if path.is_dir() and not (path / "world.json").exists():
        if worlds := sorted(path.rglob("world/world.json")):
            return [str(world.parent) for world in worlds]
        raise BadInput(f"{word} holds no tasks: no folder in it has a world/world.json.")
    return [str(world_folder(word))]
