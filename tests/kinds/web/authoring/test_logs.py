"""A table that is named like a log may hold the person's own records."""

from dataclasses import replace

import pytest

from tests.kinds.web.authoring.test_proposal import NOW, Proposed, edited, take

PINNED = edited("note[1]", pinned=1)


def logged(table="watering_log", id=1, **values):
    return {f"{table}[{id}]": {"id": id, "source": "rain", "litres": 4} | values}


@pytest.mark.parametrize(
    ("record", "prompt", "in_fields"),
    [
        (PINNED, "Water it with rain water.", ()),
        (PINNED, "Water it.", ("4",)),
        (edited("note[1]", watered_at=NOW), "Water it.", ()),
    ],
)
def test_a_row_of_a_log_that_is_the_persons_record_is_asked_for(record, prompt, in_fields):
    first = take(record | logged() | logged("audit_log"))
    goal = Proposed(first, replay=replace(first, in_fields=in_fields), prompt=prompt)
    assert goal.passes(record | logged())
    for wrong in {}, logged(source="tap"), logged(litres=9), logged() | logged(id=2):
        assert not goal.passes(record | wrong)
    assert goal.proposal.profile.ignore_tables == {"audit_log"}


def test_a_log_that_only_tells_of_the_save_stays_free():
    told = {"note_log[1]": {"id": 1, "what": "rename", "kind": "note", "title": "Tea"}}
    first = take(edited("note[1]", title="Tea") | told, "Tea")
    replay = replace(first, in_fields=("Tea",))
    goal = Proposed(first, replay=replay, prompt="Rename the note to Tea.")
    assert goal.passes(edited("note[1]", title="Tea"))


def test_a_mail_is_asked_for_though_its_table_is_a_log_and_the_prompt_does_not_say_mail():
    def mails(*recipients):
        return {f"email_log[{id}]": {"id": id, "to": to} for id, to in enumerate(recipients, 1)}

    goal = Proposed(take(PINNED | mails("ida@example.org")), prompt="Pin it and send it.")
    for wrong in [], ["ida@example.org"] * 2, ["ida@example.org", "max@example.org"]:
        assert not goal.passes(PINNED | mails(*wrong))
    assert not goal.proposal.profile.ignore_tables


def test_a_general_log_may_quote_what_was_typed_for_another_log():
    noted = {"progress_log[1]": {"id": 1, "note": "Ready"}}
    goal = Proposed(take(noted | {"audit_log[1]": {"id": 1, "detail": "added Ready"}}, "Ready"))
    assert goal.passes(noted | {"audit_log[1]": {"id": 1, "detail": "added Redy"}})
    assert not goal.passes({"audit_log[1]": {"id": 1, "detail": "added Ready"}})


def test_a_text_that_only_a_general_log_holds_is_asked_for_beside_its_other_rows():
    other = {"audit_log[1]": {"id": 1, "detail": "pinned"}}
    goal = Proposed(take(PINNED | other | {"audit_log[2]": {"id": 2, "detail": "Why"}}, "Why"))
    assert not goal.passes(PINNED | other)
