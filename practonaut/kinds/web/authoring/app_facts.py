"""What a goal must know of an app, and no take shows."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.live.folders import Folder
from practonaut.kinds.web.rows.shaping import table_name

_COLUMNS = """SELECT tables.name, columns.name
FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
WHERE tables.type = 'table' AND tables.sql NOT LIKE 'CREATE VIRTUAL%'"""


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

    @classmethod
    def of(cls, app: App, saved_again: Take | None, writes: Mapping[str, set[str]]) -> "AppFacts":
        return cls(Take.of_login(app), _declared_columns(app), saved_again, writes)


def _declared_columns(app: App) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    state = Folder(app.frozen).state.absolute()
    for store in app.manifest.stores:
        if not store.sqlite_file or not (file := state / store.sqlite_file).is_file():
            continue
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            for table, column in database.execute(_COLUMNS):
                name = table_name(f"{store.name}.{table}" if store.name else table)
                columns.setdefault(name, []).append(column)
    return columns
