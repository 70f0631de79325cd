"""Words of place are judged as a person would judge the picture."""

import pytest

from practonaut.base.catalogue import LANGUAGES
from practonaut.base.errors import BadInput
from tests.boards import drawing, step, unmet, world
from tests.kinds.diagram.checker.judged import verdict_on_file

A, B, D = step("A"), step("B", 500), step("D", 700, 500)
BETWEEN = {"between": {"step": "N", "from": "A", "to": "B"}}
ROUND_A_CORNER = {"between": {"step": "N", "from": "A", "to": "D"}}
AFTER = {"after": {"step": "N", "anchor": "A"}}


def beside(side):
    return {"beside": {"step": "N", "anchor": "A", "side": side}}


def asking(condition, **guard):
    return world(drawing(A, B, D), {"exists": {"label": "N"}}, condition, **guard)


@pytest.mark.parametrize(
    ("condition", "right", "wrong"),
    [
        (BETWEEN, [(250, 0), (170, 20), (250, 140), (120, -100)], [(250, 400), (0, 120), (720, 0)]),
        (ROUND_A_CORNER, [(350, 250), (700, 100), (0, 500)], [(-300, 0), (900, -300)]),
        (AFTER, [(250, 0), (0, 150), (250, -150), (250, 200)], [(-250, 0), (0, -150), (0, 700)]),
        (beside("right"), [(250, 0), (800, 0), (200, 120)], [(200, 400), (0, 150), (-250, 0)]),
        (beside("left"), [(-250, 30)], [(250, 0), (-200, -400)]),
        (beside("above"), [(30, -150)], [(0, 150), (500, -100)]),
        (beside("below"), [(-30, 150)], [(0, -150), (500, 100)]),
    ],
)
def test_a_place_is_met_where_a_person_would_say_so(condition, right, wrong):
    task = asking(condition)
    for language in LANGUAGES:
        task.language = language
        for place in *right, *wrong:
            verdict = verdict_on_file(task, drawing(A, B, D, step("N", *place)))
            assert unmet(verdict) == ([] if place in right else ["c2"]), place


def test_a_step_behind_another_is_not_directly_after_the_first():
    near = step("B", 220)
    task = world(drawing(A, near), {"exists": {"label": "N"}}, AFTER)
    [error] = verdict_on_file(task, drawing(A, near, step("N", 440))).errors
    assert error.text == '"N" does not lie directly after "A": "B" comes first.'


def test_between_goes_by_where_the_neighbours_are_now():
    task = asking(BETWEEN, free=[{"of": ["B"], "aspects": ["place"]}])
    assert verdict_on_file(task, drawing(A, step("N", 500), step("B", 1000), D)).passed


def test_asking_for_a_place_frees_that_step_and_not_its_neighbours():
    task = world(drawing(A, B, D), {"between": {"step": "D", "from": "A", "to": "B"}})
    assert verdict_on_file(task, drawing(A, B, step("D", 250))).passed
    assert unmet(verdict_on_file(task, drawing(A, step("B", 600), step("D", 250)))) == ["rest"]


@pytest.mark.parametrize(
    ("condition", "flaw"),
    [
        (beside("behind"), "none of left, right, above, below"),
        ({"after": {"step": "N"}}, 'needs "anchor"'),
        ({"between": {"step": "N", "from": "A", "to": "A"}}, "names one step twice"),
    ],
)
def test_a_senseless_place_is_refused(condition, flaw):
    with pytest.raises(BadInput, match=flaw):
        verdict_on_file(asking(condition), drawing(A))
