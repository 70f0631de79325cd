"""The hashes that tie a history together."""

from collections.abc import Iterable
from hashlib import blake2b, sha256

from practonaut.board.items import Item
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step
from practonaut.v1.history_pb2 import Entry, Start
from practonaut.v1.world_pb2 import World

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


def first_link(start: Start) -> str:
    """What the first entry links to."""
    return blake2b(start.SerializeToString(), digest_size=_BYTES).hexdigest()


def link_after(previous: str, entry: Entry) -> str:
    """What `entry.link` must be, whatever it is now."""
    bare = Entry()
    bare.CopyFrom(entry)
    bare.ClearField("link")
    return blake2b(previous.encode() + bare.SerializeToString(), digest_size=_BYTES).hexdigest()


def world_hash(world: World) -> str:
    return sha256(world.SerializeToString(deterministic=True)).hexdigest()
