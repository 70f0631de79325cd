"""What the reader needs of a store."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any, Protocol

import orjson

from practonaut.base.errors import BadInput
from practonaut.kinds.web.rows.model import JSON_TABLE, BrowserStorage, Table
from practonaut.kinds.web.rows.shaping import Record, table_name
from practonaut.kinds.web.rows.values import is_list_of_objects, opened

KEY_VALUE_TABLE = Table(key=("key",))
# File times advance in steps, which are shorter than this.
CLOCK_TICK_NS = 20_000_000


@dataclass(frozen=True)
class Version:
    """Differs whenever the store's content may."""

    token: Hashable
    # When its files were last written. A second write in the same clock tick may not show.
    written_ns: int = 0


@dataclass(frozen=True)
class Batch:
    """Records of one table whose ids depend on no other batch, so it can be shaped alone."""

    table: str
    declared: Table
    # Equal for equal records, so that a batch which is known need not be shaped again.
    signature: bytes
    records: Callable[[], Iterable[Record]]
    is_ordered: bool = False

    @classmethod
    def of(
        cls, table: str, declared: Table, records: list[Any], *, is_ordered: bool = False
    ) -> "Batch":
        signature = sha256(orjson.dumps(records)).digest()
        return cls(table_name(table), declared, signature, lambda: records, is_ordered)


@dataclass(frozen=True)
class Export:
    """A store as the checker gets it: what kind it is, and its raw content."""

    description: dict[str, Any]
    data: bytes


class Source(Protocol):
    # Its tables have one of these names, or are named "NAME.something". Empty for any name.
    names: tuple[str, ...]

    def version(self) -> Version | None:
        """Cheap. None if only reading can tell."""

    def batches(self, browser: BrowserStorage) -> Iterable[Batch]: ...

    def export(self, browser: BrowserStorage) -> Export: ...


def key_value_batches(name: str, values: Mapping[str, Any], *, is_ordered: bool) -> Iterator[Batch]:
    """A key that holds a list of objects is a table of its own. Each other key is a row."""
    others = []
    for key, raw in values.items():
        value = opened(raw)
        if is_list_of_objects(value):
            yield Batch.of(f"{name}.{key}", JSON_TABLE, value, is_ordered=is_ordered)
        elif value not in (None, "", {}):
            others.append({"key": key, "value": value})
    yield Batch.of(name, KEY_VALUE_TABLE, others)


def inside(state: Path, relative: PurePosixPath) -> Path:
    """The real place of a path in the state folder. An app may have made a link of it."""
    path = (state / relative).resolve()
    if not path.is_relative_to(state.resolve()):
        raise BadInput(
            f'The store "{relative}" is a link to {path}, outside the state folder. '
            "Have the seed copy it in."
        )
    return path
