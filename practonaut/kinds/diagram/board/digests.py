"""The hash of a board, which each entry of a history holds."""

from collections.abc import Iterable
from hashlib import blake2b

from practonaut.kinds.diagram.board.items import Item
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_BYTES = 16
# These bytes are part of every stored history, so they stay whatever the classes are called.
_KIND_TAGS = {Step: b"Step", Arrow: b"Arrow", Frame: b"Frame", Scenery: b"Scenery"}


def board_hash(items: Iterable[Item]) -> str:
    return rehash("0", gone=(), come=items)


def rehash(before: str, *, gone: Iterable[Item], come: Iterable[Item]) -> str:
    """A board's hash is the sum of its items' digests, so a change costs only what it touches."""
    total = int(before, 16) - sum(map(_digest, gone)) + sum(map(_digest, come))
    return f"{total % 256**_BYTES:0{2 * _BYTES}x}"


def _digest(item: Item) -> int:
    digest = blake2b(item.SerializeToString(), digest_size=_BYTES, person=_KIND_TAGS[type(item)])
    return int.from_bytes(digest.digest())
