"""Making a task on a web app in the Player: what is saved is what was shown."""

import json

import pytest
from playwright.sync_api import expect

from tests.kinds.web.notes_app import commenting, quick_notes_app
from tests.pages import violations
from tests.player.creating import (
    open_create,
    recordings,
    save,
    shown_goal,
    take,
    value,
    wait_for_goal,
)
from tests.player.driving import entries, press, wait_for_board
from tests.player.kinds.web.pointing import click_on, picture


@pytest.fixture
def recording(page, owner):
    """Begins a draft on the notes app. Gives a function for the session of the take under way."""
    app = quick_notes_app()
    others = recordings(owner)
    open_create(page, owner)
    press(page, app.name)

    def session():
        wait_for_board(page)
        expect(picture(page)).to_be_visible()
        (id,) = recordings(owner) - others
        return owner.as_person(id)

    yield session
    page.goto("about:blank")


def done(page):
    press(page, "Done")
    # The take is played again in a fresh session.
    expect(page.locator(".review")).to_have_attribute("aria-busy", "false", timeout=90_000)


def test_two_takes_and_a_loosened_text_become_the_task_that_was_shown(page, owner, recording):
    person = recording()
    click_on(page, owner, person, "Groceries")
    expect(page.get_by_label("Path")).to_have_value("/notes/1")
    click_on(page, owner, person, "Comment")
    page.keyboard.type("Buy oats\n")
    expect(entries(page).first).to_contain_text("Buy oats")
    page.reload()
    wait_for_board(page)
    done(page)
    expect(take(page, 1).locator(".changes li")).to_contain_text(['text "Buy oats"'])
    expect(page.get_by_role("button", name="Save the task")).to_be_disabled()

    press(page, "Confirm by a second take")
    person = recording()
    for action in *commenting("Buy oats"), *commenting("Oops", note=2):
        person.act(*action)
    done(page)
    expect(take(page, 2).locator(".only-here li")).to_contain_text(["Oops"])
    press(page, "Start over")
    press(page, "Keep it")

    page.locator("[name=prompt]").fill("On Groceries, comment that we need Oats.")
    text = value(page, 'text: "Buy oats"')
    expect(text).to_contain_text("The prompt does not give this.")
    text.get_by_label("Accept").select_option("contains")
    text.get_by_role("textbox").fill("rye")
    expect(page.locator(".verdict")).to_contain_text('contains "rye"')
    text.get_by_role("textbox").fill("oats")
    text.get_by_label("In upper or lower case").check()
    wait_for_goal(page)
    page.reload()
    shown = shown_goal(page)
    expect(text.get_by_role("textbox")).to_have_value("oats")
    expect(text).to_have_attribute("data-ungiven", "false")
    assert violations(page) == []

    task = save(page)
    assert page.locator(".saved-goal li").all_inner_texts() == shown
    (condition,) = json.loads(task.world.row_goal)["conditions"]
    assert condition["values"]["text"] == {"contains": "oats", "ignore_case": True}
    assert task.oracle.reference[0].params["ref"] == {"role": "link", "name": "Groceries"}


def test_a_take_that_changes_nothing_needs_an_answer_or_cannot_be_done(page, recording):
    recording().act("click", {"ref": "Team meeting"})
    done(page)
    page.locator("[name=prompt]").fill("In which room does the team meet?")
    expect(page.locator(".verdict")).to_contain_text("give its answer")
    page.get_by_label("The job cannot be done").check()
    expect(page.locator(".fixed")).to_contain_text("task cannot be done", timeout=90_000)
    page.get_by_label("The job cannot be done").uncheck()
    page.get_by_label("Language").select_option("de")
    page.get_by_label("Antwort, falls").fill("204")
    expect(page.locator(".fixed")).to_contain_text("Die Antwort")
    page.get_by_label("Sprache").select_option("en")
    wait_for_goal(page)
    task = save(page)
    assert task.oracle.answer == 204
    assert task.world.hide_conditions
