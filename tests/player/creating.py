"""Uses Create as a person does."""

import secrets
import shlex
from pathlib import Path

from playwright.sync_api import expect

from practonaut.client.links import player_link
from practonaut.v1.host_pb2 import RECORDING
from practonaut.worlds.instances import instance_of
from tests.player.driving import press


def open_create(page, owner):
    owner.group.ensure("player", engines=1)
    page.goto(player_link(owner.home, view="create"))


def wait_for_goal(page):
    expect(page.locator(".review")).to_have_attribute("aria-busy", "false")


def take(page, number):
    return page.get_by_role("region", name=f"Take {number}")


def press_in(card, name):
    card.get_by_role("button", name=name, exact=True).click()


def shown_goal(page):
    wait_for_goal(page)
    return page.locator(".goal :checked + span > .sentence, .goal .fixed li").all_inner_texts()


def saved_task(page):
    command = shlex.split(
        page.locator("pre", has_text="practonaut bench").inner_text(timeout=120_000)
    )
    return instance_of(str(Path(command[command.index("--world") + 1]).parent))


def save(page):
    page.get_by_label("Name", exact=True).fill(f"task-{secrets.token_hex(4)}")
    press(page, "Save the task")
    return saved_task(page)


def recordings(owner):
    return {info.id for info in owner.sessions(purposes=[RECORDING])}


def value(page, text):
    return page.locator(".value", has_text=text)
