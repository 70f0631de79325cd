"""The hashes that tie a history to its world, and each entry to the one before."""

from hashlib import blake2b, sha256

from practonaut.v1.history_pb2 import Entry, Start
from practonaut.v1.world_pb2 import World

_BYTES = 16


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
