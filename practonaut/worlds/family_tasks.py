"""Makes a task on a web app from what a family's function returns. See `docs/own-families.md`."""

from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.jsonfiles import parse
from practonaut.kinds import DIAGRAM, WEB, require_app
from practonaut.v1.world_pb2 import World
from practonaut.worlds.budget import budget_for_reference
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.own_families import FamilyFunction, takes
from practonaut.worlds.world_fields import add_wording_and_terms

_ORACLE_FIELDS = ("reference", "answer", "near_misses")
# The function chooses by its seed and its language, and its name is the task's.
_UNUSED_FIELDS = ("id", "labels", "translations")


def rows_of(app: str) -> dict[str, dict[str, Any]]:
    """The rows of a web app's seed, by ids such as "ticket[12]", for a family to build on."""
    _require_web_app(app)
    return deepcopy(WEB.tasks.seed_rows(app))


def fields_from(function: FamilyFunction, seed: int, size: int, language: str) -> Mapping[str, Any]:
    """Calls the function with the seed and, if it takes them, the size and the language."""
    offered = {"size": size, "language": language}
    return function(seed=seed, **{name: offered[name] for name in offered if takes(function, name)})


# An episode asks for its task several times.
cached_fields_from = lru_cache(maxsize=64)(fields_from)


def task_from(
    fields: Mapping[str, Any], *, id: str, title: str, size: int, language: str
) -> tuple[World, Oracle]:
    """`fields` are those of `world.json` and `oracle.json`. The rest are their defaults."""
    if not isinstance(fields, Mapping):
        raise BadInput(f"It must return a dict, and returned {type(fields).__name__}.")
    for name in _UNUSED_FIELDS:
        if name in fields:
            raise BadInput(f'A family has no "{name}". Leave it out.')
    secrets = {name: fields[name] for name in _ORACLE_FIELDS if name in fields}
    oracle = parse({"format": 2, **secrets}, Oracle, "")
    defaults = {
        "format": WEB.tasks.file_format,
        "title": title,
        "level": size,
        "language": language,
        # A generated goal mostly holds what the agent is meant to work out.
        "hide_conditions": True,
        "budget": budget_for_reference(len(oracle.reference)),
    }
    public = {name: value for name, value in fields.items() if name not in secrets}
    file = parse(defaults | public, WorldFile, "")
    _require_web_app(file.app)
    world = WEB.tasks.start_and_goal(file)
    add_wording_and_terms(world, file, id, file.language, {})
    return world, oracle


def _require_web_app(app: str) -> None:
    require_app(app)
    if app in DIAGRAM.apps:
        raise BadInput(f'A family of your own is on a web app, and "{app}" is a diagram editor.')
