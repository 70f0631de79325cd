"""A part of the job that shows only in a log, a hash or a time is asked for too."""

import hashlib
from base64 import b64encode
from dataclasses import replace
from datetime import UTC, datetime
from time import tzset

import pytest

from practonaut.kinds.web.authoring.takes import Effect
from practonaut.kinds.web.goals.passwords import is_hash_of
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import (
    NOW,
    NUMBERED,
    START,
    Proposed,
    edited,
    note,
    take,
)

HOUR = 3600
DAY = 24 * HOUR
PINNED = edited("note[1]", pinned=1)


def clicked(*steps, role="button"):
    """Each step is an element's name, and the rows that it wrote."""
    effects = [
        Effect(Move(name="click", params={"ref": {"role": role, "name": n}}), frozenset(rows), NOW)
        for n, rows in steps
    ]
    return replace(
        take({id: row for _, rows in steps for id, row in rows.items()}), effects=effects
    )


def logged(table, what, id=1, to="ada"):
    return {f"{table}[{id}]": {"id": id, "what": what, "to": to}}


def test_a_row_of_a_log_that_is_all_a_button_wrote_is_asked_for():
    def sent(what="Offer for Shop", **values):
        return logged("outbox_log", what, **values)

    goal = Proposed(clicked(("Pin", PINNED), ("Send", sent() | logged("audit_log", "post"))))
    assert goal.passes(PINNED | sent())
    for wrong in {}, sent("Bill for Shop"), sent("Offer for Call"), sent(to="bo"):
        assert not goal.passes(PINNED | wrong)
    assert not goal.passes(PINNED | sent() | sent(id=2))
    assert goal.proposal.profile.ignore_tables == {"audit_log"}


def problem_of(prompt, *steps, ignored=()):
    first = clicked(("Pin", PINNED), *steps)
    start = replace(START, profile=START.profile.model_copy(update={"ignore_tables": ignored}))
    moves, effects = [one.move for one in first.effects], [one for one in first.effects if one.rows]
    first = replace(first, start=start, moves=moves, effects=effects)
    return Proposed(first, prompt=prompt).proposal.problem


def test_a_button_of_the_job_that_writes_only_to_an_ignored_table_is_refused():
    sent = ("Email note", {})
    problem = problem_of("Pin and email Shop.", sent, ignored=("email_log",))
    assert '"Email note"' in problem
    assert "ignores of email_log" in problem
    assert not problem_of("Pin Shop.", sent, ignored=("email_log",))
    assert not problem_of("Pin and email Shop.", ("More", {}), ignored=("email_log",))


def test_a_button_of_the_job_that_sets_only_a_stamp_is_refused():
    stamped = edited("note[2]", updated_at="2027-01-15 08:00:00")
    assert '"Bump"' in problem_of("Pin Shop and bump Call.", ("Bump", stamped))
    for label in "Save", "Search", "Log in", "Pin", "Bump":
        assert not problem_of("Log in, search for Shop, pin it and save.", (label, stamped))


def test_a_mail_may_quote_a_record_as_it_was_before_the_edit():
    renamed = edited("note[1]", title="Market")
    goal = Proposed(clicked(("Save", renamed), ("Send", logged("mail_log", "Offer for Market"))))
    assert goal.passes(renamed | logged("mail_log", "Offer for Shop"))
    assert not goal.passes(renamed | logged("mail_log", "Bill for Market"))


@pytest.mark.parametrize("first", [{}, logged("audit_log", "pin", 2)])
def test_beside_a_deed_a_general_log_may_tell_of_other_things(first):
    sent = logged("audit_log", "dispatch")
    goal = Proposed(clicked(("Pin", PINNED | first), ("Send", sent)))
    assert goal.passes(PINNED | sent | logged("audit_log", "unpin", 3))
    assert not goal.passes(PINNED | first)
    assert not goal.passes(PINNED | sent | logged("audit_log", "dispatch", 3, to="bo"))
    assert not goal.proposal.profile.ignore_tables


def test_a_row_of_a_feed_that_is_all_a_button_wrote_is_asked_for():
    shared = {"activity[1]": {"id": 1, "verb": "shared"}}
    start = replace(START, tables={**START.tables, "activity": NUMBERED})
    at_once = clicked(("Pin", PINNED | shared))
    in_steps = clicked(("Pin", PINNED), ("Save and share", shared))
    assert Proposed(replace(at_once, start=start)).passes(PINNED)
    assert not Proposed(replace(in_steps, start=start)).passes(PINNED)


def test_an_export_that_comes_with_a_save_is_asked_for_if_the_prompt_speaks_of_it():
    first = clicked(("Save", PINNED | logged("export_log", "Hello")))
    assert not Proposed(first, prompt="Pin it and export it.").passes(PINNED)
    assert Proposed(first, prompt="Pin it.").passes(PINNED)


@pytest.mark.parametrize(
    ("role", "name", "table"),
    [
        ("link", "Shop", "audit_log"),
        ("button", "Search", "audit_log"),
        ("button", "On", "sessions"),
    ],
)
def test_what_is_logged_on_the_way_is_not_asked_for(role, name, table):
    first = clicked((name, logged(table, "look")), ("Pin", PINNED), role=role)
    assert Proposed(first).passes(PINNED)


def pbkdf2(password, salt):
    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), 10)


def scrypt(password, salt):
    return hashlib.scrypt(password.encode(), salt=salt.encode(), n=16, r=8, p=1)


@pytest.mark.parametrize(
    "hashed",
    [
        lambda text, salt: f"pbkdf2:sha256:10${salt}${pbkdf2(text, salt).hex()}",
        lambda text, salt: f"scrypt:16:8:1${salt}${scrypt(text, salt).hex()}",
        lambda text, salt: f"pbkdf2_sha256$10${salt}${b64encode(pbkdf2(text, salt)).decode()}",
        lambda text, salt: f"scrypt$16${salt}$8$1${b64encode(scrypt(text, salt)).decode()}",
    ],
)
def test_a_password_of_the_prompt_is_checked_against_its_hash(hashed):
    first, again = (take(note(key=hashed("Fern-9", salt)), "Fern-9") for salt in "ab")
    goal = Proposed(first, replay=again, prompt="Lock it with Fern-9.")
    assert goal.passes(note(key=hashed("Fern-9", "c")))
    for wrong in hashed("fern-9", "c"), "Fern-9", None:
        assert not goal.passes(note(key=wrong))
    assert Proposed(first, replay=again).passes(note(key=hashed("Other", "c")))


@pytest.mark.parametrize(
    "stored", ["pbkdf2:sha256:99999999999$a$b", "pbkdf2:none:1$a$b", "scrypt:3:0:1$a$b"]
)
def test_a_hash_that_is_broken_or_too_costly_fits_no_password(stored):
    assert not is_hash_of(stored, "Fern-9")


@pytest.mark.parametrize(
    ("column", "typed", "is_refused"),
    [
        ("password", "Milk", True),
        ("pin", "4711", True),
        ("blob", "Fern-9", True),
        ("token", "Milk", False),
        ("token", "12.50", False),
    ],
)
def test_a_given_text_that_only_an_unknown_hash_may_hold_makes_no_task(column, typed, is_refused):
    first, again = (take(note(**{column: value}), typed) for value in ("x1", "y2"))
    given = {"replay": again, "prompt": f"Use {typed}."}
    assert (f"note.{column}" in Proposed(first, **given).proposal.problem) == is_refused
    assert not Proposed(first, **given, filled=(column,)).proposal.problem


def at(seconds):
    return f"{datetime.fromtimestamp(NOW + seconds, UTC):%Y-%m-%d %H:%M:%S}.250000"


def renewal(ahead, prompt, before=DAY, spell=at):
    start = replace(START, rows={**START.rows, **edited("note[1]", until=spell(before))})
    first, again = (take(edited("note[1]", until=spell(ahead + n)), start=start) for n in (1, 9))
    goal = Proposed(first, replay=again, prompt=prompt)
    return lambda ahead, later=0: goal.passes(
        edited("note[1]", until=spell(later + ahead)), NOW + later
    )


@pytest.mark.parametrize("spell", [at, lambda seconds: NOW + seconds])
@pytest.mark.parametrize(
    ("prompt", "right", "wrong"),
    [
        ("Wait for 10 minutes.", 600, 900),
        ("Remind me in an hour.", HOUR, 2 * HOUR),
        ("Snooze it.", HOUR, 4 * HOUR),
        ("Send it now.", 0, HOUR),
        ("Keep it for 2 days.", 2 * DAY, 36 * HOUR),
        ("Keep it for 60 days.", 60 * DAY, 59 * DAY),
        ("Keep it.", 14 * DAY, 13 * DAY),
        ("Keep it for a year.", 365 * DAY, 180 * DAY),
    ],
)
def test_a_renewed_time_must_be_as_far_from_the_run(prompt, right, wrong, spell):
    passes = renewal(right, prompt, spell=spell)
    assert passes(right + 3, later=40 * DAY)
    assert not passes(wrong + 3, later=40 * DAY)
    assert not passes(DAY)


def test_a_time_must_be_renewed_though_the_starts_is_just_as_far():
    passes = renewal(14 * DAY, "Keep it for 14 days.", before=14 * DAY - 60)
    assert not passes(14 * DAY - 60)


@pytest.fixture
def move_to(monkeypatch):
    def move(zone):
        monkeypatch.setenv("TZ", zone)
        tzset()

    yield move
    monkeypatch.undo()
    tzset()


def test_a_time_may_be_that_of_another_machines_zone(move_to):
    move_to("UTC0")
    passes = renewal(HOUR, "In 1 hour.")
    move_to("EST5")
    assert passes(HOUR)
    assert passes(-4 * HOUR)
    assert not passes(-HOUR)


def test_a_time_in_the_apps_own_zone_may_move_into_summer_time(move_to):
    move_to("UTC0")
    passes = renewal(2 * HOUR, "In 1 hour.")
    assert passes(3 * HOUR, later=180 * DAY)
    assert not passes(5 * HOUR)


def test_a_time_that_only_opening_a_page_renewed_may_stay():
    start = replace(START, rows={**START.rows, **edited("note[1]", opened=at(-DAY))})
    first = clicked(("Shop", edited("note[1]", opened=at(0))), ("Add", note()), role="link")
    assert Proposed(replace(first, start=start)).passes(note())


def test_a_token_that_was_made_anew_must_change():
    start = replace(START, rows={**START.rows, **edited("note[1]", key="a")})
    first, again = (take(edited("note[1]", key=key, body="Tea"), start=start) for key in "bc")
    goal = Proposed(first, replay=again)
    assert goal.passes(edited("note[1]", key="d", body="Tea"))
    assert not goal.passes(edited("note[1]", key="a", body="Tea"))


def test_a_typed_number_is_in_a_time_of_the_apps_only_by_chance():
    first, again = (take(note(size=21, until=at(3 * DAY + n)), "21") for n in (21, 30))
    assert Proposed(first, replay=again).passes(note(size=21, until=at(4 * DAY + 5)), NOW + DAY)


def test_a_typed_number_is_in_a_default_date_only_by_chance():
    goal = Proposed(take(note(size=29, due="2027-01-29"), "29"))
    assert goal.passes(note(size=29, due="2027-01-30"), NOW + DAY)
