"""Uses the Player as a person does."""

from contextlib import contextmanager

from playwright.sync_api import expect

from practonaut.client.group import _address
from tests.boards import seen
from tests.commands import until

expect.set_options(timeout=20_000)
TASK = "excalidraw/connect"
MODEL = "bpmn/rename-task"
_ARROW_GAP = 12
PASSED = "Passed. Every condition is met."


_MIDDLE = """([selector, text]) => {
    const all = [...document.querySelectorAll(selector)];
    const found = all.find(one => one.textContent.includes(text));
    found?.scrollIntoView({block: "nearest"});
    const box = found?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
# Excalidraw draws on a canvas, so where things are is known only to its component.
_VIEW = """() => {
    const matrix = document.querySelector(".djs-container .viewport")?.getScreenCTM();
    if (matrix) return [matrix.e, matrix.f, matrix.a];
    const root = document.querySelector(".excalidraw");
    let fiber = root[Object.keys(root).find(key => key.startsWith("__reactFiber"))];
    while (!fiber.stateNode?.scene) fiber = fiber.return;
    const {scrollX, scrollY, zoom} = fiber.stateNode.state;
    const {x, y} = root.getBoundingClientRect();
    return [x + scrollX * zoom.value, y + scrollY * zoom.value, zoom.value];
}"""


def find(page, selector, text=""):
    """Waits for an element that holds the text, and gives its middle. It works in Firefox too."""
    return until(lambda: page.evaluate(_MIDDLE, [selector, text]))


def click(page, selector, text=""):
    page.mouse.click(*find(page, selector, text))


def texts(page, selector):
    return page.evaluate("s => [...document.querySelectorAll(s)].map(e => e.textContent)", selector)


def wait_for_board(page):
    find(page, ".board[data-ready=true]")


def visit(page, link):
    page.goto(link.strip())
    wait_for_board(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def spot(page, x, y):
    """Where a point of the board is on the screen."""
    left, top, zoom = page.evaluate(_VIEW)
    return left + x * zoom, top + y * zoom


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
    return page.locator(f".djs-element[data-element-id={id}]")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def where(page, client, label):
    """The middle of a step on the screen, in either app, as the host has it now."""
    step = next(one for one in seen(client)["steps"] if one["label"] == label)
    return spot(page, step["x"] + step["width"] / 2, step["y"] + step["height"] / 2)


def retype(page, place, label):
    """Opens a step's label and types another, which it leaves open."""
    page.mouse.dblclick(*place)
    find(page, ".excalidraw-wysiwyg, .djs-direct-editing-content")
    page.keyboard.press("Control+a")
    page.keyboard.type(label)


def labels(client):
    return {one["label"] for one in seen(client)["steps"]}


def assert_arrows_are_attached(client):
    """Each end of each arrow names a step, and is drawn at it."""
    board = seen(client, points=True)
    steps = {one["id"]: one for one in board["steps"]}
    for arrow in board["arrows"]:
        for end, (x, y) in ("from", arrow["points"][0]), ("to", arrow["points"][-1]):
            step = steps[arrow[end]]
            assert -_ARROW_GAP <= x - step["x"] <= step["width"] + _ARROW_GAP, (arrow, step)
            assert -_ARROW_GAP <= y - step["y"] <= step["height"] + _ARROW_GAP, (arrow, step)


@contextmanager
def outage(owner):
    """The Player is down, and comes back afterwards on the same port."""
    owner.group._ask("stopProcess", _address("player"))
    try:
        yield
    finally:
        owner.group.ensure("player")
