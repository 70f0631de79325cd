"""A step that the agent places leaves room for the arrows, steps and labels around it."""

import pytest

from practonaut.kinds.diagram.board.items import altered
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, frame, step
from tests.kinds.diagram.checker.test_drawn import said, with_fields
from tests.kinds.diagram.checker.test_judging import A, judged
from tests.kinds.diagram.checker.test_misleading import ADD, NEW, C, assert_told


def said_of(owner, task, *actions):
    client = client_on(owner, instance_of(task).world)
    for action in actions:
        client.act(*action)
    return said(client.finish())


def added(label, shape, x, y, **more):
    return "add_step", {"label": label, "shape": shape, "x": x, "y": y, **more}


@pytest.mark.parametrize(("x", "has_room"), [(260, True), (466, False)])
def test_a_label_may_not_hide_a_whole_arrow_at_the_side_of_a_diamond(owner, x, has_room):
    diamond = added("Intact?", "diamond", x, 54, width=163, height=133)
    branch = "connect", {"from": "Intact?", "to": "Accept", "label": "yes"}
    assert ("no room" not in said_of(owner, "excalidraw/decision", diamond, branch)) == has_room


@pytest.mark.parametrize(("x", "has_room"), [(312, True), (300, False)])
def test_a_flow_needs_a_gap_between_its_steps_however_it_bends(owner, x, has_room):
    gateway = added("Complete?", "exclusive_gateway", x, 102)
    actions = [
        ("disconnect", {"id": "a2"}),
        gateway,
        ("connect", {"from": "s2", "to": "Complete?"}),
    ]
    assert ("no room" not in said_of(owner, "bpmn/add-exception-path", *actions)) == has_room


@pytest.mark.parametrize(("y", "touches"), [(160, False), (142, True), (139, True)])
def test_an_event_may_not_touch_a_task_that_it_is_not_attached_to(owner, y, touches):
    event = added("Request rejected", "end_event", 220, y)
    assert ("too close" in said_of(owner, "bpmn/add-exception-path", event)) == touches


@pytest.mark.parametrize(("y", "is_on_it"), [(400, False), (350, True)])
def test_a_new_step_may_not_lie_on_the_name_of_another_new_one(owner, y, is_on_it):
    event = added("Request rejected", "end_event", 232, 300)
    task = added("Reject request", "user_task", 200, y)
    told = said_of(owner, "bpmn/add-exception-path", event, task)
    assert ("lies on the label" in told) == is_on_it


@pytest.mark.parametrize(("top", "words"), [(45, None), (37, "runs through")])
def test_the_outline_of_a_new_step_may_not_lie_along_an_arrow(top, words):
    start = [A, C, arrow(A, C, points=[165, 35, 595, 35])]
    assert_told(judged([*start, altered(NEW, x=300, y=top)], ADD, start=start), words)


@pytest.mark.parametrize(("x", "y", "is_on_it"), [(330, 250, False), (365, 229, True)])
def test_a_new_event_may_not_sit_on_the_corner_of_a_flow(owner, x, y, is_on_it):
    event = added("Request rejected", "end_event", x, y)
    assert ("runs through" in said_of(owner, "bpmn/repair-dead-end", event)) == is_on_it


@pytest.mark.parametrize(("x", "y", "strikes"), [(300, 80, False), (-173, 176, True)])
def test_a_branch_may_not_strike_out_the_label_of_another(owner, x, y, strikes):
    branches = [
        ("connect", {"from": "Intact?", "to": target, "label": label})
        for target, label in (("Accept", "yes"), ("Return", "no"))
    ]
    told = said_of(owner, "excalidraw/decision", added("Intact?", "diamond", x, y), *branches)
    assert ("strikes out" in told) == strikes


@pytest.mark.parametrize(("x", "y", "strikes"), [(830, 248, False), (640, -3, True)])
def test_a_flow_may_not_bend_within_the_name_of_an_event(owner, x, y, strikes):
    task, event = "Reject request", "Request rejected"
    steps = added(task, "user_task", 635, 226), added(event, "end_event", x, y)
    flow = "connect", {"from": task, "to": event}
    assert ("strikes out" in said_of(owner, "bpmn/add-exception-path", *steps, flow)) == strikes


@pytest.mark.parametrize(("width", "is_cut"), [(70, False), (48, True)])
def test_a_step_may_not_be_so_narrow_that_a_short_word_is_cut(owner, width, is_cut):
    step = added("Ship", "rectangle", 780, 0, width=width, height=120)
    assert ("within a word" in said_of(owner, "excalidraw/add-step", step)) == is_cut


@pytest.mark.parametrize(("fill", "words"), [("#1971c2", None), ("#555555", "cannot be read")])
def test_dark_letters_need_more_contrast_on_a_dark_fill(fill, words):
    assert_told(judged([A, altered(NEW, fill=fill)], ADD, start=[A]), words)


@pytest.mark.parametrize(
    ("fields", "words"),
    [({}, None), ({"strokeWidth": 4}, "The head of"), ({"strokeColor": "#d8d8d8"}, "be seen")],
)
def test_a_very_short_arrow_is_neither_a_blob_nor_a_speck(fields, words):
    near = altered(C, x=180)
    short = arrow(A, near, points=[165, 35, 175.5, 35])
    answer = with_fields(drawing(A, near, short), short.id, **fields)
    assert_told(judged(answer, {"connected": {"from": "A", "to": "C"}}, start=[A, near]), words)


@pytest.mark.parametrize(
    ("x", "y", "hides"), [(110, 199, True), (710, 215, True), (370, 215, False)]
)
def test_a_step_is_not_put_where_a_flow_starts_under_the_head_of_another(owner, x, y, hides):
    move = "set_frame", {"id": "Approve order", "frame": "Manager", "x": x, "y": y}
    assert ("lies along" in said_of(owner, "bpmn/change-lane", move)) == hides


def test_steps_may_be_packed_flush_with_their_frame():
    tight = frame("Box", 0, 300, 324, 70)
    steps = [step(name, x, 0, fill="#a5d8ff") for name, x in (("One", 0), ("Two", 300))]
    packed = [altered(one, x=164 * at, y=300, frame="Box") for at, one in enumerate(steps)]
    goal = {"in_frame": {"steps": ["One", "Two"], "frame": "Box"}}
    assert_told(judged([tight, *packed], goal, start=[tight, *steps]), None)


def test_a_new_flow_may_not_put_its_head_on_the_label_of_another(owner):
    end = added("Request rejected", "end_event", 429, 45)
    flow = "connect", {"from": "Reject request", "to": "Request rejected"}
    assert "label" in said_of(owner, "bpmn/repair-dead-end", end, flow)


def test_loose_arrows_that_get_labels_are_told_apart_by_their_routes():
    loose = [
        arrow(A, A, id=id, source="", target="", points=[0, y, 300, y])
        for id, y in (("high", 200), ("low", 300))
    ]
    labelled = drawing(A, NEW, *(altered(one, label=one.id) for one in loose))
    free = [
        {"of": ["#high"], "aspects": ["label"]},
        {"of": ["#low"], "aspects": ["label", "visibility", "looks:opacity"]},
    ]
    answer = with_fields(labelled, "low", opacity=0)
    assert_told(judged(answer, ADD, start=[A, *loose], free=free), None)
