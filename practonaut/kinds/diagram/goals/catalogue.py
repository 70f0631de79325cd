"""The sentences of goals and verdicts, in each language."""

from functools import cache
from pathlib import Path

from practonaut.base.catalogue import LANGUAGES, Catalogue


@cache
def catalogue_for(language: str) -> Catalogue:
    return Catalogue(language or LANGUAGES[0], Path(__file__).parent)
