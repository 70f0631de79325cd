"""An activity feed ties a task to no route, and content that looks like one is kept."""

from dataclasses import replace

import pytest

from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.goals.sentences import findings
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import NUMBERED, START, Proposed, edited, note, take
from tests.kinds.web.authoring.test_saves import TEA, history, with_history

COLUMNS = ("verb", "object_type", "object_id", "summary")
UPDATED = ("updated", "note", 1, "Shop was updated")


def feed(*rows, table="activity", columns=COLUMNS):
    named = (dict(zip(columns, row, strict=True)) for row in rows)
    return {f"{table}[{id}]": {"id": id, **row} for id, row in enumerate(named, 1)}


def start_with(table="activity", without=""):
    tables = {name: one for name, one in START.tables.items() if name != without}
    rows = {id: row for id, row in START.rows.items() if not id.startswith(f"{without}[")}
    return replace(START, tables={**tables, table: NUMBERED}, rows=rows)


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("activity", COLUMNS),
        ("activities", ("key", "trackable_type", "trackable_id", "parameters")),
        ("versions", ("event", "item_type", "item_id", "object")),
        ("actstream_action", ("verb", "target_content_type_id", "target_object_id", "description")),
        ("Event", ("action", "entityType", "entityId", "message")),
        ("timeline", ("type", "section", "user_id", "message")),
    ],
)
def test_a_feed_is_allowed_as_a_whole_and_proposed_for_the_profile(table, columns):
    def told(*rows):
        return feed(*rows, table=table, columns=columns)

    goal = Proposed(take(TEA | told(UPDATED), "Tea", start=start_with(table)))
    assert goal.passes(TEA | told(("snoozed", "tag", 1, "Zzz"), ("woke", "tag", 1, "Up"), UPDATED))
    assert not goal.passes(told(UPDATED))
    assert not goal.passes(TEA | told(UPDATED) | edited("note[2]", body="Tea"))
    assert goal.proposal.profile.ignore_tables == {table}
    assert findings(goal.world)[-1].text == f"Nothing else changes, except: new rows in {table}."


def test_a_feed_may_quote_a_name_that_was_typed_and_then_chosen():
    rows = note() | {"tag[2]": {"id": 2, "note": 3}}
    first = take(rows | feed(("created", "note", 3, "Plan created")), "Plan", start=start_with())
    chosen = Move(name="select", params={"ref": "Note", "option": "Plan"})
    assert Proposed(replace(first, moves=[*first.moves, chosen])).passes(rows)


def test_the_only_row_about_a_changed_record_may_have_any_verb():
    first = take(TEA | feed(("brewed", "Note", 1, "Done")), start=start_with())
    assert Proposed(first).passes(TEA | feed(UPDATED, UPDATED))


def test_a_stray_comment_fails_if_only_the_feed_could_hold_it():
    goal = Proposed(take(TEA | feed(UPDATED), start=start_with(without="comment")))
    assert goal.passes(TEA | feed(UPDATED, ("snoozed", "note", 2, "Zzz")))
    assert not goal.passes(TEA | feed(UPDATED, ("commented", "note", 2, "Hi")))


def test_a_table_with_room_for_a_remark_is_no_feed():
    facts = AppFacts(columns={"activity": ["body"]})
    goal = Proposed(take(TEA | feed(UPDATED), start=start_with()), facts=facts)
    assert not goal.passes(TEA | feed((*UPDATED, "Hi"), columns=(*COLUMNS, "body")))


@pytest.mark.parametrize("row", [("updated", "note", 1, "Ring back"), ("emailed", "note", 1, "Ok")])
def test_a_row_that_alone_shows_a_part_of_the_job_is_asked_for_once(row):
    goal = Proposed(take(TEA | feed(UPDATED, row), "Tea", "Ring back", start=start_with()))
    assert not goal.passes(TEA | feed(UPDATED))
    assert not goal.passes(TEA | feed(UPDATED, row, row))


def test_the_guard_of_a_history_is_told_briefly():
    rows = TEA | history("note_change", ("body", "Milk", "Tea"))
    text = findings(Proposed(take(rows, "Tea", start=with_history("note_change"))).world)[-1].text
    assert "listed values in field, with values only in note" in text
    assert "renamed" not in text
