"""The Player, in the real browser."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from mcp import Client
from mcp_types import Implementation
from playwright.sync_api import expect

from practonaut.v1.history_pb2 import MODEL_ONLY, Actor
from practonaut.v1.host_pb2 import BENCH
from tests.boards import seen
from tests.commands import run, run_json, until
from tests.pages import violations
from tests.player.driving import (
    PASSED,
    TASK,
    centre,
    drag,
    draw,
    entries,
    press,
    shape,
    spot,
    visit,
)


def test_with_no_arguments_it_opens_the_example(page, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER", f"sh -c 'echo $0 > {tmp_path}/opened' %s")
    link = run().stdout
    until((tmp_path / "opened").exists)
    visit(page, link)
    expect(page.get_by_role("heading", level=1).last).to_have_text("Insert a step")
    assert "token" not in page.url


def test_a_person_solves_a_task_by_mouse(page, owner, join):
    client = join()
    draw(page, "a", spot(page, 257, 35), spot(page, 183, 35))
    buttons = page.locator(".buttons").bounding_box()
    press(page, "Check")
    expect(page.locator(".conditions")).to_contain_text("points the wrong way")
    assert page.locator(".buttons").bounding_box() == buttons
    assert page.locator(".mark.fault").count() == 3
    press(page, "Undo")
    expect(entries(page)).to_have_count(2)
    draw(page, "a", spot(page, 183, 35), spot(page, 257, 35))
    press(page, "Check")
    expect(page.locator(".verdict")).to_have_text(PASSED)
    assert {entry.actor.kind for entry in owner.record(client.id).history.entries} == {Actor.PERSON}
    with page.expect_download() as download:
        press(page, "Export")
    run("check", TASK, download.value.path())
    press(page, "Next variant")
    expect(page.locator(".prompt")).to_contain_text("Commit")


def test_a_person_solves_a_task_by_keyboard_alone(page, join):
    join()

    def tab_to(words, key="Tab"):
        for _ in range(40):
            page.keyboard.press(key)
            focused = page.evaluate("(e = document.activeElement, (e.labels?.[0] ?? e).innerText)")
            if focused.startswith(words):
                return
        raise AssertionError(f"The keyboard does not reach {words}.")

    for words in "Skip the editor", "Act by form":
        tab_to(words)
        page.keyboard.press("Enter")
    expect(page.locator("details form")).to_be_visible()
    for field, choice in ("Action", "Connect"), ("From", "Request"), ("To", "Approve"):
        tab_to(field)
        page.keyboard.type(choice)
    for words, key in ("Apply", "Tab"), ("The board as text", "Tab"), ("Check", "Shift+Tab"):
        tab_to(words, key)
        page.keyboard.press("Enter")
        expect(entries(page)).to_have_count(1)
    expect(page.locator(".verdict")).to_have_text(PASSED)
    expect(page.locator("details").last).to_contain_text("Request → Approve")
    expect(page.locator("p.unseen")).to_have_text("You. Connect: Request → Approve")


def test_a_person_and_an_mcp_client_solve_a_task_together(page):
    started = run("mcp", "--task", TASK, "--http")
    visit(page, started.stderr.partition("join: ")[2])

    async def as_agent(tool, arguments=None):
        async with Client(
            started.stdout.strip(), client_info=Implementation(name="scribe", version="1")
        ) as client:
            return (await client.call_tool(tool, arguments)).structured_content

    def agent(*call):
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, as_agent(*call)).result()

    markup = "<img src=x onerror=alert(1)>"
    agent("act", {"name": "add_step", "params": {"label": markup}})
    expect(entries(page)).to_contain_text(
        [f"Agent · scribe ✓ confirmed by the engineAdd step: {markup}"]
    )
    expect(page.locator(".mark.fresh")).to_have_count(1)
    draw(page, "a", spot(page, 183, 35), spot(page, 257, 35))
    expect(entries(page).first).to_contain_text("You")
    assert agent("undo")["others"]["arrows"]
    board = page.locator(".board").bounding_box()
    assert agent("finish")["passed"]
    expect(page.locator(".verdict")).to_have_text(PASSED)
    expect(page.locator(".banner")).to_contain_text("ended")
    assert page.locator(".board").bounding_box() == board
    expect(page.locator(".panel")).to_contain_text("not credited to the agent")
    page.get_by_role("link", name="Sessions").click()
    expect(page.locator(".rows a").first).to_contain_text("scribe · with your help, not credited")


def test_the_slider_replays_and_changes_nothing(page, join):
    client, canvas = join(), page.locator("canvas.static")
    picture = "canvas => canvas.toDataURL()"
    page.wait_for_timeout(300)
    start = canvas.evaluate(picture)
    client.act("delete_step", {"id": "Approve"})
    until(lambda: canvas.evaluate(picture) != start)
    page.get_by_label("Replay the history").fill("0")
    until(lambda: canvas.evaluate(picture) == start)
    for name in "Check", "Export":
        expect(page.get_by_role("button", name=name)).to_be_disabled()
    press(page, "Back to the latest")
    expect(page.get_by_role("button", name="Check")).to_be_enabled()
    until(lambda: canvas.evaluate(picture) != start)
    assert client.observe().revision == 1


def test_a_demonstration_is_confirmed_checked_and_never_yours(page, join):
    client = join()
    press(page, "Watch a demonstration")
    expect(page.locator(".verdict")).to_have_text(PASSED)
    expect(entries(page)).to_contain_text(["confirmed by the engine"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Check")).to_be_visible()
    assert client.observe().revision == 0
    until(lambda: run_json("sessions", "list")[0]["id"] == client.id)


def test_a_bench_run_can_be_watched_and_not_touched(page, join):
    client = join(purpose=BENCH)
    expect(page.locator(".banner")).to_contain_text("not change it")
    drag(page, spot(page, 90, 35), spot(page, 90, 135))
    expect(page.get_by_role("button", name="Reset", exact=True)).to_be_disabled()
    assert client.observe().revision == 0


def test_with_no_engine_the_page_draws_the_history_itself(page, join):
    client = join(mode=MODEL_ONLY)
    expect(page.locator(".banner")).to_contain_text("practonaut setup")
    client.act("add_step", {"label": "Spare", "x": 0, "y": 200})
    client.act("move_step", {"id": "Archive", "x": 520, "y": 200})
    client.undo()
    expect(entries(page)).to_have_count(3)
    draw(page, "a", spot(page, 183, 35), spot(page, 257, 35))
    expect(entries(page)).to_have_count(4)
    assert len(seen(client)["steps"]) == 5
    client.act("delete_step", {"id": "Spare"})
    expect(entries(page)).to_have_count(5)
    press(page, "Check")
    expect(page.locator(".verdict")).to_have_text(PASSED)
    assert client.finish().passed


@pytest.mark.parametrize("process", ["player", "host"])
def test_a_restart_or_a_reload_comes_back_to_the_same_session(page, owner, join, process):
    client = join()
    psutil.Process(owner.group.processes()[process]).kill()
    draw(page, "a", spot(page, 183, 35), spot(page, 257, 35))
    expect(entries(page)).to_have_count(1)
    page.reload()
    expect(entries(page)).to_have_count(1)
    assert client.finish().passed


def test_a_model_is_edited_in_bpmn_js_under_its_watermark(page, join):
    client = join("bpmn/rename-task")
    expect(page.locator(".bjs-powered-by")).to_be_in_viewport()
    client.act("rename_step", {"id": "Pay invoice", "label": "Pay"})
    expect(page.locator("[data-element-id=pay_invoice]")).to_have_text("Pay")
    client.undo()
    expect(page.locator("[data-element-id=pay_invoice]")).to_have_text("Pay invoice")
    page.locator("[data-element-id=invoice_check]").dblclick()
    page.keyboard.press("Control+a")
    page.keyboard.type("Check invoice")
    press(page, "Check")
    expect(page.locator(".verdict")).to_have_text(PASSED)


def test_keys_reach_a_model_after_a_use_of_the_palette_or_the_pad(page, join):
    join("bpmn/rename-task")
    shapes = page.locator(".djs-shape:not([data-element-id$=_label])")
    shape(page, "pay_invoice").click()
    page.locator(".djs-context-pad .bpmn-icon-trash").click()
    expect(shapes).to_have_count(3)
    page.keyboard.press("Control+z")
    expect(shapes).to_have_count(4)
    x, y = centre(page.locator(".djs-palette .bpmn-icon-gateway-none"))
    drag(page, (x, y), (x + 20, y), release=False)
    page.mouse.move(500, 650, steps=4)
    page.mouse.up()
    expect(shapes).to_have_count(5)
    page.keyboard.press("Delete")
    expect(shapes).to_have_count(4)
    expect(page.locator(".djs-container > svg")).to_have_css("outline-style", "none")


def test_a_model_stays_in_view_when_the_window_narrows(page, join):
    join("bpmn/rename-task")
    page.set_viewport_size({"width": 400, "height": 700})
    expect(shape(page, "invoice_paid")).to_be_in_viewport(ratio=1)


def test_the_history_says_what_each_gesture_did_in_the_names_of_its_time(page, join):
    client = join()
    client.act("connect", {"from": "Request", "to": "Approve"})
    expect(entries(page)).to_have_count(1)
    # A check first brings the editor up to date.
    press(page, "Check")
    expect(page.locator(".verdict")).to_have_text(PASSED)
    drag(page, spot(page, 90, 35), spot(page, 90, 185))
    expect(entries(page)).to_have_count(2)
    page.keyboard.press("Control+d")
    expect(entries(page)).to_have_count(3)
    page.keyboard.press("Delete")
    expect(entries(page)).to_have_count(4)
    client.act("rename_step", {"id": "Request", "label": "Ask"})
    summaries = ["Connect: Request → Approve", "Move: Request", "Add: Request", "Delete: Request"]
    expect(entries(page).locator("div")).to_have_text(["Rename step: Ask", *summaries[::-1]])


@pytest.mark.parametrize(("theme", "language"), [("Light", "English"), ("Dark", "Deutsch")])
def test_every_view_is_accessible_and_reflows(page, join, theme, language):
    join("challenge/pack-1").act("add_step", {"label": "Stray"})
    page.get_by_label("Theme").select_option(label=theme)
    press(page, "Check")
    for summary in page.locator(".panel summary").all():
        summary.click()
    page.get_by_label("Language").select_option(label=language)
    for view, shown in (
        ("", ".verdict"),
        ("tasks", ".cards"),
        ("sessions", ".rows a"),
        ("create", ".box"),
    ):
        if view:
            page.locator(f"nav a[href='#view={view}']").click()
        expect(page.locator(shown).first).to_be_visible()
        assert violations(page) == []
        page.set_viewport_size({"width": 320, "height": 600})
        assert page.evaluate(
            "[document.documentElement, document.querySelector('main')].map(e => e.scrollWidth)"
        ) == [320, 320]
        page.set_viewport_size({"width": 1400, "height": 850})
    expect(page.get_by_role("heading", level=1)).to_have_text(
        "Create" if language == "English" else "Erstellen"
    )
