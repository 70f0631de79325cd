"""The real editor under real mouse and key input."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image

from practonaut.kinds.diagram.agents.by_gestures import do_by_hand
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.host_pb2 import FILE
from practonaut.v1.world_pb2 import Budget
from practonaut.worlds.formats import Move
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, frame, step, world

A, B, C = step("A"), step("B", 300), step("C", 300, 200, groups=["g"])
START = drawing(A, B, C, step("D", 0, 200, groups=["g"]), arrow(A, B), frame("F", 560, 0, 260, 200))


def test_the_agent_gets_the_screen_and_not_the_board(screen_on):
    screen = screen_on(START)
    assert "board" not in screen.send("observe").data
    assert Image.open(BytesIO(screen.send("screenshot").picture.data)).size == (1280, 720)
    assert screen.tools.call("act", {"name": "delete_step", "params": {"id": "A"}}).is_error


def test_text_that_is_still_being_typed_counts_at_a_check(owner, screen_on):
    screen = screen_on(START)
    screen.send("click", x=700, y=620, count=2)
    screen.send("type", text="Never added")
    assert screen.send("check_result").data["passed"]
    assert owner.record(screen.id).history.entries[-1].confirmed


@pytest.mark.parametrize("select_all", ["ctrl+a", "Control+A", "CMD + a", ["ctrl", "a"]])
def test_key_names_are_taken_as_models_send_them(screen_on, select_all):
    screen = screen_on(START)
    screen.send("key", keys=select_all)
    screen.send("key", keys="BackSpace")
    assert screen.labels() == []


def test_every_input_counts_even_a_senseless_one(screen_on):
    screen = screen_on(START, budget=Budget(actions=4))
    screen.send("screenshot")
    for tool, arguments, cause in (
        ("click", {"x": 2000, "y": 5}, "outside the screen"),
        ("key", {"keys": "Hyper"}, "no key"),
        ("drag", {"path": [{"x": 5, "y": 5}]}, "A path has"),
    ):
        error = screen.tools.call(tool, arguments).data["error"]
        assert (error["code"], cause in error["message"]) == ("invalid_argument", True)
    assert screen.send("scroll", dy=10).data["budget"] == {"actions": 0}
    assert screen.tools.call("key", {"keys": "a"}).data["error"]["code"] == "budget_exhausted"


def test_the_clipboard_works_in_a_session_and_reaches_no_other(screen_on):
    first, second = screen_on(START), screen_on(START)
    for screen in first, second:
        screen.send("click", x=700, y=620)
    first.send("key", keys="Control+a Control+c Control+v")
    second.send("key", keys="Control+v")
    for screen in first, second:
        screen.send("check_result")
    assert (len(first.labels()), len(second.labels())) == (8, 4)


def test_what_is_cut_can_be_pasted(screen_on):
    screen = screen_on(START)
    screen.send("click", **screen.spot(80, 35))
    screen.send("key", keys="Control+x")
    assert screen.labels() == ["B", "C", "D"]
    screen.send("click", x=700, y=620)
    screen.send("key", keys="Control+v")
    screen.send("screenshot")
    screen.send("check_result")
    assert screen.labels() == ["A", "B", "C", "D"]


@pytest.mark.parametrize(
    ("task", "x", "y", "label"),
    [("excalidraw/connect", 90, 35, "Request"), ("bpmn/rename-task", 410, 100, "Pay invoice")],
)
def test_text_is_cut_and_pasted_in_a_label(screen_on, task, x, y, label):
    screen = screen_on(instance_of(task).world)
    screen.send("click", **screen.spot(x, y), count=2)
    screen.send("key", keys="Control+a Control+x Control+v Control+v")
    screen.send("check_result")
    assert label * 2 in screen.labels()


@pytest.mark.parametrize("ending", ["Enter", "Escape", None])
def test_renaming_a_frame_is_one_entry(owner, screen_on, ending):
    screen = screen_on(START)
    screen.send("click", **screen.spot(563, -10), count=2)
    for letter in "New":
        screen.send("type", text=letter)
    screen.send("key", keys=ending) if ending else screen.send("check_result")
    [entry] = owner.record(screen.id).history.entries
    assert entry.diff.put.frames[0].name == "New"


@pytest.mark.parametrize("key", ["Delete", "Control+z"])
def test_a_key_takes_back_what_was_dragged_out_of_the_bpmn_palette(screen_on, key):
    screen = screen_on(instance_of("bpmn/rename-task").world)
    screen.send("drag", path=[{"x": 90, "y": 192}, {"x": 600, "y": 550}])
    assert len(screen.labels()) == 5
    screen.send("key", keys=key)
    assert len(screen.labels()) == 4


def test_no_key_leads_out_of_the_editor(screen_on):
    screen = screen_on(START)
    screen.send("key", keys="Control+o 9 Control+s Control+Shift+e Escape Control+l Alt+Left F5")
    screen.send("key", keys="Escape Control+a Delete")
    assert screen.labels() == []


def test_each_press_of_a_key_counts(screen_on):
    screen = screen_on(START, budget=Budget(actions=20))
    twelve = "Control + a" + " ArrowRight" * 11
    assert screen.send("key", keys=twelve).data == {"revision": 1, "budget": {"actions": 8}}
    assert screen.error("key", keys=twelve)["code"] == "budget_exhausted"
    assert screen.send("key", keys="r v").data == {"revision": 1, "budget": {"actions": 5}}


def test_eight_sessions_run_at_once_and_any_interface_gives_the_same_verdict(owner, screen_on):
    goal = world(START, {"labelled": {"step": "A", "label": "Done"}})

    def attempt(label):
        screen = screen_on(goal)
        move = Move(name="rename_step", params={"id": "A", "label": label})
        do_by_hand([move], goal, screen.id, screen.send, owner)
        acting, filing = client_on(owner, goal), client_on(owner, goal, interface=FILE)
        acting.act(move.name, move.params)
        filing.submit(owner.export(screen.id).data)
        verdicts = [client.finish() for client in (screen.tools.client, acting, filing)]
        assert len({str((v.conditions, v.errors)) for v in verdicts}) == 1
        return verdicts[0].passed

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(attempt, ["Done", "Wrong"] * 4)) == [True, False] * 4


@pytest.mark.parametrize("far", [900, 9_000, 90_000])
def test_a_drawing_opens_whole_clear_of_the_panels_and_as_large_as_fits(screen_on, far):
    screen = screen_on(drawing(step("A"), step("B", far, far)))
    first, last = screen.spot(0, 0), screen.spot(far + 160, far + 70)
    assert Rect(230, 90, 1250, 650).holds(Rect(first["x"], first["y"], last["x"], last["y"]))
    assert last["y"] - first["y"] > 480
