"""SQL databases, through SQLAlchemy. We only ever read them, but for a task's setup."""

import marshal
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from hashlib import sha256
from operator import itemgetter
from threading import Lock
from typing import Any

import sqlalchemy
from cachetools import LRUCache
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from practonaut.base.errors import BadInput
from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows.model import BrowserStorage, SetupRow
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.shaping import Record
from practonaut.kinds.web.rows.sources.schema import SqlTable, reflect
from practonaut.kinds.web.rows.sources.source import Batch

# A numbered table is cut into ranges of so many keys. A write has only its range shaped again.
KEYS_IN_A_BATCH = 256
# Later formats mark objects that are shared, so equal rows could give other bytes.
_MARSHAL_FORMAT = 2

Cells = Sequence[Any]
# The names of the columns, and the rows.
Selection = tuple[Cells, list[Cells]]

# Sessions of one app share a schema, and reflecting it takes longer than reading its rows.
_schemas: LRUCache[Hashable, list[SqlTable]] = LRUCache(maxsize=64)
_schemas_lock = Lock()


class SqlSource(ABC):
    def __init__(self, name: str | None, profile: Profile) -> None:
        self._prefix = name or ""
        self._profile = profile
        self.names: tuple[str, ...] = (name,) if name else ()

    @abstractmethod
    def _transaction(self, *, writes: bool = False) -> AbstractContextManager[Connection]:
        """It sees one moment of the whole database."""

    @abstractmethod
    def _schema_version(self, connection: Connection) -> Hashable | None: ...

    def _content_tables(self, connection: Connection) -> list[str] | None:
        """None for all tables."""
        return None

    def _plain(self, rows: list[Cells]) -> list[Cells]:
        """With only numbers, text, bytes and JSON values."""
        return rows

    def batches(self, browser: BrowserStorage) -> Iterator[Batch]:
        with self._transaction() as connection:
            contents = list(self._contents(connection))
        for table, columns, rows in contents:
            for part in self._ranges(table, columns, rows):
                yield batch_of(table, columns, part)

    def write(self, rows: Sequence[SetupRow]) -> list[SetupRow]:
        """Writes them in one transaction, and returns those that are not for this store."""
        with self._transaction(writes=True) as connection:
            tables = {table.name: table for table in self._tables(connection)}
            for row in rows:
                if row.table in tables:
                    _write(connection, tables[row.table], row)
            connection.commit()
        return [row for row in rows if row.table not in tables]

    def _tables(self, connection: Connection) -> list[SqlTable]:
        version = self._schema_version(connection)
        with _schemas_lock:
            if version is None or (self._prefix, version) not in _schemas:
                tables = reflect(connection, self._prefix, self._content_tables(connection))
                _schemas[self._prefix, version] = tables
            return _schemas[self._prefix, version]

    def _read_tables(self, connection: Connection) -> list[SqlTable]:
        return [t for t in self._tables(connection) if not self._profile.ignores_table(t.name)]

    def _contents(self, connection: Connection) -> Iterator[tuple[SqlTable, Cells, list[Cells]]]:
        count = 0
        for table in self._read_tables(connection):
            columns, rows = self._select(connection, table, f"LIMIT {limits.ROWS - count + 1}")
            count += len(rows)
            limits.require_row_count(count)
            yield table, columns, rows

    def _select(self, connection: Connection, table: SqlTable, ending: str) -> Selection:
        quote = connection.dialect.identifier_preparer.quote_identifier
        name = ".".join(map(quote, filter(None, (table.schema, table.name_in_schema))))
        order = f"ORDER BY {quote(table.declared.key[0])}" if table.is_numbered else ""
        result = connection.exec_driver_sql(f"SELECT * FROM {name} {order} {ending}")
        with result:
            # The driver's own tuples come in half the time of SQLAlchemy's rows.
            return tuple(result.keys()), self._plain(list(result.cursor.fetchall()))

    def _ranges(self, table: SqlTable, columns: Cells, rows: list[Cells]) -> Iterator[list[Cells]]:
        if not self._has_ranges(table) or len(rows) <= KEYS_IN_A_BATCH:
            yield rows
            return
        number = itemgetter(columns.index(table.declared.key[0]))
        if set(map(type, map(number, rows))) != {int}:
            yield rows
            return
        start = 0
        while start < len(rows):
            next_range = (number(rows[start]) // KEYS_IN_A_BATCH + 1) * KEYS_IN_A_BATCH
            end = bisect_left(rows, next_range, lo=start, key=number)
            yield rows[start:end]
            start = end

    def _has_ranges(self, table: SqlTable) -> bool:
        """Whether each row's id follows from its own number."""
        key = table.declared.with_profile(table.name, self._profile).key
        is_versioned = table.name in self._profile.latest
        return table.is_numbered and key == table.declared.key and not is_versioned


def batch_of(table: SqlTable, columns: Cells, rows: list[Cells]) -> Batch:
    content: Any = (columns, rows)
    signature = sha256(marshal.dumps(content, _MARSHAL_FORMAT)).digest()
    return Batch(table.name, table.declared, signature, partial(_records, columns, rows))


def _records(columns: Cells, rows: list[Cells]) -> Iterator[Record]:
    return (dict(zip(columns, cells, strict=True)) for cells in rows)


def _write(connection: Connection, table: SqlTable, row: SetupRow) -> None:
    columns: list[Any] = [sqlalchemy.column(name) for name in row.values | row.where]
    clause = sqlalchemy.table(table.name_in_schema, *columns, schema=table.schema)
    try:
        count = connection.execute(_statement(clause, row)).rowcount
    except DBAPIError as error:
        raise BadInput(f'The setup does not fit "{row.table}": {error.orig}') from error
    if row.where and not count:
        raise BadInput(f'The setup finds no row of "{row.table}" with {row.where}.')


def _statement(table: sqlalchemy.TableClause, row: SetupRow) -> sqlalchemy.Executable:
    def untyped(value: object) -> Any:
        """So that the database reads text as its column's type, such as a date."""
        return None if value is None else sqlalchemy.literal(value, sqlalchemy.types.NullType())

    values = {column: untyped(value) for column, value in row.values.items()}
    tests = [table.c[column] == untyped(value) for column, value in row.where.items()]
    if not tests:
        return table.insert().values(values)
    return table.update().where(*tests).values(values) if values else table.delete().where(*tests)
