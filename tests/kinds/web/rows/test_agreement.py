"""The host's reader and the checker's find the same rows, whatever the stores hold."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from practonaut.history.parts import apply_changes
from tests.kinds.web.rows.state import SQLITE, agreed, reader_of

NAMES = st.sampled_from(["id", "a", "b", "a.b", "_parent", "_key", "x[1]", "value"])
TEXTS = st.sampled_from(
    ["", " ", "x", "X  y", "y x", "a\r\nb ", "1", "1,2", "#2", "\\", "[", "{}", "[1.0]", "é]"]
)
SCALARS = st.one_of(st.none(), st.booleans(), st.integers(-1, 3), st.just(2.0), st.just(0.5), TEXTS)
JSON = st.recursive(
    SCALARS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=2),
        st.dictionaries(NAMES, inner, max_size=3),
        st.lists(st.dictionaries(NAMES, inner, max_size=2), max_size=3),
        inner.map(json.dumps),
    ),
    max_leaves=6,
)
CELLS = st.one_of(
    SCALARS, JSON.map(json.dumps), st.sampled_from([b"\xff", b"\xef\xbb\xbfok", b"\0", 1e999])
)
TABLES = ["numbered", "unique_pair", "keyless"]
SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS numbered (a, b, id INTEGER PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS unique_pair (a, b, id, UNIQUE (a, id));
    CREATE TABLE IF NOT EXISTS keyless (a, b, id);
"""
FILE_TEXTS = st.one_of(
    JSON.map(json.dumps), st.sampled_from(["a: 1\r\npath: 2\n\nb: 3", "a:\na b: c", "text: x\n"])
)
STATES = st.fixed_dictionaries(
    {
        "sql": st.lists(
            st.tuples(st.sampled_from(TABLES), CELLS, CELLS, st.integers(0, 3)), max_size=8
        ),
        "files": st.dictionaries(st.sampled_from(["a.tid", "b.tid", "c,d.json"]), FILE_TEXTS),
        "local": st.dictionaries(NAMES, JSON.map(json.dumps), max_size=2),
        "indexed": st.lists(st.tuples(st.integers(0, 2) | TEXTS, JSON).map(list), max_size=3),
    }
)
PROFILES = st.fixed_dictionaries(
    {},
    optional={
        "ignore_tables": st.sampled_from([["keyless"], ["*.a"], ["localStorage"]]),
        "ignore_columns": st.sampled_from([["*.id"], ["*.b"], ["*._after", "*._position"]]),
        "ignore_rows": st.sampled_from(
            [
                [{"table": "*", "where": {"a": ["x*", 1]}, "unless": {"b": ""}}],
                [{"table": "numbered*", "unless": {"b": True}}],
            ]
        ),
        "defaults": st.just({"*.b": 2.0}),
        "maps": st.just(["*.a", "files.json"]),
        "text": st.sampled_from(
            [
                [{"columns": "*.a", "ignore_case": True, "set_of": r"\S*"}],
                [{"columns": "*.b", "remove": "x", "collapse_spaces": True}],
            ]
        ),
    },
)
KEYS = st.sampled_from(
    [
        {},
        {"keys": {"numbered": ["a"], "files": ["a"], "localStorage.a": ["b"]}},
        {
            "keys": {"keyless": ["id"], "numbered": "b"},
            "latest": {"keyless": "a", "numbered": "id"},
        },
    ]
)


def write(folder, state):
    with closing(sqlite3.connect(folder / "app.db")) as database:
        database.executescript(SCHEMA + "".join(f"DELETE FROM {table};" for table in TABLES))
        for table, *cells in state["sql"]:
            database.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", cells)
        database.commit()
    for path in folder.glob("*.[tj]*"):
        path.unlink()
    for name, text in state["files"].items():
        (folder / name).write_bytes(text.encode())
    return {"localStorage": state["local"], "indexedDB": {"db": {"s": state["indexed"]}}}


@settings(max_examples=40)
@given(STATES, STATES, JSON, PROFILES, KEYS)
def test_both_readers_agree_and_the_changes_lead_from_one_state_to_the_next(
    first, second, printed, profile, keys
):
    stores = [SQLITE, {"files": ".", "fields": ["*.tid"]}, {"browser": True}, {"command": "dump"}]
    options = {"output": json.dumps(printed).encode(), **profile, **keys}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = agreed(reader_of(folder, *stores, **options), write(folder, first)).parts()
        reader = reader_of(folder, *stores, **options)
        reader.resume(parts)
        browser = write(folder, second)
        apply_changes(parts, reader.changes(browser))
        assert parts == agreed(reader_of(folder, *stores, **options), browser).parts()
