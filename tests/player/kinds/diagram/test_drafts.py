"""A draft lives on the server, and goes only when a person says so."""

import json
import os
import signal
from base64 import b64encode
from io import BytesIO
from random import Random

from PIL import Image
from playwright.sync_api import expect

from practonaut.client.links import player_link
from practonaut.client.owner import Owner
from practonaut.v1.host_pb2 import RECORDING, Settings
from practonaut.v1.world_pb2 import World
from tests.commands import run, until
from tests.pages import violations
from tests.player.creating import open_create, press_in, recordings, save, wait_for_goal
from tests.player.driving import click, draw, entries, find, press, texts, wait_for_board
from tests.player.kinds.diagram.creating import BEFORE, draw_chain, upload_both

SIDE_OF_THE_PICTURE = 1200


def drawing_with_a_picture():
    """Larger than all that a browser stores for a page."""
    side, png = SIDE_OF_THE_PICTURE, BytesIO()
    Image.frombytes("RGB", (side, side), Random(0).randbytes(3 * side**2)).save(png, "PNG")
    url = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    box = {"x": 0, "y": 0, "width": 60, "height": 60}
    elements = [{"id": "picture", "type": "image", "fileId": "noise", "status": "saved"} | box]
    files = {"noise": {"id": "noise", "mimeType": "image/png", "dataURL": url}}
    return json.dumps({"type": "excalidraw", "version": 2, "elements": elements, "files": files})


def values(page, selector, attribute):
    script = "([s, a]) => [...document.querySelectorAll(s)].map(e => e[a])"
    return page.evaluate(script, [selector, attribute])


def test_a_reload_loses_nothing_of_a_draft_with_a_large_picture(any_page, owner, tmp_path):
    page, file = any_page, tmp_path / "large.excalidraw"
    assert file.write_text(drawing_with_a_picture()) > 5 * 2**20
    open_create(page, owner)
    find(page, "input[name=start]")
    page.set_input_files("input[name=start]", file)
    wait_for_board(page)
    draw(page, "r", (300, 200), (450, 270), "Hen")
    draw(page, "r", (300, 500), (450, 570), "Egg")
    find(page, ".history li", "Egg")
    page.reload()
    wait_for_board(page)
    find(page, ".history li", "Egg")
    click(page, ".panel button", "Done")
    click(page, ".goal .sentence", '"Egg"')
    click(page, "input[name=title]")
    page.keyboard.type("Only a hen")
    page.reload()
    find(page, ".review[aria-busy=false]")
    assert texts(page, ".goal :checked + span > .sentence") == [
        'There is a new step "Hen" with the shape rectangle.'
    ]
    assert values(page, "input[name=title]", "value") == ["Only a hen"]
    assert len(texts(page, ".take")) == 1


def another_tab(page, owner, **where):
    """It shares nothing with the first."""
    tab = page.context.browser.new_page(viewport=page.viewport_size)
    owner.group.ensure("player", engines=1)
    tab.goto(player_link(owner.home, view="create", **where))
    return tab


def same_draft(page, owner):
    return another_tab(page, owner, draft=page.url.rpartition("draft=")[2])


def test_a_draft_outlasts_a_crash_and_down_and_is_resumed_in_a_new_tab(own_home, page):
    with Owner() as owner:
        open_create(page, owner)
        upload_both(page)
        page.get_by_label('from "A" to "N"').uncheck()
        page.get_by_label("Title").fill("Join")
        press(page, "Confirm by a second take")
        wait_for_board(page)
        draw(page, "r", (300, 600), (450, 670), "Late")
        expect(entries(page).first).to_contain_text("Late")
        for name in "player", "host":
            os.kill(owner.group.processes()[name], signal.SIGKILL)
        page.goto("about:blank")
        run("sessions", "delete", "--all")
        assert "under Create" in run("sessions", "delete", *recordings(owner), code=2).stderr
        run("down")
        tab = another_tab(page, owner)
        expect(tab.locator(".drafts li")).to_contain_text("A take is under way")
        assert violations(tab) == []
        tab.get_by_role("link", name="Join").click()
        expect(entries(tab).first).to_contain_text("Late")
        press(tab, "Cancel")
        press(tab, "Discard the recording")
        expect(tab.get_by_label('from "A" to "N"')).not_to_be_checked()
        run("down")
        tab.get_by_label("Prompt").fill("Typed while it was down.")
        expect(tab.get_by_text("keeps what you type")).to_be_visible()
        owner.group.ensure("player", engines=1)
        assert save(tab).world.prompt == "Typed while it was down."
        assert [file.name for file in own_home.folder("drafts").glob("*/*")] == ["draft.json"]


def test_discarding_asks_first_and_leaves_nothing_behind(page, owner):
    def stored():
        return recordings(owner), {*owner.home.folder("drafts").iterdir()}

    open_create(page, owner)
    expect(page.get_by_text("Record it")).to_be_visible()
    before = stored()
    press(page, "Blank Excalidraw drawing")
    draw_chain(page, "Hen", "Egg")
    press(page, "Cancel")
    assert violations(page) == []
    press(page, "Keep it")
    press(page, "Done")
    for button in "Start over", "Remove", "Redo":
        press(page, button)
        expect(page.get_by_role("alertdialog")).to_be_visible()
        page.keyboard.press("Escape")
    press(page, "Redo")
    press(page, "Redo take 1")
    wait_for_board(page)
    press(page, "Cancel")
    press(page, "Discard the recording")
    expect(page.get_by_label('from "Hen" to "Egg"')).to_be_checked()
    press(page, "Start over")
    press(page, "Discard the draft")
    press(page, "Blank BPMN model")
    wait_for_board(page)
    page.go_back()
    press_in(page.locator(".drafts li").first, "Discard")
    press(page, "Discard the draft")
    until(lambda: stored() == before)


def test_a_session_that_a_crash_left_without_its_draft_is_deleted(page, owner):
    world = World(task="draft", app="excalidraw", document=BEFORE)
    session = owner.open(world, Settings(purpose=RECORDING))
    open_create(page, owner)
    until(lambda: session.id not in recordings(owner))


def test_two_tabs_on_one_draft_lose_nothing(page, owner):
    open_create(page, owner)
    press(page, "Blank Excalidraw drawing")
    draw_chain(page, "Hen", "Egg")
    tab = same_draft(page, owner)
    wait_for_board(tab)
    draw(tab, "r", (300, 600), (450, 670), "Nest")
    expect(entries(page).first).to_contain_text("Nest")
    press(page, "Done")
    wait_for_goal(tab)
    tab.context.set_offline(True)
    tab.get_by_label('"Nest"').uncheck()
    tab.get_by_label("Title").fill("From the second")
    page.get_by_label("Title").fill("From the first")
    page.get_by_label('from "Hen" to "Egg"').uncheck()
    wait_for_goal(page)
    tab.context.set_offline(False)
    for one in page, tab:
        expect(one.get_by_label("Title")).to_have_value("From the second")
        expect(one.locator(".overwritten")).to_contain_text("From the first")
        expect(one.locator(".goal :checked + span > .sentence")).to_have_count(2)
    save(page)
    expect(tab.locator(".verdict")).to_contain_text("Saved")


def test_a_goal_that_another_tab_has_changed_is_not_saved_unseen(page, owner):
    open_create(page, owner)
    upload_both(page)
    page.get_by_label("Name", exact=True).fill("unseen")
    tab = same_draft(page, owner)
    expect(tab.get_by_label("Name", exact=True)).to_have_value("unseen")
    page.route("**/api/draft", lambda route: route.abort())
    page.wait_for_event("requestfailed")
    tab.get_by_label('from "A" to "N"').uncheck()
    wait_for_goal(tab)
    press(page, "Save the task")
    expect(page.get_by_text("changed in another tab")).to_be_visible()
    assert not (owner.home.folder("tasks") / "unseen").exists()


def test_text_that_another_tabs_done_cuts_off_is_quoted_with_no_dead_link(page, owner):
    open_create(page, owner)
    press(page, "Blank Excalidraw drawing")
    wait_for_board(page)
    draw(page, "r", (300, 300), (450, 370), "One")
    expect(entries(page).first).to_contain_text("One")
    with same_draft(page, owner) as tab:
        wait_for_board(tab)
        tab.mouse.dblclick(500, 600)
        find(tab, ".excalidraw-wysiwyg")
        tab.keyboard.type("Long note")
        press(page, "Done")
        wait_for_goal(tab)
        banner = tab.get_by_role("alert")
        expect(banner).to_contain_text("in another tab. You typed “Long note”.")
        expect(banner.get_by_role("link")).to_have_count(0)
