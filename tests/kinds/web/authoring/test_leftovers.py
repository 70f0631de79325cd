"""What another route, or a mistake that was put right, may leave behind."""

from dataclasses import replace

import pytest

from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.rows.model import Table
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import (
    NOW,
    OF_A_NOTE,
    START,
    Proposed,
    edited,
    note,
    take,
)
from tests.kinds.web.authoring.test_saves import rows_in

COMMENT = {"comment[4]": {"id": 4, "note": 1, "text": "Soon"}}


def commented(id):
    return edited(id, last_commented_at=NOW)


def test_the_time_of_the_latest_child_may_stay_on_another_record():
    goal = Proposed(take(COMMENT | commented("note[1]"), "Soon"))
    assert goal.passes(COMMENT | commented("note[1]") | commented("note[2]"))
    assert goal.passes(COMMENT | commented("note[2]"))
    stray = {"comment[5]": {"id": 5, "note": 2, "text": "Soon"}}
    assert not goal.passes(COMMENT | commented("note[1]") | commented("note[2]") | stray)


@pytest.mark.parametrize(("column", "passes"), [("moved_at", True), ("paid_at", False)])
def test_the_time_of_a_change_may_stay_where_the_change_was_taken_back(column, passes):
    job = edited("note[1]", shelf="B", **{column: NOW})
    goal = Proposed(take(job, "B"))
    assert goal.passes(job | edited("note[2]", **{column: NOW})) == passes
    assert not goal.passes(job | edited("note[2]", shelf="B", **{column: NOW}))


def test_a_time_that_the_app_overwrote_with_a_change_may_be_new_in_another_row():
    today = "2027-01-15 08:00:00"
    start = replace(START, rows=START.rows | edited("note[1]", filed_at="2026-03-02 10:00:00"))
    job = edited("note[1]", shelf="B", filed_at=today)
    assert Proposed(take(job, "B", start=start)).passes(job | edited("note[2]", filed_at=today))


def test_the_time_of_a_change_may_be_in_the_record_that_a_changed_row_links_to():
    job = edited("comment[1]", state="read") | edited("note[1]", last_read_at=NOW)
    assert Proposed(take(job)).passes(job | edited("note[2]", last_read_at=NOW))


@pytest.mark.parametrize(("button", "passes"), [("Save", True), ("Reset views", False)])
def test_looking_at_a_record_may_raise_its_count_of_views(button, passes):
    job = edited("note[1]", body="Tea", view_count=1) | note(view_count=0)
    goal = Proposed(
        replace(take(job), moves=[Move(name="click", params={"ref": button})]),
        facts=AppFacts(columns={"note": ["view_count"]}),
    )
    looked = edited("note[1]", body="Tea", view_count=2) | edited("note[2]", view_count=1)
    assert goal.passes(looked | note(view_count=1)) == passes


def test_an_idle_save_may_be_logged_though_the_take_wrote_no_log():
    start = replace(START, tables={**START.tables, "audit_log": OF_A_NOTE})
    assert Proposed(take(COMMENT, start=start)).passes(
        COMMENT | rows_in("audit_log", {"did": "save"})
    )


def test_an_event_may_be_named_after_a_table_in_the_singular():
    def planned(*details):
        events = rows_in("note_events", *({"kind": "delivery", "detail": one} for one in details))
        return events | {"deliveries[1]": {"id": 1, "driver": "Joe"}}

    goal = Proposed(take(planned("Planned"), "Joe"))
    assert goal.passes(planned("Planned", "Cancelled", "Planned"))


def test_a_time_that_is_the_job_itself_stays_guarded():
    goal = Proposed(take(commented("note[1]")))
    assert not goal.passes(commented("note[1]") | commented("note[2]"))


@pytest.mark.parametrize(("last_number", "is_allowed"), [("N-0106", True), ("N-0031", False)])
def test_a_counter_may_rise_if_it_numbers_records(last_number, is_allowed):
    def counter(value):
        return {"counters[note]": {"name": "note", "value": value}}

    tables = {**START.tables, "counters": Table(key=("name",))}
    rows = {**START.rows, **counter(106), **edited("note[2]", ref=last_number)}
    job = edited("note[1]", body="Tea")
    goal = Proposed(take(job, "Tea", start=replace(START, tables=tables, rows=rows)))
    assert goal.passes(job | counter(107)) == is_allowed
    assert not goal.passes(job | counter(1))


def with_table(name, *columns):
    facts = AppFacts(columns={name: ["id", "note", *columns]})
    rows = {**START.rows, **edited("note[1]", stock=10)}
    return replace(START, tables={**START.tables, name: OF_A_NOTE}, rows=rows), facts


def used(*amounts):
    moves = rows_in("stock_movements", *({"delta": one} for one in amounts))
    return moves | edited("note[1]", stock=10 + sum(amounts))


def test_stock_may_be_taken_in_several_movements_if_another_record_is_the_job():
    start, facts = with_table("stock_movements", "delta")
    goal = Proposed(take(COMMENT | used(-2), "Soon", start=start), facts=facts)
    assert goal.passes(COMMENT | used(-1, -1))
    assert not goal.passes(COMMENT | used(-1, -2))


def test_movements_that_cancel_out_are_allowed_beside_an_edit_of_another_record():
    start, facts = with_table("stock_movements", "delta")
    job = edited("comment[1]", text="Oak")
    booked = replace(take(job | used(-2), "Oak", start=start), saves=[{*job, *used(-2)}])
    assert Proposed(booked, facts=facts).passes(job | used(-2, 2, -2))
    unbooked = Proposed(take(job, "Oak", start=start), facts=facts)
    assert unbooked.passes(job | used(2, -2))
    assert not unbooked.passes(job | used(2))


@pytest.mark.parametrize(
    ("prompt", "may_come_first"),
    [
        ("Set it to ready, and text her that it is ready.", False),
        ("Text her and set it to ready.", True),
    ],
)
def test_a_message_must_be_about_the_right_record_and_say_what_was_asked(prompt, may_come_first):
    def texted(body):
        return job | {"sms_outbox[1]": {"id": 1, "body": f"Your order {body}."}}

    job = edited("note[1]", ref="F-1005", status="ready")
    start = replace(START, rows=START.rows | edited("note[1]", ref="F-1005", status="open"))
    goal = Proposed(take(texted("F-1005 is ready"), start=start), prompt=prompt)
    assert not goal.passes(texted("F-1004 is ready"))
    assert goal.passes(texted("F-1005 is open")) == may_come_first


def test_a_movement_that_is_the_job_is_asked_for():
    start, facts = with_table("stock_movements", "delta")
    goal = Proposed(take(used(-2), start=start), facts=facts)
    assert goal.passes(used(-1, -1))
    assert not goal.passes(edited("note[1]", stock=8))


def test_a_new_records_first_status_in_a_history_allows_a_later_slip():
    def with_history(*steps):
        rows = [{"note": 3, "new_status": "open"}]
        rows += [{"note": 3, "old_status": old, "new_status": new} for old, new in steps]
        return note(status=rows[-1]["new_status"]) | rows_in("status_history", *rows)

    start, facts = with_table("status_history", "old_status", "new_status")
    goal = Proposed(take(with_history(), "Plan", start=start), facts=facts)
    assert goal.passes(with_history(("open", "done"), ("done", "open")))
    assert not goal.passes(with_history(("open", "done")))
