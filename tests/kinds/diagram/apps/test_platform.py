"""The editor takes the same input on a Mac, which is simulated here, and on a busy machine."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager

import pytest

from practonaut.history.parts import patch_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.runtime.browser.chromium import running_browser
from practonaut.services.engine.kinds.diagram import screen
from practonaut.services.engine.kinds.diagram.editors import Editors
from practonaut.services.engine.kinds.diagram.pages import Pages
from practonaut.v1.board_pb2 import Arrow
from practonaut.v1.engine_pb2 import Job
from practonaut.v1.input_pb2 import Click, Input
from practonaut.worlds.instances import instance_of
from tests.boards import client_on, drawing, world

MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 Chrome/140.0.0.0"
PLATFORM = "Object.defineProperty(Navigator.prototype, 'platform', {value: 'MacIntel'})"
# A busy browser takes the next key before it runs the timers that are due.
LATE_TIMERS = """{
  const start = setTimeout;
  window.setTimeout = (run, delay = 0, ...rest) => start(run, delay + 300, ...rest);
}"""
# It also takes a press before React has drawn what the move before it changed.
LATE_RENDERING = """{
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (...message) {
    AbortSignal.timeout(100).onabort = () => post.apply(this, message);
  };
}"""


@pytest.fixture(autouse=True)
def busy_mac(monkeypatch):
    script = ";".join([PLATFORM, LATE_TIMERS, LATE_RENDERING])
    pretence = [
        ("Emulation.setUserAgentOverride", {"userAgent": MAC}),
        ("Page.addScriptToEvaluateOnNewDocument", {"source": script}),
    ]
    monkeypatch.setattr(screen, "_SETUP", screen._SETUP + pretence)


def board_on_a_busy_mac(world, inputs_for):
    """`inputs_for` gets the board, and a function from a point on it to one on the screen."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, play(world, inputs_for)).result()


@asynccontextmanager
async def open_editors():
    async with running_browser() as browser:
        await (pages := Pages(browser, asyncio.Event())).serve()
        async with aclosing(Editors(pages)) as editors:
            yield editors


async def play(world, inputs_for):
    app = app_named(world.app)
    parts = app.split(world.document)
    async with open_editors() as editors:
        view = (await editors.run(Job(app=world.app, whole=True, sync=patch_of(parts))))["view"]

        def spot(x, y):
            return {"x": view["x"] + x * view["width"], "y": view["y"] + y * view["width"]}

        for number, input in enumerate(inputs_for(app.read(parts), spot)):
            patch = (await editors.run(Job(app=world.app, input=input, seed=[number])))["patch"]
            parts = {k: v for k, v in (parts | patch["put"]).items() if k not in patch["removed"]}
    return app.read(parts)


@pytest.mark.parametrize(
    ("task", "label", "ending"),
    [("excalidraw/connect", "Request", "Escape"), ("bpmn/rename-task", "Pay invoice", "Enter")],
)
def test_cmd_works_in_a_label_and_in_the_app(task, label, ending):
    def inputs_for(board, spot):
        step = next(one for one in board.steps if one.label == label)
        return [
            Input(click=Click(**spot(*Rect.of(step).centre), count=2)),
            Input(key="End cmd+a"),
            Input(type="one two"),
            Input(key="ctrl+Backspace Home"),
            Input(type="x"),
            Input(key="End Backspace"),
            Input(key=f"{ending} cmd+a Delete"),
            Input(key="cmd+z"),
        ]

    board = board_on_a_busy_mac(instance_of(task).world, inputs_for)
    assert "xone" in [one.label for one in board.steps]


def test_no_spare_editor_is_still_opening_when_the_browser_ends():
    async def tasks_left():
        async with open_editors() as editors:
            await editors.run(Job(app="bpmn", whole=True, sync=patch_of(parts)))
            spares = [one for one in asyncio.all_tasks() if "_open_editor" in repr(one)]
        return [one.cancelled() for one in spares]

    parts = app_named("bpmn").split(instance_of("bpmn/rename-task").world.document)
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, tasks_left()).result() == [True, True]


def test_a_drag_takes_the_end_of_an_arrow_and_not_the_handle_that_resizes_it(owner):
    bent = Arrow(id="bent", heads="end", points=[0, 0, 200, 50, 300, 300])

    def inputs_for(_, spot):
        return [
            Input(click=Click(**spot(40, 10))),
            Input(drag={"path": [spot(303, 303), spot(403, 303)]}),
        ]

    loaded = owner.export(client_on(owner, drawing(bent)).id).data
    [arrow] = board_on_a_busy_mac(world(loaded), inputs_for).arrows
    assert arrow.points == pytest.approx([0, 0, 200, 50, 400, 300], abs=1)
