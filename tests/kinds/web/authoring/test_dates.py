"""A date that the app works out from the current day is right on any day."""

from datetime import UTC, datetime

import pytest

from practonaut.base.errors import BadInput
from practonaut.history.parts import patch_of
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.rows.model import rows_hash
from practonaut.services.checker.kinds.web.judge import WebJudge
from practonaut.v1.history_pb2 import Entry, Start
from tests.kinds.web.authoring.test_proposal import START, Proposed, note, take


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
