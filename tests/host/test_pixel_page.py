"""A page that is lost comes back as the agent left it, or the agent is told."""

from random import Random

import psutil
import pytest

from practonaut.kinds.diagram.agents.random_moves import random_input
from practonaut.v1.world_pb2 import Budget
from practonaut.worlds.instances import instance_of
from tests.boards import drawing, step

START = drawing(step("A"), step("B", 300))


def kill_pages(owner):
    for process in psutil.Process(owner.group.processes()["engine_0"]).children(recursive=True):
        if "--type=renderer" in " ".join(process.cmdline()):
            process.kill()


def kill(owner, name):
    process = psutil.Process(owner.group.processes()[name])
    process.kill()
    process.wait()


@pytest.mark.slow
@pytest.mark.parametrize("count", [17, 64])
def test_more_sessions_than_an_engine_has_pages_all_keep_their_tool(screen_on, count):
    screens = [screen_on(instance_of("excalidraw/connect").world) for _ in range(count)]
    request, approve = (
        next(one for one in screens[0].board()["steps"] if one["label"] == label)
        for label in ("Request", "Approve")
    )
    path = [
        screens[0].spot(request["x"] + request["width"] + 5, request["y"] + 35),
        screens[0].spot(approve["x"] - 5, approve["y"] + 35),
    ]
    for screen in screens:
        screen.send("key", keys="a")
    for screen in screens:
        screen.send("drag", path=path)
    assert [screen.send("finish").data["passed"] for screen in screens] == [True] * count


def test_view_clipboard_undo_stack_and_half_a_text_outlast_a_killed_engine(owner, screen_on):
    screen = screen_on(START, budget=Budget(actions=20))
    screen.send("scroll", dy=120)
    screen.send("click", **screen.spot(80, 35))
    screen.send("key", keys="Control+x")
    screen.send("click", x=700, y=620, count=2)
    screen.send("type", text="Ha")
    spot = screen.spot(80, 35)
    kill(owner, "engine_0")
    screen.send("type", text="lf")
    screen.send("key", keys="Escape")
    assert (screen.labels(), screen.spot(80, 35)) == (["B", "Half"], spot)
    kill_pages(owner)
    screen.send("key", keys="Control+z")
    screen.send("click", x=900, y=150)
    screen.send("key", keys="Control+v")
    assert screen.send("screenshot").data["budget"] == {"actions": 10}
    assert screen.labels() == ["A", "B"]


def test_text_that_was_being_typed_on_a_lost_page_counts_at_the_finish(owner, screen_on):
    screen = screen_on(START)
    screen.send("click", x=700, y=620, count=2)
    screen.send("type", text="Never added")
    kill_pages(owner)
    assert screen.send("finish").data["passed"]


def test_a_fork_goes_on_with_the_open_menu_and_the_ids_of_its_parent(screen_on):
    parent = screen_on(instance_of("bpmn/rename-task").world)
    parent.send("drag", path=[{"x": 90, "y": 192}, {"x": 600, "y": 550}])
    parent.send("key", keys="Escape r")
    fork = screen_on(parent)
    for screen in parent, fork:
        screen.send("type", text="parallel")
        screen.send("key", keys="Enter")
    assert fork.board() == parent.board()
    assert "parallel_gateway" in [one["shape"] for one in fork.board()["steps"]]


def test_an_edit_by_a_person_is_part_of_what_comes_back(owner, screen_on):
    screen = screen_on(START)
    screen.send("key", keys="Control+a")
    owner.as_person(screen.id).act("add_step", {"label": "Theirs"})
    screen.send("screenshot")
    kill_pages(owner)
    screen.send("key", keys="Delete")
    assert screen.labels() == ["Theirs"]


@pytest.mark.parametrize("task", ["excalidraw/connect", "bpmn/rename-task"])
def test_random_inputs_given_again_leave_the_same_page(screen_on, task):
    screen, chance = screen_on(instance_of(task).world), Random(task)
    for _ in range(30):
        screen.tools.call(*random_input(chance))
    assert screen_on(screen).send("screenshot").data == screen.send("screenshot").data


def test_a_page_that_cannot_come_back_says_so_once_and_costs_nothing(owner, screen_on):
    screen = screen_on(START, budget=Budget(actions=5))
    screen.send("key", keys="r")
    kill(owner, "host")
    # Someone who only watches does not use up the notice.
    screen.spot(0, 0)
    error = screen.error("drag", path=[{"x": 900, "y": 560}, {"x": 1000, "y": 620}])
    assert (error["code"], "The editor was lost" in error["message"]) == (
        "engine_unavailable",
        True,
    )
    assert screen.send("screenshot").data == {"revision": 0, "budget": {"actions": 4}}
