"""The `{state}` and `{port}` of a manifest's commands and settings."""

import re
import shlex
from collections.abc import Mapping

# `${HOME}` is a shell's, and `{{word}}` stands for `{word}` itself.
_PLACEHOLDER = re.compile(r"\{(?P<literal>\{[\w.-]+\})\}|(?<!\$)\{(?P<name>[a-z][\w.-]*)\}")


def names_in(text: str) -> list[str]:
    return [match["name"] for match in _PLACEHOLDER.finditer(text) if match["name"]]


def fill(text: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: match["literal"] or values[match["name"]], text)


def arguments(command: str, values: Mapping[str, str]) -> list[str]:
    """Splits the command first, so that a path with a space in it stays one argument."""
    return [fill(word, values) for word in shlex.split(command)]
