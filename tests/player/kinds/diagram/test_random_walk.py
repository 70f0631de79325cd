"""A person wanders through the Player at random, beside an agent and through outages.

The walk notes which of its gestures change the board. The history must hold exactly those.
"""

import random
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from practonaut.v1.history_pb2 import Actor
from tests.boards import seen
from tests.player.driving import (
    MODEL,
    TASK,
    assert_arrows_are_attached,
    drag,
    entries,
    find,
    outage,
    press,
    retype,
    spot,
    wait_for_board,
)

# The steps that the person works on, and the agent's, which an arrow joins to one of them.
CAST = {TASK: (["Request", "Approve"], "Archive"), MODEL: (["Invoice check"], "Pay invoice")}
ROWS = (0, 120, 240)
EMPTY_SPOT = (330, -110)
ROUNDS = 3


class Walk:
    def __init__(self, page, owner, client, task, seed):
        self.page = page
        self.owner = owner
        self.client = client
        self.random = random.Random(seed)
        self.is_model = task == MODEL
        own, agents = CAST[task]
        steps = {one["label"]: one for one in seen(client)["steps"]}
        # What the board must hold in the end.
        self.own = [steps[label] for label in own]
        self.agents = steps[agents]
        self.top = self.agents["y"]
        self.expected = []
        self.agents_actions = 0
        self.outages = ExitStack()
        self.is_down = False

    def run(self):
        gestures = [
            *(self.click, self.double_click, self.type, self.type_and_leave, self.drag),
            *(self.drag_beside_the_agent, self.click_and_leave, self.reload, self.agent_acts),
            self.begin_or_end_an_outage,
        ]
        with self.outages:
            for gesture in self.random.sample(gestures * ROUNDS, len(gestures) * ROUNDS):
                print(gesture.__name__)
                gesture()
        self.settle()

    def click(self):
        self.page.mouse.click(*self.place(self.random.choice(self.own)))
        self.deselect()

    def double_click(self):
        self.page.mouse.dblclick(*self.place(self.random.choice(self.own)))
        find(self.page, ".excalidraw-wysiwyg, .djs-direct-editing-content")
        self.end_typing()

    def type(self):
        self.begin_typing()
        self.end_typing()

    def type_and_leave(self):
        self.begin_typing()
        self.leave_and_return()

    def drag(self, meanwhile=lambda: None):
        step = self.random.choice(self.own)
        start = self.place(step)
        step["y"] = self.another_row(step)
        drag(self.page, start, self.place(step), release=False)
        meanwhile()
        self.page.mouse.up()
        self.expected.append(f"Move: {step['label']}")
        self.deselect()

    def drag_beside_the_agent(self):
        self.drag(meanwhile=self.move_the_agents_step)

    def click_and_leave(self):
        self.deselect()
        self.leave_and_return()

    def reload(self):
        self.settle()
        self.page.reload()
        wait_for_board(self.page)

    def agent_acts(self):
        self.move_the_agents_step()

    def begin_or_end_an_outage(self):
        if self.is_down:
            self.settle()
        else:
            self.outages.enter_context(outage(self.owner))
            self.is_down = True

    def leave_and_return(self):
        """By a link, by Back or by Forward. Each leaves the session between two other pages."""
        page = self.page
        way = self.random.choice(["link", "back", "forward"])
        if way == "link":
            page.get_by_role("link", name="Sessions").click()
        else:
            page.go_back() if way == "back" else page.go_forward()
        expect(page.locator(".board")).to_have_count(0)
        self.end_the_outage()
        page.go_forward() if way == "back" else page.go_back()
        wait_for_board(page)
        self.settle()

    def begin_typing(self):
        step = self.random.choice(self.own)
        step["label"] = f"Label {len(self.expected)}"
        retype(self.page, self.place(step), step["label"])
        self.expected.append(f"Rename: {step['label']}")

    def end_typing(self):
        self.page.keyboard.press("Enter" if self.is_model else "Escape")
        self.deselect()

    def move_the_agents_step(self):
        step = self.agents
        step["y"] = self.another_row(step)
        self.client.act("move_step", {"id": step["id"], "x": step["x"], "y": step["y"]})
        self.agents_actions += 1

    def another_row(self, step):
        return self.random.choice([self.top + row for row in ROWS if self.top + row != step["y"]])

    def place(self, step):
        return spot(self.page, step["x"] + step["width"] / 2, step["y"] + step["height"] / 2)

    def deselect(self):
        self.page.mouse.click(*spot(self.page, *EMPTY_SPOT))

    def end_the_outage(self):
        self.outages.close()
        self.is_down = False

    def settle(self):
        """Waits until all is sent and shown."""
        self.end_the_outage()
        expect(entries(self.page)).to_have_count(len(self.expected) + self.agents_actions)
        with self.page.expect_response("**/api/check"):
            press(self.page, "Check")


@pytest.mark.parametrize(("task", "seed"), [(TASK, 1), (MODEL, 2)])
def test_a_random_walk_ends_with_exactly_the_entries_of_its_gestures(page, owner, join, task, seed):
    client = join(task)
    session = page.url
    for link in page.url.partition("#")[0] + "#view=create", session:
        page.goto(link)
    page.get_by_role("link", name="Sessions").click()
    page.go_back()
    wait_for_board(page)
    start = seen(client)
    walk = Walk(page, owner, client, task, seed)
    walk.run()

    by_person = entries(page).filter(has_not=page.locator(".agent")).locator("div")
    expect(by_person).to_have_text(walk.expected[::-1])
    actors = [entry.actor.kind for entry in owner.record(client.id).history.entries]
    assert actors.count(Actor.PERSON) == len(walk.expected)
    assert actors.count(Actor.AGENT) == walk.agents_actions
    wanted = {one["id"]: one for one in (*start["steps"], *walk.own, walk.agents)}
    found = {one["id"]: (one["label"], one["y"]) for one in seen(client)["steps"]}
    assert found == {
        id: (one["label"], pytest.approx(one["y"], abs=10)) for id, one in wanted.items()
    }
    assert len(seen(client)["arrows"]) == len(start["arrows"])
    assert_arrows_are_attached(client)
    expect(page.get_by_role("alert")).to_have_count(0)
