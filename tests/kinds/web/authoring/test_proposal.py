"""Each proposed goal is put to the checker, with a right and a wrong end."""

import json
import tomllib

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.contract.authoring import Choices, Leeway
from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.authoring.drafts import Draft, messages_in
from practonaut.kinds.web.authoring.noise import profile_for_idle_changes
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.dating import world_at
from practonaut.kinds.web.rows.model import Link, Snapshot, Table
from practonaut.kinds.web.rows.profile import Profile
from practonaut.services.checker.kinds.web.judge import WebJudge
from practonaut.worlds.formats import Move
from tests.kinds.web.rows.state import reader_of, run_sql

NOW = 1_800_000_000
NUMBERED = Table(key=("id",), generated=("id",))
OF_A_NOTE = NUMBERED.model_copy(update={"links": {"note": Link(table="note", column="id")}})
START = Snapshot(
    Profile(derived=["note.slug"]),
    {"note": NUMBERED, "comment": OF_A_NOTE, "tag": OF_A_NOTE, "pref": Table(key=("name",))},
    {
        "note[1]": {"id": 1, "title": "Shop", "body": "Milk", "slug": "shop"},
        "note[2]": {"id": 2, "title": "Call", "body": "Ada", "slug": "call"},
        "comment[1]": {"id": 1, "note": 1, "text": "Yes"},
        "comment[2]": {"id": 2, "note": 1, "text": "No"},
        "comment[3]": {"id": 3, "note": 2, "text": "Yes"},
        "tag[1]": {"id": 1, "note": 1, "name": "home"},
        "pref[theme]": {"name": "theme", "value": "light"},
    },
)


def note(id=3, **values):
    return {f"note[{id}]": {"id": id, "title": "Plan", **values}}


def edited(id, **values):
    return {id: START.rows[id] | values}


def take(changes, *typed, start=START, answer=None):
    moves = [Move(name="fill", params={"ref": "Field", "text": text}) for text in typed]
    return Take("s1", start, changes, moves, answer, NOW)


def changes_between(start, end):
    rows = dict.fromkeys(start.rows) | dict(end.rows)
    return {id: row for id, row in rows.items() if row != start.rows.get(id)}


class Proposed:
    def __init__(self, *takes, replay=None, prompt="Do it.", choices=(), facts=None, **leeway):
        self.start = takes[0].start
        chosen = Choices("job", "Job", prompt, leeway=Leeway(**leeway), **dict(choices))
        self.draft = Draft(
            "notes", self.start.to_bytes(), takes, chosen, replay, facts or AppFacts()
        )
        self.proposal = self.draft.proposal()
        self.world = self.draft.world(self.proposal)
        self.conditions = json.loads(self.world.row_goal)["conditions"]
        if not self.world.hide_conditions:
            assert all(self.passes(one.changes, one.time) for one in takes)

    def passes(self, changes, time=NOW):
        end = take(changes, start=self.start).end
        return WebJudge(world_at(self.world, [time])).verdict_on_file(end.to_bytes()).passed


def test_new_rows_are_named_and_linked_without_their_ids():
    def with_comment(id, on):
        return note(id, slug=f"s{id}") | {"comment[9]": {"id": 9, "note": on, "text": "Hi"}}

    goal = Proposed(take(with_comment(3, on=3), "Plan", "Hi"))
    assert goal.passes(with_comment(7, on=7))
    assert not goal.passes(with_comment(7, on=1))
    assert goal.draft.changes()[1] == 'A row is added to comment, with note 3 and text "Hi".'


def test_a_start_row_is_named_by_what_it_holds():
    goal = Proposed(take(edited("comment[3]", text="@ada") | edited("pref[theme]", value="dark")))
    assert goal.conditions == [
        {
            "id": "c1",
            "changed": "comment",
            "where": {"text": "Yes", "note": {"row": "note", "where": {"title": "Call"}}},
            "values": {"text": {"is": "@ada"}},
        },
        {"id": "c2", "changed": "pref[theme]", "values": {"value": "dark"}},
    ]


def test_a_start_row_is_not_named_by_what_another_seeding_would_change():
    made_up = {"created_at": "2027-01-04 16:04:33", "ends_on": "2027-06-15", "api_key": "k1"}
    rows = {
        "plan[1]": {"id": 1, **made_up, "tier": "gold"},
        "plan[2]": {"id": 2, "tier": "free"},
    }
    first = take({"plan[1]": rows["plan[1]"] | {"seats": 8}}, start=Snapshot(rows=rows))
    assert Proposed(first).conditions[0]["where"] == {"tier": "gold"}


def test_takes_that_change_and_remove_the_same_row_are_refused():
    shared = edited("note[2]", body="Tea")
    moved = shared | edited("tag[1]", note=2)
    made_again = shared | {"tag[1]": None, "tag[2]": {"id": 2, "note": 2, "name": "home"}}
    with pytest.raises(BadInput, match="different things to the same row"):
        Proposed(take(moved), take(made_again))


def test_rows_that_go_with_their_owner_share_a_condition():
    gone = dict.fromkeys(["comment[1]", "comment[2]", "note[1]", "tag[1]"])
    goal = Proposed(take(gone))
    assert [one["removed"] for one in goal.conditions] == ["comment", "note", "tag"]
    assert not goal.passes(gone | {"comment[3]": None})


def test_a_row_that_the_app_only_wrote_anew_is_not_asked_for():
    rewritten = {"tag[1]": None, "tag[2]": {"id": 2, "note": 1, "name": "home"}}
    goal = Proposed(take(edited("note[1]", body="Tea") | rewritten))
    assert goal.passes(edited("note[1]", body="Tea"))


@pytest.mark.parametrize(
    "now", [NOW * 10**6, "2027-01-15", "2027-01-15 08:00:01", "20270115080001123"]
)
def test_the_time_of_the_take_is_free_and_proposed_for_the_profile(now):
    goal = Proposed(take(note(created_at=now, due="2031-05-06"), "Plan"))
    assert goal.passes(note(created_at="later", due="2031-05-06"))
    assert not goal.passes(note(created_at=now, due="2031-05-07"))
    assert not goal.proposal.profile.lines()


def test_a_date_that_was_typed_is_asked_for_even_if_it_is_today():
    goal = Proposed(take(note(due="2027-01-15"), "2027-01-15"))
    assert not goal.passes(note(due="2027-01-16"))


def test_a_replay_frees_a_random_key_but_not_the_typed_text_beside_it():
    def saved(key, text="Buy tea"):
        return note(token=key, body=f'<p key="{key}">{text}</p>')

    goal = Proposed(take(saved("a1"), "Buy tea"), replay=take(saved("b2"), "Buy tea"))
    assert goal.passes(saved("c3"))
    assert not goal.passes(saved("c3", "Buy milk"))
    assert not goal.passes(saved("c3") | note(body="<p>Buy tea</p>"))
    assert not goal.proposal.profile.lines()


def test_a_second_take_shows_what_is_incidental():
    first = take(note(colour="red") | edited("pref[theme]", value="dark"), "Plan")
    goal = Proposed(first, take(note(4, colour="blue"), "Plan"))
    assert goal.passes(note(colour="green"))
    assert not goal.passes(note() | edited("pref[theme]", value="pink"))
    assert not goal.passes(note(title="Other"))
    assert len(goal.proposal.notes) == 2


def test_texts_that_two_takes_typed_are_alternatives_and_not_free():
    goal = Proposed(take(note(body="One"), "One"), take(note(body="Two"), "Two"))
    assert not goal.passes(note(body="Three"))


def test_typed_text_in_only_one_take_is_allowed_only_if_the_author_says_so():
    stray = {"comment[9]": {"id": 9, "note": 2, "text": "Stray"}}
    takes = take(note(), "Plan"), take(note() | stray, "Plan", "Stray")
    with pytest.raises(BadInput, match=r"Stray.*make the condition c2 optional"):
        Proposed(*takes)
    assert Proposed(*takes, optional=("c2",)).passes(note() | stray)


def test_a_change_that_the_replay_does_not_make_is_no_task():
    with pytest.raises(BadInput, match="fresh session"):
        Proposed(take(note()), replay=take({}))


def test_a_log_may_grow_unless_it_holds_typed_text():
    logged = {"audit_log[1]": {"id": 1, "path": "/new"}}
    assert Proposed(take(note() | logged, "Plan")).passes(note())
    assert not Proposed(take(note() | logged, "/new")).passes(note())


def test_a_table_that_copies_each_version_does_not_tie_the_task_to_one_route():
    def saved(*titles):
        rows = note(title=titles[-1])
        for number, title in enumerate(titles, 1):
            rows[f"note_version[{number}]"] = {"id": 3, "title": title, "commit_id": number}
            rows[f"commit[{number}]"] = {"id": number}
        return rows

    versions = Table(key=("commit_id",), links={"commit_id": Link(table="commit", column="id")})
    tables = {**START.tables, "note_version": versions, "commit": NUMBERED}
    start = Snapshot(START.profile, tables, START.rows)
    goal = Proposed(take(saved("Plan"), "Plan", start=start))
    assert goal.passes(saved("Pnal", "Plan"))
    assert not goal.passes(saved("Plan", "Pnal"))
    assert goal.proposal.profile.ignore_tables == {"note_version", "commit"}


def test_an_app_that_renumbers_its_rows_is_asked_for_a_steady_key():
    closed_up = {"note[1]": START.rows["note[2]"] | {"id": 1}, "note[2]": None}
    with pytest.raises(BadInput, match=r'keys = { "note" = \["title"\] }'):
        Proposed(take(closed_up))


def test_versions_that_are_records_of_their_own_are_asked_for():
    released = {"note_version[1]": {"id": 1, "number": "2.0"}}
    assert not Proposed(take(note() | released, "Plan", "2.0")).passes(note())


def test_an_undeclared_link_to_a_new_row_is_followed_and_proposed():
    def voted(id):
        return note(id) | {"vote[1]": {"id": 1, "note_id": id}}

    goal = Proposed(take(voted(3)))
    assert goal.passes(voted(8))
    assert goal.proposal.profile.links == {"vote.note_id": "note.id"}


@pytest.mark.parametrize(
    ("leeway", "right", "wrong"),
    [
        ({"free": ("title",)}, {"title": "Any"}, {"body": "Stray"}),
        ({"free": ("note.body",)}, {"body": "Any"}, {"title": "Other"}),
        ({"filled": ("c1.title",)}, {"title": "Any"}, {"title": None}),
        ({"ignore_case": ("title",)}, {"title": "PLAN"}, {"title": "Plans"}),
        ({"contains": (("title", "Plan"),)}, {"title": "A Plan B"}, {"title": "Planet"}),
        ({"lacks": (("title", "old"),)}, {"title": "Bold"}, {"title": "The old plan"}),
        ({"alternatives": (("title", "Plot"),)}, {"title": "Plot"}, {"title": "plot"}),
    ],
)
def test_the_author_may_ask_for_less(leeway, right, wrong):
    goal = Proposed(take(note(), "Plan"), **leeway)
    assert goal.passes(note(**right))
    assert not goal.passes(note(**wrong))


def test_a_link_that_no_row_uses_yet_can_be_freed():
    start = Snapshot(tables={"note": NUMBERED, "tag": OF_A_NOTE}, rows=note(1) | note(2))
    tag = {"id": 1, "name": "home"}
    goal = Proposed(take({"tag[1]": tag}, start=start), free=("tag.note",))
    assert goal.passes({"tag[1]": tag | {"note": 1}})


@pytest.mark.parametrize(
    ("leeway", "cause"),
    [
        ({"free": ("titel",)}, 'Did you mean "title"'),
        ({"optional": ("c7",)}, "c7"),
        ({"contains": (("title", "Zebra"),)}, "Zebra"),
        ({"contains": (("title", "Pla"),)}, '"Pla" as whole words'),
        ({"optional": ("note",)}, "nothing to ask for"),
    ],
)
def test_a_choice_that_fits_nothing_or_leaves_nothing_is_refused(leeway, cause):
    with pytest.raises(BadInput, match=cause):
        Proposed(take(note()), **leeway)


@pytest.mark.parametrize(
    ("given", "choices", "condition"),
    [
        (None, {"answers": ("12",)}, {"answer": 12}),
        (None, {"answers": ("12.50",)}, {"answer": 12.5}),
        (None, {"answers": ("3.10",), "text_answer": True}, {"answer": "3.10"}),
        (None, {"answers": ("007", "@ada")}, {"answer": ["007", {"is": "@ada"}]}),
        ("Room 204", {}, {"answer": "Room 204"}),
        (None, {"impossible": True}, {"impossible": True}),
        ("cannot be done", {}, {"impossible": True}),
    ],
)
def test_an_answer_comes_from_the_author_or_the_take_and_hides_the_goal(given, choices, condition):
    goal = Proposed(take({}, answer=given), choices=choices)
    assert goal.conditions == [{"id": "answer", **condition}]
    assert goal.world.hide_conditions


def test_rows_that_are_picked_by_their_values_share_one_condition():
    hidden = edited("comment[1]", text="-") | edited("comment[3]", text="-")
    goal = Proposed(take(hidden), choices={"each": (("comment.text", "Yes"),)})
    where = {"text": "Yes"}
    assert goal.conditions == [
        {"id": "c1", "changed": "comment", "where": where, "each": True, "values": {"text": "-"}}
    ]
    assert not goal.passes(edited("comment[1]", text="-"))
    choices = {"each": (("note", "1"),), "unless": (("text", "No"),)}
    [removal] = Proposed(take({"comment[1]": None}), choices=choices).conditions
    assert removal["where"] == {"note": "1", "text": {"lacks": ["No"]}}


@pytest.mark.parametrize(
    ("changes", "each", "cause"),
    [
        (edited("comment[1]", text="-"), ("txt", "Yes"), "Check their columns"),
        (edited("comment[1]", text="-"), ("text", "Yes"), r"comment\[3\] has the values"),
        (edited("comment[1]", text="-") | {"comment[3]": None}, ("text", "Yes"), "end alike"),
    ],
)
def test_values_that_do_not_pick_just_the_rows_of_the_take_are_refused(changes, each, cause):
    with pytest.raises(BadInput, match=cause):
        Proposed(take(changes), choices={"each": (each,)})


def test_a_task_that_cannot_be_done_changes_nothing():
    with pytest.raises(BadInput, match="must change nothing"):
        Proposed(take(note()), choices={"impossible": True})


@pytest.mark.parametrize("has_ids", [True, False])
def test_removing_the_first_item_of_a_list_is_one_condition(tmp_path, has_ids):
    def stored(titles):
        items = [{"title": title, "id": f"k{title}" if has_ids else None} for title in titles]
        browser = {"localStorage": {"todos": json.dumps(items)}}
        return reader_of(tmp_path, {"browser": True}).snapshot(browser)

    start = stored("ABCD")
    goal = Proposed(take(changes_between(start, stored("BCD")), start=start))
    assert goal.conditions == [
        {"id": "c1", "removed": "localStorage.todos", "where": {"title": "A"}}
    ]
    assert not goal.passes(changes_between(start, stored("BDC")))


@pytest.mark.parametrize(("store", "order_counts"), [("browser", False), ("sql", True)])
def test_the_order_of_new_items_counts_only_within_a_record(tmp_path, store, order_counts):
    def stored(titles):
        text = json.dumps({"items": [{"title": title, "id": f"k{title}"} for title in titles]})
        if store == "browser":
            return reader_of(tmp_path, {"browser": True}).snapshot({"localStorage": {"app": text}})
        table = "CREATE TABLE IF NOT EXISTS page (id INTEGER PRIMARY KEY, body)"
        run_sql(tmp_path, f"{table}; REPLACE INTO page VALUES (1, '{text}');")
        return reader_of(tmp_path).snapshot()

    start = stored("A")
    goal = Proposed(take(changes_between(start, stored("ABC")), start=start))
    assert goal.passes(changes_between(start, stored("ACB"))) != order_counts


def test_what_idle_browsing_wrote_is_proposed_as_a_profile():
    changes = edited("note[1]", views=2) | edited("pref[theme]", value="x") | {"hit[1]": {"id": 1}}
    lines = profile_for_idle_changes(START, {id: json.dumps(row) for id, row in changes.items()})
    assert Profile(**tomllib.loads("\n".join(lines))) == Profile(
        ignore_tables=["hit"],
        ignore_columns=["note.views"],
        ignore_rows=[{"table": "pref", "where": {"name": "theme"}}],
    )


def test_both_languages_have_every_sentence():
    for table in ("note", "problem", "phrase"):
        assert messages_in("de").table(table).keys() == messages_in("en").table(table).keys()
