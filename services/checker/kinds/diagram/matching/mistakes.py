"""Mistakes as the rules and the guard find them, before they are put into a language."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class RoleRef:
    """Names a role in a mistake, where no node of the board may be playing it."""

    id: str


@dataclass(frozen=True)
class Word:
    """A shape, a colour or an aspect, which each language has its own word for."""

    text: str


@dataclass
class RawMistake:
    """A mistake before it is put into words. `sentence` is its key in the catalogue's errors."""

    kind: str
    sentence: str
    values: dict[str, Any] = field(default_factory=dict)
    aspect: str = ""


def mistake(kind: str, sentence: str = "", /, **values: Any) -> RawMistake:
    return RawMistake(kind, sentence or kind, values)
