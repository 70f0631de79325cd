"""The sentences of goals and verdicts, in each language."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from practonaut.errors import BadInput

LANGUAGES = ("en", "de")


class Catalogue:
    def __init__(self, language: str, folder: Path = Path(__file__).parent) -> None:
        if language not in LANGUAGES:
            raise BadInput(f'There is no language "{language}". Use {" or ".join(LANGUAGES)}.')
        with (folder / f"{language}.toml").open("rb") as file:
            self._tables: dict[str, dict[str, str]] = tomllib.load(file)

    def __call__(self, key: str, /, **values: object) -> str:
        """The text under a key such as "condition.exists", with its values filled in."""
        table, _, name = key.partition(".")
        return self._tables[table][name].format(**values)

    def word(self, word: str) -> str:
        """A shape, a colour or an aspect. One that it does not know stays as it is."""
        return self._tables["word"].get(word) or word.replace("_", " ")

    @property
    def words(self) -> Mapping[str, str]:
        """All that `word` knows."""
        return self._tables["word"]

    def listed(self, texts: Sequence[str]) -> str:
        if len(texts) < 2:
            return "".join(texts)
        return self("phrase.and", most=", ".join(texts[:-1]), last=texts[-1])


@cache
def catalogue_for(language: str) -> Catalogue:
    return Catalogue(language or LANGUAGES[0])
