"""Caches that are bounded by the size of what they hold."""

from collections.abc import Callable
from typing import TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


def sized_cache(room: int, size_of: Callable[[Value], int]) -> LRUCache[str, Value]:
    """A value that is larger than the room replaces all others. `LRUCache` would raise."""
    return LRUCache(room, lambda value: min(size_of(value), room))
