"""A route or a label that is placed by hand passes only where it is clear of everything else."""

import re

import pytest

from practonaut.kinds.diagram.board.items import altered
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, frame, step, world
from tests.kinds.diagram.checker.judged import verdict_on_file, with_last_route
from tests.kinds.diagram.checker.test_drawn import said, with_fields
from tests.kinds.diagram.checker.test_judging import CONNECT, A, B, judged
from tests.kinds.diagram.checker.test_misleading import (
    AB,
    ADD,
    ADD_AFTER_A,
    NEW,
    C,
    assert_told,
    branches,
    on_bpmn,
    rework_loop,
)
from tests.kinds.diagram.checker.test_misleading_routes import (
    BRANCHES,
    LOW,
    label_at,
    repaired_dead_end,
    text,
    with_corners,
)

TO_C = {"connected": {"from": "A", "to": "C"}}


@pytest.mark.parametrize(("level", "words"), [(85, None), (75, "nearly touches")])
def test_a_way_round_a_step_keeps_clear_of_it(level, words):
    around = arrow(A, C, points=[165, 50, 250, level, 510, level, 595, 50])
    assert_told(judged(with_corners(A, B, C, around), TO_C, start=[A, B, C]), words)


@pytest.mark.parametrize(("bend", "words"), [(-60, None), (-97, "nearly touches"), (-130, None)])
def test_a_route_may_cross_an_arrow_but_not_bend_on_it(bend, words):
    left, right = step("Left", 0, -135), step("Right", 600, -135)
    start = [A, C, left, right, arrow(left, right)]
    bent = arrow(A, C, points=[165, 10, 380, bend, 595, 10])
    assert_told(judged(with_corners(*start, bent), TO_C, start=start), words)


@pytest.mark.parametrize(("column", "words"), [(190, None), (230, "nearly touches")])
def test_a_route_may_not_cross_the_label_of_an_arrow(column, words):
    high = step("High", 0, -200)
    start = [A, B, high, LOW, altered(AB, label="yes")]
    down = arrow(high, LOW, points=[165, -150, column, -120, column, 200, 295, 220])
    goal = {"connected": {"from": "High", "to": "Low"}}
    assert_told(judged(with_corners(*start, down), goal, start=start), words)


@pytest.mark.parametrize(("level", "words"), [(35, None), (-5, "runs through")])
def test_a_straight_arrow_may_not_be_aimed_through_a_step_beside_its_way(level, words):
    beside = altered(B, y=-60)
    straight = arrow(A, C, points=[160, level, 600, level])
    assert_told(judged([A, beside, C, straight], TO_C, start=[A, beside, C]), words)


@pytest.mark.parametrize(("level", "words"), [(170, None), (145, "nearly touches")])
def test_a_flow_keeps_clear_of_the_task_that_it_goes_round(owner, level, words):
    start = instance_of("bpmn/rename-task").world.document
    client = client_on(owner, world(start, app="bpmn"))
    first, _, last = sorted(client.observe().board.steps, key=lambda one: one.x)[:3]
    flow = {"from": first.label, "to": last.label}
    client.act("connect", flow)
    document = owner.export(client.id).data.decode()
    tail, head = ((one.x + one.width / 2, one.y + one.height) for one in (first, last))
    dip = head[0] - 70
    points = tail, (tail[0], level), (dip, level), (dip, 190), (head[0], 190), head
    task = world(start, {"connected": flow}, app="bpmn")
    assert_told(verdict_on_file(task, with_last_route(document, points)), words)


@pytest.mark.parametrize(
    ("yes", "no", "words"),
    [
        ((440, 104), (398, 170), None),
        ((440, 82), (415, 130), None),
        ((450, 128), (415, 135), "could as well belong"),
        ((440, 82), (440, 122), "could as well belong"),
        ((425, 48), (398, 170), "could as well belong"),
        ((411, 134), (398, 180), "could as well belong"),
        ((440, 82), (384, 170), "lies on an arrow"),
    ],
)
def test_a_dragged_label_lies_plainly_at_its_own_flow(yes, no, words):
    labels = label_at("grant", *yes, 18), label_at("reject", *no, 14)
    assert_told(on_bpmn("label-branches", *branches(), *labels), words)


@pytest.mark.parametrize(
    ("bend", "label", "words"),
    [
        ((380, 100), "", None),
        ((380, 82), "", "nearly touches"),
        ((380, 100), "yes", "nearly touches"),
    ],
)
def test_a_route_may_not_turn_in_front_of_another_step(bend, label, words):
    side = step("Side", 0, 80)
    bent = arrow(side, LOW, label=label, points=[165, bend[1], *bend, 380, 195])
    goal = {"connected": {"from": "Side", "to": "Low", "label": label}}
    assert_told(judged(with_corners(side, B, LOW, bent), goal, start=[side, B, LOW]), words)


@pytest.mark.parametrize(("head", "tail", "passes"), [(295, 465, True), (370, 380, False)])
def test_two_arrows_may_not_meet_head_to_tail_beside_their_step(head, tail, passes):
    level = 35 if passes else 75
    way_in = arrow(A, B, points=[165, 65, head, level])
    way_out = arrow(B, C, points=[tail, level, 595, 65])
    goal = [{"connected": {"from": "A", "to": "B"}}, {"connected": {"from": "B", "to": "C"}}]
    assert judged([A, B, C, way_in, way_out], *goal, start=[A, B, C]).passed == passes


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"fontSize": 12}, None),
        ({"fontSize": 10}, "unusual value"),
        ({"opacity": 30}, None),
        ({"fontSize": 12, "opacity": 30}, "cannot be read"),
    ],
)
def test_a_label_may_be_small_or_faint_but_not_both(fields, words):
    answer = with_fields(drawing(A, NEW), "New_label", **fields)
    assert_told(judged(answer, ADD, start=[A]), words)


@pytest.mark.parametrize(("left", "words"), [(110, None), (139, "drawn away")])
def test_a_label_may_not_hang_half_out_of_its_box(left, words):
    answer = with_fields(drawing(A, NEW), "New_label", x=left, width=40)
    assert_told(judged(answer, ADD, start=[A]), words)


@pytest.mark.parametrize(
    ("fields", "words"),
    [({}, None), ({"endArrowhead": "diamond"}, "head"), ({"strokeWidth": 4}, "head")],
)
def test_a_head_on_a_short_stretch_must_still_show(fields, words):
    short = altered(AB, points=[165, 35, 272, 35, 295, 35])
    answer = with_fields(with_corners(A, B, short), AB.id, **fields)
    assert_told(judged(answer, CONNECT, start=[A, B]), words)


@pytest.mark.parametrize(("height", "passes"), [(70, True), (300, False)])
def test_a_step_with_no_outline_may_be_little_larger_than_its_label(height, passes):
    unseen = altered(NEW, height=height, stroke="transparent")
    answer = with_fields(drawing(A, unseen, arrow(A, unseen)), "New_label", strokeColor="#1e1e1e")
    assert judged(answer, *ADD_AFTER_A, start=[A]).passed == passes


@pytest.mark.parametrize(("tip", "words"), [(290, None), (265, "drawn away")])
def test_an_arrow_to_an_inner_step_may_not_stop_just_inside_the_box_around_it(tip, words):
    box = step("Box", 257, -100, width=240, height=400)
    answer = [A, box, B, altered(AB, points=[165, 35, tip, 35])]
    assert_told(judged(answer, CONNECT, start=[A, box, B]), words)


@pytest.mark.parametrize(
    ("tail", "words"), [([80, 100, 80, 120], None), ([120, 105], "drawn away")]
)
def test_a_tail_that_lies_off_its_step_leads_away_from_it(tail, words):
    below = altered(AB, points=[*tail, 380, tail[-1], 380, 75])
    assert_told(judged(with_corners(A, B, below), CONNECT, start=[A, B]), words)


@pytest.mark.parametrize(("left", "words"), [(660, None), (440, "strikes out")])
def test_a_new_flow_may_not_seem_to_own_the_label_of_another(owner, left, words):
    client = client_on(owner, instance_of("bpmn/repair-dead-end").world)
    end = {"label": "Request rejected", "shape": "end_event"}
    client.act("add_step", end | {"x": left, "y": 35 if words else 222})
    client.act("connect", {"from": "Reject request", "to": "Request rejected"})
    assert_told(client.finish(), words)


@pytest.mark.parametrize(("top", "passes"), [(0, True), (70, False)])
def test_a_caption_may_not_stand_halfway_between_two_branches(top, passes):
    answer = [A, B, LOW, AB, arrow(A, LOW), text("yes", 240, top), text("no", 150, 130)]
    assert judged(answer, *BRANCHES, start=[A, B, LOW]).passed == passes


@pytest.mark.parametrize(("points", "words"), [(40, None), (41, "too many bends")])
def test_a_route_with_too_many_points_to_examine_fails(points, words):
    along = [at for n in range(points - 2) for at in (250 + 6 * n, 120)]
    around = arrow(A, C, points=[165, 50, *along, 595, 50])
    assert_told(judged(with_corners(A, C, around), TO_C, start=[A, C]), words)


@pytest.mark.parametrize(
    ("left", "size", "words"), [(260, 20, None), (195, 20, "a note"), (260, 12, "a note")]
)
def test_a_bare_text_is_a_new_step_only_if_it_stands_alone_at_a_usual_size(left, size, words):
    bare = text("New", left, 20)
    final = with_fields(drawing(A, bare, arrow(A, bare)), bare.id, fontSize=size)
    assert_told(judged(final, *ADD_AFTER_A, start=[A]), words)


@pytest.mark.parametrize(
    ("old", "top", "words"), [(text("Old", 0, 0), -70, None), (A, 20, None), (A, -70, "a note")]
)
def test_a_bare_text_above_all_boxes_is_a_heading_and_no_step(old, top, words):
    assert_told(judged([old, text("New", 300, top)], ADD, start=[old]), words)


@pytest.mark.parametrize(("tip", "words"), [((300, 170), None), ((380, 165), "does not point")])
def test_a_head_that_stops_short_aims_at_its_step(tip, words):
    short = arrow(A, LOW, points=[80, 75, 80, 125, *tip] if words else [165, 70, *tip])
    goal = {"connected": {"from": "A", "to": "Low"}}
    assert_told(judged(with_corners(A, LOW, short), goal, start=[A, LOW]), words)


@pytest.mark.parametrize(
    ("head", "tip", "words"),
    [("arrow", 270, None), ("circle", 295, None), ("circle", 270, "drawn away")],
)
def test_a_head_that_does_not_point_must_touch_its_step(head, tip, words):
    short = altered(AB, points=[165, 35, tip, 35])
    answer = with_fields(drawing(A, B, short), AB.id, endArrowhead=head)
    assert_told(judged(answer, CONNECT, start=[A, B]), words)


@pytest.mark.parametrize(("top", "words"), [(90, None), (35, "cannot be seen")])
def test_a_new_step_with_no_outline_keeps_clear_of_other_arrows(top, words):
    start = [A, C, arrow(A, C)]
    unseen = altered(NEW, x=300, y=top, height=40)
    final = drawing(*start, LOW, unseen, arrow(LOW, unseen))
    final = with_fields(final, unseen.id, strokeColor="transparent")
    goal = [ADD, {"connected": {"from": "Low", "to": "New"}}]
    assert_told(judged(final, *goal, start=[*start, LOW]), words)


def with_route(edge, points):
    drawn = "".join(f'<di:waypoint x="{x}" y="{y}"/>' for x, y in points)
    return re.sub(r"(?:\s*<di:waypoint[^>]*>)+", drawn, edge)


@pytest.mark.parametrize(
    ("way_in", "way_out", "top", "passes"),
    [(390, 430, 200, True), (425, 410, 200, False), (405, 415, 110, False)],
)
def test_the_flows_at_a_step_may_not_join_up_past_it(owner, way_in, way_out, top, passes):
    task = instance_of("bpmn/insert-approval").world
    client = client_on(owner, task)
    client.act("disconnect", {"id": "a2"})
    client.act("add_step", {"label": "Approve trip", "shape": "user_task", "x": 360, "y": top})
    client.act("connect", {"from": "Plan trip", "to": "Approve trip"})
    client.act("connect", {"from": "Approve trip", "to": "Book trip"})
    *kept, first, second = re.split(r"(?=<bpmndi:BPMNEdge)", owner.export(client.id).data.decode())
    kept.append(with_route(first, [(290, 100), (way_in, 100), (way_in, top)]))
    kept.append(with_route(second, [(way_out, top), (way_out, 100), (530, 100)]))
    verdict = verdict_on_file(task, "".join(kept).encode())
    assert verdict.passed == passes, said(verdict)


@pytest.mark.parametrize(("level", "passes"), [(35, True), (-5, False)])
def test_two_arrows_may_not_both_graze_their_step_in_one_line(level, passes):
    way_in = arrow(A, B, points=[165, level, 295, level])
    way_out = arrow(B, C, points=[400 if level < 0 else 465, level, 595, level])
    goal = [{"connected": {"from": "A", "to": "B"}}, {"connected": {"from": "B", "to": "C"}}]
    ends = [altered(one, y=-20) for one in (A, C)]
    verdict = judged([*ends, B, way_in, way_out], *goal, start=[*ends, B])
    assert verdict.passed == passes, said(verdict)


@pytest.mark.parametrize(("fork", "passes"), [(560, True), (605, False), (645, False)])
def test_a_bent_flow_shares_no_start_with_a_branch_that_has_another_label(owner, fork, passes):
    task = instance_of("bpmn/add-rework-loop").world
    client = client_on(owner, task)
    client.act("delete_step", {"id": "Text dropped"})
    client.act("connect", {"from": "Good enough?", "to": "Write text", "label": "no"})
    *kept, loop = re.split(r"(?=<bpmndi:BPMNEdge)", owner.export(client.id).data.decode())
    start = [(585, 100), (fork, 100)] if fork > 585 else [(fork, 125)]
    loop = with_route(loop, [*start, (fork, 190), (240, 190), (240, 140)])
    loop = re.sub("<dc:Bounds[^>]*>", '<dc:Bounds x="400" y="195" width="14" height="14"/>', loop)
    verdict = verdict_on_file(task, "".join([*kept, loop]).encode())
    assert verdict.passed == passes, said(verdict)


@pytest.mark.parametrize(("top", "words"), [(170, None), (141, "whose name is whose")])
def test_a_new_event_may_not_take_the_name_of_another(owner, top, words):
    client = client_on(owner, instance_of("bpmn/repair-dead-end").world)
    client.act("add_step", {"label": "Request rejected", "shape": "end_event", "x": 672, "y": top})
    client.act("connect", {"from": "Reject request", "to": "Request rejected"})
    assert_told(client.finish(), words)


@pytest.mark.parametrize(("height", "words"), [(25, None), (50, None), (280, "drawn away")])
def test_the_box_of_an_arrows_label_may_not_carry_its_words_away(height, words):
    labelled = arrow(A, C, label="yes")
    answer = with_fields(drawing(A, C, labelled), f"{labelled.id}_label", height=height)
    goal = {"connected": {"from": "A", "to": "C", "label": "yes"}}
    assert_told(judged(answer, goal, start=[A, C]), words)


@pytest.mark.parametrize(("label", "words"), [("yes\n", None), ("\n\nyes", "blank lines")])
def test_blank_lines_may_not_push_a_label_off_its_arrow(label, words):
    start = [A, C, arrow(C, A, points=[595, 45, 165, 45])]
    labelled = arrow(A, C, label=label, points=[165, 10, 595, 10])
    goal = {"connected": {"from": "A", "to": "C", "label": "yes"}}
    assert_told(judged([*start, labelled], goal, start=start), words)


@pytest.mark.parametrize(
    ("x", "y", "is_on_a_label"), [(430, 160, False), (393, 160, True), (412, 35, True)]
)
def test_a_new_step_may_not_be_put_on_the_label_of_another_item(owner, x, y, is_on_a_label):
    client = client_on(owner, instance_of("bpmn/repair-dead-end").world)
    client.act("add_step", {"label": "Request rejected", "shape": "end_event", "x": x, "y": y})
    assert is_on_a_label == ("lies on the label" in said(client.finish()))


@pytest.mark.parametrize(("top", "passes"), [(120, True), (5, False)])
def test_a_caption_may_not_lie_nearer_to_an_arrow_that_was_there(top, passes):
    start = [A, B, LOW, AB]
    goal = {"connected": {"from": "A", "to": "Low", "label": "no", "caption": True}}
    answer = [*start, arrow(A, LOW), text("no", 180, top)]
    assert judged(answer, goal, start=start).passed == passes


@pytest.mark.parametrize(("level", "words"), [(60, None), (76, "does not point")])
def test_a_head_may_not_slide_along_the_outline_of_its_step(level, words):
    sliding = altered(AB, points=[150, level, 295 if words is None else 400, level])
    assert_told(judged([A, B, sliding], CONNECT, start=[A, B]), words)


@pytest.mark.parametrize(("top", "words"), [(104, None), (88, "could as well belong")])
def test_no_border_may_part_a_dragged_name_from_its_event(top, words):
    def model(top):
        return f"""<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
          xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
          xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"><process id="p">
          <subProcess id="s"><startEvent id="e" name="Go"/></subProcess></process>
          <bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="p">
          <bpmndi:BPMNShape bpmnElement="s" isExpanded="true">
          <dc:Bounds x="0" y="100" width="300" height="200"/></bpmndi:BPMNShape>
          <bpmndi:BPMNShape bpmnElement="e"><dc:Bounds x="100" y="134" width="36" height="36"/>
          <bpmndi:BPMNLabel><dc:Bounds x="108" y="{top}" width="20" height="14"/>
          </bpmndi:BPMNLabel></bpmndi:BPMNShape>
          </bpmndi:BPMNPlane></bpmndi:BPMNDiagram></definitions>"""

    task = world(model(177).encode(), {"labelled": {"step": "Go", "label": "On"}}, app="bpmn")
    assert_told(verdict_on_file(task, model(top).replace('"Go"', '"On"').encode()), words)


@pytest.mark.parametrize(
    ("label", "tip", "fields", "words"),
    [
        ("Approve", 380, {}, None),
        ("Approve", 410, {}, "blots out"),
        ("Approve", 380, {"endArrowhead": "triangle"}, "blots out"),
        ("Approve", 380, {"strokeWidth": 4}, "blots out"),
        ("Fix", 380, {}, "blots out"),
        ("Fix", 320, {"strokeWidth": 4}, None),
    ],
)
def test_an_arrow_may_not_blot_out_the_label_of_its_step(label, tip, fields, words):
    target = altered(B, label=label, fill="#b2f2bb")
    answer = drawing(A, target, altered(AB, points=[165, 35, tip, 35]))
    goal = {"connected": {"from": "A", "to": label}}
    assert_told(judged(with_fields(answer, AB.id, **fields), goal, start=[A, target]), words)


@pytest.mark.parametrize(
    ("fill", "tail", "words"),
    [("#b2f2bb", 465, None), ("#b2f2bb", 385, "blots out"), ("", 465, "blots out")],
)
def test_only_one_arrow_may_reach_a_label_and_only_in_a_filled_step(fill, tail, words):
    middle = altered(B, label="Approve", fill=fill)
    arrows = altered(AB, points=[165, 35, 375, 35]), arrow(B, C, points=[tail, 35, 595, 35])
    goal = [
        {"connected": {"from": "A", "to": "Approve"}},
        {"connected": {"from": "Approve", "to": "C"}},
    ]
    assert_told(judged([A, middle, C, *arrows], *goal, start=[A, middle, C]), words)


@pytest.mark.parametrize(("below", "words"), [(50, None), (10, "lies on a step")])
def test_a_route_may_not_put_the_label_of_its_flow_into_a_task(owner, below, words):
    task = instance_of("bpmn/add-rework-loop")
    steps = {one.label: one for one in client_on(owner, task.world).observe().board.steps}
    gateway, first, passed = steps["Good enough?"], steps["Write text"], steps["Review text"]
    level = passed.y + passed.height + below
    (x0, y0), (x1, y1) = ((one.x + one.width / 2, one.y + one.height) for one in (gateway, first))
    assert_told(rework_loop((x0, y0), (x0, level), (x1, level), (x1, y1)), words)


@pytest.mark.parametrize("y", [92, 102])
def test_a_flow_may_not_graze_an_event_on_its_way_to_a_new_one(owner, y):
    task, document = repaired_dead_end(owner, 740, y)
    points = (590, 240), (665, 240), (665, y + 18), (740, y + 18)
    assert_told(verdict_on_file(task, with_last_route(document, points)), "runs through")


def test_a_flow_may_not_end_in_the_name_of_a_task(owner):
    task, document = repaired_dead_end(owner, 672, 222)
    from_the_centre = document.replace('x="590" y="240"', 'x="540" y="240"')
    assert_told(verdict_on_file(task, from_the_centre.encode()), "blots out")


@pytest.mark.parametrize(("bend", "words"), [(-30, None), (-78, "nearly touches")])
def test_a_bend_may_not_put_a_label_on_another_arrow(bend, words):
    left, right = step("Left", 0, -135), step("Right", 600, -135)
    start = [A, C, left, right, arrow(left, right)]
    bent = arrow(A, C, label="yes", points=[165, 10, 380, bend - 5, 595, 10])
    goal = {"connected": {"from": "A", "to": "C", "label": "yes"}}
    assert_told(judged(with_corners(*start, bent), goal, start=start), words)


@pytest.mark.parametrize(
    ("points", "passes"),
    [
        ([(590, 240), (672, 240)], True),
        ([(590, 240), (690, 240)], False),
        ([(590, 240), (700, 240), (690, 240)], False),
    ],
)
def test_a_flow_stays_out_of_its_event(owner, points, passes):
    task = instance_of("bpmn/repair-dead-end").world
    client = client_on(owner, task)
    client.act("add_step", {"label": "Request rejected", "shape": "end_event", "x": 672, "y": 222})
    client.act("connect", {"from": "Reject request", "to": "Request rejected"})
    *kept, flow = re.split(r"(?=<bpmndi:BPMNEdge)", owner.export(client.id).data.decode())
    verdict = verdict_on_file(task, "".join([*kept, with_route(flow, points)]).encode())
    assert verdict.passed == passes, said(verdict)


def test_an_arrow_may_not_turn_round_inside_its_step():
    hooked = altered(AB, points=[165, 10, 350, 10, 350, 22, 325, 22])
    assert_told(judged(with_corners(A, B, hooked), CONNECT, start=[A, B]), "its own step")


@pytest.mark.parametrize(("top", "words"), [(0, None), (143, "stands among")])
def test_no_step_may_reach_into_a_row_that_is_put_in_order(owner, top, words):
    client = client_on(owner, instance_of("excalidraw/reorder").world)
    for label, left in ("Mix", -180), ("Knead", 180), ("Rest", 360), ("Bake", 540):
        client.act("move_step", {"id": label, "x": left, "y": top})
    assert_told(client.finish(), words)


@pytest.mark.parametrize(("left", "words"), [(305, None), (200, "a note")])
def test_a_bare_text_after_a_stub_reads_as_the_label_of_one_arrow(owner, left, words):
    client = client_on(owner, instance_of("excalidraw/insert-between").world)
    client.act("disconnect", {"id": "a2"})
    client.act("add_step", {"label": "Review", "shape": "text", "x": left, "y": 183})
    client.act("connect", {"from": "Draft", "to": "Review"})
    client.act("connect", {"from": "Review", "to": "Publish"})
    assert_told(client.finish(), words)


@pytest.mark.parametrize(
    ("place", "size", "passes"),
    [((200, 0), 20, True), ((200, 22), 20, True), ((255, 22), 20, False), ((200, 30), 9, False)],
)
def test_a_caption_may_not_be_lost_in_its_arrow(place, size, passes):
    caption = text("yes", *place)
    answer = with_fields(drawing(A, B, AB, caption), caption.id, fontSize=size)
    goal = {"connected": {"from": "A", "to": "B", "label": "yes", "caption": True}}
    assert judged(answer, goal, start=[A, B]).passed == passes


@pytest.mark.parametrize(("top", "words"), [(-250, None), (-130, "reads as its label")])
def test_an_arrow_may_not_be_carried_to_a_heading(owner, top, words):
    client = client_on(owner, instance_of("excalidraw/align").world)
    for label, left in ("Plan", -250), ("Build", 130), ("Test", 390):
        client.act("move_step", {"id": label, "x": left, "y": top})
    assert_told(client.finish(), words)


@pytest.mark.parametrize(("tail", "words"), [((165, 60), None), ((150, 82), "drawn away")])
def test_an_arrow_may_not_start_midway_between_two_steps(tail, words):
    under = step("Under", 0, 94)
    answer = [A, B, under, altered(AB, points=[*tail, 295, 60])]
    assert_told(judged(answer, CONNECT, start=[A, B, under]), words)


@pytest.mark.parametrize(("style", "words"), [("solid", None), ("hachure", "is hatched")])
def test_a_step_is_not_hatched_where_its_legend_is_solid(style, words):
    key = [frame("Key", 0, -200, 200, 120), step("Send", 20, -180, fill="#a5d8ff", frame="Key")]
    plain = step("Send 1", 0, 100)
    answer = with_fields(drawing(*key, altered(plain, fill="#a5d8ff")), plain.id, fillStyle=style)
    goal = {"follows_legend": {"frame": "Key"}}
    free = [{"aspects": ["fill"]}]
    assert_told(judged(answer, goal, start=[*key, plain], free=free), words)


@pytest.mark.parametrize(("label", "words"), [("", None), ("no", "Everything else stays")])
def test_a_repair_labels_only_the_exits_of_decisions(owner, label, words):
    instance = instance_of("challenge/repair-1")
    client = client_on(owner, instance.world)
    for move in instance.oracle.reference:
        labelled = {"label": label} if move.name == "connect" else {}
        client.act(move.name, dict(move.params) | labelled)
    assert_told(client.finish(), words)


@pytest.mark.parametrize(("back", "words"), [((500, 150), None), ((250, 80), "too many bends")])
def test_a_corner_may_not_be_so_sharp_that_it_looks_like_a_head(back, words):
    spiked = arrow(A, C, points=[165, 50, 350, 200, *back, 595, 40])
    assert_told(judged(with_corners(A, C, spiked), TO_C, start=[A, C]), words)


@pytest.mark.parametrize(
    ("gateway", "task", "end"),
    [((365, 75), (340, 220), (520, 242)), ((215, 200), (342, 60), (374, 0))],
)
def test_actions_keep_the_label_of_a_branch_out_of_the_fork(owner, gateway, task, end):
    client = client_on(owner, instance_of("bpmn/add-exception-path").world)
    client.act("disconnect", {"id": "a2"})
    for label, shape, (x, y) in (
        ("Complete?", "exclusive_gateway", gateway),
        ("Reject request", "user_task", task),
        ("Request rejected", "end_event", end),
    ):
        client.act("add_step", {"label": label, "shape": shape, "x": x, "y": y})
    client.act("connect", {"from": "Check request", "to": "Complete?"})
    client.act("connect", {"from": "Complete?", "to": "Grant request", "label": "yes"})
    client.act("connect", {"from": "Complete?", "to": "Reject request", "label": "no"})
    client.act("connect", {"from": "Reject request", "to": "Request rejected"})
    assert_told(client.finish(), None)


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        ((645, 265, 90), None),
        ((645, 254, 90), "lies on a step"),
        ((662, 206, 56), "lies on a step"),
        ((668, 265, 44), None),
        ((675, 265, 30), "too narrow"),
    ],
)
def test_the_name_of_an_event_keeps_off_its_ring_and_has_room_for_its_words(owner, bounds, words):
    task, document = repaired_dead_end(owner, 672, 222)
    [old] = re.findall(r'<dc:Bounds x="6\d\d" y="265" width="\d+"', document)
    new = '<dc:Bounds x="{}" y="{}" width="{}"'.format(*bounds)
    assert_told(verdict_on_file(task, document.replace(old, new).encode()), words)


@pytest.mark.parametrize(("place", "words"), [((703, 200), None), ((636, 220), "could as well")])
def test_the_name_of_an_event_may_not_lie_along_its_flow(owner, place, words):
    task, document = repaired_dead_end(owner, 730, 222)
    [old] = re.findall(r'<dc:Bounds x="7\d\d" y="265"', document)
    new = '<dc:Bounds x="{}" y="{}"'.format(*place)
    assert_told(verdict_on_file(task, document.replace(old, new).encode()), words)


@pytest.mark.parametrize(("place", "words"), [((398, 140), None), ((353, 116), "could as well")])
def test_a_flows_label_may_not_hug_a_gateway(place, words):
    assert_told(on_bpmn("label-branches", *branches(), label_at("reject", *place, 14)), words)


@pytest.mark.parametrize(("bend", "passes"), [((400, 200), True), ((400, -120), False)])
def test_a_branch_may_not_be_bent_across_another(bend, passes):
    high, low = step("High", 600, -100), step("Low", 600, 200)
    yes = arrow(A, high, label="yes")
    no = arrow(A, low, label="no", points=[165, 50, *bend, 595, 215])
    goal = [
        {"connected": {"from": "A", "to": "High", "label": "yes"}},
        {"connected": {"from": "A", "to": "Low", "label": "no"}},
    ]
    answer = with_corners(A, high, low, yes, no)
    assert judged(answer, *goal, start=[A, high, low]).passed == passes


@pytest.mark.parametrize(("bend", "words"), [(450, None), (572, "head")])
def test_a_bend_may_not_put_an_arrows_label_on_its_head(bend, words):
    bent = arrow(A, C, label="yes", points=[165, 20, bend, 35, 595, 35])
    goal = {"connected": {"from": "A", "to": "C", "label": "yes"}}
    assert_told(judged(with_corners(A, C, bent), goal, start=[A, C]), words)


@pytest.mark.parametrize(("bend", "words"), [(270, None), (280, "head")])
def test_a_head_needs_a_last_stretch_of_some_length(bend, words):
    short = altered(AB, points=[165, 35, bend, 35, 295, 35])
    assert_told(judged(with_corners(A, B, short), CONNECT, start=[A, B]), words)


@pytest.mark.parametrize("box", [{"lineHeight": 0.01, "height": 1}, {"width": 8}])
def test_the_box_of_an_arrows_label_may_not_be_too_small_to_clear_the_line(box):
    labelled = arrow(A, C, label="yes")
    answer = with_fields(drawing(A, C, labelled), f"{labelled.id}_label", fontSize=12, **box)
    goal = {"connected": {"from": "A", "to": "C", "label": "yes"}}
    assert_told(judged(answer, goal, start=[A, C]), "its own label")


@pytest.mark.parametrize(("height", "passes"), [(25, True), (75, False)])
def test_the_box_of_a_label_may_not_erase_the_start_of_its_arrow(height, passes):
    high = step("High", 600, -65)
    bent = arrow(A, high, label="yes", points=[80, -5, 80, -35, 595, -35])
    answer = with_fields(with_corners(A, high, bent), f"{bent.id}_label", height=height)
    goal = {"connected": {"from": "A", "to": "High", "label": "yes"}}
    assert judged(answer, goal, start=[A, high]).passed == passes
