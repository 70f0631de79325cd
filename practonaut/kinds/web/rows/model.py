"""Rows, tables and snapshots: an app's state after its profile."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Self

import orjson
from pydantic import BaseModel, ConfigDict

from practonaut.history.parts import PartChanges
from practonaut.kinds.web.rows.profile import Profile, columns_of

Scalar = str | bool | int | float | None
# An empty column (null, "", [] or {}) is left out, so read a column with `row.get(column)`.
Row = dict[str, Scalar]
# {"localStorage": {key: text}, "indexedDB": {database: {store: [[key, value], ...]}}}
BrowserStorage = Mapping[str, Any]

# The columns of a row that was unpacked from a JSON list. The first two hold row ids.
PARENT = "_parent"
AFTER = "_after"
# Counted from 1. Only items without a key have it, in place of AFTER.
POSITION = "_position"
# An IndexedDB record's key, where that is not its `id`.
STORED_KEY = "_key"
# In a link, it stands for the row id of the row that is meant.
ROW_ID = "_row"

_HASH_BYTES = 16


class _Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Link(_Frozen):
    """What a column refers to. Compare the two as text: 12 may be stored as "12".

    If `column` is ROW_ID, the value is a row id, and `table` is empty.
    """

    table: str
    column: str


class Table(_Frozen):
    # Empty if rows are told apart by their content. A change is then a removal and an addition.
    key: tuple[str, ...] = ()
    # Made up by the app, and never content. A column that is also a link is not listed.
    generated: tuple[str, ...] = ()
    links: dict[str, Link] = {}

    def with_profile(self, name: str, profile: Profile) -> "Table":
        """Adds what the profile says about the table of this name."""
        links = dict(self.links)
        for source, column in columns_of(name, profile.links).items():
            table, _, target = profile.links[source].rpartition(".")
            if (table, target) != (name, column):
                links[column] = Link(table=table, column=target)
        key = profile.keys.get(name, self.key)
        if any(profile.ignores_column(name, column) for column in key):
            key = ()
        generated = {*self.generated, *columns_of(name, profile.generated).values()}
        return Table(key=key, generated=tuple(sorted(generated - links.keys())), links=links)


# A table of JSON objects declares nothing, so this is assumed.
JSON_TABLE = Table(
    key=("id",),
    generated=("id",),
    links={column: Link(table="", column=ROW_ID) for column in (PARENT, AFTER)},
)


class SetupRow(_Frozen):
    """A raw row that a task writes into the seed before it starts.

    `values` alone inserts, `where` alone deletes, and both update. A file is `path` and `text`.
    """

    table: str
    values: Row = {}
    where: Row = {}


@dataclass(frozen=True)
class Snapshot:
    profile: Profile = field(default_factory=Profile)
    # Those that the stores declare. Use `table`, which also knows the others.
    tables: Mapping[str, Table] = field(default_factory=dict)
    rows: Mapping[str, Row] = field(default_factory=dict)
    setup: tuple[SetupRow, ...] = ()

    def table(self, name: str) -> Table:
        """Any table, also one that is unpacked from JSON or appears only later."""
        if name in self.tables:
            return self.tables[name]
        return JSON_TABLE.with_profile(name, self.profile)

    def is_linked_to(self, table: str) -> bool:
        """Whether a declared table has a column that refers to its rows."""
        return any(
            link.table == table for one in self.tables.values() for link in one.links.values()
        )

    def parts(self) -> dict[str, str]:
        """The rows as patches and histories hold them."""
        return {row_id: row_json(row) for row_id, row in self.rows.items()}

    def to_bytes(self) -> bytes:
        """Canonical: equal snapshots give equal bytes."""
        document = {
            "profile": self.profile.model_dump(exclude_defaults=True),
            "tables": {
                name: table.model_dump(exclude_defaults=True) for name, table in self.tables.items()
            },
            "rows": dict(self.rows),
            "setup": [row.model_dump(exclude_defaults=True) for row in self.setup],
        }
        return orjson.dumps(document, option=orjson.OPT_SORT_KEYS)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        document = orjson.loads(data)
        return cls(
            profile=Profile.model_validate(document["profile"]),
            tables={name: Table.model_validate(t) for name, t in document["tables"].items()},
            rows=document["rows"],
            setup=tuple(map(SetupRow.model_validate, document["setup"])),
        )


def table_of(row_id: str) -> str:
    """`ticket` for `ticket[12]`."""
    return row_id.partition("[")[0]


def row_json(row: Row) -> str:
    """A row's canonical text, which is its value as a part."""
    return orjson.dumps(row, option=orjson.OPT_SORT_KEYS).decode()


def row_from_json(text: str) -> Row:
    row: Row = orjson.loads(text)
    return row


def rows_hash(parts: Mapping[str, str]) -> str:
    """The hash of a state, given each row's canonical JSON by its id."""
    return rehash("0", gone={}, come=parts)


def rehash(before: str, *, gone: PartChanges, come: PartChanges) -> str:
    """The hash is the sum of the rows' digests, so a change costs only what it touches.

    `gone` is what `apply_changes` returns for `come`. A value of None counts for nothing.
    """
    total = int(before, 16) - _sum_of_digests(gone) + _sum_of_digests(come)
    return f"{total % 256**_HASH_BYTES:0{2 * _HASH_BYTES}x}"


def _sum_of_digests(parts: PartChanges) -> int:
    return sum(
        int.from_bytes(blake2b(f"{row_id}\0{text}".encode(), digest_size=_HASH_BYTES).digest())
        for row_id, text in parts.items()
        if text is not None
    )
