"""Each error of a final verdict names the entry that caused it."""

import pytest

from practonaut.services.checker.kinds import judge_of
from practonaut.services.checker.kinds.diagram.judging import tracing
from tests.boards import client_on, drawing, step, world

START = drawing(step("A"), step("B", 300), step("C", 600), step("D", 900))
CONNECTING = world(START, {"connected": {"from": "A", "to": "B"}})
EXTENDING = world(
    START,
    {"exists": {"name": "@new", "label": "E"}},
    {"connected": {"from": "A", "to": "@new"}},
    {"labelled": {"step": "B", "label": "Bee"}},
)
RENAMING = world(START, {"labelled": {"step": "B", "label": "Bee"}})
CONNECT = "connect", {"from": "A", "to": "B"}


def move(name, x, y):
    return "move_step", {"id": name, "x": x, "y": y}


def rename(name, label):
    return "rename_step", {"id": name, "label": label}


def causes(verdict):
    assert all(error.HasField("since") for error in verdict.errors)
    return [(error.aspect or error.kind, error.since) for error in verdict.errors]


@pytest.mark.parametrize(
    ("goal", "actions", "expected"),
    [
        pytest.param(
            CONNECTING,
            [move("C", 600, 300), CONNECT, rename("D", "Dee"), move("C", 600, 0)],
            [("label", 3)],
            id="a mistake that was mended is not blamed for another",
        ),
        pytest.param(
            CONNECTING,
            [move("C", 600, 300), move("C", 600, 0), move("C", 600, 200), move("C", 600, 400)],
            [("missing_arrow", 0), ("place", 3)],
            id="a mistake that came twice is blamed on the second time",
        ),
        pytest.param(
            CONNECTING,
            [CONNECT, rename("D", "Dee"), ("disconnect", {"id": "a1"})],
            [("missing_arrow", 3), ("label", 2)],
            id="what was done and taken back is blamed on the taking back",
        ),
        pytest.param(
            CONNECTING,
            [CONNECT, move("D", 900, 400), rename("D", "Other"), move("Other", 900, 0)],
            [("label", 3)],
            id="moving a renamed step back is not blamed for its label",
        ),
        pytest.param(
            EXTENDING,
            [("add_step", {"label": "E"}), rename("B", "Be")],
            [("missing_arrow", 0), ("wrong_label", 2)],
            id="adding a step is not blamed for its missing arrow",
        ),
        pytest.param(
            RENAMING,
            [rename("B", "Be"), ("delete_step", {"id": "Be"}), rename("D", "Dee"), "reset"],
            [("nothing_done", 0), ("wrong_label", 0)],
            id="taking back a wrong try is not blamed for what was never done",
        ),
        pytest.param(
            CONNECTING, [], [("nothing_done", 0), ("missing_arrow", 0)], id="nothing was done"
        ),
    ],
)
def test_each_error_names_its_own_entry(owner, goal, actions, expected):
    client = client_on(owner, goal)
    for action in actions:
        if action == "reset":
            client.reset()
        else:
            client.act(*action)
    verdict = client.finish()
    assert causes(verdict) == expected
    assert not verdict.sampled


def test_a_long_history_is_traced_by_judging_few_of_its_revisions(owner, monkeypatch):
    fidgeting = [move("A", 0, 200), move("A", 0, 0)] * 100
    client = client_on(owner, CONNECTING)
    client.act_batch([move("C", 600, 300), move("C", 600, 0), *fidgeting, move("C", 600, 300)])
    client.act_batch([*fidgeting, rename("D", "Dee"), *fidgeting])
    history = owner.record(client.id).history
    replay = judge_of(CONNECTING).replay(history.start)
    for entry in history.entries:
        replay.apply(entry)
    judged = []
    board_at = tracing.Revisions.board_at
    monkeypatch.setattr(tracing, "_EFFORT", 500)
    monkeypatch.setattr(
        tracing.Revisions, "board_at", lambda self, at: judged.append(at) or board_at(self, at)
    )
    verdict = replay.verdict("en", trace=True)
    assert causes(verdict) == [("missing_arrow", 0), ("place", 203), ("label", 404)]
    assert verdict.sampled
    assert len(judged) < 40
