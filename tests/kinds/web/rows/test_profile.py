import pytest
from pydantic import ValidationError

from practonaut.kinds.web.rows.model import Link
from practonaut.kinds.web.rows.profile import Profile
from tests.kinds.web.rows.state import agreed, reader_of, rows_of, run_sql


@pytest.fixture
def changes_after(tmp_path):
    def changes(schema, edit, **profile):
        run_sql(tmp_path, schema)
        reader = reader_of(tmp_path, **profile)
        agreed(reader)
        run_sql(tmp_path, edit)
        return reader.changes()

    return changes


NOTE = """
    CREATE TABLE note (id INTEGER PRIMARY KEY, body, tags, version, updated_at);
    INSERT INTO note VALUES (1, '<p key="a1">One' || char(10) || 'Two</p>', 'a, b', NULL, 1);
"""


@pytest.mark.parametrize(
    ("edit", "profile"),
    [
        ("body = replace(body, char(10), char(13, 10)) || ' '", {}),
        ("version = ''", {}),
        ("updated_at = 2", {"ignore_columns": ["*.updated_at"]}),
        ("version = '2.0'", {"defaults": {"note.version": "2.0"}}),
        ("tags = 'b a'", {"text": [{"columns": "note.tags", "set_of": "[^, ]+"}]}),
        (
            "tags = 'A,  B'",
            {"text": [{"columns": "*.tags", "ignore_case": 1, "collapse_spaces": 1}]},
        ),
        (
            "body = replace(body, 'a1', 'f7')",
            {"text": [{"columns": "note.body", "remove": ' key="[^"]*"'}]},
        ),
    ],
)
def test_a_trace_of_another_route_is_no_change(changes_after, tmp_path, edit, profile):
    assert changes_after(NOTE, f"UPDATE note SET {edit};", **profile) == {}
    if profile:
        (tmp_path / "app.db").unlink()
        assert list(changes_after(NOTE, f"UPDATE note SET {edit};")) == ["note[1]"]


def test_audit_rows_are_ignored_while_a_comment_beside_them_shows(changes_after):
    changes = changes_after(
        "CREATE TABLE change (ticket, time, field, value, UNIQUE (ticket, time, field));",
        """INSERT INTO change VALUES
            (1, 5, 'status', 'closed'), (1, 5, 'comment', ''), (1, 6, 'comment', 'Stray');""",
        ignore_columns=["change.time"],
        ignore_rows=[
            {"table": "change", "unless": {"field": "comment"}},
            {"table": "change", "where": {"value": ""}},
        ],
    )
    assert list(changes.values()) == ['{"field":"comment","ticket":1,"value":"Stray"}']


def test_only_the_latest_version_counts_so_two_saves_are_as_one(changes_after):
    changes = changes_after(
        """CREATE TABLE wiki (name, version, text, UNIQUE (name, version));
        INSERT INTO wiki VALUES ('A', 1, 'Old'), ('B', 1, 'Same');""",
        "INSERT INTO wiki VALUES ('A', 9, 'Nwe'), ('A', 10, 'New'), ('B', 2, 'Same')",
        keys={"wiki": ["name"]},
        latest={"wiki": "version"},
    )
    assert changes == {"wiki[A]": '{"name":"A","text":"New"}'}


def test_a_key_from_the_profile_hides_no_row_that_repeats_it(tmp_path):
    run_sql(tmp_path, NOTE + "INSERT INTO note (id, tags) VALUES (2, 'a, b');")
    assert len(rows_of(tmp_path, keys={"note": "tags"})) == 2


def test_links_and_generated_columns_reach_tables_that_are_not_there_yet(tmp_path):
    reader = reader_of(tmp_path, links={"vote.note": "note.id"}, generated=["*.token"])
    table = reader.snapshot().table("vote")
    assert table.links["note"] == Link(table="note", column="id")
    assert table.generated == ("id", "token")


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        ({"ignore_columns": ["updated_at"]}, r"\*\.updated_at"),
        ({"latest": {"wiki": "version"}}, "have in common"),
        ({"ignore_rows": [{"table": "a"}]}, "ignore_tables"),
        ({"text": [{"columns": "a.b", "remove": "("}]}, "not a regular expression"),
    ],
)
def test_a_mistake_in_a_profile_says_what_to_write(profile, cause):
    with pytest.raises(ValidationError, match=cause):
        Profile(**profile)
