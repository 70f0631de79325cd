"""No work is lost in silence: not in a collision, and not on leaving the page."""

from playwright.sync_api import expect

from tests.boards import seen
from tests.player.driving import centre, drag, draw, entries, press, shape, spot

MODEL = "bpmn/rename-task"


def test_an_agents_change_does_not_disturb_a_gesture_and_a_collision_is_told(page, join):
    seat = join()

    def places():
        return {one["label"]: one["y"] for one in seen(seat)["steps"]}

    drag(page, spot(page, 90, 35), spot(page, 90, 135), release=False)
    seat.act("move_step", {"id": "Archive", "x": 520, "y": 200})
    expect(entries(page)).to_have_count(1)
    page.mouse.move(*spot(page, 90, 185))
    page.mouse.up()
    expect(entries(page)).to_have_count(2)
    assert (places()["Request"], places()["Archive"]) == (150, 200)
    drag(page, spot(page, 90, 185), spot(page, 90, 285), release=False)
    seat.act("move_step", {"id": "Request", "x": 0, "y": -200})
    expect(entries(page)).to_have_count(3)
    page.mouse.up()
    expect(page.get_by_role("alert")).to_contain_text("your edit was not applied")
    expect(page.get_by_role("alert")).to_contain_text("other changes to: Request.")
    assert places()["Request"] == -200
    press(page, "Apply mine anyway")
    expect(entries(page)).to_have_count(4)
    assert places()["Request"] == 250


def pull_down(page, id):
    """Begins to drag a step of a model."""
    x, y = centre(shape(page, id))
    drag(page, (x, y), (x, y + 200), release=False)


def heights(seat):
    return {one["label"]: one["y"] for one in seen(seat)["steps"]}


def test_edits_of_different_elements_of_a_model_merge(page, join):
    seat = join(MODEL)
    pull_down(page, "invoice_check")
    seat.act("move_step", {"id": "Pay invoice", "x": 360, "y": -100})
    seat.act("add_step", {"label": "Spare", "x": 0, "y": -100})
    seat.act("connect", {"from": "Spare", "to": "Invoice check"})
    expect(entries(page)).to_have_count(3)
    page.mouse.up()
    expect(entries(page).first).to_contain_text("Move: Invoice check")
    expect(page.locator(".djs-container")).to_contain_text("Spare")
    found = heights(seat)
    assert (found["Invoice check"], found["Pay invoice"], found["Spare"]) == (260, -100, -100)
    board = seen(seat, points=True)
    steps = {one["id"]: one for one in board["steps"]}
    assert len(board["arrows"]) == 4
    for flow in board["arrows"]:
        for end, (x, y) in ("from", flow["points"][0]), ("to", flow["points"][-1]):
            step = steps[flow[end]]
            assert 0 <= x - step["x"] <= step["width"]
            assert 0 <= y - step["y"] <= step["height"]
    assert seat.finish().revision == 4


def test_applying_mine_to_a_model_discards_only_what_it_names(page, join):
    seat = join(MODEL)
    pull_down(page, "invoice_check")
    seat.act("move_step", {"id": "Invoice check", "x": 190, "y": -100})
    seat.act("rename_step", {"id": "Pay invoice", "label": "Pay"})
    page.mouse.up()
    expect(page.get_by_role("alert")).to_contain_text("other changes to: Invoice check.")
    seat.act("add_step", {"label": "Later", "x": 0, "y": -100})
    press(page, "Apply mine anyway")
    expect(entries(page)).to_have_count(4)
    assert heights(seat).items() >= {"Invoice check": 260, "Pay": 60, "Later": -100}.items()


def test_an_edit_that_would_break_a_model_is_not_offered(page, join):
    seat = join(MODEL)
    shape(page, "invoice_check").click()
    page.locator(".djs-context-pad .bpmn-icon-connection-multi").click()
    page.mouse.move(*centre(shape(page, "invoice_paid")), steps=4)
    seat.act("delete_step", {"id": "Invoice paid"})
    expect(entries(page)).to_have_count(1)
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("alert")).to_contain_text("no longer fits")
    expect(page.get_by_role("alert").get_by_role("button")).to_have_text(["Dismiss"])
    assert seat.observe().revision == 1


def try_to_reload(page):
    """Fails unless the browser asks first. The answer is to stay."""
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")


def test_a_reload_asks_first_while_an_edit_is_unsent(page, join):
    join()
    page.route("**/api/edit", lambda route: route.abort())
    with page.expect_request("**/api/edit"):
        draw(page, "a", spot(page, 183, 35), spot(page, 257, 35))
    try_to_reload(page)
    page.unroute("**/api/edit")
    expect(entries(page)).to_have_count(1)


def test_a_reload_sends_a_label_that_is_being_typed(page, join):
    join(MODEL)
    shape(page, "invoice_check").dblclick()
    page.keyboard.press("Control+a")
    page.keyboard.type("Half")
    try_to_reload(page)
    expect(entries(page)).to_contain_text(["Rename: Half"])
