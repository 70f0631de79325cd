"""Reads an app's stores as rows, and tells what changed since the last reading."""

import io
import time
import zipfile
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

import orjson
from cachetools import LRUCache

from practonaut.base.errors import BadInput
from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows.model import (
    JSON_TABLE,
    BrowserStorage,
    SetupRow,
    Snapshot,
    Table,
    row_from_json,
    row_json,
)
from practonaut.kinds.web.rows.naming import named_rows
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.shaping import shape
from practonaut.kinds.web.rows.sources.browser import BrowserSource
from practonaut.kinds.web.rows.sources.command import CommandSource, RunCommand
from practonaut.kinds.web.rows.sources.files import FileSource
from practonaut.kinds.web.rows.sources.source import CLOCK_TICK_NS, Batch, Source, Version
from practonaut.kinds.web.rows.sources.sql import SqlSource
from practonaut.kinds.web.rows.sources.sql_server import SqlServerSource
from practonaut.kinds.web.rows.sources.sqlite import SqliteSource
from practonaut.kinds.web.rows.stores import StoreSpec

# Each row's canonical JSON, by its id.
Parts = Mapping[str, str]

# Sessions of one seed hold mostly the same batches, so they share the work and the memory.
_shaped: LRUCache[Hashable, Parts] = LRUCache(limits.ROWS + 1, lambda parts: len(parts) + 1)
_shaped_lock = Lock()


@dataclass
class _Store:
    """A source, and what it held when it was last read."""

    source: Source
    version: Version | None = None
    batches: dict[Hashable, Parts] = field(default_factory=dict)


class RowReader:
    """It blocks, and takes one call at a time.

    It keeps no file open between calls, so the state folder may be copied or swapped. A store past
    a limit raises BadInput, and one that cannot be read raises Unavailable.
    """

    def __init__(
        self,
        stores: Sequence[StoreSpec],
        profile: Profile,
        state_folder: Path,
        run_command: RunCommand | None = None,
    ) -> None:
        self._profile = profile
        self._profile_json = profile.model_dump_json()
        self._stores = [
            _Store(_source(store, stores, profile, state_folder, run_command)) for store in stores
        ]
        self.needs_browser = any(store.browser for store in stores)

    def snapshot(
        self, browser: BrowserStorage | None = None, setup: Iterable[SetupRow] = ()
    ) -> Snapshot:
        """Reads everything. The next `changes` are those since."""
        tables: dict[str, Table] = {}
        for store in self._stores:
            store.version = _settled_version(store.source)
            batches = self._batches(store.source, browser)
            store.batches = self._shape(batches, store.batches)
            tables |= {
                batch.table: batch.declared.with_profile(batch.table, self._profile)
                for batch in batches
                if batch.declared != JSON_TABLE
            }
        rows = {
            row_id: row_from_json(text)
            for store in self._stores
            for parts in store.batches.values()
            for row_id, text in parts.items()
        }
        limits.require_row_count(len(rows))
        return Snapshot(self._profile, tables, rows, tuple(setup))

    def resume(self, parts: Parts) -> None:
        """The next `changes` are the difference between these rows and the stores."""
        rest = dict(parts)
        for store in sorted(self._stores, key=lambda store: not store.source.names):
            own = rest
            if store.source.names:
                prefixes = tuple(name + end for name in store.source.names for end in "[.")
                own = {key: rest.pop(key) for key in list(rest) if key.startswith(prefixes)}
            store.batches = {"resumed": own}
            store.version = None

    def changes(self, browser: BrowserStorage | None = None) -> dict[str, str | None]:
        """Each row's new JSON, or None for one that is gone. If this fails, nothing is lost."""
        readings = []
        for store in self._stores:
            version = _settled_version(store.source)
            if version is None or version != store.version:
                batches = self._shape(self._batches(store.source, browser), store.batches)
                readings.append((store, version, batches))
        changes: dict[str, str | None] = {}
        for store, version, batches in readings:
            changes |= _difference(store.batches, batches)
            store.version = version
            store.batches = batches
        return changes

    def version(self) -> Hashable:
        """Stays the same while nothing is written, the browser's storage apart."""
        return tuple(
            store.source.version() or tuple(batch.signature for batch in store.source.batches({}))
            for store in self._stores
        )

    def export(self, browser: BrowserStorage | None = None) -> bytes:
        """A zip file for the checker: `stores.json`, and each store's content under its number."""
        exports = [store.source.export(browser or {}) for store in self._stores]
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("stores.json", orjson.dumps([each.description for each in exports]))
            for number, export in enumerate(exports):
                archive.writestr(str(number), export.data)
        return file.getvalue()

    def write_setup(self, setup: Iterable[SetupRow]) -> None:
        """Writes raw rows into SQL tables and files. A database server must be running."""
        unwritten = list(setup)
        for store in self._stores:
            if unwritten and isinstance(store.source, SqlSource | FileSource):
                unwritten = store.source.write(unwritten)
        if unwritten:
            raise BadInput(
                f'The setup names "{unwritten[0].table}", which is neither a SQL table of this app '
                "nor a store of files."
            )

    def _batches(self, source: Source, browser: BrowserStorage | None) -> list[Batch]:
        batches = [
            batch
            for batch in source.batches(browser or {})
            if not self._profile.ignores_table(batch.table)
        ]
        if not source.names:
            self._require_own_names(batch.table for batch in batches)
        return batches

    def _require_own_names(self, tables: Iterable[str]) -> None:
        taken = {name for store in self._stores for name in store.source.names}
        for table in tables:
            if table.partition(".")[0] in taken:
                raise BadInput(
                    f'The SQL table "{table}" has the name of another store. '
                    "Give one of the two stores a `name` in the manifest."
                )

    def _shape(self, batches: list[Batch], known: dict[Hashable, Parts]) -> dict[Hashable, Parts]:
        shaped: dict[Hashable, Parts] = {}
        count = 0
        for batch in batches:
            key = (batch.table, batch.declared.key, batch.is_ordered, batch.signature)
            shaped[key] = known[key] if key in known else self._parts(batch, key)
            count += len(shaped[key])
            limits.require_row_count(count)
        return shaped

    def _parts(self, batch: Batch, key: Hashable) -> Parts:
        with _shaped_lock:
            parts = _shaped.get((self._profile_json, key))
        if parts is None:
            siblings = shape(
                batch.table,
                batch.declared,
                batch.records(),
                self._profile,
                is_ordered=batch.is_ordered,
            )
            parts = {row_id: row_json(row) for row_id, row in named_rows(siblings, self._profile)}
            limits.require_row_count(len(parts))
            with _shaped_lock:
                _shaped[self._profile_json, key] = parts
        return parts


def _source(
    store: StoreSpec,
    stores: Sequence[StoreSpec],
    profile: Profile,
    state: Path,
    run_command: RunCommand | None,
) -> Source:
    if store.sqlite_file is not None:
        return SqliteSource(store.sqlite_file, store.name, state, profile)
    if store.sql is not None:
        return SqlServerSource(store.sql, store.name, state, profile)
    if store.files is not None:
        return FileSource(store, state, [s.sqlite_file for s in stores if s.sqlite_file])
    if store.command is not None:
        if run_command is None:
            raise ValueError("A store of `command` needs `run_command`.")
        return CommandSource(store.command, store.name, run_command)
    return BrowserSource()


def _settled_version(source: Source) -> Version | None:
    """None if the store was written so lately that a further write might not change its version."""
    now = time.time_ns()
    version = source.version()
    return version if version and abs(now - version.written_ns) > CLOCK_TICK_NS else None


def _difference(old: dict[Hashable, Parts], new: dict[Hashable, Parts]) -> dict[str, str | None]:
    before = _merged(parts for key, parts in old.items() if key not in new)
    after = _merged(parts for key, parts in new.items() if key not in old)
    changed = {row_id: text for row_id, text in after.items() if before.get(row_id) != text}
    return dict.fromkeys(sorted(before.keys() - after.keys())) | changed


def _merged(batches: Iterable[Parts]) -> dict[str, str]:
    merged: dict[str, str] = {}
    for parts in batches:
        merged.update(parts)
    return merged
