"""Sentences in each language, read from a folder that has a TOML file for each."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from practonaut.base.errors import BadInput

LANGUAGES = ("en", "de")


def require_language(language: str) -> None:
    if language not in LANGUAGES:
        raise BadInput(f'There is no language "{language}". Use {" or ".join(LANGUAGES)}.')


class Catalogue:
    """The sentences of one part of the product, in one language."""

    def __init__(self, language: str, folder: Path) -> None:
        require_language(language)
        with (folder / f"{language}.toml").open("rb") as file:
            self._tables: dict[str, dict[str, str]] = tomllib.load(file)

    def __call__(self, key: str, /, **values: object) -> str:
        """The text under a key such as "condition.exists", with its values filled in."""
        table, _, name = key.partition(".")
        return self._tables[table][name].format(**values)

    def table(self, name: str) -> Mapping[str, str]:
        """All the texts whose keys start with this name."""
        return self._tables[name]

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
