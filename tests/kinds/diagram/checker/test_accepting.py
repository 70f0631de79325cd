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
        ({"contains": ["Valid", "80"]}, ["Valid (80)"], ["InValid 80", "Valid 8080"]),
        ({"contains": ["Redis"]}, ["Redis缓存"], ["\N{RIGHT-TO-LEFT OVERRIDE}Redis"]),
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
    assert verdict.conditions[0].text.endswith(
        'Any text that contains "redis" as whole words will do.'
    )


def containing(words):
    return {"label": words, "accept": {"contains": [words]}}


def test_a_step_that_should_go_does_not_become_its_successor_by_being_moved():
    task = world(drawing(A, B), {"absent": {"step": "Old redis"}}, {"exists": containing("redis")})
    assert not verdict_on_file(task, drawing(A, step("Old redis", 300, 200))).passed
    assert verdict_on_file(task, drawing(A, step("New redis", 300, 200))).passed


@pytest.mark.parametrize(
    ("labels", "score"), [(("yes or no", "no or yes"), 0), (("yes, no doubt", "no"), 1)]
)
def test_branches_whose_labels_could_change_places_answer_nothing(labels, score):
    other = step("C", 500, 300)
    task = world(
        drawing(A, B, other),
        {"connected": {"from": "A", "to": "Old redis", **containing("yes")}},
        {"connected": {"from": "A", "to": "C", **containing("no")}},
    )
    branches = arrow(A, B, label=labels[0]), arrow(A, other, label=labels[1])
    assert verdict_on_file(task, drawing(A, B, other, *branches)).score == score


def test_steps_that_the_goal_does_not_tell_apart_may_have_labels_that_could_change_places():
    new = [{"exists": containing("Cache") | {"label": f"Cache {n}"}} for n in (1, 2)]
    board = drawing(A, step("Cache A", 0, 200), step("Cache B", 300, 200))
    assert verdict_on_file(world(drawing(A), *new), board).passed


@pytest.mark.parametrize("labels", [("read all", "read"), ("read", "read all")])
def test_an_arrow_that_two_conditions_accept_goes_to_the_one_that_needs_it(labels):
    ends = {"from": "A", "to": "Old redis"}
    task = world(drawing(A, B), *({"connected": ends | containing(one)} for one in labels))
    upper = arrow(A, B, id="upper", label="read all", points=[165, 10, 495, 10])
    lower = arrow(A, B, id="lower", label="read", points=[165, 60, 495, 60])
    assert verdict_on_file(task, drawing(A, B, upper, lower)).passed


@pytest.mark.parametrize(
    ("aspect", "before", "others", "lookalikes"),
    [
        ("fill", "#a5d8ff", ["#ffc9c9", "#228be6", ""], ["#a5d8fe"]),
        ("fill", "", ["#e9ecef", "#fff5f5"], ["#ffffff", "#f8f9fa"]),
        ("fill", "#80c0a0", ["#b2f2bb"], ["#80c0a1"]),
        ("stroke", "", ["#e03131", "#343a40"], ["#000000", "#212529"]),
    ],
)
def test_another_colour_is_one_that_a_person_can_tell_from_the_old(
    aspect, before, others, lookalikes
):
    def board(colour):
        return drawing(step("A", **{aspect: colour}), B)

    task = world(board(before), {"styled": {"step": "A", aspect: "other"}})
    for colour in *others, *lookalikes:
        assert verdict_on_file(task, board(colour)).passed == (colour in others), colour


def test_a_new_step_has_no_other_fill():
    task = world(drawing(A), {"exists": {"label": "N"}}, {"styled": {"step": "N", "fill": "other"}})
    with pytest.raises(BadInput, match="Leave the style out"):
        verdict_on_file(task, task.document)
