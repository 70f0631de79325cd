"""A person works in a web app's live page, in the Player."""

from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from practonaut.client.links import player_link
from practonaut.v1.host_pb2 import PRACTICE, Settings
from practonaut.worlds.instances import instance_of
from tests.commands import until
from tests.kinds.web.client.notes_tasks import write_tasks
from tests.kinds.web.notes_app import (
    COMMENT_ON_GROCERIES,
    new_comments,
    quick_notes_app,
    recorded_rows,
    world_on,
)
from tests.pages import violations
from tests.player.driving import PASSED, entries, press, visit
from tests.player.kinds.web.pointing import click_on, picture


@pytest.fixture
def join(owner, page):
    """Opens a session in the test's page, and gives the agent's client."""
    opened = []

    def join(world=None):
        if world is None:
            world = world_on(quick_notes_app(), COMMENT_ON_GROCERIES)
            world.title = "Comment on a note"
        info = owner.open(world, Settings(purpose=PRACTICE))
        opened.append(info.id)
        owner.group.ensure("player")
        visit(page, player_link(owner.home, session=info.id))
        expect(picture(page)).to_be_visible()
        return owner.as_agent(info)

    yield join
    page.goto("about:blank")
    for id in opened:
        owner.delete(id)


def is_dimmed_under_a_dialog(page):
    data = b64decode(picture(page).get_attribute("src").partition(",")[2])
    image = Image.open(BytesIO(data)).convert("L")
    return image.getpixel((1200, 700)) < 200 < image.getpixel((640, 66))


def paste(page, text):
    page.evaluate(
        """text => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
    }""",
        text,
    )


def test_a_person_and_an_agent_share_the_page_and_pass_together(page, owner, join):
    agent = join()
    first_picture = picture(page).get_attribute("src")
    agent.act("click", {"ref": "Groceries"})
    expect(page.get_by_label("Path")).to_have_value("/notes/1")
    expect(picture(page)).not_to_have_attribute("src", first_picture)

    click_on(page, owner, agent, "Comment")
    page.keyboard.type("Oatz")
    page.keyboard.press("Backspace")
    page.keyboard.type("s ")
    paste(page, "too.")
    expect(entries(page).first).to_contain_text("Filled “Comment” with “Oats too.”")
    expect(entries(page)).to_have_count(3)
    assert '= "Oats too."' in agent.observe().view.page

    click_on(page, owner, agent, "Add comment")
    expect(entries(page).first.locator(".detail")).to_contain_text("Oats too.")
    assert new_comments(owner.record(agent.id)) == ["Oats too."]
    press(page, "Check")
    expect(page.locator(".verdict")).to_have_text(PASSED)
    assert violations(page) == []

    page.get_by_role("slider").fill("1")
    expect(page.get_by_role("button", name="Reload")).to_be_disabled()
    expect(picture(page)).to_be_visible()
    page.get_by_label("Language").select_option("de")
    expect(entries(page).first).to_contain_text("Auf „Add comment“ geklickt")


def test_the_forms_work_without_the_picture_and_a_file_can_be_given(page, owner, join):
    agent = join()
    page.get_by_text("The page as text").click()
    expect(page.locator(".page-text")).to_contain_text('link "New note"')
    page.get_by_label("Path").fill("/notes/1")
    page.keyboard.press("Enter")
    expect(page.locator(".page-text")).to_contain_text('button "Add comment"')

    page.get_by_text("Act by form").click()
    page.get_by_label("Element").select_option(owner.locate(agent.id, "Attachment").ref)
    press(page, "Apply")
    file = {"name": "list.txt", "mimeType": "text/plain", "buffer": b"Oats"}
    page.get_by_label("The app asks for a file.").set_input_files(file)
    expect(entries(page).first).to_contain_text("Uploaded “list.txt”")
    agent.act("click", {"ref": "Save"})
    assert any("list.txt" in id for id in recorded_rows(owner.record(agent.id)))

    agent.act("goto", {"path": "/notes/1"})
    agent.act("click", {"ref": "Delete"})
    until(lambda: is_dimmed_under_a_dialog(page))


def test_a_question_is_demonstrated_and_then_answered(page, owner, join, tmp_path):
    task = write_tasks(tmp_path, quick_notes_app().name) / "ask"
    join(instance_of(str(task)).world)
    press(page, "Watch a demonstration")
    expect(page.locator(".verdict")).to_have_text(PASSED)
    expect(entries(page).first).to_contain_text("Answered 204")
    press(page, "Stop")

    page.get_by_text("Finish with an answer").click()
    page.get_by_label("Your answer").fill("204")
    press(page, "Finish")
    expect(page.locator(".verdict")).to_have_text(PASSED)


def test_an_app_is_opened_from_the_list_without_a_task(page, owner):
    app = quick_notes_app().name
    owner.group.ensure("player")
    page.goto(player_link(owner.home))
    press(page, f"Use {app}")
    expect(picture(page)).to_be_visible()
    expect(page.get_by_role("button", name="Check")).to_have_count(0)
    session = until(lambda: page.url.partition("session=")[2])
    expect(page.locator(".panel")).to_contain_text(f"from-sessions {session}")
    page.goto("about:blank")
    owner.delete(session)


def test_like_changes_in_the_history_all_follow_the_language(page, join):
    def answer(route):
        route.fulfill(json={"1": [route.request.post_data_json["language"]] * 2})

    join().act("click", {"ref": "Groceries"})
    page.route("**/api/web_changed_rows", answer)
    for language in ("de", "en"):
        page.locator("header select").first.select_option(language)
        expect(entries(page).locator(".detail")).to_have_text([language] * 2)
