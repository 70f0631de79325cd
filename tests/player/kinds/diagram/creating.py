"""Uses Create on diagrams as a person does."""

from playwright.sync_api import expect

from tests.boards import arrow, drawing, step
from tests.player.creating import wait_for_goal
from tests.player.driving import draw, press, wait_for_board

A, B = step("A"), step("B", 300)
BEFORE = drawing(A, B)
N = step("N", 0, 200)
AFTER = drawing(A, B, arrow(A, B), N, arrow(A, N))


def upload(page, side, document, name=""):
    file = {"name": name or f"{side}.excalidraw", "mimeType": "text/plain", "buffer": document}
    expect(page.locator(f"input[name={side}]")).to_be_enabled()
    page.locator(f"input[name={side}]").set_input_files(file)


def upload_both(page, before=BEFORE, after=AFTER):
    upload(page, "before", before)
    upload(page, "after", after)
    wait_for_goal(page)


def draw_chain(page, *labels):
    """Boxes in a row, with an arrow from the first to the second."""
    wait_for_board(page)
    for number, label in enumerate(labels):
        draw(page, "r", (300 + 250 * number, 300), (450 + 250 * number, 370), label)
    draw(page, "a", (453, 335), (547, 335))


def record(page, *labels):
    draw_chain(page, *labels)
    press(page, "Done")
    wait_for_goal(page)
