"""What the families share: the random choices of one instance, and the texts to choose from."""

import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from practonaut.base.catalogue import Catalogue
from practonaut.worlds.library import FIRST_TEST_SEED

Json = dict[str, Any]
Value = TypeVar("Value")

_FOLDER = Path(__file__).parent
_SECONDS_AT_EACH_SIZE = 600


class Draw(Random):
    """The language plays no part in it, so a seed is the same job in each."""

    def __init__(self, family: str, seed: int, size: int) -> None:
        super().__init__(f"{family} {size} {seed}")
        self.size = size
        self.texts = toml_file(_FOLDER / family / "texts.toml")
        # Training and test seeds share none of these.
        self.names: Json = self.texts["test" if seed >= FIRST_TEST_SEED else "train"]

    def for_size(self, *by_size: Value) -> Value:
        """Of five values, one for each size, the one for this instance."""
        return by_size[self.size - 1]

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def shuffled(self, values: list[Value]) -> list[Value]:
        return self.sample(values, len(values))

    def sentence(self, table: str, key: str, /, **values: object) -> str:
        """One of the wordings that `texts.toml` has for it."""
        wordings: list[str] = self.texts[table][key]
        return self.choice(wordings).format(**values)

    def budget(self, actions: int) -> Json:
        return {"actions": actions, "seconds": _SECONDS_AT_EACH_SIZE * (self.size + 1)}


@cache
def prompts(language: str) -> Catalogue:
    return Catalogue(language, _FOLDER)


@cache
def toml_file(path: Path) -> Json:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def goto(path: str) -> Json:
    return {"name": "goto", "params": {"path": path}}


def act(action: str, role: str, name: str, /, **params: object) -> Json:
    """An action of a reference, on the element with that role and name."""
    return {"name": action, "params": {"ref": {"role": role, "name": name}, **params}}
