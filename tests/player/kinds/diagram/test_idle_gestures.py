"""What changes nothing writes nothing, and what is pressed twice is done once."""

from playwright.sync_api import expect

from tests.boards import seen
from tests.player.driving import (
    MODEL,
    PASSED,
    centre,
    drag,
    entries,
    press,
    shape,
    spot,
    where,
)


def assert_the_agent_keeps_its_credit(page, owner, client):
    press(page, "Check")
    expect(page.locator(".verdict")).to_have_text(PASSED)
    assert (owner.info(client.id).revision, owner.info(client.id).helped) == (1, False)


def test_idle_gestures_in_a_drawing_take_no_credit_from_the_agent(page, owner, join):
    client = join()
    with page.expect_response("**/api/reset"):
        press(page, "Reset")
    client.act("connect", {"from": "Request", "to": "Approve"})
    expect(entries(page)).to_have_count(1)
    on_arrows = [spot(page, 205, 35), spot(page, 480, 35)]
    on_texts = [where(page, client, "Request"), where(page, client, "Leave requests")]
    for place in *on_arrows, *on_texts, spot(page, 350, 250):
        page.mouse.dblclick(*place)
        expect(page.locator(".excalidraw-wysiwyg")).to_be_visible()
        page.keyboard.press("Escape")
        page.mouse.click(*spot(page, 600, 300))
    title = where(page, client, "Leave requests")
    drag(page, title, (title[0], title[1] - 60), release=False)
    page.mouse.move(*title, steps=2)
    page.mouse.up()
    owner.as_person(client.id).act("rename_step", {"id": "Archive", "label": "Archive"})
    assert_the_agent_keeps_its_credit(page, owner, client)


def test_idle_gestures_in_a_model_take_no_credit_from_the_agent(page, owner, join):
    client = join(MODEL)
    client.act("rename_step", {"id": "Invoice check", "label": "Check invoice"})
    expect(shape(page, "invoice_check")).to_have_text("Check invoice")
    for id in "invoice_received", "pay_invoice", "flow_pay_invoice_invoice_paid":
        for key in "Enter", "Escape":
            page.mouse.dblclick(*centre(shape(page, id)))
            expect(page.locator(".djs-direct-editing-content")).to_be_visible()
            page.keyboard.press(key)
            page.mouse.click(*spot(page, 300, 350))
    assert_the_agent_keeps_its_credit(page, owner, client)


def test_a_second_enter_in_a_form_does_nothing(page, join):
    client = join()
    client.act("connect", {"from": "Request", "to": "Approve"})
    page.get_by_text("Act by form").click()
    page.locator("form select").first.select_option("disconnect")
    page.locator("form [name=id]").select_option(label="Request → Approve")
    page.get_by_role("button", name="Apply").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        expect(entries(page)).to_have_count(2)
    expect(page.locator("form [name=id]")).to_have_value("")
    press(page, "Check")
    expect(page.locator(".verdict")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert len(seen(client)["arrows"]) == 1


def test_a_double_click_does_its_work_once(page, join):
    join()
    calls = []
    page.on("request", lambda request: calls.append(request.url.rpartition("/api/")[2]))
    demonstrate = page.get_by_role("button", name="Watch a demonstration")
    demonstrate.dblclick()
    expect(page.locator(".verdict")).to_have_text(PASSED)
    press(page, "Stop")
    expect(demonstrate).to_be_focused()
    page.get_by_role("button", name="Next variant").dblclick(delay=100)
    expect(page.locator(".variant")).to_contain_text("seed 1")
    page.get_by_role("link", name="Tasks").click()
    # Other tests save copies of the task in this home, and those are listed after it.
    page.get_by_role("button", name="excalidraw/connect").first.dblclick()
    expect(page.locator(".variant")).to_contain_text("seed 0")
    assert [calls.count(one) for one in ("demonstrate", "next_variant", "open")] == [1, 1, 1]
