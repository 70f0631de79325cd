"""Making a task in the Player: what is saved is what was shown."""

import shlex
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from practonaut.kinds.diagram.apps import blank_document
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, drawing, edited, step
from tests.commands import run_json, until
from tests.pages import violations
from tests.player.creating import (
    open_create,
    press_in,
    save,
    saved_task,
    shown_goal,
    take,
    wait_for_goal,
)
from tests.player.driving import PASSED, press, shape, wait_for_board
from tests.player.kinds.diagram.creating import (
    AFTER,
    BEFORE,
    A,
    B,
    N,
    draw_chain,
    record,
    upload,
    upload_both,
)


@pytest.fixture(autouse=True)
def create(owner, page):
    open_create(page, owner)


def test_two_recorded_takes_become_a_task_that_the_oracle_passes(page):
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
    wait_for_goal(page)
    expect(page.get_by_text("It meets the goal.")).to_have_count(2)
    assert violations(page) == []
    assert len(save(page).oracle.reference) == 3
    command = shlex.split(page.locator("pre").inner_text())
    assert run_json(*command[1:])["summary"]["passed"] == 1
    press(page, "Play it")
    press(page, "Watch a demonstration")
    expect(page.locator(".verdict")).to_have_text(PASSED)


def test_an_unticked_step_takes_its_arrow_along_and_the_saved_goal_is_the_one_shown(page, owner):
    upload_both(page)
    to_new = page.get_by_label('from "A" to "N"')
    page.get_by_label('new step "N"').uncheck()
    expect(to_new).not_to_be_checked()
    expect(to_new).to_be_disabled()
    page.get_by_label('new step "N"').check()
    expect(to_new).to_be_checked()
    page.get_by_label('new step "N"').uncheck()
    page.get_by_label("Prompt").fill("Join them.")
    page.get_by_label("Let everything move").check()
    shown, world = shown_goal(page), save(page).world
    assert [one.text for one in owner.check_world(world).conditions] == shown
    assert (len(world.goal.conditions), world.prompt) == (1, "Join them.")
    for document in AFTER, drawing(A, B, arrow(A, B)):
        assert owner.check_file(world, document).passed
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Saved")
    expect(page.locator(".saved-goal li")).to_have_text(shown)
    assert violations(page) == []


def test_a_condition_that_the_prompt_adds_is_shown_before_it_is_saved(page, owner):
    upload_both(page)
    page.get_by_label("Prompt").fill('Put "N" below "A".')
    expect(page.get_by_label('"N" lies below "A"')).to_be_checked()
    shown, world = shown_goal(page), save(page).world
    assert [one.text for one in owner.check_world(world).conditions] == shown


def test_a_goal_with_nothing_ticked_cannot_be_saved(page):
    upload_both(page, after=drawing(A, B, arrow(A, B)))
    page.get_by_label('from "A" to "B"').uncheck()
    expect(page.locator(".verdict")).to_contain_text("Tick at least one")
    expect(page.get_by_role("button", name="Save the task")).to_be_disabled()


def test_each_take_shows_what_only_it_did_and_one_of_them_meets_the_goal(page):
    press(page, "Blank Excalidraw drawing")
    record(page, "Hen", "Egg", "Sever")
    press(page, "Confirm by a second take")
    record(page, "Hen", "Egg", "Server")
    expect(take(page, 1).locator(".only-here")).to_contain_text('"Sever"')
    expect(take(page, 2).locator(".only-here")).to_contain_text('"Server"')
    expect(take(page, 1)).to_contain_text("It meets the goal.")
    expect(take(page, 2)).to_contain_text("It does not meet the goal")
    press(page, "Make the goal from this take")
    page.get_by_label('new step "Server"').check()
    assert any('"Server"' in sentence for sentence in shown_goal(page))
    expect(take(page, 2)).to_contain_text("It meets the goal.")
    assert "Server" in [one.exists.label for one in save(page).world.goal.conditions]


def test_takes_that_contradict_each_other_can_be_redone_and_removed(page):
    press(page, "Blank Excalidraw drawing")
    record(page, "Hen", "Egg")
    press(page, "Confirm by a second take")
    record(page, "Egg", "Hen")
    expect(page.get_by_role("heading", level=1)).to_contain_text("contradict")
    expect(page.locator(".take .picture")).to_have_count(2)
    press_in(take(page, 1), "Redo")
    press(page, "Redo take 1")
    record(page, "Egg", "Hen")
    expect(page.get_by_text("It meets the goal.")).to_have_count(2)
    press_in(take(page, 2), "Remove")
    press(page, "Remove take 2")
    expect(page.locator(".take")).to_have_count(1)
    expect(page.get_by_label('from "Egg" to "Hen"')).to_be_checked()


def test_a_take_of_a_model_is_viewed_in_the_real_editor(page):
    upload(page, "start", instance_of("bpmn/rename-task").world.document, "model.bpmn")
    wait_for_board(page)
    shape(page, "invoice_check").dblclick()
    page.keyboard.press("Control+a")
    page.keyboard.type("Audit")
    press(page, "Done")
    expect(page.get_by_label('relabelled "Audit"')).to_be_checked()
    page.get_by_role("link", name="View").click()
    expect(shape(page, "invoice_check")).to_contain_text("Audit")
    page.get_by_role("link", name="Back to the goal").click()
    assert save(page).world.app == "bpmn"


def test_a_double_click_on_done_or_save_does_no_harm(page, owner):
    press(page, "Blank Excalidraw drawing")
    draw_chain(page, "Hen", "Egg")
    page.get_by_role("button", name="Done").dblclick()
    wait_for_goal(page)
    expect(page.locator(".take")).to_have_count(1)
    page.get_by_label("Name", exact=True).fill("clicked-twice")
    page.get_by_role("button", name="Save the task").dblclick()
    assert saved_task(page).world.task == "clicked-twice"
    expect(page.get_by_role("alert")).to_have_count(0)


def stamped(document, version):
    """As the app saves it once each element has been edited so often."""

    def stamp(elements):
        for element in elements.values():
            element.update(version=version, updated=10**12 + version)

    return edited(document, stamp)


@pytest.mark.parametrize(
    ("language", "two_apps", "unreadable", "same", "bad_name", "carry_on"),
    [
        ("en", "two different apps", "cannot be read", "Choose another", "a Name", "press Done"),
        ("de", "verschiedenen Apps", "oder ist beschädigt", "andere Datei", "Namen", "„Fertig“"),
    ],
    ids=["en", "de"],
)
def test_failures_say_what_to_do_by_the_pages_controls_and_in_its_language(
    page, language, two_apps, unreadable, same, bad_name, carry_on
):
    page.get_by_label("Language").select_option(language)
    alert, backwards = page.get_by_role("alert"), page.locator("label.tick")
    upload(page, "before", stamped(BEFORE, 5))
    for document, name, words in (
        (blank_document("bpmn"), "model.xml", two_apps),
        (b"broken", "", unreadable),
        (stamped(BEFORE, 5), "", same),
        (stamped(AFTER, 2), "", backwards.inner_text()),
    ):
        upload(page, "after", document, name)
        expect(alert).to_contain_text(words)
        assert "--" not in alert.inner_text()
    backwards.click()
    wait_for_goal(page)
    page.locator("[type=submit]").click()
    expect(alert).to_contain_text(bad_name)
    page.locator(".stack > button").click()
    wait_for_board(page)
    page.locator(".panel button.primary").first.click()
    expect(alert).to_contain_text(carry_on)


def test_notes_on_how_a_file_was_read_are_in_the_pages_language(page):
    def damage(elements):
        elements["A"]["label"] = {"text": "Ignored"}
        elements["B-N"]["endBinding"]["elementId"] = "missing"

    page.get_by_label("Language").select_option("de")
    start = [step("A", label=""), B, N, arrow(B, N)]
    upload_both(page, *(edited(drawing(*start, *more), damage) for more in ([], [arrow(A, B)])))
    notes = page.locator(".goal details")
    expect(notes).to_contain_text("Excalidraw löst das Ende des Pfeils")
    expect(notes).to_contain_text("zeigt keine Beschriftung")


def test_unticking_the_removal_of_a_step_unticks_that_of_its_arrows(page, owner):
    upload_both(page, drawing(A, B, arrow(A, B)), drawing(A, N))
    page.get_by_role("checkbox", name='"B" is gone').first.uncheck()
    wait_for_goal(page)
    expect(page.get_by_role("checkbox", name='from "A" to "B"')).not_to_be_checked()
    task = save(page).world
    for answer in drawing(A, B, arrow(A, B), N), drawing(A, N):
        assert owner.check_file(task, answer).passed


def test_the_picture_of_a_take_is_in_the_pages_language(page):
    upload_both(page)
    page.get_by_label("Language").select_option("de")
    picture = page.locator(".take img")
    until(lambda: ">Schema<" in unquote(picture.get_attribute("src")))
