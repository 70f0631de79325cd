"""Documents as their parts by key, and patches between them.

An app cuts its document into parts, so that only the changed ones are sent and stored. The general
messages `Part`, `Patch` and `Box` were released in `board.proto`; general code imports them here.
"""

from collections.abc import Iterable, Mapping, MutableMapping
from typing import Any, TypeVar

from practonaut.v1.board_pb2 import Box as Box
from practonaut.v1.board_pb2 import Part as Part
from practonaut.v1.board_pb2 import Patch as Patch

Value = TypeVar("Value")

# The new value of some parts, or None for one that is removed.
PartChanges = Mapping[str, str | None]


def parts_of(parts: Iterable[Part]) -> dict[str, str]:
    return {part.key: part.value for part in parts}


def changes_of(patch: Patch) -> dict[str, str | None]:
    return dict.fromkeys(patch.removed) | parts_of(patch.put)


def patch_of(changes: PartChanges) -> Patch:
    return Patch(
        put=[Part(key=key, value=value) for key, value in changes.items() if value is not None],
        removed=[key for key, value in changes.items() if value is None],
    )


def apply_changes(
    values: MutableMapping[str, Value], changes: Mapping[str, Value | None]
) -> dict[str, Value | None]:
    """Changes `values` in place, and returns the changes that reverse that. None removes a key."""
    old = {key: values.get(key) for key in changes}
    for key, value in changes.items():
        if value is None:
            values.pop(key, None)
        else:
            values[key] = value
    return old


def patch_json(patch: Patch) -> dict[str, Any]:
    """As page scripts take it."""
    return {"put": parts_of(patch.put), "removed": list(patch.removed)}


def patch_from_json(patch: Mapping[str, Any]) -> Patch:
    return patch_of(dict.fromkeys(patch["removed"]) | patch["put"])
