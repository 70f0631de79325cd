"""What a goal must know of an app, and no take shows."""

import re
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.live.folders import Folder
from practonaut.kinds.web.rows.shaping import table_name

_COLUMNS = """SELECT tables.name, columns.name, columns.dflt_value
FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
WHERE tables.type = 'table' AND tables.sql NOT LIKE 'CREATE VIRTUAL%'"""
_NOW = re.compile(r"current_(timestamp|date)|'now'(, *'localtime')?\)|unixepoch\(\)", re.IGNORECASE)


@dataclass(frozen=True)
class AppFacts:
    # A take that only logs in again.
    login: Take | None = None
    # Of each SQLite table. Rows do not show a column that is empty in all of them.
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The first take with its last save repeated, if a goal needs to know what that changes.
    saved_again: Take | None = None
    # By the label of each button that seems to write nothing: the tables that it does write to.
    ignored_writes: Mapping[str, set[str]] = field(default_factory=dict)
    # The tables and columns of SQLite that default to the current time.
    now_by_default: Collection[tuple[str, str]] = ()

    @classmethod
    def of(cls, app: App, saved_again: Take | None, writes: Mapping[str, set[str]]) -> "AppFacts":
        columns: dict[str, list[str]] = {}
        now_by_default = []
        for table, column, default in _declared_columns(app):
            columns.setdefault(table, []).append(column)
            if _NOW.search(default or ""):
                now_by_default.append((table, column))
        return cls(Take.of_login(app), columns, saved_again, writes, now_by_default)


def _declared_columns(app: App) -> Iterator[tuple[str, str, str | None]]:
    """Each with its table before it, and its default after it."""
    state = Folder(app.frozen).state.absolute()
    for store in app.manifest.stores:
        if not store.sqlite_file or not (file := state / store.sqlite_file).is_file():
            continue
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            for table, column, default in database.execute(_COLUMNS):
                yield table_name(f"{store.name}.{table}" if store.name else table), column, default
