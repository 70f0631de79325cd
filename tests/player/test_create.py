"""Making a task in the Player."""

import os
import shlex

import pytest
from playwright.sync_api import expect

from practonaut.client.links import player_link
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, drawing, step
from tests.commands import run_json
from tests.pages import violations
from tests.player.driving import PASSED, draw, press


@pytest.fixture
def create(owner, page):
    owner.group.ensure("player", engines=1)
    page.goto(player_link(owner.home, view="create"))


def record(page, *labels):
    expect(page.locator(".board")).to_have_attribute("data-ready", "true")
    for number, label in enumerate(labels):
        draw(page, "r", (300 + 250 * number, 300), (450 + 250 * number, 370), label)
    draw(page, "a", (453, 335), (547, 335))
    press(page, "Done")


def save_and_bench(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Save the task")
    command = shlex.split(page.locator("pre").inner_text())
    assert run_json(*command[1:])["summary"]["passed"] == 1
    return instance_of(command[command.index("--world") + 1])


def test_two_recorded_takes_become_a_task_that_the_oracle_passes(page, create):
    press(page, "Blank Excalidraw drawing")
    record(page, "Hen", "Egg", "Oops")
    page.get_by_label("Title").fill("Lay an egg")
    page.get_by_label('from "Hen" to "Egg"').uncheck()
    press(page, "Confirm by a second take")
    record(page, "Hen", "Egg")
    expect(page.get_by_label('"Oops"')).not_to_be_checked()
    expect(page.get_by_label("Title")).to_have_value("Lay an egg")
    expect(page.get_by_label('from "Hen" to "Egg"')).not_to_be_checked()
    page.get_by_label('from "Hen" to "Egg"').check()
    assert violations(page) == []
    assert len(save_and_bench(page, f"hen-{os.getpid()}").oracle.reference) == 3
    press(page, "Play it")
    press(page, "Watch a demonstration")
    expect(page.locator(".verdict")).to_have_text(PASSED)


def test_takes_that_contradict_each_other_are_shown_side_by_side(page, create):
    press(page, "Blank Excalidraw drawing")
    record(page, "Hen", "Egg")
    press(page, "Confirm by a second take")
    record(page, "Egg", "Hen")
    expect(page.get_by_role("heading", level=1)).to_contain_text("contradict")
    expect(page.locator(".columns .picture")).to_have_count(2)
    press(page, "Keep take 2")
    expect(page.get_by_label('from "Egg" to "Hen"')).to_be_checked()


def upload(page, side, document):
    file = {"name": f"{side}.excalidraw", "mimeType": "text/plain", "buffer": document}
    page.get_by_label(side, exact=True).set_input_files(file)


def test_two_uploaded_drawings_become_a_task_as_it_was_filled_in(page, create):
    a, b = step("A"), step("B", 300)
    upload(page, "Before", drawing(a, b))
    upload(page, "After", b"broken")
    expect(page.get_by_role("alert")).to_contain_text("After.excalidraw")
    upload(page, "After", drawing(a, b, arrow(a, b), step("N", 0, 200)))
    page.get_by_label('new step "N"').uncheck()
    page.get_by_label("Prompt").fill("Join them.")
    page.get_by_label("Let everything move").check()
    made = save_and_bench(page, f"upload-{os.getpid()}").world
    assert (len(made.goal.conditions), made.prompt) == (1, "Join them.")
