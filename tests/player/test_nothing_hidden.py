"""The page shows all that a person needs, in their language, and explains each failure."""

import json
import shlex
import time

import pytest
from playwright.sync_api import expect

from practonaut.base.errors import PractonautError, Unavailable
from practonaut.client.group import Group
from practonaut.client.links import player_link
from practonaut.services.player.failures import explained
from practonaut.v1.host_pb2 import BENCH, PRACTICE
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import EXAMPLE
from tests.boards import client_on
from tests.commands import run, until
from tests.player.driving import (
    MODEL,
    TASK,
    drag,
    entries,
    outage,
    press,
    shape,
    spot,
    visit,
    where,
)

SMALL_SCREEN = {"width": 1280, "height": 720}
CONNECT = ("connect", {"from": "Request", "to": "Approve"})


def in_german(page):
    page.get_by_label("Language").select_option("de")


def exported(page, name="Export"):
    with page.expect_download() as download:
        press(page, name)
    return download.value


def test_an_export_comes_with_the_command_that_judges_it(page, owner, join, tmp_path):
    join()
    in_german(page)
    press(page, "Nächste Variante")
    expect(page.locator(".variant")).to_have_text(f"{TASK} · Seed 1 · Deutsch")
    session = page.url.rpartition("=")[2]
    owner.as_person(session).act("connect", {"from": "Commit", "to": "Bauen"})
    expect(entries(page)).to_have_count(1)
    file = exported(page, "Exportieren")
    file.save_as(tmp_path / file.suggested_filename)
    _, *command = shlex.split(page.locator(".banner code").inner_text())
    run(*command, cwd=tmp_path)
    assert "--seed" in run(*command[:3], cwd=tmp_path, code=1).stderr


def test_sessions_has_pages_a_filter_and_a_persons_result(page, owner, join):
    world = instance_of(TASK).world
    world.title = "Among many"
    solved, begun, _ = (client_on(owner, world, purpose=PRACTICE, seed=seed) for seed in range(3))
    owner.as_person(solved.id).act(*CONNECT)
    owner.as_person(begun.id).act("add_step", {"label": "Stray"})
    runs = [client_on(owner, world, purpose=BENCH) for _ in range(30)]
    owner.group.ensure("player")
    page.goto(player_link(owner.home, view="sessions"))
    page.get_by_label("Task or agent").fill("among MANY")
    rows = page.locator(".rows a")
    expect(rows.locator(".pill")).to_have_text(["not yet", "passed"])
    expect(rows.first).to_contain_text("seed 1 · English")
    page.get_by_label("Show").select_option("all")
    expect(rows).to_have_count(25)
    page.get_by_role("link", name="Older").click()
    page.reload()
    expect(rows).to_have_count(7)
    for one in runs:
        owner.delete(one.id)


def test_the_search_of_sessions_follows_the_link(page, owner):
    owner.group.ensure("player")
    page.goto(player_link(owner.home, view="sessions"))
    search = page.get_by_label("Task or agent")
    search.press_sequentially("among many")
    page.get_by_role("link", name="Sessions").click()
    expect(search).to_have_value("")
    page.go_back()
    expect(search).to_have_value("among many")


def test_a_row_of_sessions_opens_in_a_new_tab(page, join):
    join().act(*CONNECT)
    page.get_by_role("link", name="Sessions").click()
    with page.context.expect_page() as opened:
        page.locator(".rows a").first.click(modifiers=["ControlOrMeta"])
    expect(entries(opened.value)).to_have_count(1)


def test_the_board_as_text_follows_the_slider_and_the_language(page, join):
    client = join()
    client.act("set_style", {"id": "Request", "fill": "green", "shape": "diamond"})
    client.act("delete_step", {"id": "Request"})
    expect(entries(page)).to_have_count(2)
    in_german(page)
    page.get_by_text("Die Zeichnung als Text").click()
    listed = page.locator(".panel details").last
    expect(listed).not_to_contain_text("Request")
    page.get_by_label("Verlauf abspielen").fill("1")
    expect(listed).to_contain_text("Request Raute · Grün")


def test_an_editor_whose_styles_do_not_load_says_so_and_loads_them_next_time(page, owner):
    client = client_on(owner, instance_of(TASK).world, purpose=PRACTICE)
    owner.group.ensure("player")
    page.route("**/apps/*/page.css", lambda route: route.abort(), times=1)
    page.goto(player_link(owner.home, session=client.id))
    expect(page.get_by_role("alert")).to_contain_text("The editor could not be loaded")
    page.locator("nav").get_by_role("link", name="Sessions").click()
    expect(page.get_by_label("Task or agent")).to_be_visible()
    with page.expect_response("**/apps/*/page.css"):
        page.go_back()
    expect(page.locator(".board")).to_have_attribute("data-ready", "true")


def test_an_open_page_keeps_the_processes_running(own_home, page, monkeypatch):
    monkeypatch.setenv("PRACTONAUT_IDLE_SECONDS", "2")
    group = Group(own_home)
    group.hold("player")
    with page.expect_websocket() as opened:
        page.goto(player_link(own_home, view="create"))
    opened.value.wait_for_event("framereceived")
    (own_home.runtime / "held").unlink()
    running = group.processes()
    time.sleep(4)
    assert group.processes() == running
    page.goto("about:blank")
    until(lambda: not group.processes())


def test_an_outage_is_explained_and_export_still_works(page, owner, join):
    client = join()
    with outage(owner):
        expect(page.get_by_role("alert").locator("code")).to_have_text("practonaut up")
        x, y = where(page, client, "Request")
        drag(page, (x, y), (x, y + 150))
        elements = json.loads(exported(page).path().read_text())["elements"]
        assert next(one["y"] for one in elements if one["id"] == "request") == 150
        press(page, "Undo")
    expect(entries(page)).to_have_count(1)
    expect(page.get_by_role("alert")).to_contain_text("Please try again")


def test_a_deleted_session_and_a_missing_token_are_explained(page, owner, join):
    owner.delete(join().id)
    expect(page.get_by_role("alert")).to_contain_text("This session has been deleted")
    in_german(page)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Diese Sitzung wurde gelöscht")
    page.evaluate("localStorage.removeItem('token')")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("fehlt ihr Token")
    expect(page.get_by_role("alert")).not_to_contain_text("`")


def test_the_example_and_its_refusals_are_in_the_pages_language(page, join, monkeypatch):
    join()
    in_german(page)
    expect(page.get_by_role("button", name="Auf Deutsch öffnen")).to_be_visible()
    monkeypatch.setenv("BROWSER", "true")
    visit(page, run().stdout)
    expect(page.locator(".prompt")).to_contain_text("Füge zwischen")
    press(page, "Rückgängig")
    expect(page.get_by_role("alert")).to_contain_text("Du hast nichts geändert")
    page.get_by_text("Per Formular handeln").click()
    expect(page.locator("form [name=shape]")).to_contain_text("Raute")
    expect(page.locator("form [name=fill]")).to_contain_text("Grün")


@pytest.mark.parametrize(
    ("task", "action", "params", "german"),
    [
        (TASK, "connect", {"from": "Request", "to": "Request"}, "zwei verschiedene Schritte"),
        (TASK, "ungroup", {"id": "Request"}, '"Request" ist in keiner Gruppe'),
        (TASK, "group_steps", {"ids": ["Request"]}, "mindestens zwei"),
        (TASK, "set_style", {"id": "Request"}, "mindestens eine Eigenschaft"),
        (TASK, "set_style", {"id": "Request", "heads": "both"}, "hat diesen Stil nicht"),
        (TASK, "set_style", {"id": "Request", "shape": "text"}, "kein Text werden"),
        (TASK, "add_step", {"label": "", "shape": "text"}, "braucht eine Beschriftung"),
        (TASK, "rename_step", {"id": "Leave requests", "label": ""}, "nicht leer sein"),
        (TASK, "resize_step", {"id": "Request", "width": 0.5, "height": 9}, "mindestens 1"),
        (TASK, "move_step", {"id": "Request", "x": 1e12, "y": 0}, "außerhalb der Grenze"),
        (MODEL, "connect", {"from": "Invoice paid", "to": "Pay invoice"}, "diesen Fluss nicht"),
        (MODEL, "set_style", {"id": "Pay invoice", "shape": "end_event"}, "„Endereignis“"),
    ],
)
def test_what_a_form_can_be_refused_for_has_its_own_german(owner, task, action, params, german):
    client = client_on(owner, instance_of(task).world)
    with pytest.raises(PractonautError) as refused:
        owner.as_person(client.id).act(action, params)
    assert german in explained(refused.value, "de")["message"]


def test_any_other_failure_is_explained_by_its_kind():
    found = explained(Unavailable("The disk is full."), "de")
    assert ("ausgefallen" in found["message"], found["detail"]) == (True, "The disk is full.")


def test_an_ended_attempt_has_failed_for_good(page, join):
    join().finish()
    expect(page.locator(".verdict")).to_contain_text("Failed.")


def test_a_small_screen_shows_the_whole_drawing_and_the_verdict(page, join):
    page.set_viewport_size(SMALL_SCREEN)
    client = join(EXAMPLE)
    page.mouse.click(*where(page, client, "Draft"))
    styles = page.locator(".App-menu__left").bounding_box()
    assert styles["x"] + styles["width"] < spot(page, 0, 0)[0]
    press(page, "Check")
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    in_german(page)
    expect(page.locator(".conditions")).to_contain_text('"Review" fehlt.')
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)


def test_a_small_screen_shows_a_models_whole_menu_and_each_new_step(page, join):
    page.set_viewport_size(SMALL_SCREEN)
    join(MODEL)
    shape(page, "invoice_paid").click()
    page.locator(".djs-context-pad .bpmn-icon-screw-wrench").click()
    menu = page.locator(".djs-popup")
    expect(menu).to_be_in_viewport(ratio=1)
    box = menu.bounding_box()
    corner = [box["x"] + box["width"] - 5, box["y"] + 15]
    assert page.evaluate("at => !!document.elementFromPoint(...at).closest('.djs-popup')", corner)
    page.keyboard.press("Escape")
    shape(page, "pay_invoice").click()
    for count in range(1, 4):
        page.locator(".djs-context-pad .bpmn-icon-task").click()
        page.keyboard.press("Enter")
        expect(entries(page)).to_have_count(count)
        expect(page.locator(".djs-shape.selected")).to_be_in_viewport(ratio=0.9)
