"""The checker judges drawings."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.board.items import altered
from practonaut.v1.board_pb2 import Arrow
from tests.boards import (
    arrow,
    classes,
    drawing,
    edited,
    frame,
    step,
    text,
    unmet,
    with_new_ids,
    world,
)
from tests.kinds.diagram.checker.judged import verdict_on_file

A, B, C = step("A"), step("B", 300), step("C", 300, 200, fill="#a5d8ff", groups=["g"])
D, F = step("D", 600, 200, groups=["g"]), frame("F", 900, 0, 400, 300)
NOTE, BC = text("Note", 0, -100), arrow(B, C, label="then")
START = [A, B, C, D, F, NOTE, BC]
CONNECT = {"connected": {"from": "A", "to": "B"}}


def judged(final, *conditions, start=START, **guard):
    """Each verdict must be the same with new ids and another order."""
    goal = world(drawing(*start), *conditions, **guard)
    document = final if isinstance(final, bytes) else drawing(*final)
    verdict = verdict_on_file(goal, document)
    again = verdict_on_file(goal, with_new_ids(document))
    assert (unmet(again), sorted(classes(again))) == (unmet(verdict), sorted(classes(verdict)))
    return verdict


def but(*changed, without=()):
    items = {item.id: item for item in (*START, *changed)}
    return [item for id, item in items.items() if id not in without]


def test_doing_nothing_fails_and_earns_nothing():
    verdict = judged(START, CONNECT)
    assert (verdict.passed, verdict.progress, classes(verdict)) == (
        False,
        0,
        ["nothing_done", "missing_arrow"],
    )


@pytest.mark.parametrize(
    "answer",
    [
        but(arrow(A, B)),
        but(arrow(B, A, heads="start")),
        but(arrow(A, B), arrow(B, C, id="redrawn", label="then"), without=["B-C"]),
        but(arrow(A, B), altered(D, x=602, y=199)),
        but(arrow(A, B), altered(BC, label=" then\n")),
        but(arrow(A, B), altered(A, stroke="#000000")),
        but(arrow(A, B, groups=["alone"]), altered(A, groups=["alone"])),
    ],
    ids=[
        "plain",
        "head at the start",
        "redrawn",
        "a pixel off",
        "whitespace",
        "old black",
        "group of one",
    ],
)
def test_a_right_answer_passes_by_any_route(answer):
    assert judged(answer, CONNECT).passed


@pytest.mark.parametrize(
    ("drawn", "kind", "words"),
    [
        ([arrow(B, A)], "reversed_arrow", "wrong way"),
        ([arrow(A, B, heads="start")], "reversed_arrow", "wrong way"),
        ([arrow(A, B, target="")], "loose_arrow", "not attached"),
        ([arrow(A, B, heads="none")], "wrong_style", "wrong heads"),
        ([arrow(A, B), arrow(A, B, id="twice")], "extra_arrow", "should not be there"),
        ([arrow(A, B, stroke="transparent")], "illegible", "cannot be seen"),
        ([altered(arrow(A, B), points=[0, 600, 10, 600])], "loose_arrow", "drawn away"),
    ],
)
def test_a_wrong_arrow_fails_and_the_error_says_how(drawn, kind, words):
    verdict = judged(but(*drawn), CONNECT)
    assert not verdict.passed
    assert any(error.kind == kind and words in error.text for error in verdict.errors)


HARMS = {
    "moved": lambda e: e["D"].update(x=610),
    "shrunk": lambda e: e["D"].update(width=100),
    "relabelled": lambda e: e["D_label"].update(text="d", originalText="d"),
    "recoloured": lambda e: e["C"].update(backgroundColor="#ffc9c9"),
    "reshaped": lambda e: e["D"].update(type="ellipse"),
    "rotated": lambda e: e["D"].update(angle=0.5),
    "faded": lambda e: e["D"].update(opacity=0),
    "dashed": lambda e: e["B-C"].update(strokeStyle="dashed"),
    "font": lambda e: e["D_label"].update(fontSize=4),
    "locked": lambda e: e["D"].update(locked=True),
    "deleted": lambda e: e.pop("Note"),
    "ungrouped": lambda e: e["D"].update(groupIds=[]),
    "grouped": lambda e: [e[id].update(groupIds=["h"]) for id in "AB"],
    "framed": lambda e: e["D"].update(frameId="F"),
    "frame renamed": lambda e: e["F"].update(name="G"),
    "frame resized": lambda e: e["F"].update(width=500),
    "arrow deleted": lambda e: [e.pop(id) for id in ("B-C", "B-C_label")],
    "arrow unbound": lambda e: e["B-C"].update(endBinding=None),
    "arrow turned": lambda e: e["B-C"].update(startArrowhead="arrow", endArrowhead=None),
    "arrow relabelled": lambda e: e["B-C_label"].update(text="else", originalText="else"),
    "scribble": lambda e: e.update(
        pen={"id": "pen", "type": "line", "x": 0, "y": 0, "points": [[0, 0], [9, 9]]}
    ),
}


@pytest.mark.parametrize("harm", HARMS)
def test_harm_to_any_bystander_fails_and_forfeits_the_progress(harm):
    verdict = judged(edited(drawing(*but(arrow(A, B))), HARMS[harm]), CONNECT)
    assert (unmet(verdict), verdict.progress) == (["rest"], 0)


@pytest.mark.parametrize(
    ("new", "kind"),
    [
        (step("N", 0, 400), None),
        (text("N", 0, 400), None),
        (step("N", 0, 400, width=1), "illegible"),
        (step("N", 90_000, 0), "illegible"),
        (step("N", 0, 400, stroke="#ffffff"), "illegible"),
        (step("N", 20, 20), "overlap"),
        (step("N", 0, 400, label="n"), "missing_step"),
    ],
)
def test_a_new_step_must_be_legible_near_and_clear(new, kind):
    assert classes(judged(but(new), {"exists": {"label": "N"}}))[:1] == ([kind] if kind else [])


def test_a_layout_is_not_met_by_stacking():
    start, row = (
        [A, step("E", 300, 150), step("G", 600, -90)],
        {"aligned": {"steps": ["A", "E", "G"]}},
    )
    assert judged([A, step("E", 300), step("G", 600)], row, start=start).passed
    assert "overlap" in classes(judged([A, step("E"), step("G")], row, start=start))


def test_equal_labels_are_told_apart_by_place_and_neighbours():
    left, right = step("L", 0, 400, label="Retry"), step("R", 600, 400, label="Retry")
    start, red = (
        [A, D, left, right, arrow(A, left), arrow(D, right)],
        {"styled": {"step": "#R", "fill": "red"}},
    )
    free = {"free": [{"aspects": ["place"]}]}
    assert judged([*start[:3], altered(right, fill="#ff8787"), *start[4:]], red, start=start).passed
    assert not judged([A, D, altered(left, fill="#ff8787"), *start[3:]], red, start=start).passed
    left, right = altered(left, x=600), altered(right, x=0, fill="#ffc9c9")
    assert judged(
        [A, D, left, right, arrow(A, left), arrow(D, right)], red, start=start, **free
    ).passed


def test_a_lone_text_names_the_shape_that_it_lies_on():
    box, caption = step("box", 0, 400, label=""), text("Store", 40, 420)
    start, goal = [A, box, caption], {"connected": {"from": "A", "to": "Store"}}
    for end in box, caption:
        assert judged([*start, arrow(A, end)], goal, start=start).passed
    assert judged([A, altered(box, label="Store"), arrow(A, box)], goal, start=start).passed


def test_labels_compare_after_nfc_and_case_counts():
    goal = {"labelled": {"step": "A", "label": "Café au lait"}}
    assert judged(but(altered(A, label="Cafe\u0301  au\nlait", height=90)), goal).passed
    assert classes(judged(but(altered(A, label="café au lait")), goal)) == ["wrong_label"]


def test_deleting_a_step_frees_its_arrows():
    goal = {"absent": {"step": "B"}}
    assert judged(but(without=["B", "B-C"]), goal).passed
    assert judged(but(altered(BC, source=""), without=["B"]), goal).passed
    assert not judged(but(arrow(A, C, id="B-C", label="then"), without=["B"]), goal).passed


IN_F = [altered(A, x=920, y=20, frame="F"), altered(D, x=1120, y=20, frame="F")]


@pytest.mark.parametrize(
    ("condition", "right", "wrong", "kind"),
    [
        (
            {"sized": {"step": "A", "min_width": 200}},
            [altered(A, width=200)],
            [altered(A, width=190)],
            "wrong_size",
        ),
        (
            {"styled": {"step": "A", "shape": "ellipse"}},
            [altered(A, shape="ellipse")],
            [altered(A, shape="diamond")],
            "wrong_style",
        ),
        (
            {"in_frame": {"steps": ["A"], "frame": "F"}},
            IN_F[:1],
            [altered(A, x=700, y=20)],
            "wrong_frame",
        ),
        (
            {"inside": {"steps": ["A"], "frame": "F"}},
            IN_F[:1],
            [altered(A, x=1200, frame="F")],
            "wrong_frame",
        ),
        ({"together": {"steps": ["A", "D"]}}, IN_F, IN_F[:1], "wrong_frame"),
        (
            {"frame_named": {"frame": "F", "name": "G"}},
            [altered(F, name="G")],
            [altered(F, name="H")],
            "wrong_label",
        ),
        (
            {"grouped": {"steps": ["A", "B"]}},
            [altered(s, groups=["h"]) for s in (A, B)],
            [altered(s, groups=["h"]) for s in (A, B, NOTE)],
            "wrong_group",
        ),
        (
            {"ordered": {"steps": ["D", "A"]}},
            [altered(D, x=-300)],
            [altered(D, x=0)],
            "wrong_order",
        ),
        (
            {"evenly_spaced": {"steps": ["A", "Note", "D"]}},
            [altered(NOTE, x=340)],
            [altered(NOTE, x=300)],
            "wrong_order",
        ),
        (
            {"connected": {"from": "B", "to": "C", "label": "yes"}},
            [altered(BC, label="yes")],
            [arrow(B, C, id="more", label="yes")],
            "extra_arrow",
        ),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_each_condition_tells_right_from_nearly_right(condition, right, wrong, kind):
    assert judged(but(*right), condition).passed
    assert kind in classes(judged(but(*wrong), condition))


def test_graph_rules_accept_any_solution_within_the_edits():
    rules = {"reachable": {"from": "A", "steps": ["C"]}}, {"acyclic": {}, "stays": True}
    assert judged(but(arrow(A, B)), *rules, arrow_edits=1).passed
    assert judged(but(arrow(A, C, id="B-C")), *rules, arrow_edits=1).passed
    assert unmet(judged(but(arrow(A, B), arrow(A, C)), *rules, arrow_edits=1)) == ["rest"]
    assert unmet(judged(but(arrow(A, B), arrow(C, A)), *rules, arrow_edits=2)) == ["c2"]


def test_an_arrow_that_is_left_to_run_back_along_another_looks_like_a_cycle():
    last = step("Last", 600)
    back = arrow(last, A)
    start = [A, B, last, arrow(A, B), arrow(B, last), back]
    goal = {"acyclic": {}}
    assert judged(start[:5], goal, start=start, arrow_edits=1).passed
    verdict = judged([*start[:4], back], goal, start=start, arrow_edits=1)
    assert "look like a cycle" in verdict.errors[0].text
    uncut = [*start[:4], back, C]
    rules = {"acyclic": {}, "stays": True}, {"reachable": {"from": "A", "steps": ["C"]}}
    assert unmet(judged([*uncut, arrow(B, C)], *rules, start=uncut, arrow_edits=1)) == ["c1"]


def test_crossings_are_judged_on_arrows_as_they_are_drawn():
    top, low, left, right = (
        step("T", 300),
        step("L", 300, 400),
        step("W", 0, 200),
        step("E", 600, 200),
    )
    start = [top, low, left, right, arrow(top, low), arrow(left, right)]
    around = Arrow(
        id="W-E", source="W", target="E", heads="end", points=[80, 195, 80, -80, 680, -80, 680, 195]
    )
    assert judged([*start[:5], around], {"no_crossing": {"clearance": 8}}, start=start).passed
    through = altered(around, points=[80, 195, 80, 20, 680, 20, 680, 195])
    assert "crossing" in classes(judged([*start[:5], through], {"no_crossing": {}}, start=start))


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        ([{"connected": {"from": "B", "to": "C"}, "stays": True}], "asks for no change"),
        ([{"connected": {"from": "B", "to": "C"}}], "true at the start already"),
        ([CONNECT, {"absent": {"step": "D"}, "stays": True}], "not true at the start"),
        ([{"connected": {"from": "A", "to": "Notee"}}], 'Did you mean "Note"'),
        ([{"connected": {"from": "A"}}], 'needs "to"'),
        ([{"styled": {"step": "A", "fill": "rot"}}], "none of black"),
        ([CONNECT | {"id": "rest"}], "id of its own"),
        ([{}], "asks for nothing"),
    ],
)
def test_a_goal_that_cannot_be_trusted_is_refused(conditions, cause):
    with pytest.raises(BadInput, match=cause):
        judged(START, *conditions)


def test_a_goal_that_an_empty_board_meets_is_refused():
    with pytest.raises(BadInput, match="An empty board"):
        judged([A], {"absent": {"step": "A"}}, start=[A])


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_on_boards_of_look_alikes_only_the_named_step_will_do(seed):
    chance = Random(seed)
    steps = [
        step(f"s{n}", n % 4 * 240, n // 4 * 160, label=chance.choice(["", "X", "Y"]))
        for n in range(12)
    ]
    start = [*steps, *(arrow(*chance.sample(steps, 2), id=f"a{n}") for n in range(8))]
    target, other = chance.sample(steps, 2)
    goal = {"labelled": {"step": f"#{target.id}", "label": "Z"}}
    for renamed in target, other:
        answer = [altered(item, label="Z") if item is renamed else item for item in start]
        assert judged(answer, goal, start=start).passed == (renamed is target)


def test_bending_an_arrow_round_a_crossing_passes_unless_arrows_must_be_straight():
    left, right, top, bottom = (
        step("L", 0, 200),
        step("R", 600, 200),
        step("T", 300),
        step("U", 300, 400),
    )
    start = [left, right, top, bottom, across := arrow(left, right), arrow(top, bottom)]
    detour = [*across.points[:2], 200, -60, 560, -60, *across.points[2:]]
    bent = [*start[:4], altered(across, points=detour), start[5]]
    assert judged(bent, {"no_crossing": {}}, start=start).passed
    assert unmet(judged(bent, {"no_crossing": {}}, start=start, straight_arrows=True)) == ["rest"]


def test_shaving_a_few_pixels_off_a_step_fails_where_room_is_scarce():
    shaved = but(arrow(A, B), altered(D, width=D.width - 2))
    assert judged(shaved, CONNECT).passed
    clear = {"stays": True, "no_overlap": {"clearance": 4}}
    assert unmet(judged(shaved, CONNECT, clear)) == ["rest"]


@pytest.mark.parametrize(("x", "passes"), [(40, True), (-30, True), (55, False)])
def test_a_text_on_a_box_may_outgrow_it_by_its_new_words_but_not_be_moved_out(x, passes):
    box = step("box", 0, 500, label="")
    renamed = text("words", x, 520, label="Cache of the prices", width=150)
    goal = {"labelled": {"step": "Cache", "label": "Cache of the prices"}}
    start = [A, box, text("words", 40, 520, label="Cache")]
    assert judged([A, box, renamed], goal, start=start).passed == passes
