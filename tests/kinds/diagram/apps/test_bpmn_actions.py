"""The actions that only BPMN has, in the real app: conditions, kinds of event, attachment."""

import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.traits import traits_of
from tests.boards import seat_on, seen, world
from tests.kinds.diagram.apps.bpmn_models import ORDERS, rewritten

ANY_GOAL = world(ORDERS, app="bpmn")
# These need a transaction or an event sub-process around them.
MISPLACED = {
    "end_event": ("cancel",),
    "boundary_event": ("cancel",),
    "start_event": ("error", "escalation", "compensation", "_non_interrupting"),
}


@pytest.fixture
def seat(owner):
    """At its end, the checker's replay must agree with the history and with the app's export."""
    seat = seat_on(owner, ANY_GOAL)
    yield seat
    assert not seat.finish().passed


def shown(seat, label):
    board = seen(seat)
    return next(one for one in (*board["steps"], *board["arrows"]) if one.get("label") == label)


def test_observe_shows_conditions_defaults_and_kinds_of_event(seat):
    assert shown(seat, "yes")["condition"] == "${paid}"
    assert shown(seat, "no")["is_default"]
    assert shown(seat, "Ordered")["event"] == "message"
    assert "event" not in shown(seat, "Done")


def test_a_condition_is_edited_in_its_language_added_and_removed(seat, owner):
    change = seat.act("set_condition", {"id": "yes", "condition": " ${a < 1 && b} "})
    assert [flow.condition for flow in change.changed.put.arrows] == ["${a < 1 && b}"]
    assert b'language="juel"' in owner.export(seat.id).data
    seat.act("set_condition", {"id": "#f2", "condition": "checked"})
    seat.act("set_condition", {"id": "yes", "condition": ""})
    assert [flow["condition"] for flow in seen(seat)["arrows"] if "condition" in flow] == [
        "checked"
    ]
    seat.undo()
    assert shown(seat, "yes")["condition"] == "${a < 1 && b}"


def test_a_step_has_one_default_flow_or_none(seat):
    def defaults():
        return [flow["label"] for flow in seen(seat)["arrows"] if flow.get("is_default")]

    seat.act("set_default", {"id": "Paid?", "flow": "yes"})
    assert defaults() == ["yes"]
    seat.act("set_default", {"id": "Paid?"})
    assert defaults() == []


def test_a_flow_loses_what_its_new_source_cannot_have(seat):
    seat.act("reconnect_end", {"id": "no", "end": "start", "target": "Check"})
    assert "is_default" not in shown(seat, "no")
    seat.act("set_style", {"id": "Paid?", "shape": "parallel_gateway"})
    assert "condition" not in shown(seat, "yes")


@pytest.mark.parametrize(
    "shape", [one for one in traits_of("bpmn").shapes if one.events], ids=lambda one: one.name
)
def test_each_kind_of_event_can_be_added_and_set(seat, shape):
    kinds = [kind for kind in shape.events if not kind.endswith(MISPLACED.get(shape.name, ()))]
    where = {"attached_to": "Remind"} if shape.is_on_border else {}
    for kind, other in zip(kinds, [*kinds[1:], kinds[0]], strict=True):
        seat.act("add_step", {"label": "New", "shape": shape.name, "event": kind} | where)
        assert shown(seat, "New").get("event", "none") == kind
        seat.act("set_style", {"id": "New", "event": other})
        assert shown(seat, "New").get("event", "none") == other
        seat.act("delete_step", {"id": "New"})


def test_an_event_of_another_shape_is_a_plain_one(seat):
    seat.act("disconnect", {"id": "#f1"})
    seat.act("set_style", {"id": "Ordered", "shape": "end_event"})
    assert "event" not in shown(seat, "Ordered")


@pytest.mark.parametrize("side", [30, 44])
def test_an_event_of_any_size_can_get_another_kind(owner, side):
    sized = f'x="900" y="182" width="{side}" height="{side}"'
    start = rewritten(ORDERS, 'x="900" y="182" width="36" height="36"', sized)
    seat = seat_on(owner, world(start, {"styled": {"step": "Done", "event": "error"}}, app="bpmn"))
    seat.act("set_style", {"id": "Done", "event": "error"})
    assert seat.finish().passed


def test_boundary_events_find_room_and_can_move_to_another_activity(seat):
    for label in "One", "Two":
        seat.act("add_step", {"label": label, "shape": "boundary_event", "attached_to": "Remind"})
    assert abs(shown(seat, "One")["x"] - shown(seat, "Two")["x"]) > 36
    seat.act("connect", {"from": "One", "to": "Done"})
    seat.act("move_step", {"id": "One", "x": 220, "y": 222})
    assert shown(seat, "One")["attached_to"] == shown(seat, "Check")["id"]


def test_a_step_gets_into_a_sub_process_by_name_or_by_place(seat):
    seat.act("add_step", {"label": "Named", "attached_to": "Deliver"})
    seat.act("connect", {"from": "Pack", "to": "Named"})
    seat.act("add_step", {"label": "Placed", "shape": "end_event", "x": 790, "y": 250})
    seat.act("disconnect", {"id": "no"})
    seat.act("move_step", {"id": "Remind", "x": 650, "y": 210})
    holders = {shown(seat, label)["attached_to"] for label in ("Named", "Placed", "Remind")}
    assert holders == {shown(seat, "Deliver")["id"]}


@pytest.mark.parametrize(
    ("name", "params", "reason"),
    [
        ("set_condition", {"id": "#f1", "condition": "x"}, "leaves an activity"),
        ("set_default", {"id": "Check", "flow": "yes"}, "does not leave"),
        ("set_style", {"id": "Done", "event": "timer"}, "goes with these shapes: start_event"),
        ("set_style", {"id": "Done", "event": "cancel"}, "need a transaction"),
        ("set_style", {"id": "Check", "event": "error"}, "must be one of none"),
        ("add_step", {"label": "", "shape": "intermediate_catch_event"}, "one of message"),
        ("add_step", {"label": "", "shape": "boundary_event"}, "needs attached_to"),
        ("add_step", {"label": "", "shape": "boundary_event", "attached_to": "Done"}, "a task"),
        ("add_step", {"label": "", "attached_to": "Check"}, "is no sub-process"),
        ("add_step", {"label": "", "attached_to": "Deliver", "x": 0, "y": 0}, "not directly in"),
        ("move_step", {"id": "Remind", "x": 650, "y": 210}, "Disconnect it first"),
    ],
)
def test_what_cannot_be_is_refused_with_the_reason(seat, name, params, reason):
    with pytest.raises(Refusal, match=reason):
        seat.act(name, params)
