"""Documents as their parts by key, and patches between them."""

from collections.abc import Iterable, Mapping
from typing import Any

from practonaut.v1.board_pb2 import Part, Patch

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


def patch_json(patch: Patch) -> dict[str, Any]:
    """As page scripts take it."""
    return {"put": parts_of(patch.put), "removed": list(patch.removed)}


def patch_from_json(patch: Mapping[str, Any]) -> Patch:
    return patch_of(dict.fromkeys(patch["removed"]) | patch["put"])
