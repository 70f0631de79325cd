"""Rows that tie two records together, such as a talk and its speaker."""

from dataclasses import replace
from itertools import pairwise

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.rows.model import Link, Snapshot
from practonaut.services.checker.kinds.web.judge import WebJudge
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import NUMBERED, Proposed, take
from tests.kinds.web.checker.tracker import world_of

LINKS = {"talk": Link(table="talks", column="id"), "person": Link(table="people", column="id")}
THEN, TODAY = "2026-03-02 10:00:00", "2027-01-15 08:00:00"
RECORDS = {
    "talks[1]": {"id": 1, "title": "Caches", "created_at": THEN},
    "talks[2]": {"id": 2, "title": "Queues", "created_at": THEN},
    "people[1]": {"id": 1, "name": "Ida Roth"},
    "people[2]": {"id": 2, "name": "Max Roth"},
    "tags[1]": {"id": 1, "name": "web"},
}
RENAMED = {"talks[1]": RECORDS["talks[1]"] | {"title": "Edges"}}


def start_with(table, rows):
    tables = dict.fromkeys(["talks", "people", "tags"], NUMBERED)
    tie = NUMBERED.model_copy(update={"links": LINKS})
    return Snapshot(tables=tables | {table: tie}, rows=RECORDS | rows)


def tie(id, talk, person, table="seats", **values):
    return {f"{table}[{id}]": {"id": id, "talk": talk, "person": person, **values}}


SEATS = start_with("seats", tie(1, 1, 1, booked_at=THEN) | tie(2, 2, 2, booked_at=THEN))
SWAPS = [
    tie(1, 1, 2, booked_at=THEN) | tie(2, 2, 1, booked_at=THEN),
    {"seats[1]": None} | tie(3, 1, 2, booked_at=TODAY) | tie(2, 2, 1, booked_at=THEN),
    {"seats[2]": None} | tie(1, 1, 2, booked_at=THEN) | tie(3, 2, 1, booked_at=TODAY),
]


@pytest.mark.parametrize("shown", SWAPS)
def test_a_tie_may_be_changed_or_made_again_whichever_the_take_did(shown):
    facts = AppFacts(now_by_default=[("seats", "booked_at")] if shown is SWAPS[0] else [])
    goal = Proposed(take(shown, start=SEATS), facts=facts)
    assert all(map(goal.passes, SWAPS))
    assert not goal.passes(tie(1, 1, 2, booked_at=THEN))
    assert not goal.passes({"seats[1]": None} | tie(2, 2, 1, booked_at=THEN))


@pytest.mark.parametrize(
    ("table", "values", "is_by_default", "passes"),
    [
        ("seats", {"created_at": THEN}, False, True),
        ("seats", {"joined_at": THEN, "role": "host"}, True, True),
        ("seats", {"scheduled_at": THEN}, False, False),
        ("seats", {"checked_in_at": THEN}, True, False),
        ("seats", {"created_at": THEN, "cents": 900}, True, False),
        ("waitlist", {"created_at": THEN}, True, False),
    ],
)
def test_a_tie_that_was_removed_by_mistake_may_be_made_again(table, values, is_by_default, passes):
    time = next(iter(values))
    start = start_with(table, tie(1, 2, 2, table, **values))
    facts = AppFacts(now_by_default=[(table, time)] if is_by_default else [])
    goal = Proposed(take(RENAMED, "Edges", start=start), facts=facts)
    again = {f"{table}[1]": None} | tie(2, 2, 2, table, **values | {time: TODAY})
    assert goal.passes(RENAMED | again) == passes


def test_a_guard_may_free_the_time_of_a_tie_that_is_stored_as_a_number():
    rows = tie(1, 1, 1, created_at=1_772_445_601) | tie(2, 2, 2, created_at=1_772_445_602)
    goal = Proposed(take({"seats[1]": None}, start=start_with("seats", rows)))
    assert goal.passes(dict.fromkeys(rows) | tie(3, 2, 2, created_at=1_800_000_001))


def test_a_guard_is_refused_if_it_frees_all_the_content_of_rows_with_two_links():
    start = start_with("seats", tie(1, 1, 1, remark="Aisle") | tie(2, 2, 2, remark="Window"))
    free = {"changed": "seats", "values": {"remark": {"any": True}}}
    world = world_of({"removed": "seats[1]"}, allow=[free], rows=start.rows, tables=start.tables)
    with pytest.raises(BadInput, match="overwritten"):
        WebJudge(world)


def test_a_record_that_was_made_again_fails_on_its_time_alone():
    start = start_with("seats", {})
    goal = Proposed(take(RENAMED, "Edges", start=start))
    again = {"talks[2]": None, "talks[3]": {"id": 3, "title": "Queues", "created_at": TODAY}}
    end = take(RENAMED | again, start=start).end
    [error] = WebJudge(goal.world).verdict_on_file(end.to_bytes()).errors
    assert error.aspect == "created_at"


def test_a_tie_is_named_by_the_records_that_it_ties():
    goal = Proposed(take({"seats[1]": None}, start=SEATS))
    assert 'seats[1] ("Caches, Ida Roth")' in goal.draft.changes()[0]


@pytest.mark.parametrize(
    ("fields", "prompt", "may_swap"),
    [
        (["Speaker", "Cospeaker"], "Ida Roth gives Caches, with Max Roth as co-speaker.", False),
        (["Speaker 1", "Speaker 2"], "Ida Roth and Max Roth are the speakers of Caches.", True),
        (["Guest", "Another guest"], "Add Ida Roth and Max Roth as guests.", True),
    ],
)
def test_rows_keep_the_order_that_shows_which_field_each_came_from(fields, prompt, may_swap):
    rows = tie(1, 1, 1, position=1) | tie(2, 1, 2, position=2)
    moves = [
        Move(name="select", params={"ref": field, "option": name})
        for field, name in zip(fields, ["Ida Roth", "Max Roth"], strict=True)
    ]
    first = replace(take(rows, start=start_with("seats", {})), moves=moves, saves=[set(rows)])
    goal = Proposed(first, prompt=prompt)
    assert goal.passes(tie(1, 1, 2, position=1) | tie(2, 1, 1, position=2)) == may_swap


@pytest.mark.parametrize(("field", "passes"), [("Tags (with commas)", True), ("Title", False)])
def test_a_corrected_tag_may_stay_if_the_saved_form_has_a_field_for_tags(field, passes):
    first = take(RENAMED, "Edges", start=SEATS)
    goal = Proposed(first, replay=replace(first, text_fields=[field]))
    assert goal.passes(RENAMED | {"tags[2]": {"id": 2, "name": "wbe"}}) == passes
    assert not goal.passes(RENAMED | {"tags[2]": {"id": 2, "name": "web"}})


def test_a_wrong_move_may_be_put_right():
    person = LINKS["person"]
    links = {"talk": LINKS["talk"], "from_host": person, "to_host": person}
    hosted = {"talks[1]": RECORDS["talks[1]"] | {"host": 1}, "people[3]": {"id": 3, "name": "Zoe"}}
    tables = SEATS.tables | {
        "talks": NUMBERED.model_copy(update={"links": {"host": person}}),
        "talk_moves": NUMBERED.model_copy(update={"links": links}),
    }

    def moved(*hosts):
        return {"talks[1]": hosted["talks[1]"] | {"host": hosts[-1]}} | {
            f"talk_moves[{id}]": {"id": id, "talk": 1, "from_host": old, "to_host": new}
            for id, (old, new) in enumerate(pairwise(hosts), 1)
        }

    goal = Proposed(take(moved(1, 2), start=Snapshot(tables=tables, rows=RECORDS | hosted)))
    assert goal.passes(moved(1, 3, 2))
    assert not goal.passes(moved(1, 2, 3))


def test_a_move_that_the_take_never_made_may_be_taken_back():
    start = start_with("talk_moves", {})
    columns = ["talk", "person", "from_title", "to_title", "moved_at"]
    goal = Proposed(take(RENAMED, start=start), facts=AppFacts(columns={"talk_moves": columns}))
    assert goal.passes(RENAMED | tie(1, 2, 1, "talk_moves", to_title="Queues", moved_at=TODAY))


@pytest.mark.parametrize("talk", [1, 2])
def test_a_list_may_be_renumbered_but_not_reordered(talk):
    start = start_with("seats", {"people[3]": {"id": 3, "name": "Zoe"}})
    listed = tie(1, 1, 1, position=1) | tie(2, 1, 2, position=2) | tie(3, talk, 3, position=3)
    goal = Proposed(take({"seats[1]": None}, start=replace(start, rows=start.rows | listed)))
    gone = dict.fromkeys(listed)
    assert goal.passes(gone | tie(4, 1, 2, position=1) | tie(5, talk, 3, position=2))
    assert not goal.passes(gone | tie(4, talk, 3, position=1) | tie(5, 1, 2, position=2))
    assert not goal.passes({"seats[1]": None} | tie(2, 1, 2, position=3))


@pytest.mark.parametrize(("prompt", "may_split"), [("Add 3.", True), ("Add 3 in one line.", False)])
def test_a_quantity_may_be_split_over_lines(prompt, may_split):
    def lines(*amounts, person=1):
        rows = (tie(id, 1, person, qty=one, total=one * 5) for id, one in enumerate(amounts, 1))
        return {id: row for one in rows for id, row in one.items()}

    goal = Proposed(take(lines(3), "3", start=start_with("seats", {})), prompt=prompt)
    assert goal.passes(lines(1, 2)) == may_split
    for wrong in lines(3, 3), lines(1, 1), lines(1, 2, person=2) | lines(1):
        assert not goal.passes(wrong)
