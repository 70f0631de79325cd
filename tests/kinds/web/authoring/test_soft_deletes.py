"""A row that is added and then marked as deleted is gone, for a run and for a take."""

from dataclasses import replace

import pytest

from practonaut.kinds.web.rows.model import AFTER, Snapshot
from tests.kinds.web.authoring.test_proposal import NUMBERED, Proposed, take
from tests.kinds.web.authoring.test_side_effects import LATER, linking, row
from tests.kinds.web.checker.tracker import classes, world_of

TABLES = dict.fromkeys(["board", "user", "colour"], NUMBERED) | {
    "card": linking("board", "colour"),
    "vote": linking("card", "user"),
    "mail": linking("card", "user"),
}
ROWS = (
    row("board", 1, name="Ideas")
    | row("user", 1, name="ana")
    | row("colour", 1, name="red")
    | row("card", 1, board=1, colour=1, text="Old")
)
ADD = {"added": "card", "values": {"text": "Kiln", "board": 1, "colour": 1}}


def card(id, text, **values):
    return row("card", id, **{"board": 1, "colour": 1, "text": text} | values)


def goal(*conditions):
    return world_of(*conditions, rows=ROWS, tables=TABLES)


def done(changes, *typed):
    return take(changes, *typed, start=Snapshot(tables=TABLES, rows=ROWS))


@pytest.mark.parametrize(
    "mark",
    [
        {"deleted_at": LATER},
        {"isDeleted": True},
        {"removed_at": 1_800_000_000},
        {"trashed": 1},
        {"cancelled_at": LATER},
        {"is_void": 1},
        {"status": "Canceled"},
    ],
)
def test_a_row_that_a_run_adds_and_marks_as_deleted_is_gone(mark):
    slip = card(2, "Klin"), card(2, "Klin", **mark)
    assert classes(goal(ADD), *slip, card(3, "Kiln")) == []
    assert "missing_row" in classes(goal(ADD), card(2, "Kiln"), card(2, "Kiln", **mark))
    assert classes(goal(ADD), card(2, "Kiln"), card(1, "Old", **mark)) == ["changed_value"]


@pytest.mark.parametrize(
    "other",
    [
        {"deleted": "false"},
        {"deleted_at": "9999-12-31 00:00:00"},
        {"removed_on": "2027-01-15"},
        {"removed": 3},
        {"archived_at": LATER},
        {"cancel_at": LATER},
        {"status": "closed"},
        {"payment_status": "cancelled"},
    ],
)
def test_other_values_do_not_delete_a_row(other):
    stray = card(2, "Klin"), card(2, "Klin", **other)
    assert classes(goal(ADD), *stray, card(3, "Kiln")) == ["extra_row"]


def test_a_row_that_is_made_with_its_mark_stays_and_meets_no_condition():
    assert classes(goal(ADD), card(2, "Old", deleted=1), card(3, "Kiln")) == ["extra_row"]
    loose = goal({"added": "card", "values": {"text": "Kiln", "*": {"any": True}}})
    assert "missing_row" in classes(loose, card(2, "Kiln", deleted=1))


def test_its_parts_go_with_it_but_not_a_mail_or_another_record():
    def after(part):
        slip = card(2, "Klin") | part, card(2, "Klin", deleted=1)
        return classes(goal(ADD), *slip, card(3, "Kiln"))

    assert after(row("vote", 1, card=2, user=1)) == []
    assert after(row("vote", 1, card=1, user=1)) == ["extra_row"]
    assert after(row("mail", 1, card=2, user=1)) == ["extra_row"]
    stray = row("colour", 2, name="x") | card(2, "Klin", colour=2)
    deleted = row("colour", 2, name="x", deleted=1)
    assert classes(goal(ADD), stray, deleted, card(3, "Kiln")) == ["extra_row"]


def test_an_item_of_a_list_follows_the_one_before_a_deleted_item():
    def item(id, text, after, **values):
        return row("item", id, text=text, **{AFTER: f"item[{after}]"}, **values)

    add = {"added": "item", "values": {"text": "Kiln", AFTER: {"row": "item[1]"}}}
    world = world_of(add, rows=row("item", 1, text="Old"), tables={})
    slip = item(2, "Klin", 1), item(2, "Klin", 1, deleted=True)
    assert classes(world, *slip, item(3, "Kiln", 2)) == []


def test_a_take_is_not_asked_to_repeat_its_slip():
    slip = card(2, "Klin", deleted=1) | row("vote", 1, card=2, user=1)
    proposed = Proposed(done(slip | card(3, "Kiln"), "Klin", "Kiln"), prompt="Add Kiln.")
    assert proposed.passes(card(2, "Kiln"))
    assert not proposed.passes(slip)


def test_a_job_may_be_to_add_a_row_and_delete_it():
    right = card(2, "Kiln", deleted=1) | card(3, "Glaze")
    proposed = Proposed(done(right, "Kiln", "Glaze"), prompt="Add Kiln and Glaze. Drop the first.")
    assert proposed.passes(right | card(4, "Klin", deleted=1))
    assert not proposed.passes(card(3, "Glaze"))
    assert not proposed.passes(card(2, "Kiln") | card(3, "Glaze"))
    assert not proposed.passes(right | card(4, "Kiln", deleted=1))


def test_a_job_may_be_to_cancel_one_of_two_new_rows_that_it_names_by_their_dates():
    first, second = "2027-02-12T14:00", "2027-02-13T14:00"
    right = card(2, first, status="cancelled") | card(3, second, status="booked")
    prompt = "Book 12 February 2027 and 13 February 2027. Cancel the first."
    proposed = Proposed(done(right, first, second), prompt=prompt)
    assert not proposed.passes(card(3, second, status="booked"))
    assert not proposed.passes(right | card(2, first, status="booked"))


def test_a_cancelled_row_meets_no_condition_that_leaves_its_status_free():
    proposed = Proposed(done(card(2, "Kiln", status="open"), "Kiln"), free=("status",))
    assert proposed.passes(card(2, "Kiln", status="held"))
    assert not proposed.passes(card(2, "Kiln", status="cancelled"))


def test_the_author_learns_that_a_mail_which_a_save_sends_cannot_be_taken_back():
    def notes(first):
        return [one for one in Proposed(first).proposal.notes if '"mail" to ignore_tables' in one]

    right = card(2, "Kiln") | row("mail", 1, card=2, user=1)
    assert len(notes(done(right, "Kiln"))) == 1
    assert not notes(replace(done(right, "Kiln"), saves=[{id} for id in right]))
    assert not notes(done(right | row("mail", 1, card=2, user=1, body="Look"), "Kiln", "Look"))
