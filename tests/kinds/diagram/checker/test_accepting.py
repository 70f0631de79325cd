"""A condition can accept other texts than its own, and any style but the old one."""

import pytest

from practonaut.base.errors import BadInput
from tests.boards import arrow, drawing, frame, step, unmet, world
from tests.kinds.diagram.checker.judged import verdict_on_file

A, B = step("A"), step("Old redis", 500)


@pytest.mark.parametrize(
    ("accept", "right", "wrong"),
    [
        (None, [], ["Redis cache"]),
        ({"ignore_case": True}, ["redis CACHE"], ["Redis"]),
        ({"also": ["Cache"]}, ["Cache"], ["cache"]),
        ({"contains": ["redis"], "ignore_case": True}, ["The REDIS", "Old redis"], ["Cache"]),
    ],
)
def test_a_step_an_arrow_and_a_frame_may_have_any_text_that_is_accepted(accept, right, wrong):
    asked = {"label": "Redis Cache", "accept": accept}
    named = {"name": "Redis Cache", "accept": accept}
    for text in "Redis Cache", *right, *wrong:
        new = step("N", 250, 150, label=text)
        box = frame("F", 0, 300, 300, 200)
        box.name = text
        for condition, board in [
            ({"exists": asked}, [A, B, new]),
            ({"labelled": {"step": "A", **asked}}, [step("A", label=text), B]),
            (
                {"connected": {"from": "A", "to": "Old redis", **asked}},
                [A, B, arrow(A, B, label=text)],
            ),
            ({"frame_named": named}, [A, B, box]),
        ]:
            verdict = verdict_on_file(world(drawing(A, B), condition), drawing(*board))
            assert verdict.passed == (text not in wrong), (condition, text, verdict.errors)


def test_a_step_of_the_start_does_not_stand_in_for_a_new_one_that_it_resembles():
    task = world(drawing(A, B), {"exists": {"label": "Redis", "accept": {"contains": ["redis"]}}})
    verdict = verdict_on_file(task, drawing(A, B))
    assert unmet(verdict) == ["c1"]
    assert verdict.conditions[0].text.endswith('Any text that contains "redis" will do.')


def test_another_fill_is_any_but_the_one_that_the_step_had():
    task = world(drawing(step("A", fill="#a5d8ff"), B), {"styled": {"step": "A", "fill": "other"}})
    for fill, passes in ("#ffc9c9", True), ("#b2f2bb", True), ("#a5d8fe", False):
        assert verdict_on_file(task, drawing(step("A", fill=fill), B)).passed == passes


def test_a_new_step_has_no_other_fill():
    task = world(drawing(A), {"exists": {"label": "N"}}, {"styled": {"step": "N", "fill": "other"}})
    with pytest.raises(BadInput, match="Leave the style out"):
        verdict_on_file(task, task.document)
