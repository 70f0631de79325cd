"""A near miss that starts from a fork is judged as if it were played from the start."""

import pytest

from practonaut.validation.scratch import broken_by, scratch_session, unmet, verdict_after
from practonaut.worlds.formats import Move, NearMiss, Oracle
from practonaut.worlds.instances import Instance
from tests.boards import drawing, step, world

REFERENCE = [
    # It changes nothing, and still counts as an action.
    Move(name="rename_step", params={"id": "Load", "label": "Load"}),
    Move(name="add_step", params={"label": "Check"}),
    Move(name="connect", params={"from": "Load", "to": "#new_1"}),
    Move(name="connect", params={"from": "Check", "to": "Save"}),
]


@pytest.mark.parametrize(
    ("instead", "broken"),
    [
        ({3: []}, ["in"]),
        ({4: []}, ["out"]),
        ({3: [], 4: []}, ["in", "out"]),
        ({4: [REFERENCE[3]] * 2}, ["rest"]),
        ({9: []}, []),
    ],
)
def test_a_late_slip_breaks_what_it_would_break_from_the_start(owner, instead, broken):
    task = world(
        drawing(step("Load"), step("Save", 700)),
        {"id": "step", "exists": {"label": "Check"}},
        {"id": "in", "connected": {"from": "Load", "to": "Check"}},
        {"id": "out", "connected": {"from": "Check", "to": "Save"}},
    )
    miss = NearMiss(name="slip", instead=instead, fails=["rest"])
    with scratch_session(owner, task, REFERENCE) as solved:
        assert broken_by(miss, Instance(task, Oracle(reference=REFERENCE)), solved, owner) == broken
        assert solved.check().passed
    assert unmet(verdict_after(owner, task, miss.actions(REFERENCE))) == broken
