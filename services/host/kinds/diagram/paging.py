"""Cuts an observation into pages that no client truncates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import orjson

from practonaut.base import limits
from practonaut.base.messages import plain
from practonaut.kinds.diagram.board.items import Item
from practonaut.services.host.kinds.diagram.model.indexed import REFERENCES
from practonaut.v1.board_pb2 import Arrow
from practonaut.v1.verdict_pb2 import Finding

# What a reply holds besides the prompt, the conditions and the items.
_ENVELOPE_BYTES = 500
_ROOM = limits.PAGE_BYTES - _ENVELOPE_BYTES
# A task of up to this size is on every page. A longer one is given once, before the board.
_SHORT_TASK_BYTES = _ROOM // 3
# JSON spells a character in up to six bytes.
_PROMPT_PIECE = 200
_LONGEST_SHORT_ID = "s99999"
# For the fields that replies give even where they are empty or zero.
_EMPTY_FIELDS_BYTES = 12


@dataclass
class Page:
    """One reply to `observe`. `size` is an upper bound of its bytes as JSON."""

    prompt: str = ""
    conditions: list[Finding] = field(default_factory=list)
    items: dict[str, Item] = field(default_factory=dict)
    size: int = 0


def pages_of(
    prompt: str, conditions: Sequence[Finding], bundles: Iterable[list[Item]], *, points: bool
) -> list[Page]:
    """A bundle is an item and what is listed with it. It stays on one page if it fits on one."""
    pages = _task_pages(prompt, conditions)
    first = pages[0]
    is_short = len(pages) == 1 and first.size <= _SHORT_TASK_BYTES
    header = Page(prompt, first.conditions, size=first.size) if is_short else Page()

    def add_page() -> None:
        pages.append(Page(header.prompt, header.conditions, size=header.size))

    for bundle in bundles:
        sizes = [_item_size(item, points) for item in bundle]
        sized = list(zip(bundle, sizes, strict=True))
        page = pages[-1]
        needed = sum(size for item, size in sized if item.id not in page.items)
        if page.size + needed > _ROOM and page.size > header.size:
            add_page()
        for item, size in sized:
            if item.id not in pages[-1].items:
                if pages[-1].size + size > _ROOM and pages[-1].items:
                    add_page()
                pages[-1].items[item.id] = item
                pages[-1].size += size
    return pages


def _task_pages(prompt: str, conditions: Sequence[Finding]) -> list[Page]:
    pages = [Page()]

    def page_with_room(size: int) -> Page:
        if pages[-1].size + size > _ROOM:
            pages.append(Page())
        pages[-1].size += size
        return pages[-1]

    for piece in _pieces(prompt):
        page_with_room(len(orjson.dumps(piece))).prompt += piece
    for one in conditions:
        shown = {"id": one.id, "text": one.text, "formal": one.formal}
        page_with_room(len(orjson.dumps(shown)) + 1).conditions.append(one)
    return pages


def _pieces(text: str) -> Iterator[str]:
    for start in range(0, len(text), _PROMPT_PIECE):
        yield text[start : start + _PROMPT_PIECE]


def _item_size(item: Item, points: bool) -> int:
    """At least the bytes that the item takes in a reply."""
    # A message cannot be a key of the cache, so its bytes are.
    kind: Any = type(item)
    return _cached_size(kind, item.SerializeToString(), points)


@lru_cache(maxsize=limits.DOCUMENT_ELEMENTS)
def _cached_size(kind: Any, serialised: bytes, points: bool) -> int:
    item = kind.FromString(serialised)
    for name in ("id", *REFERENCES[kind]):
        if getattr(item, name) or kind is Arrow:
            setattr(item, name, _LONGEST_SHORT_ID)
    fields = plain(item)
    if "groups" in fields:
        fields["groups"] = [_LONGEST_SHORT_ID] * len(item.groups)
    route = fields.pop("points", [])
    route_size = len(orjson.dumps({"points": route})) + len(route) if points and route else 0
    return len(orjson.dumps(fields)) + route_size + _EMPTY_FIELDS_BYTES
