import asyncio

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds import WEB
from practonaut.kinds.web.goals.wording import catalogue_for
from practonaut.services.checker.kinds import judge_of
from practonaut.services.checker.servicer import CheckerServicer
from practonaut.v1.checker_pb2 import HistoryCheck
from practonaut.v1.history_pb2 import History
from tests.kinds.web.checker.tracker import (
    edited,
    gone,
    history_of,
    new,
    verdict_after,
    world_of,
)

CLOSE_ALL = {"changed": "ticket", "each": True, "values": {"status": "closed"}}
FILE = {"added": "ticket", "values": {"summary": "No sound"}}
FIRST, SECOND = (edited(f"ticket[{id}]", status="closed") for id in (1, 2))


@pytest.mark.parametrize(
    ("steps", "score"),
    [
        ([], 0),
        ([FIRST], 0.25),
        ([FIRST, SECOND], 0.5),
        ([FIRST, edited("ticket[3]", status="new")], 0),
        ([FIRST, SECOND, new("ticket", 4, summary="No sound")], 1),
        ([FIRST, SECOND, gone("comment[1]")], 0),
    ],
)
def test_the_score_is_the_share_of_the_job_that_was_done_without_harm(steps, score):
    assert verdict_after(world_of(CLOSE_ALL, FILE), *steps).score == score


def option(id, worth, days):
    values = {"milestone": "1.0"}
    return {"changed": f"ticket[{id}]", "values": values, "worth": worth, "uses": {"days": days}}


PLAN = {
    "best": 8,
    "options": [option(1, 6, 4), option(2, 4, 3), option(3, 4, 3)],
    "limits": {"days": 6},
}


def planned(*ids, milestone="1.0"):
    return [edited(f"ticket[{id}]", milestone=milestone) for id in ids]


@pytest.mark.parametrize(
    ("steps", "score", "errors"),
    [
        (planned(2, 3), 1, []),
        (planned(1), 0.75, ["below_best"]),
        (planned(1, 2), 0, ["over_limit"]),
        (planned(2, 3) + planned(1, milestone="2.0"), 0, ["changed_value"]),
        ([], 0, ["nothing_done", "below_best"]),
    ],
)
def test_a_plan_is_scored_by_its_worth_against_the_best(steps, score, errors):
    verdict = verdict_after(world_of(PLAN), *steps)
    assert (verdict.score, [error.kind for error in verdict.errors]) == (score, errors)


def test_a_plan_that_is_good_enough_passes_and_is_still_graded():
    verdict = verdict_after(world_of(PLAN | {"enough": 6}), *planned(1))
    assert (verdict.passed, verdict.score) == (True, 0.75)


def test_a_report_explains_every_class_of_error():
    assert WEB.reports.error_meanings.keys() == catalogue_for("en").table("error").keys()


def test_an_option_that_uses_an_unknown_limit_is_named():
    with pytest.raises(BadInput, match=r'options\[0\]: there is no limit "days"'):
        judge_of(world_of(PLAN | {"limits": {"day": 6}}))


def test_only_a_final_verdict_is_graded_if_the_conditions_are_hidden():
    world = world_of(CLOSE_ALL, FILE)
    world.hide_conditions = True
    start, entries = history_of(world, FIRST, SECOND)
    history = History(start=start, entries=entries)
    during = ask(HistoryCheck(world=world, history=history, session="running"))
    final = ask(HistoryCheck(world=world, history=history))
    assert (during.progress, during.HasField("score")) == (0, False)
    assert (final.progress, final.score) == (0.5, 0.5)


def ask(request):
    return asyncio.run(CheckerServicer().CheckHistory(request, None))
