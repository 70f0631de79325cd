"""What the Player says about a draft. These sentences name the page's own controls."""

from functools import cache
from pathlib import Path

from practonaut.base.catalogue import Catalogue


@cache
def messages_in(language: str) -> Catalogue:
    return Catalogue(language, Path(__file__).parent)
