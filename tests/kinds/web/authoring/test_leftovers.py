"""A record that is made by mistake and removed again may leave a counter or a time behind."""

from dataclasses import replace

import pytest

from practonaut.kinds.web.rows.model import Table
from tests.kinds.web.authoring.test_proposal import NOW, START, Proposed, edited, take

COMMENT = {"comment[4]": {"id": 4, "note": 1, "text": "Soon"}}


def commented(id):
    return edited(id, last_commented_at=NOW)


def test_the_time_of_the_latest_child_may_stay_on_another_record():
    goal = Proposed(take(COMMENT | commented("note[1]"), "Soon"))
    assert goal.passes(COMMENT | commented("note[1]") | commented("note[2]"))
    assert goal.passes(COMMENT | commented("note[2]"))
    stray = {"comment[5]": {"id": 5, "note": 2, "text": "Soon"}}
    assert not goal.passes(COMMENT | commented("note[1]") | commented("note[2]") | stray)


def test_a_time_that_is_the_job_itself_stays_guarded():
    goal = Proposed(take(commented("note[1]")))
    assert not goal.passes(commented("note[1]") | commented("note[2]"))


@pytest.mark.parametrize(("last_number", "is_allowed"), [("N-0106", True), ("N-0031", False)])
def test_a_counter_may_rise_if_it_numbers_records(last_number, is_allowed):
    def counter(value):
        return {"counters[note]": {"name": "note", "value": value}}

    tables = {**START.tables, "counters": Table(key=("name",))}
    rows = {**START.rows, **counter(106), **edited("note[2]", ref=last_number)}
    job = edited("note[1]", body="Tea")
    goal = Proposed(take(job, "Tea", start=replace(START, tables=tables, rows=rows)))
    assert goal.passes(job | counter(107)) == is_allowed
    assert not goal.passes(job | counter(1))
