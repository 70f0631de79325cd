import json

import pytest
from pydantic import TypeAdapter, ValidationError

from practonaut.base.errors import BadInput
from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows.model import SetupRow
from practonaut.kinds.web.rows.stores import Stores, StoreSpec
from tests.kinds.web.rows.state import SQLITE, reader_of, rows_of, run_sql

BROWSER = {"browser": True}


def todos(*numbers):
    items = [{"id": number, "title": f"Job {number}", "done": False} for number in numbers]
    return {"localStorage": {"todos": json.dumps(items)}}


def test_a_list_in_local_storage_is_a_table_whose_order_counts(tmp_path):
    reader = reader_of(tmp_path, BROWSER)
    assert reader.snapshot(todos(1, 2, 3, 4)).rows["localStorage.todos[2]"] == {
        "id": 2,
        "title": "Job 2",
        "done": False,
        "_after": "localStorage.todos[1]",
    }
    assert list(reader.changes(todos(2, 3, 4))) == [f"localStorage.todos[{n}]" for n in (1, 2)]
    assert len(reader.changes(todos(2, 4, 3))) == 2


def test_an_emptied_list_is_as_if_it_had_never_been(tmp_path):
    assert rows_of(tmp_path, BROWSER, browser=todos()) == {}


def test_json_inside_json_in_a_column_becomes_columns_and_child_rows(tmp_path):
    body = json.dumps([{"id": "k1", "value": {"items": [{"text": "A"}]}}])
    content = json.dumps({"seo": {"title": "T"}, "tags": ["x", "y"], "body": body})
    run_sql(
        tmp_path,
        f"""CREATE TABLE page (id INTEGER PRIMARY KEY, content);
        INSERT INTO page VALUES (7, '{content}');""",
    )
    assert rows_of(tmp_path) == {
        "page[7]": {"id": 7, "content.seo.title": "T", "content.tags": '["x","y"]'},
        "page.content.body[7,k1]": {"id": "k1", "_parent": "page[7]"},
        "page.content.body.value.items[7,k1,1]": {
            "text": "A",
            "_parent": "page.content.body[7,k1]",
            "_position": 1,
        },
    }
    assert rows_of(tmp_path, ignore_columns=["page.content"]) == {"page[7]": {"id": 7}}


def test_a_map_of_records_becomes_rows_if_the_profile_says_so(tmp_path):
    browser = {"localStorage": {"app": json.dumps({"byId": {"r7": {"title": "A"}}})}}
    rows = rows_of(tmp_path, BROWSER, browser=browser, maps=["localStorage.value.byId"])
    assert rows["localStorage.value.byId[app,r7]"]["title"] == "A"


def test_indexed_db_has_a_table_for_each_object_store(tmp_path):
    stores = {"notes": [[1, {"text": "A"}], ["u", {"id": "u"}]], "prefs": [["theme", "\ud83d"]]}
    assert rows_of(tmp_path, BROWSER, browser={"indexedDB": {"db": stores}}) == {
        "indexedDB.db.notes[1]": {"id": 1, "text": "A"},
        "indexedDB.db.notes[u]": {"id": "u"},
        "indexedDB.db.prefs[theme]": {"_key": "theme", "value": "?"},
    }


def test_a_file_is_read_as_fields_json_text_or_a_hash(tmp_path):
    (tmp_path / "a.tid").write_text("title: A: B\ntags: x\n\nkey: not a field\n")
    (tmp_path / "b.json").write_text('{"on": true}', "utf-8-sig")
    (tmp_path / "c.txt").write_text("title: C")
    (tmp_path / "d.png").write_bytes(b"\x89PNG")
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/e").touch()
    run_sql(tmp_path, "CREATE TABLE t (a);")
    rows = rows_of(tmp_path, {"files": ".", "fields": ["*.tid"], "exclude": ["cache"]}, SQLITE)
    assert rows.pop("files[d.png]").keys() == {"path", "size", "sha256"}
    assert list(rows.values()) == [
        {"path": "a.tid", "title": "A: B", "tags": "x", "text": "key: not a field"},
        {"path": "b.json", "json.on": True},
        {"path": "c.txt", "text": "title: C"},
    ]


def test_a_field_may_have_a_space_in_its_name(tmp_path):
    (tmp_path / "a.tid").write_text("due date: May\ntitle : A\n\nDear Ada: hello")
    store = {"files": ".", "fields": ["*.tid"]}
    assert rows_of(tmp_path, store, keys={"files": "title"}) == {
        "files[A]": {"path": "a.tid", "due date": "May", "title": "A", "text": "Dear Ada: hello"}
    }


def test_fields_are_the_same_row_in_a_json_file(tmp_path):
    (tmp_path / "a.tid").write_text("title: A\nphone: 555\n\nHello")
    (tmp_path / "a.json").write_text('[{"title": "A", "phone": "555 ", "text": "Hello"}]')
    options = {"keys": {"files": "title"}, "ignore_columns": ["files.path"]}
    for file in "a.tid", "a.json":
        rows = rows_of(tmp_path, {"files": file, "fields": ["*"]}, **options)
        assert rows == {"files[A]": {"title": "A", "phone": "555", "text": "Hello"}}


def test_a_setup_writes_replaces_and_deletes_files(tmp_path):
    for name in "old", "gone":
        (tmp_path / name).write_text("Before")
    reader_of(tmp_path, {"files": "."}).write_setup(
        [
            SetupRow(table="files", values={"path": "new", "text": 0}),
            SetupRow(table="files", where={"path": "old"}, values={"text": "After"}),
            SetupRow(table="files", where={"path": "gone"}),
        ]
    )
    texts = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert texts == {"new": "0", "old": "After"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"where": {"path": "a.json"}, "values": {"json.title": "B"}}, "whole `text`"),
        ({"where": {"path": "a.json"}, "values": {"path": "b.json"}}, "whole `text`"),
        ({"where": {"path": "a.json", "text": "Other"}}, "whole `text`"),
        ({"where": {"json.title": "A"}}, "by its `path`"),
        ({"where": {"path": "b.json"}}, "finds no file"),
        ({"values": {"path": "a.json/b", "text": "B"}}, "cannot write"),
    ],
)
def test_a_setup_that_does_not_fit_a_file_is_refused_and_leaves_it_alone(tmp_path, row, cause):
    (tmp_path / "a.json").write_text('{"title": "A"}')
    with pytest.raises(BadInput, match=cause):
        reader_of(tmp_path, {"files": "."}).write_setup([SetupRow(table="files", **row)])
    assert [file.read_text() for file in tmp_path.iterdir()] == ['{"title": "A"}']


def test_a_file_that_is_rewritten_at_once_with_the_same_size_shows(tmp_path):
    reader = reader_of(tmp_path, {"files": "one.txt"})
    for text in "abcdef":
        (tmp_path / "one.txt").write_text(text)
        assert json.loads(reader.changes()["files[one.txt]"])["text"] == text


def test_a_link_out_of_the_state_folder_is_never_followed(tmp_path):
    state = tmp_path / "state"
    state.mkdir()
    run_sql(tmp_path, "CREATE TABLE real (a); INSERT INTO real VALUES (1);")
    (state / "app.db").symlink_to(tmp_path / "app.db")
    (state / "out").symlink_to(tmp_path)
    assert rows_of(state, {"files": "."})["files[out]"] == {"path": "out", "link": str(tmp_path)}
    for store in (SQLITE, {"files": "out"}):
        with pytest.raises(BadInput, match="outside the state folder"):
            rows_of(state, store)


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 1)
    (tmp_path / "a").touch()
    (tmp_path / "b").touch()
    with pytest.raises(BadInput, match="exclude"):
        rows_of(tmp_path, {"files": "."})


@pytest.mark.parametrize(
    ("output", "rows"),
    [
        (b'{"users": [{"id": 1}], "count": 0}', [{"id": 1}, {"key": "count", "value": 0}]),
        (b'[{"id": 1}, 2]', [{"id": 1}, {"value": 2}]),
        (b'one\n\n{"a": 2}\n', [{"line": "one"}, {"line.a": 2}]),
    ],
)
def test_a_command_prints_tables_a_list_or_lines(tmp_path, output, rows):
    assert list(rows_of(tmp_path, {"command": "dump"}, output=output).values()) == rows


def test_a_sql_table_cannot_take_the_name_of_another_store(tmp_path):
    run_sql(tmp_path, "CREATE TABLE files (id); INSERT INTO files VALUES (1);")
    with pytest.raises(BadInput, match="`name`"):
        rows_of(tmp_path, SQLITE, {"files": "uploads"})
    assert len(rows_of(tmp_path, SQLITE | {"name": "db"}, {"files": "uploads"})) == 1


@pytest.mark.parametrize(
    "store",
    [
        {"sql": "sqlite:///app.db"},
        {"sql": "sqlite:///{state}/../app.db"},
        {"sql": "sqlite:///{state}x/app.db"},
        {"sql": "postgresql://app@localhost/app"},
        {"sql": "postgresql:///app"},
        {"sql": "postgresql:///app?host=/run/postgresql"},
        {"files": "/srv/uploads"},
        {"files": "../uploads"},
        {"files": "{app}/uploads"},
    ],
)
def test_a_store_outside_the_state_folder_is_refused(store):
    with pytest.raises(ValidationError, match="outside the state folder"):
        StoreSpec(**store)


def test_two_stores_of_one_kind_need_names():
    with pytest.raises(ValidationError, match="its own `name`"):
        TypeAdapter(Stores).validate_python([{"files": "a"}, {"files": "b"}])
