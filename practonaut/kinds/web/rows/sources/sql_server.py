"""A database server, such as PostgreSQL, whose data and socket are in the state folder."""

import os
import weakref
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, Dialect, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError, NoSuchModuleError

from practonaut.base.errors import BadInput, Unavailable
from practonaut.kinds.web.rows.model import BrowserStorage
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.sources.source import Export, Version, inside
from practonaut.kinds.web.rows.sources.sql import Cells, SqlSource
from practonaut.kinds.web.rows.stores import SOCKET_OPTIONS, in_state
from practonaut.kinds.web.rows.values import blob_value

# The snapshot changes whenever a transaction that wrote has ended.
_POSTGRESQL_VERSION = "SELECT pg_postmaster_start_time()::text, pg_current_snapshot()::text"
# Objects below 16384 are PostgreSQL's own.
_POSTGRESQL_SCHEMA = """
    SELECT md5(string_agg(concat_ws(' ', c.oid::regclass, a.attname, a.atttypid, c.xmin), ','))
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
    WHERE c.oid >= 16384 AND a.attnum > 0
"""


class SqlServerSource(SqlSource):
    def __init__(self, url: str, name: str | None, state: Path, profile: Profile) -> None:
        super().__init__(name, profile)
        try:
            self._engine = create_engine(
                make_url(url), isolation_level="REPEATABLE READ", pool_size=1, pool_pre_ping=True
            )
        except (ImportError, NoSuchModuleError) as error:
            raise BadInput(
                f"There is no driver for this app's database: {error}. Install one beside "
                "Practonaut. For PostgreSQL, that is its `postgres` extra."
            ) from error
        self._is_postgresql = self._engine.dialect.name == "postgresql"
        event.listen(self._engine, "do_connect", _Connector(state))
        weakref.finalize(self, self._engine.dispose)

    def version(self) -> Version | None:
        if not self._is_postgresql:
            return None
        with self._transaction() as connection:
            return Version(tuple(connection.exec_driver_sql(_POSTGRESQL_VERSION).one()))

    def export(self, browser: BrowserStorage) -> Export:
        with self._transaction() as connection:
            dump = [
                {"table": table.name, "key": table.declared.key, "columns": columns, "rows": rows}
                for table, columns, rows in self._contents(connection)
            ]
        return Export({"kind": "dump"}, orjson.dumps(dump))

    @contextmanager
    def _transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise Unavailable(f"Cannot read the app's database: {error.orig}") from error

    def _schema_version(self, connection: Connection) -> Hashable | None:
        if not self._is_postgresql:
            return None
        return tuple(connection.exec_driver_sql(_POSTGRESQL_SCHEMA).one())

    def _plain(self, rows: list[Cells]) -> list[Cells]:
        plain: list[Cells] = orjson.loads(orjson.dumps(rows, default=_as_text))
        return plain


class _Connector:
    """Connects by way of /proc, since a socket's path may have only 107 characters."""

    def __init__(self, state: Path) -> None:
        self._state = state

    def __call__(self, dialect: Dialect, _: object, values: Any, options: dict[str, Any]) -> Any:
        option = next(name for name in SOCKET_OPTIONS if name in options)
        place = inside(self._state, in_state(options[option]))
        # PostgreSQL's `host` is the socket's folder.
        folder = place if option == "host" else place.parent
        try:
            descriptor = os.open(folder, os.O_PATH)
        except OSError as error:
            raise Unavailable(f"The app's database has no socket in {folder}.") from error
        try:
            short = Path(f"/proc/self/fd/{descriptor}") / place.relative_to(folder)
            return dialect.connect(*values, **options | {option: str(short)})
        finally:
            os.close(descriptor)


def _as_text(value: object) -> str:
    return blob_value(bytes(value)) if isinstance(value, bytes | memoryview) else str(value)
