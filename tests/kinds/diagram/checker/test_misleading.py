"""A board fails if it holds the right graph, but the app draws what reads as another."""

import json
import re

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.board.items import altered
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, edited, step, unmet, world
from tests.kinds.diagram.checker.judged import verdict_on_file
from tests.kinds.diagram.checker.test_drawn import said, with_fields
from tests.kinds.diagram.checker.test_judging import CONNECT, A, B, judged

C = step("C", 600)
AB, BC = arrow(A, B), arrow(B, C)
ROW = [A, B, C, BC]
ADD = {"exists": {"label": "New"}}
ADD_AFTER_A = [ADD, {"connected": {"from": "A", "to": "New"}}]
NEW = step("New", 0, 200)
ANY_PLACE = [{"aspects": ["place"]}]


def assert_told(verdict, words):
    """With no words, it must pass."""
    assert verdict.passed == (words is None), said(verdict)
    assert (words or "") in said(verdict)


def on_bpmn(task, *replacements):
    task = instance_of(f"bpmn/{task}").world
    document = task.document.decode()
    for old, new in replacements:
        assert old in document
        document = document.replace(old, new)
    return verdict_on_file(task, document.encode())


def branches(yes="yes", no="no"):
    flows = 'id="flow_complete_grant_request" ', 'id="flow_complete_reject_request" '
    return [(flow, f'{flow}name="{name}" ') for flow, name in zip(flows, (yes, no), strict=True)]


@pytest.mark.parametrize(
    ("yes", "bystander", "words"),
    [
        (" yes&#10;", "Grant&#10;request", None),
        ("&#10;" * 11 + "yes", "Grant request", "blank lines"),
        ("yes", "Grant request" + "&#10;" * 20, "blank lines"),
        ("yes", "Grant" + "&#8195;" * 30 + "request", "blank lines"),
    ],
)
def test_whitespace_may_not_move_a_bpmn_label(yes, bystander, words):
    renamed = 'name="Grant request"', f'name="{bystander}"'
    assert_told(on_bpmn("label-branches", *branches(yes), renamed), words)


@pytest.mark.parametrize(("left", "words"), [(575, None), (530, "drawn away")])
def test_a_branchs_label_may_not_lie_nearer_to_the_other_branch(left, words):
    def flow(name, points, label):
        waypoints = "".join(f'<di:waypoint x="{x}" y="{y}"/>' for x, y in points)
        return (
            f'<bpmndi:BPMNEdge bpmnElement="{name}">{waypoints}<bpmndi:BPMNLabel>'
            f'<dc:Bounds x="{label}" y="133" width="14" height="14"/>'
            "</bpmndi:BPMNLabel></bpmndi:BPMNEdge>"
        )

    def model(left):
        return f"""<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
          xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
          xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
          xmlns:di="http://www.omg.org/spec/DD/20100524/DI"><process id="p">
          <task id="a" name="A"/><task id="b" name="B"/>
          <sequenceFlow id="one" sourceRef="a" targetRef="b" name="no"/>
          <sequenceFlow id="two" sourceRef="a" targetRef="b"/></process>
          <bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="p">
          <bpmndi:BPMNShape bpmnElement="a"><dc:Bounds x="500" y="0" width="100" height="80"/>
          </bpmndi:BPMNShape>
          <bpmndi:BPMNShape bpmnElement="b"><dc:Bounds x="500" y="300" width="100" height="80"/>
          </bpmndi:BPMNShape>{flow("one", [(560, 80), (560, 300)], left)}
          {flow("two", [(525, 80), (525, 300)], 0)}
          </bpmndi:BPMNPlane></bpmndi:BPMNDiagram></definitions>"""

    task = world(model(565).encode(), {"labelled": {"step": "A", "label": "Z"}}, app="bpmn")
    answer = model(left).replace('name="A"', 'name="Z"')
    assert_told(verdict_on_file(task, answer.encode()), words)


@pytest.mark.parametrize(
    ("id", "fields", "words"),
    [
        ("New_label", {"text": "New\n", "originalText": "New\n", "height": 50}, None),
        ("New_label", {"fontFamily": 4}, None),
        ("New", {"roundness": {"type": 3, "value": 8}}, None),
        ("New", {"roundness": {"type": 3, "value": 32}}, None),
        ("New", {"roundness": {"type": 3, "value": -500}}, "roundness"),
        ("A_label", {"text": "\u2003" * 26 + "A", "originalText": "\u2003" * 26 + "A"}, "spaces"),
        ("New_label", {"text": "\u2003" * 26 + "New"}, "label_spaces"),
        ("A_label", {"lineHeight": -2}, "label_place"),
        ("New_label", {"lineHeight": -2}, "cannot be read"),
    ],
)
def test_a_label_or_a_corner_may_have_any_value_that_is_drawn_well(id, fields, words):
    assert_told(judged(with_fields(drawing(A, NEW), id, **fields), ADD, start=[A]), words)


def test_a_labels_box_may_not_be_narrowed_until_it_cuts_the_words_off():
    answer = with_fields(drawing(altered(A, label="Receive")), "A_label", width=1, x=80)
    goal = {"labelled": {"step": "A", "label": "Receive"}}
    assert_told(judged(answer, goal, start=[A]), "cut off")


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([165, 5, 295, 65], None),
        ([80, 35, 340, 35], None),
        ([195, 5, 265, 205, 265, 60], "does not point"),
        ([165, 35, 460, 60], "its own step"),
        ([80, 75, 80, 130, 680, 130, 680, 20, 465, 20], 'runs through "C"'),
        ([80, 75, 80, 130, 580, 130, 580, 35, 465, 35], "lies along"),
    ],
)
def test_an_arrow_leads_plainly_to_its_target(points, words):
    assert_told(judged([*ROW, altered(AB, points=points)], CONNECT, start=ROW), words)


def test_a_bystander_may_not_be_turned_sideways():
    near = altered(C, x=540)
    start = [A, B, near, arrow(B, near)]
    answer = [A, B, near, AB, arrow(B, near, points=[500, 70, 500, 0])]
    assert_told(judged(answer, CONNECT, start=start), "does not point")


def test_a_step_may_not_be_put_on_an_arrow_nor_an_arrow_be_dragged_over_a_step():
    start = [A, C, arrow(A, C)]
    assert_told(judged([*start, altered(NEW, x=300, y=20)], ADD, start=start), "runs through")
    start = [A, B, below := altered(C, y=300), arrow(A, below)]
    dragged = [A, B, C, arrow(A, C), NEW]
    assert_told(judged(dragged, ADD, start=start, free=ANY_PLACE), "runs through")


def test_a_new_arrow_may_run_through_a_step_only_if_no_way_round_is_free():
    goal = {"connected": {"from": "A", "to": "C"}}
    assert_told(judged([A, B, C, arrow(A, C)], goal, start=[A, B, C]), "runs through")
    wall = altered(B, y=-300, height=670)
    assert_told(judged([A, wall, C, arrow(A, C)], goal, start=[A, wall, C]), None)


def test_an_arrow_may_cross_what_it_crossed():
    further = altered(C, x=700)
    answer = [A, B, further, arrow(A, further), NEW]
    assert_told(judged(answer, ADD, start=[A, B, C, arrow(A, C)], free=ANY_PLACE), None)


def test_two_branches_may_not_change_sides():
    low = step("C", 300, 200)
    goal = [
        {"connected": {"from": "A", "to": "B", "label": "yes"}},
        {"connected": {"from": "A", "to": "C", "label": "no"}},
    ]
    yes = arrow(A, B, label="yes", points=[165, 60, 220, 235, 295, 35])
    no = arrow(A, low, label="no", points=[165, 35, 240, 35, 295, 235])
    assert_told(judged([A, B, low, yes, no], *goal, start=[A, B, low]), "seem swapped")


@pytest.mark.parametrize(("x", "words"), [(200, None), (170, "no room")])
def test_a_move_leaves_room_for_the_arrows(x, words):
    answer = [A, near := altered(B, x=x), arrow(A, near), NEW]
    assert_told(judged(answer, ADD, start=[A, B, AB], free=ANY_PLACE), words)


def test_only_moving_steps_untangles_straight_arrows():
    top, bottom = step("Top", 300, -200), step("Bottom", 300, 60)
    left, right = step("Left", 0, 0), step("Right", 600, 0)
    start = [top, bottom, left, right, arrow(top, bottom), arrow(left, right)]
    slid = arrow(top, bottom, points=[380, -125, 380, 25])
    for nudge in 0, 5:
        answer = [altered(top, x=300 + nudge), *start[1:4], slid, start[5]]
        verdict = judged(
            answer, {"no_crossing": {}}, start=start, free=ANY_PLACE, straight_arrows=True
        )
        assert unmet(verdict) == ["c1", "rest"]


@pytest.mark.parametrize(("side", "words"), [(300, None), (1200, "far larger")])
def test_a_new_step_does_not_dwarf_the_others(side, words):
    assert_told(judged([A, altered(NEW, width=side, height=side)], ADD, start=[A]), words)


@pytest.mark.parametrize("number", [1e308, -1e308, 5e-324])
def test_no_number_in_a_file_that_the_host_accepts_costs_the_verdict(number):
    task = world(drawing(A, B), CONNECT)
    answer = drawing(A, B, arrow(A, B, label="then"))
    fields = [
        "x",
        "y",
        "width",
        "height",
        "angle",
        "opacity",
        "strokeWidth",
        "roughness",
        "fontSize",
        "lineHeight",
    ]
    for element in json.loads(answer)["elements"]:
        for field in fields:
            document = edited(answer, lambda all: all[element["id"]].update({field: number}))  # noqa: B023
            try:
                items_of("excalidraw", document)
            except BadInput:
                continue
            assert "rest" in unmet(verdict_on_file(task, document))


@pytest.mark.parametrize("mode", [REAL_ENGINE, MODEL_ONLY])
def test_a_transparent_stroke_hides_the_label_that_a_step_already_has(owner, mode):
    client = client_on(owner, world(drawing(A), *ADD_AFTER_A), mode=mode)
    client.act("add_step", {"label": "New"})
    client.act("connect", {"from": "A", "to": "New"})
    client.act("set_style", {"id": "New", "stroke": "transparent"})
    assert_told(client.check(), "cannot be read")


def rework_loop(*points):
    """The task's own start, with its last flow led back along these points."""
    task = instance_of("bpmn/add-rework-loop").world
    document = task.document.decode().replace('targetRef="text_dropped"', 'targetRef="write_text"')
    for gone in (
        r'<bpmn:endEvent id="text_dropped".*?</bpmn:endEvent>',
        r'<bpmndi:BPMNShape id="text_dropped_di".*?</bpmndi:BPMNShape>',
    ):
        document = re.sub(gone, "", document, flags=re.DOTALL)
    route = "".join(f'<di:waypoint x="{x}" y="{y}"/>' for x, y in points)
    old_route = r'(?<=bpmnElement="flow_good_enough_text_dropped">).*?(?=</bpmndi:BPMNEdge>)'
    return verdict_on_file(task, re.sub(old_route, route, document, flags=re.DOTALL).encode())


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([(560, 125), (560, 170), (240, 170), (240, 140)], None),
        ([(535, 100), (290, 100)], 'runs through "Review text"'),
        ([(535, 100), (470, 100), (470, 170), (240, 170), (240, 140)], "lies along"),
    ],
)
def test_a_flow_that_leads_back_shows_as_a_loop(points, words):
    assert_told(rework_loop(*points), words)


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([80, 75, 80, 180, 250, 180, 250, 35, 295, 35], "lies along"),
        ([165, 35, 295, 35], None),
    ],
)
def test_two_branches_share_a_stretch_only_in_one_direction(points, words):
    low = step("C", 300, 200)
    start = [A, B, low, arrow(A, low, points=[165, 35, 250, 35, 250, 235, 295, 235])]
    assert_told(judged([*start, altered(AB, points=points)], CONNECT, start=start), words)


@pytest.mark.parametrize(("y", "words"), [(-60, None), (-88, 'runs through "C"')])
def test_an_arrow_may_not_turn_at_the_outline_of_another_step(y, words):
    start = [A, B, step("C", 150, -156)]
    bent = altered(AB, points=[120, -5, 230, y, 340, -5])
    assert_told(judged([*start, bent], CONNECT, start=start), words)


@pytest.mark.parametrize(("width", "words"), [(36, None), (60, "stretched")])
def test_a_bpmn_event_may_not_be_stretched(width, words):
    start = instance_of("bpmn/label-branches").world.document
    task = world(start, {"labelled": {"step": "Request granted", "label": "Done"}}, app="bpmn")
    answer = start.decode().replace('name="Request granted"', 'name="Done"')
    answer = answer.replace('x="672" y="82" width="36"', f'x="672" y="82" width="{width}"')
    assert_told(verdict_on_file(task, answer.encode()), words)


@pytest.mark.parametrize(("left", "words"), [(200, None), (900, "stands among")])
def test_a_row_that_is_put_in_order_may_not_take_in_another_step(left, words):
    steps = {"steps": ["B", "A"]}
    goal = {"ordered": steps}, {"aligned": steps, "stays": True}
    answer = [altered(B, x=0), altered(A, x=left), C]
    assert_told(judged(answer, *goal, start=[A, B, C]), words)


@pytest.mark.parametrize(("width", "words"), [(70, None), (38, "cannot be read")])
def test_a_new_labels_box_may_not_cut_off_its_last_letters(width, words):
    document = drawing(A, altered(NEW, label="Receive"))
    answer = with_fields(document, "New_label", width=width, textAlign="left")
    assert_told(judged(answer, {"exists": {"label": "Receive"}}, start=[A]), words)


@pytest.mark.parametrize(("top", "height", "words"), [(65, 70, None), (89, 22, "too small")])
def test_a_bpmn_task_may_not_be_shrunk_until_its_icon_lies_on_its_label(top, height, words):
    start = instance_of("bpmn/label-branches").world.document
    task = world(start, {"labelled": {"step": "Check request", "label": "Check"}}, app="bpmn")
    answer = start.decode().replace('name="Check request"', 'name="Check"')
    box = 'x="190" y="{}" width="100" height="{}"'
    answer = answer.replace(box.format(60, 80), box.format(top, height))
    assert_told(verdict_on_file(task, answer.encode()), words)


def test_an_event_on_a_tasks_border_does_not_overlap_it(owner):
    start = instance_of("bpmn/rename-task").world.document
    exists = {"exists": {"label": "Late", "shape": "boundary_event"}}
    late = {"attached": {"step": "Late", "holder": "Pay invoice"}}
    client = client_on(
        owner, world(start, exists, late, {"no_overlap": {}, "stays": True}, app="bpmn")
    )
    client.act(
        "add_step", {"label": "Late", "shape": "boundary_event", "attached_to": "Pay invoice"}
    )
    assert_told(client.finish(), None)


@pytest.mark.parametrize(("angle", "words"), [(0.2, None), (0.785, "another shape")])
def test_a_new_diamond_may_not_be_turned_into_a_square(angle, words):
    turned = altered(NEW, shape="diamond", height=160)
    answer = with_fields(drawing(A, turned), "New", angle=angle)
    answer = with_fields(answer, "New_label", angle=angle)
    goal = {"exists": {"label": "New", "shape": "diamond"}}
    assert_told(judged(answer, goal, start=[A]), words)


@pytest.mark.parametrize(
    ("fill", "style", "ink", "words"),
    [
        ("#a5d8ff", "cross-hatch", "#1e1e1e", None),
        ("#1971c2", "hachure", "#1e1e1e", None),
        ("#1e1e1e", "hachure", "#1e1e1e", "cannot be read"),
        ("#4dabf7", "cross-hatch", "#868e96", "cannot be read"),
    ],
)
def test_a_label_may_not_be_lost_in_hatching(fill, style, ink, words):
    answer = with_fields(drawing(A, altered(NEW, fill=fill)), "New", fillStyle=style)
    assert_told(judged(with_fields(answer, "New_label", strokeColor=ink), ADD, start=[A]), words)


@pytest.mark.parametrize(("fill", "words"), [("#a5d8ff", None), ("#808080", "cannot be read")])
def test_a_small_label_may_lie_only_on_pale_hatching(fill, words):
    answer = with_fields(drawing(A, altered(NEW, fill=fill)), "New", fillStyle="cross-hatch")
    assert_told(judged(with_fields(answer, "New_label", fontSize=12), ADD, start=[A]), words)


@pytest.mark.parametrize(("opacity", "words"), [(40, None), (20, "cannot be read")])
def test_a_label_may_not_be_faded_to_a_trace(opacity, words):
    answer = with_fields(drawing(A, NEW), "New_label", opacity=opacity)
    assert_told(judged(answer, ADD, start=[A]), words)


@pytest.mark.parametrize(
    ("size", "words"),
    [({"height": 100}, None), ({"height": 330}, "grown out of"), ({"width": 70}, "too small")],
)
def test_a_step_with_a_new_shape_stays_in_its_box_and_keeps_room_for_its_words(size, words):
    box = step("Box", -20, -200, width=300, height=320, label="")
    named = altered(A, label="Gateway")
    answer = [box, altered(named, shape="diamond", **size)]
    goal = {"styled": {"step": "Gateway", "shape": "diamond"}}
    assert_told(judged(answer, goal, start=[box, named]), words)


@pytest.mark.parametrize(
    ("typed", "words"),
    [("Receive", None), ("\n\nReceive", "cannot be read"), ("Receive now", "cannot be read")],
)
def test_new_words_must_fit_the_box_that_a_label_had(typed, words):
    old = altered(A, label="Recieve")
    answer = with_fields(drawing(old), "A_label", text=typed, originalText=typed)
    goal = {"labelled": {"step": "Recieve", "label": typed.strip()}}
    assert_told(judged(answer, goal, start=[old]), words)


@pytest.mark.parametrize(("ink", "words"), [("#adb5bd", None), ("#434343", "cannot be read")])
def test_a_label_on_a_dark_fill_needs_more_contrast(ink, words):
    answer = with_fields(drawing(A, altered(NEW, fill="#1e1e1e")), "New_label", strokeColor=ink)
    assert_told(judged(answer, ADD, start=[A]), words)


@pytest.mark.parametrize(("top", "words"), [(150, None), (130, "cannot be read")])
def test_a_new_event_may_not_cover_some_letters_of_a_label(owner, top, words):
    client = client_on(owner, instance_of("bpmn/repair-dead-end").world)
    client.act("add_step", {"label": "Request rejected", "shape": "end_event", "x": 672, "y": top})
    client.act("connect", {"from": "Reject request", "to": "Request rejected"})
    assert_told(client.finish(), words)
