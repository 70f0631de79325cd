"""The actions that only BPMN has, in the real app: conditions, kinds of event, attachment."""

import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.traits import traits_of
from tests.boards import client_on, seen, world
from tests.kinds.diagram.apps.bpmn_models import ORDERS, rewritten

ANY_GOAL = world(ORDERS, app="bpmn")
# These need a transaction or an event sub-process around them.
MISPLACED = {
    "end_event": ("cancel",),
    "boundary_event": ("cancel",),
    "start_event": ("error", "escalation", "compensation", "_non_interrupting"),
}


@pytest.fixture
def client(owner):
    """At its end, the checker's replay must agree with the history and with the app's export."""
    client = client_on(owner, ANY_GOAL)
    yield client
    assert not client.finish().passed


def shown(client, label):
    board = seen(client)
    return next(one for one in (*board["steps"], *board["arrows"]) if one.get("label") == label)


def test_observe_shows_conditions_defaults_and_kinds_of_event(client):
    assert shown(client, "yes")["condition"] == "${paid}"
    assert shown(client, "no")["is_default"]
    assert shown(client, "Ordered")["event"] == "message"
    assert "event" not in shown(client, "Done")


def test_a_condition_is_edited_in_its_language_added_and_removed(client, owner):
    change = client.act("set_condition", {"id": "yes", "condition": " ${a < 1 && b} "})
    assert [flow.condition for flow in change.changed.put.arrows] == ["${a < 1 && b}"]
    assert b'language="juel"' in owner.export(client.id).data
    client.act("set_condition", {"id": "#f2", "condition": "checked"})
    client.act("set_condition", {"id": "yes", "condition": ""})
    assert [flow["condition"] for flow in seen(client)["arrows"] if "condition" in flow] == [
        "checked"
    ]
    client.undo()
    assert shown(client, "yes")["condition"] == "${a < 1 && b}"


def test_a_step_has_one_default_flow_or_none(client):
    def defaults():
        return [flow["label"] for flow in seen(client)["arrows"] if flow.get("is_default")]

    client.act("set_default", {"id": "Paid?", "flow": "yes"})
    assert defaults() == ["yes"]
    client.act("set_default", {"id": "Paid?"})
    assert defaults() == []


def test_a_flow_loses_what_its_new_source_cannot_have(client):
    client.act("reconnect_end", {"id": "no", "end": "start", "target": "Check"})
    assert "is_default" not in shown(client, "no")
    client.act("set_style", {"id": "Paid?", "shape": "parallel_gateway"})
    assert "condition" not in shown(client, "yes")


@pytest.mark.parametrize(
    "shape", [one for one in traits_of("bpmn").shapes if one.events], ids=lambda one: one.name
)
def test_each_kind_of_event_can_be_added_and_set(client, shape):
    kinds = [kind for kind in shape.events if not kind.endswith(MISPLACED.get(shape.name, ()))]
    where = {"attached_to": "Remind"} if shape.is_on_border else {}
    for kind, other in zip(kinds, [*kinds[1:], kinds[0]], strict=True):
        client.act("add_step", {"label": "New", "shape": shape.name, "event": kind} | where)
        assert shown(client, "New").get("event", "none") == kind
        client.act("set_style", {"id": "New", "event": other})
        assert shown(client, "New").get("event", "none") == other
        client.act("delete_step", {"id": "New"})


def test_an_event_of_another_shape_is_a_plain_one(client):
    client.act("disconnect", {"id": "#f1"})
    client.act("set_style", {"id": "Ordered", "shape": "end_event"})
    assert "event" not in shown(client, "Ordered")


@pytest.mark.parametrize("side", [30, 44])
def test_an_event_of_any_size_can_get_another_kind(owner, side):
    sized = f'x="900" y="182" width="{side}" height="{side}"'
    start = rewritten(ORDERS, 'x="900" y="182" width="36" height="36"', sized)
    client = client_on(
        owner, world(start, {"styled": {"step": "Done", "event": "error"}}, app="bpmn")
    )
    client.act("set_style", {"id": "Done", "event": "error"})
    assert client.finish().passed


def test_boundary_events_find_room_and_can_move_to_another_activity(client):
    for label in "One", "Two":
        client.act("add_step", {"label": label, "shape": "boundary_event", "attached_to": "Remind"})
    assert abs(shown(client, "One")["x"] - shown(client, "Two")["x"]) > 36
    client.act("connect", {"from": "One", "to": "Done"})
    client.act("move_step", {"id": "One", "x": 220, "y": 222})
    assert shown(client, "One")["attached_to"] == shown(client, "Check")["id"]


def test_a_step_gets_into_a_sub_process_by_name_or_by_place(client):
    client.act("add_step", {"label": "Named", "attached_to": "Deliver"})
    client.act("connect", {"from": "Pack", "to": "Named"})
    client.act("add_step", {"label": "Placed", "shape": "end_event", "x": 790, "y": 250})
    client.act("disconnect", {"id": "no"})
    client.act("move_step", {"id": "Remind", "x": 650, "y": 210})
    holders = {shown(client, label)["attached_to"] for label in ("Named", "Placed", "Remind")}
    assert holders == {shown(client, "Deliver")["id"]}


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
def test_what_cannot_be_is_refused_with_the_reason(client, name, params, reason):
    with pytest.raises(Refusal, match=reason):
        client.act(name, params)
