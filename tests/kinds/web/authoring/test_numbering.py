"""A record that is deleted and made again gets the next number, and is still right."""

from dataclasses import replace

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.authoring.takes import Effect
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import (
    NOW,
    NUMBERED,
    OF_A_NOTE,
    START,
    Proposed,
    edited,
    note,
    take,
)


@pytest.mark.parametrize("form", ["A-{:04}", "INV-2027-{:04}", "{:06}", "Order #{}"])
def test_a_number_that_is_made_from_the_id_may_be_a_later_one(form):
    goal = Proposed(take(note(label=form.format(3)), "Plan"))
    assert goal.passes(note(5, label=form.format(5)))
    for wrong in form.format(2), form.format(900), "B-0003", None:
        assert not goal.passes(note(label=wrong))


@pytest.mark.parametrize(
    ("earlier", "then", "later"), [(2026, 2027, 2028), (202612, 202701, 202702)]
)
def test_a_number_with_a_year_or_a_month_in_it_is_right_in_the_next_one(earlier, then, later):
    goal = Proposed(take(note(ref=f"INV-{then}-0003"), "Plan"))
    for right in f"INV-{later}-0001", f"INV-{later}-0004":
        assert goal.passes(note(ref=right))
    for wrong in f"INV-{earlier}-0003", f"INV-{then}-0001", f"CR-{later}-0003":
        assert not goal.passes(note(ref=wrong))


@pytest.mark.parametrize("typed", ["Plan", "701"])
def test_a_counter_and_a_text_that_quotes_the_number_follow_it(typed):
    def saved(number):
        counter = {"pref[next_invoice]": {"name": "next_invoice", "value": number + 1}}
        return note(number=f"R{number}", subject=f"Invoice R{number}") | counter

    rows = {**START.rows, "pref[next_invoice]": {"name": "next_invoice", "value": 700}}
    goal = Proposed(take(saved(700), typed, start=replace(START, rows=rows)))
    assert goal.passes(saved(701))
    assert not goal.passes(saved(699))


def test_a_number_that_is_clicked_after_it_was_given_out_may_be_a_later_one():
    save, approve = (Move(name="click", params={"ref": one}) for one in ("Save", "Approve F-0003"))
    effects = [Effect(move, frozenset({"note[3]"}), NOW) for move in (save, approve)]
    first = replace(take(note(ref="F-0003")), moves=[save, approve], effects=effects)
    assert Proposed(first).passes(note(ref="F-0004"))


def test_new_rows_may_get_their_numbers_in_any_order():
    def saved(first, second):
        return note(3, title=first, ref="A-0003") | note(4, title=second, ref="A-0004")

    assert Proposed(take(saved("One", "Two"), "One", "Two")).passes(saved("Two", "One"))


@pytest.mark.parametrize(
    ("column", "value", "typed", "prompt"),
    [
        ("ref", "A-0003", "A-0003", "Do it."),
        ("ref", "A-0003", "3", "Do it."),
        ("ref", "A-0003", "Plan", "Call it A-0003."),
        ("path", "up/scan3.txt", "scan3.txt", "Do it."),
        ("room", "Room 3", "Plan", "Do it."),
        ("quantity", "3", "Plan", "Do it."),
    ],
)
def test_a_number_that_was_meant_or_fits_by_chance_stays(column, value, typed, prompt):
    goal = Proposed(take(note(**{column: value}), typed), prompt=prompt)
    assert not goal.passes(note(4, **{column: value.replace("3", "4")}))


def test_a_number_that_is_copied_from_another_record_stays():
    start = replace(START, rows={**START.rows, **edited("tag[1]", name="A-0003")})
    assert not Proposed(take(note(ref="A-0003"), start=start)).passes(note(4, ref="A-0004"))


def offer(id, on, **values):
    return {f"offer[{id}]": {"id": id, "note": on, "text": f"For {on}", **values}}


def offered(*rows):
    rows = {id: row for one in (START.rows, *rows) for id, row in one.items()}
    return replace(START, tables={**START.tables, "offer": OF_A_NOTE}, rows=rows)


@pytest.mark.parametrize("column", ["version", "number", "offer_no", "round"])
@pytest.mark.parametrize(("on", "number"), [(1, 2), (2, 1)])
def test_a_number_that_runs_within_one_record_may_skip(column, on, number):
    goal = Proposed(
        take(offer(2, on, **{column: number}), start=offered(offer(1, 1, **{column: 1})))
    )
    assert goal.passes(offer(3, on, **{column: number + 1}))
    assert not goal.passes(offer(3, on))
    assert not goal.passes(offer(3, 3 - on, **{column: number}))
    assert not any("must keep its value" in one for one in goal.proposal.notes)


@pytest.mark.parametrize(("label", "prompt"), [("Seat 2", "Do it."), ("B", "Book seat 2.")])
def test_a_number_that_was_picked_stays_though_it_is_the_next(label, prompt):
    first = take(offer(2, 1, seat_no=2), start=offered(offer(1, 1, seat_no=1)))
    first = replace(first, moves=[Move(name="click", params={"ref": label})])
    assert not Proposed(first, prompt=prompt).passes(offer(2, 1, seat_no=3))


def test_a_version_that_two_rows_of_a_record_share_is_a_default():
    start = offered(offer(1, 1, version=1), offer(2, 1, version=1))
    assert not Proposed(take(offer(3, 2, version=1), start=start)).passes(offer(3, 2, version=2))


@pytest.mark.parametrize("kind", ["note", "Note", r"App\Models\Note"])
def test_an_id_beside_its_type_follows_the_new_row(kind):
    def saved(id, on):
        return note(id) | {"pin[1]": {"id": 1, "pinnable_type": kind, "pinnable_id": on}}

    start = replace(START, tables={**START.tables, "pin": NUMBERED})
    goal = Proposed(take(saved(3, on=3), start=start))
    assert goal.passes(saved(4, on=4))
    assert not goal.passes(saved(4, on=3))
    assert not goal.proposal.profile.links


@pytest.mark.parametrize("match", [{"serial": "A"}, {"between": ["today", "2027-01-04"]}])
def test_a_serial_needs_a_number_and_a_span_needs_times(match):
    with pytest.raises(BadInput, match=next(iter(match))):
        RowGoal.from_fields([{"added": "note", "values": {"ref": match}}])
