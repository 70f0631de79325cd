import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from practonaut.base.errors import BadInput, NoVerdict, Unavailable
from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows import reader as reader_module
from practonaut.kinds.web.rows.model import Link, SetupRow, Snapshot, Table
from practonaut.kinds.web.rows.sources.sqlite import SqliteSource
from practonaut.services.checker.kinds.web.reading import rows_of_export
from tests.kinds.web.rows.state import SQLITE, agreed, reader_of, rows_of, run_sql

TICKETS = """
    CREATE TABLE ticket (id INTEGER PRIMARY KEY AUTOINCREMENT, summary TEXT);
    INSERT INTO ticket VALUES (1, 'Leak'), (2, 'Crash');
"""


def numbered(count):
    return f"""{TICKETS}
        WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
        INSERT INTO ticket SELECT i, 'Ticket ' || i FROM n;"""


def test_keys_links_and_generated_ids_come_from_the_schema(tmp_path):
    run_sql(
        tmp_path,
        f"""{TICKETS}
        CREATE TABLE bug (ticket_ptr INTEGER PRIMARY KEY REFERENCES ticket);
        CREATE TABLE custom (ticket, name, value, UNIQUE (ticket, name));
        CREATE TABLE component (name TEXT PRIMARY KEY);
        INSERT INTO custom VALUES (1, 'a,b', 'c');""",
    )
    snapshot = agreed(reader_of(tmp_path))
    assert snapshot.tables == {
        "ticket": Table(key=("id",), generated=("id",)),
        "bug": Table(key=("ticket_ptr",), links={"ticket_ptr": Link(table="ticket", column="id")}),
        "custom": Table(key=("ticket", "name")),
        "component": Table(key=("name",)),
    }
    assert sorted(snapshot.rows) == [r"custom[1,a\,b]", "ticket[1]", "ticket[2]"]
    assert Snapshot.from_bytes(snapshot.to_bytes()) == snapshot


def test_a_doubled_row_shows_in_a_table_without_any_key(tmp_path):
    run_sql(tmp_path, "CREATE TABLE tag (name); INSERT INTO tag VALUES ('a');")
    reader = reader_of(tmp_path)
    (first,) = reader.snapshot().rows
    run_sql(tmp_path, "INSERT INTO tag VALUES ('a');")
    assert reader.changes() == {first.replace("]", "#2]"): '{"name":"a"}'}


def test_views_and_the_insides_of_an_index_are_not_content(tmp_path):
    run_sql(
        tmp_path,
        f"""{TICKETS}
        CREATE VIEW open AS SELECT * FROM ticket;
        CREATE VIRTUAL TABLE search USING fts5(summary, content=ticket);
        INSERT INTO search(search) VALUES ('rebuild');
        CREATE VIRTUAL TABLE memo USING fts5(body);
        INSERT INTO memo VALUES ('Only here');""",
    )
    assert sorted(rows_of(tmp_path)) == ["memo_content[1]", "ticket[1]", "ticket[2]"]


def test_blobs_and_broken_text_are_read(tmp_path):
    run_sql(
        tmp_path,
        """CREATE TABLE "50% ""odd"" :t" (id INTEGER PRIMARY KEY, picture, note, broken);
        INSERT INTO "50% ""odd"" :t" VALUES (1, x'00ff', x'6869', CAST(x'61ff' AS TEXT));""",
    )
    (row,) = rows_of(tmp_path).values()
    assert row["picture"].startswith("sha256:")
    assert (row["note"], row["broken"]) == ("hi", r"a\xff")


def test_a_database_a_table_and_a_column_may_appear_later(tmp_path):
    reader = reader_of(tmp_path)
    assert agreed(reader).rows == {}
    run_sql(tmp_path, TICKETS)
    assert sorted(reader.changes()) == ["ticket[1]", "ticket[2]"]
    run_sql(tmp_path, "ALTER TABLE ticket ADD owner; UPDATE ticket SET owner = 'ada' WHERE id = 2;")
    assert reader.changes() == {"ticket[2]": '{"id":2,"owner":"ada","summary":"Crash"}'}
    run_sql(tmp_path, "DROP TABLE ticket;")
    assert reader.changes() == {"ticket[1]": None, "ticket[2]": None}


def test_only_what_is_committed_to_the_log_is_read(tmp_path):
    run_sql(tmp_path, f"PRAGMA journal_mode = WAL; {TICKETS}")
    reader = reader_of(tmp_path)
    reader.snapshot()
    with closing(sqlite3.connect(tmp_path / "app.db")) as app:
        app.execute("DELETE FROM ticket WHERE id = 1")
        assert reader.changes() == {}
        before = reader.version()
        app.commit()
        assert reader.version() != before
        assert reader.changes() == {"ticket[1]": None}
        assert list(agreed(reader).rows) == ["ticket[2]"]


def test_half_a_transaction_of_a_killed_app_is_not_read(tmp_path):
    killed = tmp_path / "killed"
    running = tmp_path / "running"
    running.mkdir()
    run_sql(running, numbered(3000))
    with closing(sqlite3.connect(running / "app.db")) as app:
        app.execute("PRAGMA cache_size = 1")
        app.execute("UPDATE ticket SET summary = 'Not saved, and long enough to spill'")
        shutil.copytree(running, killed)
    assert rows_of(killed)["ticket[1]"]["summary"] == "Leak"


def test_a_reader_reads_nothing_again_until_a_write(tmp_path, monkeypatch):
    run_sql(tmp_path, TICKETS)
    os.utime(tmp_path / "app.db", (0, 0))
    stores = [SQLITE, {"browser": True}]
    browser = {"localStorage": {"theme": "dark"}}
    reader = reader_of(tmp_path, *stores)
    reader.snapshot(browser)
    with monkeypatch.context() as patched:
        patched.setattr(SqliteSource, "batches", None)
        assert reader.changes(browser) == {}
        assert reader.changes({}) == {"localStorage[theme]": None}
    run_sql(tmp_path, "DELETE FROM ticket WHERE id = 1;")
    assert reader.changes({}) == {"ticket[1]": None}


def test_a_resumed_reader_finds_what_was_saved_meanwhile(tmp_path):
    run_sql(tmp_path, TICKETS)
    parts = reader_of(tmp_path).snapshot().parts()
    run_sql(tmp_path, "DELETE FROM ticket WHERE id = 2;")
    reader = reader_of(tmp_path)
    reader.resume(parts)
    assert reader.changes() == {"ticket[2]": None}


def test_a_write_to_a_large_table_has_only_rows_near_it_shaped_again(tmp_path, monkeypatch):
    run_sql(tmp_path, numbered(3000))
    reader = reader_of(tmp_path)
    assert len(agreed(reader).rows) == 3000
    shaped = []
    monkeypatch.setattr(
        reader_module, "row_json", lambda row: shaped.append(row) or json.dumps(row)
    )
    run_sql(tmp_path, "DELETE FROM ticket WHERE id = 700;")
    assert reader.changes()["ticket[700]"] is None
    assert 0 < len(shaped) < 300


def test_reading_leaves_the_database_as_it_was(tmp_path):
    run_sql(tmp_path, TICKETS)
    before = (tmp_path / "app.db").read_bytes()
    rows_of(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_setup_inserts_updates_and_deletes(tmp_path):
    run_sql(tmp_path, TICKETS)
    reader = reader_of(tmp_path, SQLITE, {"files": "uploads"})
    reader.write_setup(
        [
            SetupRow(table="ticket", values={"summary": "'; DROP TABLE ticket"}),
            SetupRow(table="ticket", values={"summary": None}, where={"id": 1}),
            SetupRow(table="ticket", where={"summary": "Crash"}),
            SetupRow(table="files", values={"path": "uploads/a.txt", "text": "A"}),
        ]
    )
    assert agreed(reader).rows == {
        "ticket[1]": {"id": 1},
        "ticket[3]": {"id": 3, "summary": "'; DROP TABLE ticket"},
        "files[uploads/a.txt]": {"path": "uploads/a.txt", "text": "A"},
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"table": "tickets", "values": {"id": 5}}, "neither a SQL table"),
        ({"table": "ticket", "values": {"title": "x"}}, "no column named title"),
        ({"table": "ticket", "where": {"id": 9}}, "finds no row"),
        ({"table": "files", "values": {"path": "../x"}}, "in the state folder"),
        ({"table": "files", "values": {"path": "app.db"}}, 'not in "uploads"'),
    ],
)
def test_a_setup_that_does_not_fit_is_refused(tmp_path, row, cause):
    run_sql(tmp_path, TICKETS)
    with pytest.raises(BadInput, match=cause):
        reader_of(tmp_path, SQLITE, {"files": "uploads"}).write_setup([SetupRow(**row)])


def test_too_many_rows_are_refused_unless_their_table_is_ignored(tmp_path, monkeypatch):
    run_sql(tmp_path, TICKETS)
    monkeypatch.setattr(limits, "ROWS", 1)
    with pytest.raises(BadInput, match="ignore_tables"):
        reader_of(tmp_path).snapshot()
    assert rows_of(tmp_path, ignore_tables=["tick*"]) == {}


def test_a_database_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "app.db").open("wb") as file:
        file.truncate(limits.STORE_BYTES + 1)
    with pytest.raises(BadInput, match="256 MiB"):
        reader_of(tmp_path).snapshot()


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "app.db").write_text("Not a database, but long enough to be taken for one.")
    with pytest.raises(Unavailable, match=r"app\.db"):
        reader_of(tmp_path).snapshot()


def test_a_damaged_export_gives_no_verdict():
    with pytest.raises(NoVerdict):
        rows_of_export(b"PK", Snapshot())
