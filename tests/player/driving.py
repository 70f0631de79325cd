"""Uses the Player as a person does."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)
TASK = "excalidraw/connect"
PASSED = "Passed. Every condition is met."


def visit(page, link):
    page.goto(link.strip())
    expect(page.locator(".board")).to_have_attribute("data-ready", "true")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def spot(page, x, y):
    """Where a point of the board of `TASK` is on the screen. The editor centres it."""
    box = page.locator(".editor").bounding_box()
    return box["x"] + (230 + box["width"] - 30) / 2 + x - 350, box["y"] + (
        90 + box["height"] - 70
    ) / 2 + y


def drag(page, start, end, *, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    if release:
        page.mouse.up()


def draw(page, tool, start, end, label=""):
    page.mouse.click(950, 700)
    page.keyboard.press(tool)
    drag(page, start, end)
    if label:
        page.keyboard.press("Enter")
        page.keyboard.type(label)
        page.keyboard.press("Escape")


def entries(page):
    return page.locator(".history li")


def shape(page, id):
    """An element of a BPMN model."""
    return page.locator(f"[data-element-id={id}]")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
