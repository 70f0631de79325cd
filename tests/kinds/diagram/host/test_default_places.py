"""With no x and y, steps and their arrows give a clean drawing."""

import pytest

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.relations import lies_between
from practonaut.v1.history_pb2 import MODEL_ONLY
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, edited, frame, step, world
from tests.kinds.diagram.host.placing import add, both_modes, connect, flaws

A, B, C = step("A"), step("B", 500), step("C", 1000)
ROW = drawing(A, B, C, arrow(A, B), arrow(B, C))


def rect_of(client, label):
    return next(Rect.of(one) for one in client.observe().board.steps if one.label == label)


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize(
    "task",
    [
        *("bpmn/add-exception-path", "bpmn/change-lane", "bpmn/insert-approval"),
        *("bpmn/make-parallel", "bpmn/repair-dead-end", "excalidraw/add-step"),
        *("excalidraw/decision", "excalidraw/insert-between", "excalidraw/two-frames"),
    ],
)
def test_a_reference_without_its_coordinates_passes_and_is_clean(owner, task, is_reversed):
    instance = instance_of(task)
    moves = [
        (move.name, {key: value for key, value in move.params.items() if key not in ("x", "y")})
        for move in instance.oracle.reference
    ]
    adding = [move for move in moves if move[0] == "add_step"]
    rest = moves[len(adding) :]
    client = client_on(owner, instance.world)
    client.act_batch(adding + (rest[::-1] if is_reversed else rest))
    assert flaws(client) == []
    assert client.finish().passed


@both_modes
def test_a_step_with_no_place_moves_between_the_steps_that_it_joins(owner, mode):
    client = client_on(owner, ROW, mode=mode)
    for move in add("N"), ("disconnect", {"id": "#A-B"}), connect("A", "N"), connect("N", "B"):
        client.act(*move)
    assert lies_between(rect_of(client, "N"), Rect.of(A), Rect.of(B))
    assert flaws(client) == []


@pytest.mark.parametrize(
    "placing",
    [
        [add("N", x=1300, y=300)],
        [add("N", x=1300)],
        [add("N"), ("move_step", {"id": "N", "x": 1300, "y": 300})],
        [add("N"), ("group_steps", {"ids": ["N", "C"]})],
    ],
)
def test_a_step_that_its_caller_placed_stays_there(owner, placing):
    client = client_on(owner, ROW)
    client.act_batch(placing)
    before = rect_of(client, "N")
    client.act(*connect("A", "N"))
    assert rect_of(client, "N") == before


def test_one_undo_takes_back_the_arrow_and_the_move_and_a_fork_does_the_same_again(owner):
    client = client_on(owner, ROW)
    client.act(*add("N"))
    before = rect_of(client, "N")
    client.act(*connect("A", "N"))
    settled = rect_of(client, "N")
    client.undo()
    assert rect_of(client, "N") == before != settled
    fork = owner.as_agent(owner.fork(client.id))
    fork.act(*connect("A", "N"))
    assert rect_of(fork, "N") == settled


def test_steps_that_hang_on_one_that_moves_follow_it(owner):
    client = client_on(owner, ROW)
    client.act_batch([add("M"), add("N"), connect("M", "N"), connect("A", "M")])
    assert rect_of(client, "N").right < C.x
    assert flaws(client) == []


def test_a_step_stays_in_the_frame_that_it_was_put_in(owner):
    client = client_on(owner, drawing(A, frame("F", 600, -100, 600, 300)))
    client.act_batch([add("N", frame="F"), connect("A", "N")])
    assert Rect.at(600, -100, 600, 300).holds(rect_of(client, "N"))


def test_a_free_place_in_a_frame_is_off_its_arrows(owner):
    ends = step("L", 20, 20, frame="F"), step("R", 700, 20, frame="F")
    client = client_on(owner, drawing(frame("F", 0, 0, 900, 300), *ends, arrow(*ends)))
    client.act(*add("N", frame="F"))
    assert flaws(client) == []


@both_modes
def test_an_arrow_goes_round_a_step_in_its_way(owner, mode):
    client = client_on(owner, ROW, mode=mode)
    client.act(*connect("A", "C"))
    assert flaws(client) == []


def test_where_routes_are_the_task_no_arrow_is_bent(owner):
    client = client_on(owner, world(ROW, straight_arrows=True))
    client.act(*connect("A", "C"))
    assert {len(one.points) for one in client.observe(points=True).board.arrows} == {4}


def test_a_step_that_does_not_fit_between_two_lies_just_beside_the_gap(owner):
    near = step("B", 220)
    client = client_on(owner, drawing(A, near))
    client.act_batch([add("N"), connect("A", "N"), connect("N", "B")])
    assert lies_between(rect_of(client, "N"), Rect.of(A), Rect.of(near))
    assert flaws(client) == []


@both_modes
def test_a_reconnected_arrow_goes_round_a_step_in_its_way(owner, mode):
    client = client_on(owner, ROW, mode=mode)
    client.act("reconnect_end", {"id": "#A-B", "end": "end", "target": "C"})
    assert flaws(client) == []


def test_the_reference_of_a_loop_goes_round_the_step_between_its_ends(owner):
    instance = instance_of("bpmn/add-rework-loop")
    client = client_on(owner, instance.world)
    client.act_batch((move.name, move.params) for move in instance.oracle.reference)
    assert flaws(client) == []
    assert client.finish().passed


def test_a_step_does_not_settle_on_an_arrow_even_where_all_near_places_have_one(owner):
    rails = [(step(f"L{y}", -2000, y), step(f"R{y}", 2500, y)) for y in range(-480, 481, 80) if y]
    items = [item for ends in rails for item in (*ends, arrow(*ends))]
    near = step("B", 220)
    client = client_on(owner, drawing(A, near, *items), mode=MODEL_ONLY)
    client.act_batch([add("N", height=100), connect("A", "N"), connect("N", "B")])
    assert flaws(client) == []


def test_a_free_place_in_a_frame_lies_beside_an_arrow_that_crosses_all_of_it(owner):
    ends = step("L", -200, -100), step("R", 640, 430)
    start = drawing(frame("F", 0, 0, 600, 400), *ends, arrow(*ends, points=[-35, -25, 635, 425]))
    client = client_on(owner, start, mode=MODEL_ONLY)
    client.act(*add("N", frame="F"))
    assert flaws(client) == []


@pytest.mark.parametrize("shape", ["diamond", "ellipse"])
def test_an_arrow_at_a_corner_follows_its_step_to_a_new_shape(owner, shape):
    source, target = step("From", 1000, -400), step("To", width=600, height=400)
    at_corner = arrow(source, target, points=[995, -330, 604, -4])

    def aim_off_centre(elements):
        elements[at_corner.id]["endBinding"] |= {"focus": -1.2, "gap": 5}

    start = edited(drawing(source, target, at_corner), aim_off_centre)
    client = client_on(owner, world(start, {"styled": {"step": "To", "shape": shape}}))
    client.act("set_style", {"id": "To", "shape": shape})
    assert not client.finish().errors


@both_modes
def test_a_step_with_no_place_makes_room_for_a_label_that_comes_later(owner, mode):
    goal = (
        {"exists": {"label": "New"}},
        {"connected": {"from": "A", "to": "New", "label": "if late"}},
    )
    client = client_on(owner, world(drawing(A), *goal), mode=mode)
    client.act_batch([add("New"), connect("A", "New")])
    [drawn] = client.observe().board.arrows
    client.act("label_arrow", {"id": drawn.id, "label": "if late"})
    assert client.finish().passed


@both_modes
def test_an_arrow_goes_round_one_that_points_the_other_way(owner, mode):
    loose = arrow(B, A, source="", target="", points=[450, 35, 200, 35])
    goal = {"connected": {"from": "A", "to": "B"}}
    client = client_on(owner, world(drawing(A, B, loose), goal), mode=mode)
    client.act(*connect("A", "B"))
    assert client.finish().passed


def test_the_label_of_an_event_on_a_tasks_upper_edge_keeps_off_the_task(owner):
    start = instance_of("bpmn/rename-task").world.document
    late = {"attached": {"step": "Late", "holder": "Pay invoice"}}
    exists = {"exists": {"label": "Late", "shape": "boundary_event"}}
    client = client_on(owner, world(start, exists, late, app="bpmn"))
    task = rect_of(client, "Pay invoice")
    place = {"x": task.left + 32, "y": task.top - 18}
    client.act(*add("Late", shape="boundary_event", attached_to="Pay invoice", **place))
    assert client.finish().passed


@both_modes
def test_an_arrow_winds_round_steps_where_no_plain_way_is_free(owner, mode):
    walls = step("Above", 0, -100), step("Below", 0, 100), step("Wall", 300, -20, height=110)
    goal = {"connected": {"from": "A", "to": "C"}}
    client = client_on(owner, world(drawing(A, step("C", 600), *walls), goal), mode=mode)
    client.act(*connect("A", "C"))
    assert flaws(client) == []
    assert client.finish().passed
