"""The sentences that pages make from data."""

import tomllib
from pathlib import Path

from practonaut.kinds.diagram.board.labels import quoted

WORDS: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_name("words.toml").read_text(encoding="utf-8")
)
_LONGEST_QUOTE = 120


def say(key: str, /, **values: object) -> str:
    """The text under a key such as "change.moved", with its values filled in."""
    table, _, name = key.partition(".")
    return WORDS[table][name].format(**values)


def quote(text: str) -> str:
    return quoted(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")
