"""The editor takes the same keys on a Mac, which is simulated here, and on a busy machine."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.async_api import async_playwright

from practonaut.history.parts import patch_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.items import index, of_kind
from practonaut.runtime.browser import find_browser
from practonaut.services.engine.kinds.diagram.editors import Editors
from practonaut.services.engine.kinds.diagram.pages import Pages
from practonaut.v1.board_pb2 import Step
from practonaut.v1.engine_pb2 import Job
from practonaut.v1.input_pb2 import Click, Input
from practonaut.worlds.instances import instance_of

# Playwright goes by this too, and then sends a Mac's editing commands along with the keys.
MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 Chrome/140.0.0.0"
PLATFORM = "Object.defineProperty(Navigator.prototype, 'platform', {value: 'MacIntel'})"
# A busy browser takes the next key before it runs the timers that are due.
LATE_TIMERS = """{
  const start = setTimeout;
  window.setTimeout = (run, delay = 0, ...rest) => start(run, delay + 300, ...rest);
}"""


async def labels_on_a_mac(world, label, inputs):
    """The labels after a double click on a step, and then the inputs."""
    app = app_named(world.app)
    parts = app.split(world.document)
    step = next(one for one in app.read(parts).steps if one.label == label)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_browser(), args=[f"--user-agent={MAC}"]
        )
        new_page = browser.new_page

        async def new_mac_page(**options):
            page = await new_page(**options)
            await page.add_init_script(PLATFORM)
            await page.add_init_script(LATE_TIMERS)
            return page

        browser.new_page = new_mac_page
        await (pages := Pages(browser, asyncio.Event())).serve()
        editors = Editors(pages)
        view = (await editors.run(Job(app=world.app, whole=True, sync=patch_of(parts))))["view"]
        x = view["x"] + (step.x + step.width / 2) * view["width"]
        y = view["y"] + (step.y + step.height / 2) * view["width"]
        for number, input in enumerate([Input(click=Click(x=x, y=y, count=2)), *inputs]):
            patch = (await editors.run(Job(app=world.app, input=input, seed=[number])))["patch"]
            parts = {k: v for k, v in (parts | patch["put"]).items() if k not in patch["removed"]}
    return [one.label for one in of_kind(index(app.read(parts)), Step)]


@pytest.mark.parametrize(
    ("task", "label", "ending"),
    [("excalidraw/connect", "Request", "Escape"), ("bpmn/rename-task", "Pay invoice", "Enter")],
)
def test_cmd_works_in_a_label_and_in_the_app(task, label, ending):
    inputs = [
        Input(key="End cmd+a"),
        Input(type="one two"),
        Input(key="ctrl+Backspace Home"),
        Input(type="x"),
        Input(key="End Backspace"),
        Input(key=f"{ending} cmd+a Delete"),
        Input(key="cmd+z"),
    ]
    with ThreadPoolExecutor(1) as thread:
        running = labels_on_a_mac(instance_of(task).world, label, inputs)
        assert "xone" in thread.submit(asyncio.run, running).result()
