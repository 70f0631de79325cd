"""Ctrl+Z takes back a person's own edits, and never what an agent has built on them."""

import pytest
from playwright.sync_api import expect

from tests.commands import until
from tests.player.driving import MODEL, TASK, entries, labels, retype, texts, where

in_both_apps = pytest.mark.parametrize(
    ("task", "label"), [(TASK, "Archive"), (MODEL, "Invoice check")]
)


def rename(page, client, old, new):
    retype(page, where(page, client, old), new)
    page.mouse.click(800, 650)
    expect(entries(page).first).to_contain_text(new)


def let_the_editor_catch_up(page):
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done, 500)))")


def undo_until(page, is_done):
    """Excalidraw also counts each change of the selection as a step to undo."""

    def press_once_more():
        page.keyboard.press("Control+z")
        let_the_editor_catch_up(page)
        return is_done()

    until(press_once_more)


@in_both_apps
def test_own_edits_are_undone_but_not_across_an_agents_change(page, join, task, label):
    client = join(task)
    rename(page, client, label, "First")
    rename(page, client, "First", "Second")
    undo_until(page, lambda: label in labels(client))
    assert not any("Undo" in one for one in texts(page, ".history li"))
    rename(page, client, label, "Mine")
    client.act("rename_step", {"id": "Mine", "label": "Theirs"})
    expect(entries(page).first).to_contain_text("Theirs")
    let_the_editor_catch_up(page)
    page.mouse.click(800, 650)
    page.keyboard.press("Control+z")
    expect(page.get_by_role("alert")).to_contain_text("built on")
    if task == TASK:
        for _ in range(4):
            page.get_by_test_id("button-undo").click(force=True)
        let_the_editor_catch_up(page)
    assert "Theirs" in labels(client)


@in_both_apps
def test_after_the_slider_the_key_does_what_undo_does(page, join, task, label):
    client = join(task)
    rename(page, client, label, "Mine")
    for key in "Home", "End":
        page.get_by_role("slider", name="Replay the history").press(key)
        let_the_editor_catch_up(page)
    page.mouse.click(800, 650)
    page.keyboard.press("Control+z")
    expect(entries(page).first).to_contain_text("Undo")
    assert label in labels(client)


def test_an_edit_is_undone_past_an_agents_change_elsewhere_in_a_drawing(page, join):
    client = join()
    rename(page, client, "Archive", "Mine")
    client.act("add_step", {"label": "Spare", "x": 0, "y": -200})
    expect(entries(page).first).to_contain_text("Spare")
    let_the_editor_catch_up(page)
    page.mouse.click(800, 650)
    page.keyboard.press("Control+z")
    expect(entries(page).first).to_contain_text("Undo")
    assert {"Archive", "Spare"} <= labels(client)
