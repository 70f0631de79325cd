"""A state folder for the tests of stores, read by both readers."""

import sqlite3
from contextlib import closing

from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.reader import RowReader
from practonaut.kinds.web.rows.stores import StoreSpec
from practonaut.services.checker.kinds.web.reading import rows_of_export

SQLITE = {"sql": "sqlite:///{state}/app.db"}


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / "app.db")) as database:
        database.execute("PRAGMA synchronous = OFF")
        database.executescript(script)


def reader_of(folder, *stores, output=b"", **profile):
    specs = [StoreSpec(**store) for store in stores or [SQLITE]]
    return RowReader(specs, Profile(**profile), folder, lambda command: output)


def agreed(reader, browser=None):
    """The snapshot, once the checker's reader has found the same rows."""
    snapshot = reader.snapshot(browser)
    theirs = type(snapshot)(rows=rows_of_export(reader.export(browser), snapshot))
    assert theirs.parts() == snapshot.parts()
    return snapshot


def rows_of(folder, *stores, browser=None, **options):
    return agreed(reader_of(folder, *stores, **options), browser).rows
