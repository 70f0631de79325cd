"""The real editor under real mouse and key input."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image

from practonaut.bench.agents.by_hand import do_by_hand
from practonaut.board.figures import figure_of
from practonaut.board.items import index
from practonaut.client.tools import Tools
from practonaut.v1.host_pb2 import FILE, PIXELS
from practonaut.v1.input_pb2 import Input
from practonaut.v1.world_pb2 import Budget
from practonaut.worlds.formats import Move
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, drawing, frame, seat_on, seen, step, world

A, B, C = step("A"), step("B", 300), step("C", 300, 200, groups=["g"])
START = drawing(A, B, C, step("D", 0, 200, groups=["g"]), arrow(A, B), frame("F", 560, 0, 260, 200))


@pytest.fixture(autouse=True)
def _close_editors(owner):
    yield
    while opened:
        owner.delete(opened.pop())


opened = []


def editor_on(owner, on=START, **settings):
    tools = Tools(seat_on(owner, on, interface=PIXELS, **settings), "excalidraw", PIXELS)
    opened.append(tools.seat.id)

    def send(tool, **arguments):
        reply = tools.call(tool, arguments)
        assert not reply.is_error, reply.data
        return reply

    return tools, send


def labels(owner, tools):
    return sorted(one["label"] for one in seen(owner.as_person(tools.seat.id))["steps"])


def facts(owner, session):
    """The board without its ids and routes, and with places to ten pixels."""
    figure = figure_of(index(owner.as_person(session).observe(points=True).board))
    name = {id: node.label for id, node in figure.nodes.items()}.get
    nodes = {
        (n.label, n.shape, n.stroke, n.fill, name(n.frame), *(round(s / 10) for s in n.rect))
        for n in figure.nodes.values()
    }
    links = {(name(a.source), name(a.target), a.label, a.heads) for a in figure.links.values()}
    return nodes, links, {frozenset(map(name, members)) for members in figure.groups.values()}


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
def test_an_action_does_what_its_gesture_does(owner, name, params):
    seat, (tools, send) = seat_on(owner, START), editor_on(owner)
    seat.act(name, params)
    do_by_hand([Move(name=name, params=params)], world(START), tools.seat.id, send, owner)
    assert facts(owner, tools.seat.id) == facts(owner, seat.id)


def test_the_agent_gets_the_screen_and_not_the_board(owner):
    tools, send = editor_on(owner)
    assert "board" not in send("observe").data
    assert Image.open(BytesIO(send("screenshot").picture.data)).size == (1280, 720)
    assert tools.call("act", {"name": "delete_step", "params": {"id": "A"}}).is_error


def test_text_that_is_still_being_typed_counts_at_a_check(owner):
    tools, send = editor_on(owner)
    send("click", x=700, y=620, count=2)
    send("type", text="Never added")
    assert send("check_result").data["passed"]
    assert owner.record(tools.seat.id).history.entries[-1].confirmed


@pytest.mark.parametrize("select_all", ["ctrl+a", "Control+A", "CMD + a", ["ctrl", "a"]])
def test_key_names_are_taken_as_models_send_them(owner, select_all):
    tools, send = editor_on(owner)
    send("key", keys=select_all)
    send("key", keys="BackSpace")
    assert labels(owner, tools) == []


def test_every_input_counts_even_a_senseless_one(owner):
    tools, send = editor_on(owner, budget=Budget(actions=4))
    send("screenshot")
    for tool, arguments, cause in (
        ("click", {"x": 2000, "y": 5}, "outside the screen"),
        ("key", {"keys": "Hyper"}, "no key"),
        ("drag", {"path": [{"x": 5, "y": 5}]}, "A path has"),
    ):
        error = tools.call(tool, arguments).data["error"]
        assert (error["code"], cause in error["message"]) == ("invalid_argument", True)
    assert send("scroll", dy=10).data["budget"] == {"actions": 0}
    assert tools.call("key", {"keys": "a"}).data["error"]["code"] == "budget_exhausted"


def test_the_clipboard_works_in_a_session_and_reaches_no_other(owner):
    (first, send), (second, other) = editor_on(owner), editor_on(owner)
    for session in send, other:
        session("click", x=700, y=620)
    send("key", keys="Control+a Control+c Control+v")
    other("key", keys="Control+v")
    send("screenshot"), send("check_result"), other("check_result")
    assert (len(labels(owner, first)), len(labels(owner, second))) == (8, 4)


def spot_of(owner, tools, x, y):
    """Where a point of the board is on the screen."""
    view = owner.as_person(tools.seat.id).send(Input()).view
    return {"x": view.x + x * view.width, "y": view.y + y * view.height}


def test_what_is_cut_can_be_pasted(owner):
    tools, send = editor_on(owner)
    send("click", **spot_of(owner, tools, 80, 35))
    send("key", keys="Control+x")
    assert labels(owner, tools) == ["B", "C", "D"]
    send("click", x=700, y=620)
    send("key", keys="Control+v")
    send("screenshot"), send("check_result")
    assert labels(owner, tools) == ["A", "B", "C", "D"]


@pytest.mark.parametrize(
    ("task", "x", "y", "label"),
    [("excalidraw/connect", 90, 35, "Request"), ("bpmn/rename-task", 410, 100, "Pay invoice")],
)
def test_text_is_cut_and_pasted_in_a_label(owner, task, x, y, label):
    tools, send = editor_on(owner, instance_of(task).world)
    send("click", **spot_of(owner, tools, x, y), count=2)
    send("key", keys="Control+a Control+x Control+v Control+v")
    send("check_result")
    assert label * 2 in labels(owner, tools)


@pytest.mark.parametrize("ending", ["Enter", "Escape", None])
def test_renaming_a_frame_is_one_entry(owner, ending):
    tools, send = editor_on(owner)
    send("click", **spot_of(owner, tools, 563, -10), count=2)
    for letter in "New":
        send("type", text=letter)
    send("key", keys=ending) if ending else send("check_result")
    [entry] = owner.record(tools.seat.id).history.entries
    assert entry.diff.put.frames[0].name == "New"


@pytest.mark.parametrize("key", ["Delete", "Control+z"])
def test_a_key_takes_back_what_was_dragged_out_of_the_bpmn_palette(owner, key):
    tools, send = editor_on(owner, instance_of("bpmn/rename-task").world)
    send("drag", path=[{"x": 90, "y": 192}, {"x": 600, "y": 550}])
    assert len(labels(owner, tools)) == 5
    send("key", keys=key)
    assert len(labels(owner, tools)) == 4


def test_no_key_leads_out_of_the_editor(owner):
    tools, send = editor_on(owner)
    send("key", keys="Control+o 9 Control+s Control+Shift+e Escape Control+l Alt+Left F5")
    send("key", keys="Escape Control+a Delete")
    assert labels(owner, tools) == []


def test_each_press_of_a_key_counts(screen_on):
    screen = screen_on(START, budget=Budget(actions=20))
    twelve = "Control + a" + " ArrowRight" * 11
    assert screen.send("key", keys=twelve).data == {"revision": 1, "budget": {"actions": 8}}
    assert screen.error("key", keys=twelve)["code"] == "budget_exhausted"
    assert screen.send("key", keys="r v").data == {"revision": 1, "budget": {"actions": 5}}


def test_eight_sessions_run_at_once_and_any_interface_gives_the_same_verdict(owner):
    goal = world(START, {"labelled": {"step": "A", "label": "Done"}})

    def attempt(label):
        tools, send = editor_on(owner, goal)
        move = Move(name="rename_step", params={"id": "A", "label": label})
        do_by_hand([move], goal, tools.seat.id, send, owner)
        acting, filing = seat_on(owner, goal), seat_on(owner, goal, interface=FILE)
        acting.act(move.name, move.params)
        filing.submit(owner.export(tools.seat.id).data)
        verdicts = [seat.finish() for seat in (tools.seat, acting, filing)]
        assert len({str((v.conditions, v.errors)) for v in verdicts}) == 1
        return verdicts[0].passed

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(attempt, ["Done", "Wrong"] * 4)) == [True, False] * 4
