"""Cuts a long page's text into pages of a reply."""

import orjson

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.v1.host_pb2 import Observation
from practonaut.v1.web_pb2 import PageView

# For the rest of the reply.
_MARGIN_BYTES = 1_000
_FEWEST_BYTES = 4_000
# JSON takes at most six bytes for a character.
_LONGEST_PIECE = _FEWEST_BYTES // 6


def pages_of(text: str, taken: int = 0) -> list[str]:
    """Cut between lines where they are short enough. The first page has `taken` bytes less."""
    most = limits.PAGE_BYTES - _MARGIN_BYTES
    room = max(most - taken, _FEWEST_BYTES)
    if _size(text) <= room:
        return [text]
    pages: list[list[str]] = [[]]
    for line in text.splitlines(keepends=True):
        for at in range(0, len(line), _LONGEST_PIECE):
            piece = line[at : at + _LONGEST_PIECE]
            if _size(piece) > room:
                pages.append([])
                room = most
            pages[-1].append(piece)
            room -= _size(piece)
    return ["".join(page) for page in pages]


def turn_to(page: int, observation: Observation) -> None:
    """Leaves one page of the observation, counted from 1. With 0, it stays whole."""
    text = observation.view.page
    taken = observation.ByteSize() - observation.view.ByteSize()
    pages = pages_of(text, taken) if page else [text]
    if page > len(pages):
        raise Refusal("invalid_argument", f"There is no page {page}; the last is {len(pages)}.")
    observation.pages = len(pages)
    if len(pages) > 1:
        observation.view.page = pages[page - 1]
    if page > 1:
        observation.ClearField("prompt")
        observation.ClearField("conditions")


def shorten(view: PageView) -> None:
    """Leaves the first page only, and says how to get the rest."""
    pages = pages_of(view.page)
    if len(pages) > 1:
        view.page = pages[0]
        view.notices.append("This is only the beginning. `observe` gives all of it, page by page.")


def _size(text: str) -> int:
    return len(orjson.dumps(text))
