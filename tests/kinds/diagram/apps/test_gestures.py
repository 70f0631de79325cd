"""Each action by real mouse and keys leaves the board that the action itself does."""

from pathlib import Path

import pytest

from practonaut.kinds.diagram.agents.by_gestures import do_by_hand
from practonaut.kinds.diagram.apps import read_document
from practonaut.kinds.diagram.board.items import index, of_kind
from practonaut.v1.board_pb2 import Arrow, Frame, Step
from practonaut.worlds.formats import Move
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, frame, step, text, world
from tests.kinds.diagram.apps.bpmn_models import ORDERS
from tests.kinds.diagram.authoring.drafting import task_between
from tests.pixels import errors_of_oracle

A, B, C = step("A"), step("B", 300), step("C", 300, 200, groups=["g"])
PLAIN = drawing(A, B, C, step("D", 0, 200, groups=["g"]), arrow(A, B), frame("F", 560, 0, 260, 200))
DROPPING = "#flow_good_enough_text_dropped"
# One step lies under another and one under a locked one, and one is beyond the least zoom.
AWKWARD = drawing(
    A,
    B,
    arrow(A, B, label="go"),
    text("Hidden", 60, 260),
    step("Cover", 0, 200, width=260, height=160, fill="#ffec99"),
    step("Under", 420, 220),
    step("Locked", 400, 200, width=220, height=120, fill="#e9ecef", locked=True),
    step("Turned", 700, 0, angle=0.5),
    step("Inner", 700, 200, groups=["inner", "outer"]),
    step("Twin", 900, 200, groups=["inner", "outer"]),
    step("Outer", 700, 320, groups=["outer"]),
    step("Far", 14_000, 9_000),
)


def facts(owner, session):
    """The board without its ids and routes."""
    items = index(owner.as_person(session).observe(points=True).board)
    steps, frames = of_kind(items, Step), of_kind(items, Frame)
    name = ({one.id: one.label for one in steps} | {one.id: one.name for one in frames}).get
    groups = {group for one in steps for group in one.groups}
    return {
        "steps": {
            (s.label, s.shape, s.event, s.stroke, s.fill, name(s.frame), name(s.attached_to))
            for s in steps
        },
        "boxes": {name(one.id): (one.x, one.y, one.width, one.height) for one in (*steps, *frames)},
        "arrows": {
            (name(a.source), name(a.target), a.label, a.heads, a.stroke, a.condition, a.is_default)
            for a in of_kind(items, Arrow)
        },
        "groups": {frozenset(s.label for s in steps if group in s.groups) for group in groups},
    }


@pytest.fixture
def compare(owner, screen_on):
    def do_both_ways(start, *actions):
        client, screen = client_on(owner, start), screen_on(start)
        client.act_batch(actions)
        moves = [Move(name=name, params=params) for name, params in actions]
        do_by_hand(moves, start, screen.id, screen.send, owner)
        by_hand, by_action = facts(owner, screen.id), facts(owner, client.id)
        boxes = {name: pytest.approx(box, abs=3) for name, box in by_action["boxes"].items()}
        assert by_hand == by_action | {"boxes": boxes}

    return do_both_ways


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("add_step", {"label": "N", "x": 0, "y": 360, "shape": "diamond", "fill": "red"}),
        ("rename_step", {"id": "A", "label": "Ä new"}),
        ("move_step", {"id": "B", "x": 300, "y": 100}),
        ("move_step", {"id": "C", "x": 300, "y": 300}),
        ("resize_step", {"id": "A", "width": 200, "height": 120}),
        ("set_style", {"id": "A", "stroke": "blue", "fill": "green"}),
        ("delete_step", {"id": "B"}),
        ("connect", {"from": "B", "to": "C", "label": "down"}),
        ("disconnect", {"id": "a1"}),
        ("label_arrow", {"id": "a1", "label": "go"}),
        ("reconnect_end", {"id": "a1", "end": "end", "target": "C"}),
        ("add_frame", {"name": "G", "x": -30, "y": -30, "width": 220, "height": 130}),
        ("rename_frame", {"id": "F", "name": "Area"}),
        ("delete_frame", {"id": "F"}),
        ("set_frame", {"id": "B", "frame": "F", "x": 600, "y": 60}),
        ("group_steps", {"ids": ["A", "B"]}),
        ("ungroup", {"id": "C"}),
    ],
)
def test_an_action_does_what_its_gesture_does(compare, name, params):
    compare(world(PLAIN), (name, params))


def test_any_colour_and_any_heads_are_set_and_do_not_stick(compare):
    compare(
        world(PLAIN),
        ("set_style", {"id": "A", "stroke": "#123456", "fill": "#fedcba"}),
        ("set_style", {"id": "D", "stroke": "#12345678"}),
        ("add_step", {"label": "N", "x": 0, "y": 360, "stroke": "violet"}),
        ("connect", {"from": "B", "to": "C", "heads": "both", "label": "both"}),
        ("set_style", {"id": "both", "heads": "none"}),
        ("connect", {"from": "A", "to": "D"}),
        ("set_style", {"id": "B", "shape": "ellipse"}),
    )


def test_covered_turned_and_nested_steps_are_reached(compare):
    compare(
        world(AWKWARD),
        ("rename_step", {"id": "Hidden", "label": "Found"}),
        ("connect", {"from": "A", "to": "Found"}),
        ("set_style", {"id": "Under", "fill": "red"}),
        ("add_step", {"label": "On top", "shape": "text", "x": 20, "y": 210}),
        ("resize_step", {"id": "Turned", "width": 220, "height": 100}),
        ("ungroup", {"id": "#inner"}),
    )


def test_steps_too_far_apart_for_one_screen_are_joined_and_moved(compare):
    compare(
        world(AWKWARD),
        ("connect", {"from": "B", "to": "Far"}),
        ("reconnect_end", {"id": "go", "end": "end", "target": "Far"}),
        ("move_step", {"id": "Far", "x": 300, "y": -200}),
    )


def test_conditions_and_default_flows_are_set_in_a_model(compare):
    compare(
        world(ORDERS, app="bpmn"),
        ("set_condition", {"id": "yes", "condition": "${a < 1}"}),
        ("set_default", {"id": "Paid?"}),
        ("set_condition", {"id": "#f2", "condition": "checked"}),
        ("set_default", {"id": "Check", "flow": "#f2"}),
        ("reconnect_end", {"id": "yes", "end": "end", "target": "Done"}),
    )


def test_events_and_jobs_in_a_sub_process_are_added_to_a_model(compare):
    late = {"shape": "boundary_event", "event": "timer", "attached_to": "Remind"}
    wait = {"shape": "intermediate_catch_event", "event": "message"}
    compare(
        world(ORDERS, app="bpmn"),
        ("add_step", {"label": "Late", "x": 402, "y": 442} | late),
        ("set_style", {"id": "Late", "event": "message_non_interrupting"}),
        ("set_style", {"id": "Done", "event": "error"}),
        # Right on a flow, into which the app would splice it.
        ("add_step", {"label": "Wait", "x": 412, "y": 182} | wait),
        ("resize_step", {"id": "Deliver", "width": 380, "height": 240}),
        ("add_step", {"label": "Ship", "shape": "user_task", "x": 673, "y": 161}),
        ("connect", {"from": "Pack", "to": "Ship"}),
    )


def test_the_oracle_changes_a_card_whose_centre_is_covered(owner, screen_on):
    card = Path(__file__).with_name("card")
    start, goal = (read_document("excalidraw", card / f"{n}.excalidraw") for n in ("start", "goal"))
    instance = task_between(owner, "excalidraw", start, goal)
    assert errors_of_oracle(owner, screen_on, instance) == {"actions": [], "pixels": []}


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("reconnect_end", {"id": DROPPING, "end": "end", "target": "Write text"}),
        ("connect", {"from": "Good enough?", "to": "Write text", "label": "again"}),
        ("connect", {"from": "Review text", "to": "Write text"}),
        ("connect", {"from": "Text needed", "to": "Text dropped"}),
    ],
)
def test_a_flow_is_led_round_what_is_in_its_way_by_hand_too(owner, screen_on, name, params):
    start = instance_of("bpmn/add-rework-loop").world.document
    client = client_on(owner, world(start, app="bpmn"))
    client.act(name, params)
    instance = task_between(owner, "bpmn", start, owner.export(client.id).data)
    assert errors_of_oracle(owner, screen_on, instance) == {"actions": [], "pixels": []}


@pytest.mark.parametrize("is_reconnected", [False, True])
def test_an_arrow_is_bent_round_a_step_by_hand_too(owner, screen_on, is_reconnected):
    start = drawing(A, B, step("Last", 600), arrow(A, B))
    client = client_on(owner, world(start))
    if is_reconnected:
        client.act("reconnect_end", {"id": "#A-B", "end": "end", "target": "Last"})
    else:
        client.act("connect", {"from": "Last", "to": "A", "label": "again"})
    instance = task_between(owner, "excalidraw", start, owner.export(client.id).data)
    assert errors_of_oracle(owner, screen_on, instance) == {"actions": [], "pixels": []}
