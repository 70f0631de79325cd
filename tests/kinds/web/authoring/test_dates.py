"""A date that the app works out from the current day is right on any day."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from practonaut.base.errors import BadInput
from practonaut.history.parts import patch_of
from practonaut.kinds.web.goals.date_forms import stored_at
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.goals.spelt_dates import names_date
from practonaut.kinds.web.rows.model import rows_hash
from practonaut.kinds.web.tasks.fairness import ungiven_values
from practonaut.kinds.web.tasks.typed_dates import lasting_oracle
from practonaut.kinds.web.tasks.variants import relabelled_oracle
from practonaut.services.checker.kinds.web.judge import WebJudge
from practonaut.v1.history_pb2 import Entry, Start
from practonaut.worlds.formats import Oracle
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
    for wrong in "2027-01-29", "2027-03-14", "2027-03-16", "2020-01-01":
        assert not passes_on("2027-03-01", goal, wrong + clock)
    assert not passes_on("2027-01-15", goal, f"2027-01-30{clock}")


def midnight(day, offset="+00:00"):
    return int(datetime.fromisoformat(f"{day}T00:00{offset}").timestamp())


@pytest.mark.parametrize(
    "spell",
    [
        midnight,
        lambda day: midnight(day) * 1000,
        lambda day: str(midnight(day) + DAY - 1),
        lambda day: int(f"{day:%Y%m%d}"),
        lambda day: f"{day.month}/{day.day}/{day.year}",
        *(
            lambda day, form=form: day.strftime(form)
            for form in ("%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d.%m.%Y 00:00", "%B %d, %Y")
        ),
    ],
)
@pytest.mark.parametrize("days", [0, 14, 21])
def test_a_default_date_moves_in_the_form_that_the_app_stores(spell, days):
    def ahead(month, day):
        return spell(date(2027, month, day) + timedelta(days))

    goal = Proposed(take(note(due=ahead(1, 15)), "Plan"))
    assert not goal.proposal.problem
    assert passes_on("2027-03-02", goal, ahead(3, 2))
    for wrong in ahead(1, 15), ahead(3, 1), ahead(3, 3):
        assert not passes_on("2027-03-02", goal, wrong)


def test_a_local_midnight_in_seconds_moves_into_summer_time():
    stored = midnight("2027-01-29", "+01:00")
    later = stored_at(stored, "seconds", "2027-01-15T09:00+01:00", [midnight("2027-07-01") + 9000])
    assert midnight("2027-07-15", "+02:00") in later


def test_only_other_rows_tell_the_day_from_the_month_if_they_are_alike():
    def proposed(start):
        first = take(note(due="02/02/2027"), start=start)
        return Proposed(replace(first, time=NOW + 18 * DAY))

    assert "note.due" in proposed(START).proposal.problem
    goal = proposed(replace(START, rows={**START.rows, **edited("note[1]", due="12/24/2026")}))
    assert goal.passes(note(due="02/03/2027"), NOW + 19 * DAY)
    assert not goal.passes(note(due="03/02/2027"), NOW + 19 * DAY)


@pytest.mark.parametrize("value", [1_800_057_600, 20270129, "29.01.2027", "1.2.27"])
def test_a_typed_value_stays_though_it_reads_as_a_date(value):
    goal = Proposed(take(note(due=value), str(value)))
    assert passes_on("2027-03-01", goal, value)


@pytest.mark.parametrize("due", ["2027-12-31", "2027-01-31", "2027-03-02", "02.03.2027"])
def test_a_default_that_may_as_well_be_fixed_makes_no_task(due):
    assert "note.due" in Proposed(take(note(due=due))).proposal.problem
    assert not Proposed(take(note(due=due)), filled=("due",)).proposal.problem


@pytest.mark.parametrize(("second", "right"), [("2027-03-02",) * 2, ("2027-03-03", "2027-03-04")])
def test_a_take_from_another_day_shows_whether_a_date_moves(second, right):
    goal = Proposed(take(note(due="2027-03-02")), replace(take(note(due=second)), time=NOW + DAY))
    assert not goal.proposal.problem
    assert passes_on("2027-01-17", goal, right)


def test_a_date_that_is_counted_from_the_rows_own_stays():
    def extended(old, new):
        start = replace(START, rows={**START.rows, **edited("note[1]", due=old)})
        return Proposed(take(edited("note[1]", due=new), start=start), prompt="Add 14 days.")

    goal = extended("2027-01-20", "2027-02-03")
    assert goal.passes(edited("note[1]", due="2027-02-03"), NOW + DAY)
    assert not goal.passes(edited("note[1]", due="2027-02-04"), NOW + DAY)
    assert extended("2027-01-22", "2027-02-05").proposal.problem


@pytest.mark.parametrize(
    ("old", "prompt", "moves"),
    [
        ("2026-11-13", "It is due in 14 days.", True),
        ("2026-11-13", "Lend it for two weeks.", True),
        ("2027-01-15", "It is due in 14 days.", True),
        ("2027-01-15", "Add 14 days.", False),
    ],
)
def test_the_prompts_count_from_today_wins_over_a_date_of_the_start(old, prompt, moves):
    start = replace(START, rows={**START.rows, **edited("note[1]", due=old)})
    goal = Proposed(take(edited("note[1]", due="2027-01-29"), start=start), prompt=prompt)
    assert bool(goal.proposal.problem) != moves
    assert goal.passes(edited("note[1]", due="2027-01-30"), NOW + DAY) == moves


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%m/%d/%Y", "%Y-%m-%dT15:30", "%d.%m.%Y 15:30"])
def test_the_reference_types_a_moving_date_as_of_the_day_it_is_played(form):
    typed = date(2027, 1, 29).strftime(form)
    first = take(note(due=typed), "Plan", typed)
    goal = Proposed(first, prompt="Due in two weeks.")
    oracle = lasting_oracle(Oracle(format=2, reference=first.moves), goal.world, NOW)
    texts = [move.params["text"] for move in relabelled_oracle(oracle, {}).reference]
    assert texts == ["Plan", (date.today() + timedelta(14)).strftime(form)]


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
    assert goal.passes(note(at=typed, due=stored), NOW + DAY) != moves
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


def test_a_time_that_was_renewed_may_neither_stay_nor_become_any_other():
    def saved(time):
        return edited("note[1]", body="Tea", seen=time)

    start = replace(START, rows={**START.rows, **edited("note[1]", seen="2020-01-01 10:00:01")})
    goal = Proposed(take(saved("2027-01-15 08:00:01"), start=start))
    assert not goal.passes(saved("2020-01-01 10:00:01"))
    assert not goal.passes(saved("2019-06-30 10:00:01"))


@pytest.mark.parametrize(
    ("when", "count"),
    [("2027-02-10 at 15:30", 0), ("10 February at 3:30 pm", 0), ("2027-02-10 at 3:30", 2)],
)
def test_a_time_in_other_words_and_its_reminder_count_as_given(when, count):
    reminder = {"tag[2]": {"id": 2, "note": 3, "at": "2027-02-09T15:30"}}
    first = take(note(due="2027-02-10T15:30") | reminder, "2027-02-10T15:30")
    assert len(ungiven_values(Proposed(first, prompt=f"Plan {when}.").world, "en")) == count
