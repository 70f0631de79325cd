"""Translates the messages about diagrams, which `failures.toml` lists."""

import re
from pathlib import Path

from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.services.player.translations import Translations, translated

# After a label, an agent is told the item's short id, which the page does not show.
_SHORT_ID = re.compile(r'(?<=") \(\w+\)$')


def _reworded(text: str, language: str) -> str:
    """A label stays as it is, in its quotes. The name of a field or a shape is translated."""
    return catalogue_for(language).words.get(text) or _SHORT_ID.sub("", text)


TRANSLATIONS = Translations(Path(__file__).with_suffix(".toml"), _reworded)


def in_language(original: str, language: str) -> str:
    """A sentence from a part that speaks only English. One that is not listed stays as it is."""
    return translated(original, language, [TRANSLATIONS]) or original
