"""What each save leaves behind ties a task to no route, and content that looks like it is kept."""

from dataclasses import replace
from itertools import pairwise

import pytest

from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.authoring.takes import Effect
from practonaut.kinds.web.rows.model import Link
from practonaut.kinds.web.tasks.fairness import ungiven_values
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

TEA = edited("note[1]", body="Tea")


def counted(column):
    rows = edited("note[1]", **{column: 1}) | edited("note[2]", **{column: 1})
    return replace(START, rows={**START.rows, **rows})


def with_history(table):
    return replace(START, tables={**START.tables, table: OF_A_NOTE})


def history(table, *changes):
    rows = (dict(zip(("field", "old", "new"), one, strict=False)) for one in changes)
    return {f"{table}[{id}]": {"id": id, "note": 1, **row} for id, row in enumerate(rows, 1)}


@pytest.mark.parametrize("column", ["version", "lock_version", "rev", "rowVersion", "edit_count"])
def test_a_counter_of_saves_is_free_in_every_row_and_proposed_for_the_profile(column):
    def saved(id, count, **values):
        return edited(id, **values, **{column: count})

    goal = Proposed(take(saved("note[1]", 2, body="Tea"), "Tea", start=counted(column)))
    assert goal.passes(saved("note[1]", 3, body="Tea") | saved("note[2]", 2))
    assert not goal.passes(saved("note[1]", 2))
    assert not goal.passes(saved("note[1]", 2, body="Tea") | saved("note[2]", 2, body="Tea"))
    assert goal.proposal.profile.ignore_columns == {f"note.{column}"}


@pytest.mark.parametrize("first", [0, 1])
def test_a_new_row_may_be_saved_again(first):
    assert Proposed(take(note(lock_version=first), "Plan")).passes(note(lock_version=2))


@pytest.mark.parametrize("again", [None, note(version=1), note(version=1) | note(4, version=1)])
def test_a_version_that_no_save_raises_must_keep_its_default_in_a_new_row(again):
    facts = AppFacts(saved_again=again and take(again))
    goal = Proposed(take(note(version=1), "Plan"), facts=facts)
    assert not goal.passes(note(version=2))
    assert goal.proposal.may_count_saves
    assert "ignore_columns" in goal.proposal.notes[-1]


def test_a_version_is_a_counter_in_a_table_whose_rows_are_edited_in_place():
    goal = Proposed(take(note(version=1), "Plan"), facts=AppFacts(columns={"note": ["updated_at"]}))
    assert goal.passes(note(version=2))


@pytest.mark.parametrize(("stamps", "passes"), [(["updated_at"], True), ([], False)])
def test_an_idle_save_may_raise_a_version_that_the_take_left_alone(stamps, passes):
    job = {"comment[1]": None}
    goal = Proposed(take(job, start=counted("version")), facts=AppFacts(columns={"note": stamps}))
    assert goal.passes(job | edited("note[2]", version=2)) == passes


def test_a_version_that_rises_with_another_save_is_free_in_a_new_row():
    facts = AppFacts(saved_again=take(note(version=2)))
    goal = Proposed(take(note(version=1), "Plan"), facts=facts)
    assert goal.passes(note(version=5) | edited("note[2]", version=1))


def test_who_saved_last_is_free_but_an_owner_is_not():
    goal = Proposed(take(edited("note[1]", body="Tea", updated_by=7, owner=7), "Tea"))
    right = edited("note[1]", body="Tea", updated_by=7, owner=7)
    assert goal.passes(right | edited("note[2]", updated_by=7))
    assert not goal.passes(right | edited("note[2]", updated_by=7, body="Tea"))
    assert not goal.passes(right | edited("note[2]", owner=7))
    assert not goal.passes(edited("note[1]", body="Tea", updated_by=7))


def test_a_stamp_that_is_free_in_every_row_is_not_allowed_again_for_one():
    right = TEA | edited("note[2]", updated_by=7)
    goal = Proposed(take(right, "Tea"))
    assert goal.proposal.allow == [{"changed": "note", "values": {"updated_by": {"any": True}}}]


def test_an_editor_who_was_chosen_is_asked_for_and_guarded():
    by_a_tag = NUMBERED.model_copy(update={"links": {"changed_by": Link(table="tag", column="id")}})
    start = replace(START, tables={**START.tables, "note": by_a_tag})
    right = edited("note[1]", body="Tea", changed_by=1)
    chosen = Move(name="select", params={"ref": "Who", "option": "home"})
    goal = Proposed(replace(take(right, start=start), moves=[chosen]))
    assert not goal.passes(TEA)
    assert not goal.passes(right | edited("note[2]", changed_by=1))


def rows_in(table, *rows):
    return {f"{table}[{id}]": {"id": id, "note": 1, **row} for id, row in enumerate(rows, 1)}


def test_rows_with_an_old_and_a_new_value_are_allowed_whatever_they_are_called():
    def saved(*steps, **more):
        return rows_in("verlauf", *({"alt": old, "neu": new, **more} for old, new in steps))

    goal = Proposed(take(TEA | saved(("Milk", "Tea")), "Tea", start=with_history("verlauf")))
    assert goal.passes(TEA | saved(("Milk", "Tae"), ("Tae", "Tea")))
    assert not goal.passes(saved(("Milk", "Tea")))
    assert not goal.passes(TEA | saved(("Milk", "Tea"), remark="Hi"))
    assert not goal.passes(TEA | saved(("Milk", "Tea")) | edited("note[2]", body="Tea"))
    detour = take(TEA | saved(("Milk", "Tee"), ("Tee", "Tea")), "Tee", "Tea", start=goal.start)
    assert Proposed(*goal.draft.takes, detour).passes(TEA | saved(("Milk", "T"), ("T", "Tea")))


@pytest.mark.parametrize(
    "row",
    [
        {"text": "Tea"},
        {"alt": "Milk", "neu": "Tea", "amount": 5000},
        {"alt": "Milk", "neu": "Tea", "why": "Cheaper"},
    ],
)
def test_a_row_that_says_more_or_less_than_old_and_new_is_content(row):
    start = with_history("entry")
    goal = Proposed(take(TEA | rows_in("entry", row), "Tea", "Cheaper", start=start))
    assert not goal.passes(TEA)
    assert not goal.passes(TEA | rows_in("entry", row, row))


@pytest.mark.parametrize(("table", "passes"), [("price_history", True), ("price_requests", False)])
def test_a_new_record_may_be_corrected_in_a_history_that_the_take_left_empty(table, passes):
    facts = AppFacts(columns={table: ["note", "old_cents", "new_cents", "comment"]})
    goal = Proposed(take(note(cents=3150), "31.50", start=with_history(table)), facts=facts)
    fixed = {"note": 3, "old_cents": 315, "new_cents": 3150}
    assert goal.passes(note(cents=3150) | rows_in(table, fixed)) == passes
    assert not goal.passes(note(cents=3150) | rows_in(table, fixed | {"comment": "Hi"}))


def moved(*states, table="state_changes"):
    steps = ({"note": 3, "from_state": old, "to_state": new} for old, new in pairwise(states))
    return note(state=states[-1]) | rows_in(table, *steps)


def test_the_history_of_a_new_record_is_allowed_and_its_last_value_is_asked_for():
    first = take(moved("draft", "ready"), "Plan", "ready", start=with_history("state_changes"))
    goal = Proposed(first)
    assert goal.passes(moved("draft", "late", "ready"))
    assert not goal.passes(moved("draft"))
    assert not goal.passes(moved("draft", "ready", "late"))
    assert not goal.passes(moved("draft", "ready") | note(state="draft"))
    assert not goal.passes(moved("draft", "ready") | edited("note[2]", state="ready"))


@pytest.mark.parametrize(
    ("table", "states", "typed", "prompt"),
    [
        ("state_changes", ("draft", "late", "ready"), [], "Do it."),
        ("state_changes", ("draft", "ready"), ["draft"], "Do it."),
        ("state_changes", ("draft", "ready"), [], "Add it as a draft first."),
        ("state_changes", (1000, 1200), ["10.00", "12.00"], "Do it."),
        ("transfers", ("draft", "ready"), [], "Do it."),
        ("mail_history", ("draft", "ready"), [], "Do it."),
    ],
)
def test_steps_of_a_new_record_that_may_be_the_job_are_asked_for(table, states, typed, prompt):
    first = take(moved(*states, table=table), "Plan", *typed, start=with_history(table))
    assert not Proposed(first, prompt=prompt).passes(note(state=states[-1]))


@pytest.mark.parametrize(
    ("prompt", "with_a_comment", "is_asked"),
    [
        ("Remove the comment.", True, False),
        ("Remove the comment from the notes that are open.", True, False),
        ("Remove the comment.", False, False),
        ("Remove the comment. Set the note to open and back.", False, True),
    ],
)
def test_a_state_that_a_record_passes_through_counts_only_if_it_is_asked_for(
    prompt, with_a_comment, is_asked
):
    steps = [{"old_state": "held", "new_state": "open"}, {"old_state": "open", "new_state": "held"}]
    start = replace(
        with_history("state_history"), rows=START.rows | edited("note[1]", state="held")
    )
    job = {"comment[1]": None}
    written = {"state_history[1]", "note[1]", *(job if with_a_comment else ())}
    effect = Effect(Move(name="click", params={"ref": "Save"}), frozenset(written), NOW)
    first = replace(take(job | rows_in("state_history", *steps), start=start), effects=[effect])
    assert Proposed(first, prompt=prompt).passes(job) != is_asked


def test_a_slug_may_keep_a_typo_unless_it_was_meant():
    def accepts_a_typo(*typed, prompt="Do it.", start=START):
        first = take(note(title="Clay pot", handle="clay-pot"), "Clay pot", *typed, start=start)
        return Proposed(first, prompt=prompt).passes(note(title="Clay pot", handle="clay-pto"))

    assert accepts_a_typo()
    assert not accepts_a_typo("clay-pot")
    assert not accepts_a_typo(prompt="Put it at clay-pot.")
    assert not accepts_a_typo(start=replace(START, rows=edited("note[1]", handle="clay-pot")))


def test_a_counter_is_free_though_its_number_was_typed_for_another_column():
    first = take(edited("note[1]", body=2, version=2), "2", start=counted("version"))
    assert Proposed(first).passes(edited("note[1]", body=2, version=3))


@pytest.mark.parametrize(
    ("name", "params", "prompt"),
    [
        ("fill", {"ref": "Release", "text": "2"}, "Do it."),
        ("select", {"ref": "Release", "option": "v2"}, "Do it."),
        ("click", {"ref": "Raise version"}, "Do it."),
        ("click", {"ref": "Plus"}, "Raise the version."),
    ],
)
def test_a_version_that_the_author_meant_is_asked_for_and_guarded(name, params, prompt):
    right = edited("note[1]", body="Tea", version=2)
    first = replace(take(right, start=counted("version")), moves=[Move(name=name, params=params)])
    goal = Proposed(first, prompt=prompt)
    assert not goal.passes(edited("note[1]", body="Tea", version=3))
    assert not goal.passes(right | edited("note[2]", version=2))
    assert not goal.proposal.profile.lines()


@pytest.mark.parametrize("table", ["note_history", "note_changes", "note_events", "activities"])
def test_a_history_allows_other_routes_but_no_stray_comment(table):
    change = ("body", "Milk", "Tea")
    first = take(TEA | history(table, change), "Tea", start=with_history(table))
    goal = Proposed(first, facts=AppFacts(columns={"note": ["comment"]}))
    assert goal.passes(TEA | history(table, ("body", "Milk", "Tae"), ("body", "Tae", "Tea")))
    assert goal.passes(TEA | history(table, ("deleted",), ("restored",), change))
    assert not goal.passes(history(table, change))
    for stray in (("comment", None, "Hi"), ("update", None, "Hi"), ("liked",), ("closed",)):
        assert not goal.passes(TEA | history(table, change, stray))
    assert not goal.proposal.profile.ignore_tables


def test_a_new_record_may_be_corrected_though_its_history_only_says_that_it_was_created():
    first = take(note() | history("history", ("created",)), start=with_history("history"))
    goal = Proposed(first, facts=AppFacts(columns={"history": ["field", "old", "new"]}))
    assert goal.passes(note() | history("history", ("created",), ("title", "Pnal", "Plan")))


@pytest.mark.parametrize("content", [("comment", None, "Done"), ("approved",), ("closed",)])
def test_content_in_a_history_is_asked_for_once(content):
    def saved(*changes):
        return TEA | history("note_change", ("body", "Milk", "Tea"), *changes)

    goal = Proposed(take(saved(content), "Tea", "Done", start=with_history("note_change")))
    assert goal.passes(saved(("title", "Shop", "X"), ("title", "X", "Shop"), content))
    assert not goal.passes(saved())
    assert not goal.passes(saved(content, content))


def test_a_row_that_groups_the_changes_of_a_save_is_allowed_without_a_remark():
    def saved(count, **remark):
        rows = dict(TEA)
        for id in range(1, count + 1):
            rows[f"journals[{id}]"] = {"id": id, "note": 1, **remark}
            detail = {"id": id, "journal_id": id, "prop_key": "body", "value": "Tea"}
            rows[f"journal_details[{id}]"] = detail
        return rows

    tables = {**START.tables, "journals": OF_A_NOTE, "journal_details": NUMBERED}
    goal = Proposed(take(saved(1), "Tea", start=replace(START, tables=tables)))
    assert goal.passes(saved(2))
    assert not goal.passes(saved(1, notes="Hi"))


def test_the_size_of_an_upload_is_asked_for_only_if_its_text_is_not():
    def proposed(changes):
        upload = Move(name="upload", params={"ref": "File", "name": "a.txt", "text": "Tea"})
        return Proposed(replace(take(changes), moves=[upload]))

    goal = proposed(note(size=3, body="Tea"))
    assert goal.passes(note(size=4, body="Tea"))
    assert not goal.passes(note(size=3, body="Tee"))
    assert not proposed(note(size=3)).passes(note(size=4))


@pytest.mark.parametrize(
    ("stored", "warned"),
    [({"cents": 3150, "stock": 37}, []), ({"cents": 3151, "stock": 30}, ["3151", "30"])],
)
def test_cents_and_a_booked_stock_count_as_given(stored, warned):
    start = replace(START, rows={**START.rows, **edited("note[1]", stock=44)})
    changes = note(cents=stored["cents"], sold=-7) | edited("note[1]", stock=stored["stock"])
    goal = Proposed(take(changes, start=start), prompt="Plan to sell 7 at 31.50.")
    assert [one.value for one in ungiven_values(goal.world, "en")] == warned


@pytest.mark.parametrize(("price", "count"), [("25 EUR", 0), ("€25", 0), ("25 hours", 1)])
def test_a_whole_amount_of_money_gives_its_cents(price, count):
    goal = Proposed(take(note(cents=2500)), prompt=f"Plan for {price}.")
    assert len(ungiven_values(goal.world, "en")) == count


@pytest.mark.parametrize(("prompt", "count"), [("Close it.", 0), ("Finish it.", 1)])
def test_a_verb_gives_the_status_that_is_named_after_it(prompt, count):
    goal = Proposed(take(edited("note[1]", status="closed")), prompt=prompt)
    assert len(ungiven_values(goal.world, "en")) == count


@pytest.mark.parametrize(
    ("verb", "status"),
    [("Cancel", "cancelled"), ("Ship", "SHIPPED"), ("Deny", "denied"), ("Pay", "paid")],
)
def test_a_verb_gives_its_status_however_that_is_spelt(verb, status):
    goal = Proposed(take(edited("note[1]", status=status)), prompt=f"{verb} it.")
    assert not ungiven_values(goal.world, "en")
