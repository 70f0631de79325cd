"""SQLite, with or without a write-ahead log.

No connection is held between readings, so the state folder may be copied or swapped, and asking
for the version takes no lock that the app could meet.
"""

import re
import sqlite3
from collections.abc import Hashable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePosixPath

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from practonaut.base.errors import Unavailable
from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows.model import BrowserStorage
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.sources.schema import SqlTable
from practonaut.kinds.web.rows.sources.source import Export, Version, inside
from practonaut.kinds.web.rows.sources.sql import Selection, SqlSource

_LOCK_WAIT_SECONDS = 10
# In the `-shm` file: the log's last committed frame, and its checksum (sqlite.org/walformat.html).
_LAST_COMMIT = slice(16, 32)
_VIRTUAL = re.compile(r"CREATE VIRTUAL TABLE", re.IGNORECASE)
# Where full-text and spatial indexes keep their insides. `_content` is read: it exists only for an
# index that holds its own text, which may be nowhere else.
_FULL_TEXT_SHADOWS = ("config", "data", "docsize", "idx", "segdir", "segments", "stat")
_SHADOWS = (*_FULL_TEXT_SHADOWS, "node", "parent", "rowid")


class SqliteSource(SqlSource):
    def __init__(
        self, file: PurePosixPath, name: str | None, state: Path, profile: Profile
    ) -> None:
        super().__init__(name, profile)
        self._file = file
        self._state = state
        self._reading = create_engine("sqlite://", creator=self._open, poolclass=NullPool)
        self._writing = create_engine(
            "sqlite://", creator=lambda: self._open("rw"), poolclass=NullPool
        )

    def version(self) -> Version:
        path = f"{self._state}/{self._file}"
        token: list[Hashable] = []
        written = 0
        with suppress(FileNotFoundError):
            database = Path(path).stat()
            token += [database.st_ino, database.st_size, database.st_mtime_ns, database.st_ctime_ns]
            written = database.st_mtime_ns
            # An empty log comes and goes with the app's connections.
            log = Path(f"{path}-wal").stat()
            if log.st_size:
                token += [log.st_size, log.st_mtime_ns]
                written = max(written, log.st_mtime_ns)
                with Path(f"{path}-shm").open("rb") as index:
                    token.append(index.read(_LAST_COMMIT.stop)[_LAST_COMMIT])
        return Version(tuple(token), written)

    def export(self, browser: BrowserStorage) -> Export:
        with self._transaction() as connection:
            keys = {t.name_in_schema: t.declared.key for t in self._read_tables(connection)}
            image = _driver(connection).serialize() if keys else b""
        return Export({"kind": "sqlite", "name": self._prefix, "keys": keys}, image)

    @contextmanager
    def _transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        try:
            with (self._writing if writes else self._reading).connect() as connection:
                connection.exec_driver_sql("BEGIN")
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise Unavailable(f'Cannot read the database "{self._file}": {cause}.') from error

    def _open(self, mode: str = "ro") -> sqlite3.Connection:
        path = inside(self._state, self._file)
        if not path.exists():
            # The app may make it on its first write.
            return sqlite3.connect(":memory:", isolation_level=None)
        limits.require_store_size(path.stat().st_size, str(self._file))
        if mode == "ro" and Path(f"{path}-journal").exists():
            # A killed app may have left half a transaction, which only a writer can roll back.
            with closing(self._open("rw")) as writer:
                writer.execute("PRAGMA schema_version")
        return sqlite3.connect(
            f"{path.as_uri()}?mode={mode}",
            uri=True,
            timeout=_LOCK_WAIT_SECONDS,
            isolation_level=None,
        )

    def _schema_version(self, connection: Connection) -> Hashable:
        return tuple(_driver(connection).execute("SELECT sql FROM sqlite_master ORDER BY name"))

    def _content_tables(self, connection: Connection) -> list[str]:
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
        tables = dict(_driver(connection).execute(query))
        virtual = {name for name, sql in tables.items() if _VIRTUAL.match(sql)}
        shadows = {f"{name}_{ending}" for name in virtual for ending in _SHADOWS}
        return [
            name for name in tables.keys() - virtual - shadows if not name.startswith("sqlite_")
        ]

    def _select(self, connection: Connection, table: SqlTable, ending: str) -> Selection:
        try:
            return super()._select(connection, table, ending)
        except sqlite3.OperationalError:
            # SQLite lets an app store text that is not UTF-8. Decoding it ourselves is slower.
            _driver(connection).text_factory = lambda data: data.decode(errors="backslashreplace")
            return super()._select(connection, table, ending)


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver
