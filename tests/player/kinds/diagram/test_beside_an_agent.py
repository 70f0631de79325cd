"""A person works beside an agent: what does not conflict merges, and a conflict is told."""

import pytest
from playwright.sync_api import expect

from tests.boards import classes, seen
from tests.commands import until
from tests.player.driving import (
    MODEL,
    TASK,
    assert_arrows_are_attached,
    centre,
    drag,
    entries,
    labels,
    press,
    shape,
    spot,
    where,
)


def heights(client):
    return {one["label"]: one["y"] for one in seen(client)["steps"]}


def test_an_agents_change_does_not_disturb_a_gesture_and_a_collision_is_told(page, join):
    client = join()

    drag(page, spot(page, 90, 35), spot(page, 90, 135), release=False)
    client.act("move_step", {"id": "Archive", "x": 520, "y": 200})
    expect(entries(page)).to_have_count(1)
    page.mouse.move(*spot(page, 90, 185))
    page.mouse.up()
    expect(entries(page)).to_have_count(2)
    assert (heights(client)["Request"], heights(client)["Archive"]) == (150, 200)
    drag(page, spot(page, 90, 185), spot(page, 90, 285), release=False)
    client.act("move_step", {"id": "Request", "x": 0, "y": -200})
    expect(entries(page)).to_have_count(3)
    page.mouse.up()
    expect(page.get_by_role("alert")).to_contain_text("your edit was not applied")
    expect(page.get_by_role("alert")).to_contain_text("other changes to: Request.")
    assert heights(client)["Request"] == -200
    press(page, "Apply mine anyway")
    expect(entries(page)).to_have_count(4)
    assert heights(client)["Request"] == 250


def pull_down(page, id):
    """Begins to drag a step of a model."""
    x, y = centre(shape(page, id))
    drag(page, (x, y), (x, y + 200), release=False)


def test_edits_of_different_elements_of_a_model_merge(page, join):
    client = join(MODEL)
    pull_down(page, "invoice_check")
    client.act("move_step", {"id": "Pay invoice", "x": 360, "y": -100})
    client.act("add_step", {"label": "Spare", "x": 0, "y": -100})
    client.act("connect", {"from": "Spare", "to": "Invoice check"})
    expect(entries(page)).to_have_count(3)
    page.mouse.up()
    expect(entries(page).first).to_contain_text("Move: Invoice check")
    expect(page.locator(".djs-container")).to_contain_text("Spare")
    found = heights(client)
    assert (found["Invoice check"], found["Pay invoice"], found["Spare"]) == (260, -100, -100)
    assert len(seen(client)["arrows"]) == 4
    assert_arrows_are_attached(client)
    assert client.finish().revision == 4


def test_applying_mine_to_a_model_discards_only_what_it_names(page, join):
    client = join(MODEL)
    pull_down(page, "invoice_check")
    client.act("move_step", {"id": "Invoice check", "x": 190, "y": -100})
    client.act("rename_step", {"id": "Pay invoice", "label": "Pay"})
    page.mouse.up()
    expect(page.get_by_role("alert")).to_contain_text("other changes to: Invoice check.")
    client.act("add_step", {"label": "Later", "x": 0, "y": -100})
    press(page, "Apply mine anyway")
    expect(entries(page)).to_have_count(4)
    assert heights(client).items() >= {"Invoice check": 260, "Pay": 60, "Later": -100}.items()


def test_an_edit_that_would_break_a_model_is_not_offered(page, join):
    client = join(MODEL)
    shape(page, "invoice_check").click()
    page.locator(".djs-context-pad .bpmn-icon-connection-multi").click()
    page.mouse.move(*centre(shape(page, "invoice_paid")), steps=4)
    client.act("delete_step", {"id": "Invoice paid"})
    expect(entries(page)).to_have_count(1)
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("alert")).to_contain_text("no longer fits")
    expect(page.get_by_role("alert").get_by_role("button")).to_have_text(["Dismiss"])
    assert client.observe().revision == 1


def begin_to_drag(page, client, label):
    x, y = where(page, client, label)
    drag(page, (x, y), (x, y + 150), release=False)


def meanwhile(page, client, *actions):
    """The agent acts, and the page hears of it."""
    revision = client.act_batch(actions).revision
    expect(entries(page)).to_have_count(revision)


def test_a_drag_merges_with_changes_to_the_steps_arrows_and_neighbours(page, join):
    client = join()
    begin_to_drag(page, client, "Approve")
    meanwhile(
        page,
        client,
        ("move_step", {"id": "Archive", "x": 520, "y": -200}),
        ("connect", {"from": "Request", "to": "Approve", "label": "then"}),
        ("set_style", {"id": "Approve", "fill": "green"}),
        ("rename_step", {"id": "Approve", "label": "Sign it off"}),
    )
    page.mouse.up()
    expect(entries(page)).to_have_count(5)
    moved = next(one for one in seen(client)["steps"] if one["label"] == "Sign it off")
    assert (moved["y"], moved["fill"], heights(client)["Archive"]) == (150, "green", -200)
    assert len(seen(client)["arrows"]) == 2
    assert_arrows_are_attached(client)
    # The checker reads the drawing for itself, and finds each label in its box.
    assert not {"illegible", "loose_arrow"} & {*classes(client.finish())}


def test_applying_mine_takes_the_agents_arrow_along(page, join):
    client = join()
    begin_to_drag(page, client, "Request")
    meanwhile(
        page,
        client,
        ("move_step", {"id": "Request", "x": 0, "y": -200}),
        ("connect", {"from": "Request", "to": "Approve"}),
    )
    page.mouse.up()
    page.get_by_role("button", name="Apply mine anyway").dblclick()
    expect(entries(page)).to_have_count(3)
    assert (heights(client)["Request"], len(seen(client)["arrows"])) == (150, 2)
    assert_arrows_are_attached(client)


def test_applying_mine_to_a_deleted_step_brings_back_its_label_and_its_arrow(page, join):
    client = join()
    begin_to_drag(page, client, "Approve")
    meanwhile(page, client, ("delete_step", {"id": "Approve"}))
    page.mouse.up()
    press(page, "Apply mine anyway")
    expect(entries(page)).to_have_count(2)
    assert (heights(client)["Approve"], len(seen(client)["arrows"])) == (150, 1)
    assert_arrows_are_attached(client)


def test_deleting_a_step_that_has_just_been_connected_asks_and_leaves_no_loose_arrow(page, join):
    client, held = join(), []
    page.route("**/api/edit", lambda route: held.append(route), times=1)
    page.mouse.click(*where(page, client, "Request"))
    with page.expect_request("**/api/edit"):
        page.keyboard.press("Delete")
    meanwhile(page, client, ("connect", {"from": "Request", "to": "Approve", "label": "then"}))
    held[0].continue_()
    expect(page.get_by_role("alert")).to_contain_text("Request → Approve")
    press(page, "Apply mine anyway")
    expect(entries(page)).to_have_count(2)
    assert labels(client) == {"Leave requests", "Approve", "Archive"}
    assert_arrows_are_attached(client)


@pytest.mark.parametrize("label", ["Invoice check", "Invoice paid"])
def test_a_drag_in_a_model_merges_with_a_new_name(page, join, label):
    client = join(MODEL)
    before = heights(client)[label]
    begin_to_drag(page, client, label)
    meanwhile(page, client, ("rename_step", {"id": label, "label": "A much longer name"}))
    page.mouse.up()
    expect(entries(page)).to_have_count(2)
    assert heights(client)["A much longer name"] == before + 150
    assert_arrows_are_attached(client)


def test_an_agent_leaves_the_selection_and_the_menu_in_a_model(page, join):
    client = join(MODEL)
    shape(page, "invoice_check").click()
    meanwhile(page, client, ("rename_step", {"id": "Pay invoice", "label": "Pay"}))
    expect(shape(page, "pay_invoice")).to_have_text("Pay")
    page.locator(".djs-context-pad .bpmn-icon-screw-wrench").click()
    meanwhile(page, client, ("rename_step", {"id": "Pay", "label": "Settle"}))
    page.locator(".djs-popup").get_by_text("Manual task").click()
    expect(shape(page, "pay_invoice")).to_have_text("Settle")
    shapes = {one["label"]: one["shape"] for one in seen(client)["steps"]}
    assert (shapes["Invoice check"], client.observe().revision) == ("manual_task", 3)


@pytest.mark.parametrize("task", [TASK, MODEL])
def test_an_agents_new_step_is_brought_into_view(page, join, task):
    client = join(task)
    client.act("add_step", {"label": "Far", "x": 2500, "y": 1500})
    board = page.locator(".board").bounding_box()

    def is_in_view():
        x, y = where(page, client, "Far")
        return x < board["x"] + board["width"] and y < board["y"] + board["height"]

    until(is_in_view)
