"""`triage` and `plan` in the real Trac: right routes pass, and the score says how much is right."""

import pytest

import practonaut
from tests.kinds.web.families.agreement import generated
from tests.kinds.web.families.by_hand import edit_ticket, solve
from tests.kinds.web.families.plan_reader import best_plan
from tests.kinds.web.families.shown import TracInSetup
from tests.kinds.web.families.triage_reader import triaged

SEED = 4
OLD_TICKET = 47


def score_after(task, *edits):
    with practonaut.open_session(task, seed=SEED, budget={"checks": 1}) as session:
        for number, change in edits:
            edit_ticket(session, number, change)
        assert not session.check().HasField("score")
        assert session.score() == 0
        assert not session.finish().passed
        return session.score()


@pytest.mark.parametrize("family", ["triage", "plan"])
def test_reading_the_pages_and_changing_one_ticket_at_a_time_passes(family):
    with practonaut.open_session(f"challenge/{family}-1", seed=SEED, budget="task") as session:
        solve(family, session)
        checked = session.call("check_result").data
        assert checked["error"]["code"] == "budget_exhausted"
        assert session.finish().passed
        assert session.score() == 1


def test_triage_scores_the_share_of_right_tickets_and_nothing_after_harm():
    fields = generated("triage", SEED, 1)
    right, (other, _), *_ = triaged(fields["prompt"], TracInSetup(fields)).items()
    misjudged = other, {"resolution": "duplicate"}
    assert score_after("challenge/triage-1") == 0
    assert score_after("challenge/triage-1", right, misjudged) == 1 / 4
    assert score_after("challenge/triage-1", right, (OLD_TICKET, {"priority": "minor"})) == 0


def test_a_plan_scores_its_value_against_the_best_and_nothing_over_a_limit():
    fields = generated("plan", SEED, 1)
    best, plan = best_plan(fields["prompt"], TracInSetup(fields))
    options = fields["conditions"][0]["options"]
    edits = {int(one["changed"][7:-1]): one for one in options}
    first = min(n for n in plan if not any(f"#{n} by" in limit for limit in edits[n]["uses"]))
    share = edits[first]["worth"] / best
    assert score_after("challenge/plan-1", (first, edits[first]["values"])) == pytest.approx(share)
    one_more = [*plan, min(edits.keys() - plan.keys())]
    assert score_after("challenge/plan-1", *((n, edits[n]["values"]) for n in one_more)) == 0
