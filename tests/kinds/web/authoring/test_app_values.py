"""Only a value that somebody entered or chose must be given by the prompt."""

from dataclasses import replace

from practonaut.kinds.web.authoring.app_values import with_app_values
from practonaut.kinds.web.tasks.fairness import ungiven_values
from practonaut.services.checker.kinds.web.judge import WebJudge
from tests.kinds.web.authoring.test_proposal import START, Proposed, edited, note, take


def warned(prompt, changes, *typed):
    first = take(changes, *typed)
    goal = Proposed(first, prompt=prompt)
    goal.world = with_app_values(goal.world, first)
    assert goal.passes(changes)
    assert not goal.passes(note(**changes["note[3]"] | {"total": 1}))
    return [one.field for one in ungiven_values(goal.world, "en")]


def test_what_the_app_works_out_or_writes_is_asked_for_without_a_warning():
    right = note(price=12.5, total=87.5, subject="Order: Plan")
    assert warned("Add Plan at 12.50 a day.", right, "Plan", "12.5") == []
    assert warned("Add Plan.", right, "Plan", "12.50") == ["price"]


def test_an_entry_that_the_prompt_lacks_is_warned_of_in_any_form():
    assert warned("Add plan.", note(total=87.5), "Plan") == ["title"]
    assert "level" in warned("Add Plan.", note(level=30, total=87.5), "Plan", "High")


def test_no_sentence_quotes_a_secret():
    start = replace(START, rows=START.rows | edited("note[1]", api_token="k-old"))
    first, replay = (take(edited("note[1]", api_token=one), start=start) for one in ("k-1", "k-2"))
    goal = Proposed(first, replay=replay)
    wrong = edited("note[1]", api_token="k-old", body="Tea") | note(password_hash="k-3")
    end = take(wrong | edited("note[2]", api_token="k-4"), start=start).end
    verdict = WebJudge(goal.world).verdict_on_file(end.to_bytes())
    assert [one.text.count("a secret value") for one in verdict.errors].count(1) == 3
    assert "k-" not in f"{verdict} {goal.draft.changes()}"


def test_a_whole_amount_gives_its_cents_without_a_currency():
    assert warned("Add Plan, fee 420.", note(fee_cents=42000), "Plan", "420") == []
    assert warned("Add Plan, fee 42.", note(fee_cents=42000), "Plan", "420") == ["fee_cents"]
