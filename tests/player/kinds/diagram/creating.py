"""Uses Create as a person does."""

import secrets
import shlex
from pathlib import Path

from playwright.sync_api import expect

from practonaut.client.links import player_link
from practonaut.v1.host_pb2 import RECORDING
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, drawing, step
from tests.player.driving import draw, press, wait_for_board

A, B = step("A"), step("B", 300)
BEFORE = drawing(A, B)
N = step("N", 0, 200)
AFTER = drawing(A, B, arrow(A, B), N, arrow(A, N))


def open_create(page, owner):
    owner.group.ensure("player", engines=1)
    page.goto(player_link(owner.home, view="create"))


def upload(page, side, document, name=""):
    file = {"name": name or f"{side}.excalidraw", "mimeType": "text/plain", "buffer": document}
    expect(page.locator(f"input[name={side}]")).to_be_enabled()
    page.locator(f"input[name={side}]").set_input_files(file)


def upload_both(page, before=BEFORE, after=AFTER):
    upload(page, "before", before)
    upload(page, "after", after)
    wait_for_goal(page)


def wait_for_goal(page):
    expect(page.locator(".review")).to_have_attribute("aria-busy", "false")


def draw_chain(page, *labels):
    """Boxes in a row, with an arrow from the first to the second."""
    wait_for_board(page)
    for number, label in enumerate(labels):
        draw(page, "r", (300 + 250 * number, 300), (450 + 250 * number, 370), label)
    draw(page, "a", (453, 335), (547, 335))


def record(page, *labels):
    draw_chain(page, *labels)
    press(page, "Done")
    wait_for_goal(page)


def take(page, number):
    return page.get_by_role("region", name=f"Take {number}")


def press_in(card, name):
    card.get_by_role("button", name=name, exact=True).click()


def shown_goal(page):
    wait_for_goal(page)
    return page.locator(".goal :checked + span > .sentence, .goal .fixed li").all_inner_texts()


def saved_task(page):
    command = shlex.split(page.locator("pre").inner_text())
    return instance_of(str(Path(command[command.index("--world") + 1]).parent))


def save(page):
    page.get_by_label("Name", exact=True).fill(f"task-{secrets.token_hex(4)}")
    press(page, "Save the task")
    return saved_task(page)


def recordings(owner):
    return {info.id for info in owner.sessions(purposes=[RECORDING])}
