"""A date that the app works out from the current day is right on any day."""

from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from practonaut.base.errors import BadInput
from practonaut.history.parts import patch_of
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.goals.spelt_dates import names_date
from practonaut.kinds.web.rows.model import rows_hash
from practonaut.kinds.web.tasks.fairness import ungiven_values
from practonaut.services.checker.kinds.web.judge import WebJudge
from practonaut.v1.history_pb2 import Entry, Start
from tests.kinds.web.authoring.test_proposal import NOW, START, Proposed, edited, note, take

DAY = 24 * 3600


def passes_on(day, goal, due):
    """The take is from 2027-01-15."""
    end = take(note(due=due)).end.parts()
    time = int(datetime.fromisoformat(f"{day}T08:00").replace(tzinfo=UTC).timestamp()) * 1000
    replay = WebJudge(goal.world).replay(Start(hash=rows_hash(START.parts())))
    patch = patch_of({"note[3]": end["note[3]"]})
    replay.apply(Entry(revision=1, time=time, patch=patch, hash=rows_hash(end)))
    return replay.verdict("en", trace=True).passed


@pytest.mark.parametrize("clock", ["", " 00:00:00"])
def test_a_default_date_moves_with_the_day_of_the_run(clock):
    goal = Proposed(take(note(due=f"2027-01-29{clock}"), "Plan"))
    assert passes_on("2027-03-01", goal, f"2027-03-15{clock}")
    assert passes_on("2027-03-01", goal, f"2027-01-29{clock}")
    for wrong in "2027-03-14", "2027-03-16", "2020-01-01":
        assert not passes_on("2027-03-01", goal, wrong + clock)
    assert not passes_on("2027-01-15", goal, f"2027-01-30{clock}")


def test_a_date_that_is_a_month_ahead_stays_so_in_a_shorter_month():
    goal = Proposed(take(note(due="2027-02-15"), "Plan"))
    assert passes_on("2027-02-10", goal, "2027-03-10")
    assert passes_on("2027-01-31", goal, "2027-02-28")


@pytest.mark.parametrize(
    ("typed", "prompt"),
    [("2027-01-29", "Do it."), ("29.1.27", "Do it."), ("Plan", "By 2027-01-29.")],
)
def test_a_date_that_was_meant_does_not_move(typed, prompt):
    goal = Proposed(take(note(due="2027-01-29"), typed), prompt=prompt)
    assert not passes_on("2027-03-01", goal, "2027-03-15")


@pytest.mark.parametrize(
    "match", [{"is": "soon", "as_of": "2027-01-15"}, {"is": "2027-01-29", "as_of": "today"}]
)
def test_as_of_needs_two_dates(match):
    with pytest.raises(BadInput, match="as_of"):
        RowGoal.from_fields([{"added": "note", "values": {"due": match}}])


@pytest.mark.parametrize("clock", ["", " 00:00:00", "T00:00:00.000Z"])
@pytest.mark.parametrize("typed", ["Plan", "2027-01-15", "01/15/2027"])
def test_the_date_of_today_is_asked_for_and_moves(typed, clock):
    goal = Proposed(take(note(due=f"2027-01-15{clock}"), typed), prompt="It is due today.")
    assert passes_on("2027-03-01", goal, f"2027-03-01{clock}")
    for wrong in "2019-06-30", "2027-02-28", "2027-03-02":
        assert not passes_on("2027-03-01", goal, wrong + clock)


@pytest.mark.parametrize(
    ("prompt", "moves"),
    [("Due in two weeks.", True), ("In 14 Tagen.", True), ("Today, enter the date.", False)],
)
def test_a_typed_date_moves_if_the_prompt_counts_to_it_from_today(prompt, moves):
    goal = Proposed(take(note(due="2027-01-29"), "2027-01-29"), prompt=prompt)
    assert passes_on("2027-03-01", goal, "2027-03-15") == moves


@pytest.mark.parametrize(
    "spelt", ["15 January 2027", "Jan 15th", "January 15, 2027", "15.1.2027", "15. Januar"]
)
def test_a_default_date_that_the_prompt_names_stays(spelt):
    goal = Proposed(take(note(due="2027-01-15"), "Plan"), prompt=f"Plan it on {spelt}.")
    assert passes_on("2027-03-01", goal, "2027-01-15")
    assert not passes_on("2027-03-01", goal, "2027-03-01")
    assert not ungiven_values(goal.world, "en")


@pytest.mark.parametrize("other", ["15 January 2026", "January 2015", "2027-01-150", "Jan 150"])
def test_another_date_is_not_taken_for_it(other):
    assert not names_date(other, date(2027, 1, 15))


def test_a_take_may_be_played_again_on_another_day():
    replay = replace(take(note(due="2027-01-18")), time=NOW + 3 * DAY)
    goal = Proposed(take(note(due="2027-01-15")), replay=replay)
    assert passes_on("2027-03-01", goal, "2027-03-01")
    assert not passes_on("2027-03-01", goal, "2019-06-30")


@pytest.mark.parametrize(
    ("typed", "stored", "moved", "moves"),
    [
        ("2027-02-10T15:30", "2027-02-09T15:30", "2027-02-10T15:30", False),
        ("2027-01-16T15:30", "2027-01-15T15:30", "2027-01-16T15:30", False),
        ("2027-02-10", "2027-03-12", "2027-03-13", False),
        ("1990-05-02", "2027-01-29", "2027-01-30", True),
        ("2027-02-03", "2027-01-29", "2027-01-30", True),
    ],
)
def test_a_date_that_follows_from_a_typed_one_does_not_move(typed, stored, moved, moves):
    goal = Proposed(take(note(at=typed, due=stored), typed))
    assert goal.passes(note(at=typed, due=stored), NOW + DAY)
    assert goal.passes(note(at=typed, due=moved), NOW + DAY) == moves


def test_a_typed_time_near_the_take_is_exact_though_it_is_stored_in_another_form():
    goal = Proposed(take(note(due="2027-01-15 15:30:00"), "2027-01-15T15:30"))
    assert not goal.passes(note(due="2027-01-15 16:30:00"))


@pytest.mark.parametrize(
    "spell",
    [
        lambda time: time,
        lambda time: time * 1000,
        lambda time: datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M:%S"),
        lambda time: datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M"),
    ],
)
@pytest.mark.parametrize("days", [0, 7])
def test_a_time_that_the_app_fills_in_must_be_as_near_to_the_run(spell, days):
    def at(time):
        return note(due=spell(time + days * DAY))

    goal = Proposed(take(at(NOW + 60)), replay=take(at(NOW + 120)))
    later = NOW + 100 * DAY
    assert goal.passes(at(later + 5 * 3600), later)
    for wrong in NOW, later - DAY, later + DAY:
        assert not goal.passes(at(wrong), later)


def test_a_time_that_was_renewed_may_stay_but_not_become_any_other():
    def saved(time):
        return edited("note[1]", body="Tea", seen=time)

    start = replace(START, rows={**START.rows, **edited("note[1]", seen="2020-01-01 10:00:01")})
    goal = Proposed(take(saved("2027-01-15 08:00:01"), start=start))
    assert goal.passes(saved("2020-01-01 10:00:01"))
    assert not goal.passes(saved("2019-06-30 10:00:01"))


@pytest.mark.parametrize(
    ("when", "count"),
    [("2027-02-10 at 15:30", 0), ("10 February at 3:30 pm", 0), ("2027-02-10 at 3:30", 2)],
)
def test_a_time_in_other_words_and_its_reminder_count_as_given(when, count):
    reminder = {"tag[2]": {"id": 2, "note": 3, "at": "2027-02-09T15:30"}}
    first = take(note(due="2027-02-10T15:30") | reminder, "2027-02-10T15:30")
    assert len(ungiven_values(Proposed(first, prompt=f"Plan {when}.").world, "en")) == count
