"""An arrow fails where it reads as another one, and passes where it only comes close."""

import re

import pytest

from practonaut.kinds.diagram.board.items import altered
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, frame, step, world
from tests.kinds.diagram.checker.judged import verdict_on_file, with_last_route
from tests.kinds.diagram.checker.test_drawn import said, with_fields
from tests.kinds.diagram.checker.test_judging import CONNECT, A, B, classes, judged
from tests.kinds.diagram.checker.test_misleading import (
    AB,
    ADD,
    ANY_PLACE,
    NEW,
    C,
    assert_told,
    branches,
    on_bpmn,
)

LOW = step("Low", 300, 200)
BRANCHES = [
    {"connected": {"from": "A", "to": "B", "label": "yes", "caption": True}},
    {"connected": {"from": "A", "to": "Low", "label": "no", "caption": True}},
]


def with_corners(*items):
    document = drawing(*items)
    for item in items:
        if hasattr(item, "points"):
            document = with_fields(document, item.id, roundness=None)
    return document


def repaired_dead_end(owner, x, y):
    """The task, and its model with the new end event at that place."""
    task = instance_of("bpmn/repair-dead-end").world
    client = client_on(owner, task)
    client.act("add_step", {"label": "Request rejected", "shape": "end_event", "x": x, "y": y})
    client.act("connect", {"from": "Reject request", "to": "Request rejected"})
    document = owner.export(client.id).data.decode()
    return task, document


def text(label, x, y):
    return altered(step(label, x, y), shape="text", width=40, height=25)


@pytest.mark.parametrize(
    ("way_out", "words"),
    [([380, 195, 380, 35, 595, 35], "lies along"), ([465, 235, 680, 235, 680, 75], None)],
)
def test_the_arrows_into_and_out_of_a_step_may_not_share_a_stem(way_out, words):
    goal = [{"connected": {"from": "A", "to": "Low"}}, {"connected": {"from": "Low", "to": "C"}}]
    way_in = arrow(A, LOW, points=[165, 35, 380, 35, 380, 195])
    answer = with_corners(A, LOW, C, way_in, arrow(LOW, C, points=way_out))
    assert_told(judged(answer, *goal, start=[A, LOW, C]), words)


@pytest.mark.parametrize(
    ("yes", "no", "words"),
    [
        ([165, 35, 295, 35], [165, 35, 240, 35, 240, 235, 295, 235], None),
        ([165, 35, 295, 35], [80, 75, 80, 235, 295, 235], None),
        (
            [80, 75, 80, 235, 240, 235, 240, 35, 295, 35],
            [165, 35, 240, 35, 240, 235, 295, 235],
            "lies along",
        ),
        (
            [80, 75, 80, 220, 270, 220, 270, 50, 295, 50],
            [165, 20, 220, 20, 220, 250, 295, 250],
            "seem swapped",
        ),
    ],
)
def test_branches_may_share_their_start_but_not_change_sides(yes, no, words):
    exits = arrow(A, B, label="yes", points=yes), arrow(A, LOW, label="no", points=no)
    assert_told(judged(with_corners(A, B, LOW, *exits), *BRANCHES, start=[A, B, LOW]), words)


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([165, 35, 380, 35, 380, 195], 'runs through "B"'),
        ([165, 35, 300, 35, 300, 70, 380, 70, 380, 195], 'runs through "B"'),
        ([165, 35, 240, 35, 240, 235, 295, 235], None),
    ],
)
def test_an_arrow_may_not_be_bent_to_a_step_that_is_not_in_its_way(points, words):
    answer = with_corners(A, B, LOW, arrow(A, LOW, points=points))
    goal = {"connected": {"from": "A", "to": "Low"}}
    assert_told(judged(answer, goal, start=[A, B, LOW]), words)


@pytest.mark.parametrize("in_the_way", [B, text("Title", 420, 22)])
def test_an_arrow_may_not_be_dragged_through_what_touches_its_step(in_the_way):
    below = altered(C, y=400)
    beside = altered(C, x=460)
    answer = [A, in_the_way, beside, arrow(A, beside), NEW]
    start = [A, in_the_way, below, arrow(A, below)]
    assert_told(judged(answer, ADD, start=start, free=ANY_PLACE), "runs through")


def test_an_arrow_may_not_strike_out_the_label_of_its_source():
    answer = [A, B, altered(AB, points=[5, 35, 295, 35])]
    assert_told(judged(answer, CONNECT, start=[A, B]), "its own step")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"endArrowhead": "triangle"}, None),
        ({"endArrowhead": "crowfoot_many"}, "arrowheads"),
        ({"endArrowhead": "bar"}, "arrowheads"),
        ({"strokeStyle": "dotted", "strokeWidth": 1, "opacity": 50}, None),
        ({"strokeStyle": "dotted", "strokeWidth": 1, "opacity": 20}, "cannot be seen"),
    ],
)
def test_a_new_arrow_shows_plainly_which_way_it_leads(fields, words):
    answer = with_fields(drawing(A, B, AB), AB.id, **fields)
    assert_told(judged(answer, CONNECT, start=[A, B]), words)


@pytest.mark.parametrize(("upper", "lower", "passes"), [("yes", "no", True), ("no", "yes", False)])
def test_a_caption_belongs_to_the_branch_that_it_is_nearer_to(upper, lower, passes):
    answer = [A, B, LOW, AB, arrow(A, LOW), text(upper, 185, 42), text(lower, 215, 90)]
    verdict = judged(answer, *BRANCHES, start=[A, B, LOW])
    assert verdict.passed == passes, said(verdict)


def test_an_arrow_that_lacks_only_its_label_is_told_once():
    verdict = judged([A, B, AB], BRANCHES[0], start=[A, B])
    assert (verdict.passed, classes(verdict)) == (False, ["wrong_label"])


def label_at(flow, x, y, width):
    edge = f'bpmnElement="flow_complete_{flow}_request">'
    bounds = f'<dc:Bounds x="{x}" y="{y}" width="{width}" height="20"/>'
    return edge, f"{edge}<bpmndi:BPMNLabel>{bounds}</bpmndi:BPMNLabel>"


@pytest.mark.parametrize(
    ("yes", "no", "words"),
    [
        ((440, 82, 18), (395, 140, 90), None),
        ((440, 82, 18), (398, 140, 14), None),
        ((398, 140, 18), (425, 104, 14), "drawn away"),
    ],
)
def test_a_flows_label_may_lie_beside_it_in_a_box_of_the_default_width(yes, no, words):
    labels = label_at("grant", *yes), label_at("reject", *no)
    assert_told(on_bpmn("label-branches", *branches(), *labels), words)


@pytest.mark.parametrize(("top", "words"), [(138, None), (131, "cannot be read")])
def test_two_labels_may_be_close_if_their_letters_do_not_meet(top, words):
    gateway = 'y="51"', 'y="130"'
    label = label_at("reject", 398, top, 14)
    assert_told(on_bpmn("label-branches", *branches(), gateway, label), words)


@pytest.mark.parametrize(("depth", "words"), [(100, None), (200, "too many things")])
def test_an_arrow_on_a_pile_too_deep_to_examine_fails(depth, words):
    pile = [step(f"p{n}", 200, 0, label="", width=60) for n in range(depth)]
    assert_told(judged(drawing(A, B, *pile, AB), CONNECT, start=[A, B, *pile]), words)


def test_a_long_arrow_is_held_against_every_step_that_it_passes():
    far = step("Far", 6000, 0)
    many = [step(f"s{n}", 300 + n % 25 * 200, 100 + n // 25 * 100) for n in range(400)]
    goal = {"connected": {"from": "A", "to": "Far"}}
    for way_up, words in (6080, None), (5180, "runs through"):
        route = [80, 75, 80, 1800, way_up, 1800, way_up, 97, 6080, 97, 6080, 75]
        answer = with_corners(A, far, *many, arrow(A, far, points=route))
        assert_told(judged(answer, goal, start=[A, far, *many]), words)


def test_a_flow_back_may_not_lie_on_the_flow_there_and_actions_lead_it_round(owner):
    start = instance_of("bpmn/rename-task").world.document
    back = {"from": "Pay invoice", "to": "Invoice check"}
    task = world(start, {"connected": back}, app="bpmn")
    client = client_on(owner, task)
    client.act("connect", back)
    assert client.check().passed

    document = owner.export(client.id).data.decode()
    routes = re.findall(r"(?:\s*<di:waypoint[^>]*>)+", document)
    there = "".join(reversed(re.findall(r"<di:waypoint[^>]*>", routes[1])))
    assert_told(verdict_on_file(task, document.replace(routes[-1], there).encode()), "lies along")


@pytest.mark.parametrize(
    ("bends", "others", "passes"),
    [
        ([230, 38], [], True),
        ([230, 120], [], False),
        ([180, 300, 230, 100, 280, 300], [], False),
        ([230, 120], [step("Blocker", 210, 15, width=40, height=40, label="x")], True),
    ],
)
def test_an_arrow_whose_steps_stay_is_bent_only_to_get_round_something(bends, others, passes):
    tips = [165, 35, 295, 35] if len(bends) == 2 and bends[1] < 50 else [140, 75, 320, 75]
    bent = altered(AB, points=[*tips[:2], *bends, *tips[2:]])
    renamed = {"labelled": {"step": "Low", "label": "Lower"}}
    far = altered(LOW, y=600)
    verdict = judged(
        [A, B, bent, altered(far, label="Lower"), *others], renamed, start=[A, B, AB, far, *others]
    )
    assert verdict.passed == passes, said(verdict)


@pytest.mark.parametrize(("place", "passes"), [({}, True), ({"y": 82}, False), ({"y": 92}, False)])
def test_a_boundary_event_must_not_seem_to_be_the_end_of_its_tasks_flow(owner, place, passes):
    start = instance_of("bpmn/rename-task").world.document
    late = {"attached": {"step": "Late", "holder": "Pay invoice"}}
    exists = {"exists": {"label": "Late", "shape": "boundary_event"}}
    client = client_on(owner, world(start, exists, late, app="bpmn"))
    [task] = [one for one in client.observe().board.steps if one.label == "Pay invoice"]
    place = place and {"x": task.x + task.width - 18, "y": task.y + place["y"] - 60}
    event = {"label": "Late", "shape": "boundary_event", "attached_to": "Pay invoice"}
    client.act("add_step", event | place)
    verdict = client.finish()
    assert verdict.passed == passes, said(verdict)


@pytest.mark.parametrize(("width", "words"), [(200, None), (288, "no room")])
def test_a_step_may_not_be_widened_until_its_arrow_is_a_dot(width, words):
    wide = altered(A, label="Wide", width=width)
    answer = [wide, B, altered(AB, points=[width + 5, 35, 295, 35])]
    renamed = {"labelled": {"step": "A", "label": "Wide"}}
    assert_told(judged(answer, renamed, start=[A, B, AB]), words)


@pytest.mark.parametrize(("start", "words"), [(405, None), (165, "its own step")])
def test_a_step_may_not_grow_over_its_arrow(start, words):
    long = altered(A, label="Some label")
    far = altered(C, x=700)
    old = arrow(long, far)
    answer = [altered(long, width=400), far, altered(old, points=[start, 35, 695, 35])]
    wider = {"sized": {"step": long.label, "min_width": 380}}
    assert_told(judged(answer, wider, start=[long, far, old]), words)


@pytest.mark.parametrize(("gap", "words"), [(5, None), (20, None), (38, "too short")])
def test_an_arrow_may_not_float_as_a_stub_between_its_steps(gap, words):
    near = altered(B, x=260)
    answer = [A, near, arrow(A, near, points=[160 + gap, 35, 260 - gap, 35])]
    assert_told(judged(answer, CONNECT, start=[A, near]), words)


@pytest.mark.parametrize(("left", "words"), [(293, None), (315, "drawn away")])
def test_a_bpmn_flow_touches_its_steps(left, words):
    cut = '<di:waypoint x="290" y="100"/>', f'<di:waypoint x="{left}" y="100"/>'
    assert_told(on_bpmn("label-branches", *branches(), cut), words)


@pytest.mark.parametrize(
    ("moved", "words"),
    [
        (('x="345" y="51"', 'x="345" y="45"'), None),
        (('x="345" y="51"', 'x="345" y="93"'), "lies on a step"),
        (label_at("grant", 492, 66, 18), "lies on a step"),
    ],
)
def test_a_bpmn_label_may_not_be_dragged_onto_a_step(moved, words):
    assert_told(on_bpmn("label-branches", *branches(), moved), words)


@pytest.mark.parametrize(("left", "words"), [(260, None), (210, "no room")])
def test_an_arrow_may_not_be_hidden_by_its_own_label(left, words):
    near = altered(B, x=left)
    verdict = judged(
        [A, near, arrow(A, near, label="yes")], BRANCHES[0], start=[A, B], free=ANY_PLACE
    )
    assert_told(verdict, words)


def test_a_new_arrow_may_not_lie_on_one_that_points_the_other_way():
    loose = arrow(B, A, source="", target="", points=[280, 35, 180, 35])
    assert_told(judged([A, B, loose, AB], CONNECT, start=[A, B, loose]), "lies along")


@pytest.mark.parametrize(("left", "passes"), [(220, True), (305, False)])
def test_a_caption_may_not_lie_in_a_step_of_its_arrow(left, passes):
    verdict = judged([A, B, AB, text("yes", left, 2)], BRANCHES[0], start=[A, B])
    assert verdict.passed == passes, said(verdict)


def test_a_head_may_not_stop_nearer_to_another_step():
    near = altered(C, x=520)
    astray = arrow(A, B, points=[80, 75, 80, 150, 600, 150, 600, 95, 498, 75])
    assert_told(judged(with_corners(A, B, near, astray), CONNECT, start=[A, B, near]), "drawn away")


@pytest.mark.parametrize(("end", "words"), [(295, None), (265, "drawn away")])
def test_an_arrow_to_an_inner_step_may_not_stop_at_the_box_around_it(end, words):
    box = step("Box", 270, -100, width=220, height=400)
    answer = [A, box, B, altered(AB, points=[165, 35, end, 35])]
    assert_told(judged(answer, CONNECT, start=[A, box, B]), words)


def test_an_arrow_may_pass_close_below_a_text():
    title = altered(text("Title", 150, -70), width=146)
    over = arrow(A, B, points=[80, -5, 80, -42, 380, -42, 380, -5])
    assert_told(judged(with_corners(A, B, title, over), CONNECT, start=[A, B, title]), None)


@pytest.mark.parametrize("labels_come_later", [False, True])
def test_branches_may_not_both_be_labelled_before_they_part(owner, labels_come_later):
    task = instance_of("bpmn/add-exception-path").world
    client = client_on(owner, task)
    client.act("disconnect", {"id": "a2"})
    for label, shape, x, y in (
        ("Complete?", "exclusive_gateway", 365, -50),
        ("Reject request", "user_task", 660, -70),
        ("Request rejected", "end_event", 830, -48),
    ):
        client.act("add_step", {"label": label, "shape": shape, "x": x, "y": y})
    client.act("connect", {"from": "Check request", "to": "Complete?"})
    client.act("connect", {"from": "Reject request", "to": "Request rejected"})
    for label, target in ("yes", "Grant request"), ("no", "Reject request"):
        flow = {"from": "Complete?", "to": target}
        if labels_come_later:
            client.act("connect", flow)
            client.act("label_arrow", {"id": client.observe().board.arrows[-1].id, "label": label})
        else:
            client.act("connect", flow | {"label": label})
    assert_told(client.check(), None)
    document = owner.export(client.id).data.decode()
    *_, yes, no = re.findall(r'<dc:Bounds x="[^"]*" y="[^"]*"', document)
    shared = document.replace(yes, '<dc:Bounds x="470" y="-43"')
    shared = shared.replace(no, '<dc:Bounds x="470" y="-19"')
    assert_told(verdict_on_file(task, shared.encode()), "mixed up")


@pytest.mark.parametrize(("label", "words"), [("yes", None), ("once it is paid", "no room")])
def test_a_new_label_may_not_erase_its_arrow(label, words):
    goal = {"connected": {"from": "A", "to": "B", "label": label}}
    assert_told(judged([A, B, altered(AB, label=label)], goal, start=[A, B, AB]), words)


@pytest.mark.parametrize(("level", "words"), [(170, None), (200, "lies along")])
def test_an_arrow_may_not_be_led_along_a_frames_border(level, words):
    room = frame("Room", -100, -100, 700, 300)
    steps = [altered(one, frame="Room") for one in (A, B)]
    below = arrow(A, B, points=[80, 75, 80, level, 380, level, 380, 75])
    assert_told(judged(with_corners(room, *steps, below), CONNECT, start=[room, *steps]), words)


def test_a_default_flow_may_not_be_bent_to_set_out_with_another():
    start = instance_of("bpmn/label-branches").world.document
    flow = {"from": "Complete?", "to": "Reject request", "is_default": True}
    task = world(start, {"connected": flow}, app="bpmn")
    gateway = 'id="complete" '
    answer = start.decode().replace(gateway, f'{gateway}default="flow_complete_reject_request" ')
    assert_told(verdict_on_file(task, answer.encode()), None)
    point = '<di:waypoint x="{}" y="{}"/>'.format
    answer = answer.replace(point(390, 125), point(415, 100) + point(450, 100))
    answer = answer.replace(point(390, 240), point(450, 240))
    assert_told(verdict_on_file(task, answer.encode()), "lies along")


def test_a_repeated_waypoint_may_not_turn_a_flows_head():
    last = '<di:waypoint x="490" y="240"/>'
    assert_told(on_bpmn("label-branches", *branches(), (last, last * 2)), "head")


@pytest.mark.parametrize(("level", "words"), [(310, None), (280, "runs through")])
def test_a_flow_may_not_run_on_the_edge_of_another_task(owner, level, words):
    start = instance_of("bpmn/label-branches").world.document
    back = {"from": "Grant request", "to": "Check request"}
    task = world(start, {"connected": back}, app="bpmn")
    client = client_on(owner, task)
    client.act("connect", back)
    document = owner.export(client.id).data.decode()
    points = (560, 140), (560, 170), (610, 170), (610, level), (240, level), (240, 140)
    assert_told(verdict_on_file(task, with_last_route(document, points)), words)


@pytest.mark.parametrize(("top", "words"), [(218, None), (233, "line or head")])
def test_a_bpmn_label_may_not_be_dragged_onto_a_head(top, words):
    assert_told(on_bpmn("label-branches", *branches(), label_at("reject", 477, top, 13)), words)


@pytest.mark.parametrize(("level", "words"), [(170, None), (132, "runs through")])
def test_a_flow_may_not_be_led_through_the_length_of_a_label(owner, level, words):
    task, document = repaired_dead_end(owner, 780, 300)
    points = (590, 240), (620, 240), (620, level), (798, level), (798, 300)
    assert_told(verdict_on_file(task, with_last_route(document, points)), words)


@pytest.mark.parametrize(("left", "words"), [(60, None), (-1, "covers the icon")])
def test_a_boundary_event_may_not_cover_its_tasks_icon(owner, left, words):
    start = instance_of("bpmn/label-branches").world.document
    exists = {"exists": {"label": "Late", "shape": "boundary_event"}}
    client = client_on(owner, world(start, exists, app="bpmn"))
    event = {"label": "Late", "shape": "boundary_event", "attached_to": "Check request"}
    client.act("add_step", event | {"x": 190 + left, "y": 48})
    assert_told(client.finish(), words)


@pytest.mark.parametrize(("left", "words"), [(610, None), (678, "drawn away")])
def test_a_flows_label_may_not_pass_for_the_name_of_an_event(left, words):
    start = instance_of("bpmn/label-branches").world.document.decode()
    start = start.replace(' name="Request granted"', "")
    flow = "flow_grant_request_request_granted"
    goal = {"connected": {"from": "Grant request", "to": "#request_granted", "label": "done"}}
    edge = f'bpmnElement="{flow}">'
    top = 80 if words is None else 64
    label = f'<bpmndi:BPMNLabel><dc:Bounds x="{left}" y="{top}" width="26" height="14"/>'
    answer = start.replace(f'id="{flow}" ', f'id="{flow}" name="done" ')
    answer = answer.replace(edge, f"{edge}{label}</bpmndi:BPMNLabel>")
    assert_told(verdict_on_file(world(start.encode(), goal, app="bpmn"), answer.encode()), words)


def test_a_tail_may_not_start_at_a_text_beside_its_step():
    title = altered(text("Title", 0, -70), width=146)
    astray = altered(AB, points=[120, -39, 295, 5])
    assert_told(judged([A, B, title, astray], CONNECT, start=[A, B, title]), "drawn away")


@pytest.mark.parametrize(("level", "words"), [(100, None), (75, 'runs through "B"')])
def test_an_arrow_may_not_be_bent_just_short_of_another_step(level, words):
    bent = arrow(A, LOW, points=[165, 65, 380, level, 380, 195])
    goal = {"connected": {"from": "A", "to": "Low"}}
    assert_told(judged(with_corners(A, B, LOW, bent), goal, start=[A, B, LOW]), words)


@pytest.mark.parametrize(("top", "words"), [(200, None), (162, "drawn away")])
def test_an_events_label_may_not_be_put_under_that_of_another(top, words):
    moved = 'x="645" y="265"', f'x="645" y="{top}"'
    assert_told(on_bpmn("label-branches", *branches(), moved), words)


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([380, -5, 380, -50, 680, -50, 680, -5], None),
        ([270, 35, 270, -50, 680, -50, 680, -5], "drawn away"),
        ([288, 35, 288, -50, 680, -50, 680, -5], "along"),
    ],
)
def test_an_arrow_may_not_start_on_the_arrow_into_its_step(points, words):
    answer = with_corners(A, B, C, AB, arrow(B, C, points=points))
    assert_told(judged(answer, {"connected": {"from": "B", "to": "C"}}, start=[A, B, C, AB]), words)


def test_a_head_may_not_lie_on_the_tail_of_another_arrow():
    onward = arrow(B, C)
    back = altered(AB, points=[80, 75, 80, 130, 490, 130, 490, 41, 465, 41])
    assert_told(
        judged(with_corners(A, B, C, onward, back), CONNECT, start=[A, B, C, onward]), "along"
    )


def test_a_branch_may_not_follow_another_all_the_way():
    behind = arrow(A, LOW, points=[165, 35, 288, 35, 288, 150, 380, 150, 380, 195])
    goal = {"connected": {"from": "A", "to": "Low"}}
    assert_told(judged(with_corners(A, B, LOW, AB, behind), goal, start=[A, B, LOW, AB]), "along")


def test_a_caption_is_where_its_letters_are_and_not_wherever_its_box_reaches():
    answer = with_fields(drawing(A, B, AB, text("yes", 220, -300)), "yes", height=330)
    assert not judged(answer, BRANCHES[0], start=[A, B]).passed
