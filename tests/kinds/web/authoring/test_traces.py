"""What an app writes by itself: which of it a goal asks for, and which it lets pass."""

from dataclasses import replace

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import NOW, START, Proposed, edited, note, take

TIME = "2027-01-15 08:00:01"
LATER = "2027-01-15 08:20:00"


def start_with(id, **values):
    return replace(START, rows={**START.rows, **edited(id, **values)})


def logged(*texts, **values):
    rows = ({"id": id, "what": text, **values} for id, text in enumerate(texts, 1))
    return {f"audit_log[{row['id']}]": row for row in rows}


@pytest.mark.parametrize("other", [{}, {"body": "Tea"}])
@pytest.mark.parametrize("column", ["deleted_at", "paid_at", "password_changed_at"])
def test_a_time_that_was_empty_must_be_set_and_is_not_proposed_for_the_profile(column, other):
    goal = Proposed(take(edited("note[1]", **other, **{column: TIME})))
    right = edited("note[1]", **other, **{column: LATER})
    assert goal.passes(right)
    assert not goal.passes(edited("note[1]", **other))
    assert not goal.passes(right | edited("note[2]", **{column: LATER}))
    assert not goal.proposal.profile.lines()


def test_a_time_that_was_zero_must_be_set():
    goal = Proposed(
        take(edited("note[1]", body="Tea", done=NOW), start=start_with("note[1]", done=0))
    )
    assert goal.passes(edited("note[1]", body="Tea", done=NOW + 60))
    assert not goal.passes(edited("note[1]", body="Tea", done=0))


def test_a_new_row_must_have_its_time_but_not_its_stamps():
    goal = Proposed(take(note(paid_at=TIME, updated_at=TIME), "Plan"))
    assert goal.passes(note(paid_at=LATER))
    assert not goal.passes(note(updated_at=LATER))
    assert goal.proposal.profile.ignore_columns == {"*.updated_at"}


def test_a_time_that_was_emptied_must_be_empty():
    start = start_with("note[1]", paid_at="2020-01-01")
    goal = Proposed(take(edited("note[1]", body="Tea"), start=start))
    assert not goal.passes(edited("note[1]", body="Tea", paid_at=LATER))


def test_a_time_that_was_only_renewed_must_be_renewed():
    start = start_with("note[1]", paid_at="2020-01-01")
    goal = Proposed(take(note() | edited("note[1]", paid_at=TIME), start=start))
    assert goal.passes(note() | edited("note[1]", paid_at=LATER))
    assert not goal.passes(note())
    assert not goal.passes(note() | edited("note[1]"))


@pytest.mark.parametrize("column", ["updated_at", "dateModified", "last_login", "mtime"])
def test_a_stamp_that_was_empty_is_not_asked_for(column):
    stamped = edited("note[1]", **{column: TIME})
    assert Proposed(take(note() | stamped)).passes(note())
    with pytest.raises(BadInput, match="nothing to ask for"):
        Proposed(take(stamped))


def test_a_second_save_may_set_a_stamp_that_no_row_has_yet():
    goal = Proposed(take(note()), facts=AppFacts(columns={"note": ["updated_at", "paid_at"]}))
    assert goal.passes(note(updated_at=LATER))
    assert not goal.passes(note(paid_at=LATER))


@pytest.mark.parametrize(
    ("typed", "stored", "log"),
    [
        ("1", 1, logged("line 1")),
        ("1", 100, logged("line 1", object_id=1)),
        ("2027-01-15", "2027-01-15", logged("add", at=TIME)),
        ("2027-01-15", "15 January", logged("add", at=TIME)),
        ("Buy tea", "Buy tea", logged("Added Buy tea")),
    ],
)
def test_a_log_that_only_echoes_a_typed_value_is_not_content(typed, stored, log):
    goal = Proposed(take(note(body=stored) | log, typed))
    assert goal.passes(note(body=stored) | logged("add", "edit"))


def test_a_number_that_was_typed_into_a_log_is_content():
    moves = [Move(name="fill", params={"ref": ref, "text": "2"}) for ref in ("Body", "Hours")]
    hours = {"time_log[1]": {"id": 1, "hours": 2}}
    assert not Proposed(replace(take(note(body=2) | hours), moves=moves)).passes(note(body=2))


@pytest.mark.parametrize("take_logs_in", [False, True])
def test_logging_in_again_is_allowed_and_not_asked_for(take_logs_in):
    def logins(count, kind="login"):
        events = {f"event[{n}]": {"id": n, "kind": kind, "key": f"k{n}"} for n in range(count)}
        return edited("note[2]", logins=count) | events

    first = take(note() | (logins(1) if take_logs_in else {}))
    goal = Proposed(first, facts=AppFacts(login=take(logins(2))))
    assert goal.passes(note())
    assert goal.passes(note() | logins(3))
    assert not goal.passes(note() | logins(1, kind="comment"))
    assert not goal.passes(note() | edited("note[1]", logins=1))


def test_a_text_for_a_log_is_content_though_a_record_has_its_words():
    call = take(
        note(title="Call Ada") | {"call_log[1]": {"id": 1, "who": "Ada"}}, "Call Ada", "Ada"
    )
    assert not Proposed(call).passes(note(title="Call Ada"))


def test_a_typed_value_is_asked_for_though_a_login_changes_its_column():
    login = take(edited("note[2]", body="Online"))
    goal = Proposed(take(edited("note[2]", body="Away"), "Away"), facts=AppFacts(login=login))
    assert not goal.passes(login.changes)
