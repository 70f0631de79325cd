"""Translates messages from the parts that speak only English, by matching their whole text."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any


class Translations:
    """The `[[message]]` entries of a TOML file.

    `original` is a whole message, with its values in braces. It is also the English, unless `en`
    gives a person other words than an agent gets. `reword(value, language)` adapts each value.
    A test looks for each original in the source or, if it has `built_from`, for those pieces.
    """

    def __init__(
        self, file: Path, reword: Callable[[str, str], str] = lambda value, language: value
    ) -> None:
        listed = tomllib.loads(file.read_text(encoding="utf-8"))
        self.messages: list[dict[str, Any]] = listed["message"]
        self._reword = reword

    def find(self, original: str, language: str) -> str | None:
        for message in self.messages:
            if found := _pattern(message["original"]).fullmatch(original):
                values = found.groupdict().items()
                reworded = {name: self._reword(value, language) for name, value in values}
                template: str = message.get(language, message["original"])
                return template.format(**reworded)
        return None


FAILURES_FILE = Path(__file__).with_name("failures.toml")
GENERAL = Translations(FAILURES_FILE)


def translated(original: str, language: str, of_kinds: Iterable[Translations]) -> str | None:
    """None if the message is neither a general one nor listed by one of these kinds."""
    for translations in GENERAL, *of_kinds:
        if message := translations.find(original, language):
            return message
    return None


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces = []
    for literal, name, _, _ in Formatter().parse(template):
        pieces.append(re.escape(literal))
        if name:
            pieces.append(f"(?P<{name}>.*?)")
    return re.compile("".join(pieces), re.DOTALL)
