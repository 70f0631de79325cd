"""The measurements of web apps. Each public function is a group of rows, and yields them."""

import asyncio
import json
import time
from contextlib import AsyncExitStack, ExitStack
from itertools import count

import psutil
from playwright.async_api import async_playwright

import practonaut
from benchmarks.measuring import Row, command, interleaved, mebibytes, our_mcp, supervisor
from benchmarks.measuring import browsergym as plain_peer
from benchmarks.web_peers import Step, browsergym, playwright_mcp, served, text_of
from practonaut.base.inputs import SCREEN_WIDTH
from practonaut.client.links import player_link
from practonaut.client.owner import Owner
from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.rows.model import Snapshot, table_of
from practonaut.runtime.browser import find_browser
from practonaut.worlds.instances import Instance, save
from tests.kinds.web.notes_app import add_app, commenting, copy_of_notes, recorded_rows, world_on

EPISODES = {
    "trac": [
        Step("goto", value="/newticket"),
        Step("fill", "textbox", "Summary:", "The bell is silent"),
        Step("select", "combobox", "Priority:", "minor"),
        Step("click", "button", "Create ticket"),
    ],
    "wagtail": [
        Step("goto", value="/admin/redirects/add/"),
        Step("fill", "textbox", "Redirect from", "/old-shop"),
        Step("fill", "textbox", "Redirect to any URL", "https://shop.example.org/"),
        Step("click", "button", "Create"),
    ],
    "tiddlywiki": [
        Step("click", "button", "new tiddler"),
        Step("fill", "textbox", "Type the text for this tiddler", "Compost rota"),
        Step("click", "button", "Confirm changes to this tiddler"),
    ],
}
# The targets are for Trac. The other apps are measured in the same way, but less often.
_WITH_TARGETS = "trac"
_BLOCK = 5
# Long enough for a session to be opened ahead, so that this does not fall into a peer's time.
_REST_SECONDS = 1
_AWAIT_NEXT_PICTURE = """image => {
  window.nextPicture = new Promise(show => image.addEventListener("load", show, {once: true}))
    .then(() => new Promise(requestAnimationFrame));
}"""


async def web(folder):
    for name in EPISODES:
        async for row in _rows_of(name, folder / name):
            if name != _WITH_TARGETS:
                row.target = None
            row.work = f"{name}: {row.work}"
            yield row
    yield await _click_in_the_player()
    async for row in _large_stores(folder):
        yield row


async def _rows_of(name, folder):
    steps = EPISODES[name]
    task = _task_of(name, folder / "task")
    rounds = 3 if name == _WITH_TARGETS else 1
    in_python = _InPython(task)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        over_mcp = _OverMcp(await enter(our_mcp(task)))
        app = await enter(served(app_named(name), folder / "state"))
        gym = await enter(browsergym(app))
        playwright = await enter(playwright_mcp(app, folder / "playwright"))
        records = {one: _Record() for one in (in_python, over_mcp, gym, playwright)}
        for _ in range(rounds):
            for driver, record in records.items():
                # Back to back. The first of a block may have had a head start, or a cold one.
                await _episode(driver, steps, _Record())
                for _ in range(_BLOCK if driver in (in_python, over_mcp) else 1):
                    await _episode(driver, steps, record)
                await asyncio.sleep(_REST_SECONDS)
        gym_memory = mebibytes(gym.pid)
        tools = [await _tool_characters(one.client) for one in (over_mcp, playwright)]
    python, mcp, of_gym, of_playwright = records.values()
    for how, ours in ("Python", python), ("MCP", mcp):
        yield Row(f"episode, {how}", ours.episodes, "BrowserGym", of_gym.episodes, 1 / 3)
        yield Row(f"episode, {how}", ours.episodes, "Playwright MCP", of_playwright.episodes, 1 / 2)
    yield Row("`fill` with its reply, MCP", mcp.fills, "BrowserGym", of_gym.fills, 1 / 3)
    yield Row("replies", mcp.characters, "Playwright MCP", of_playwright.characters, 1 / 2, "chars")
    yield Row("tool list", tools[:1], "Playwright MCP", tools[1:], 1 / 2, "chars")
    new, fork = await _new_sessions_and_forks(task, steps, rounds)
    yield Row("fork, with its first page", fork, "new session", new, 1.5)
    each = _memory_of_a_further_session(task, steps, 16 if name == _WITH_TARGETS else 4)
    yield Row("each further session", [each], "BrowserGym", [gym_memory], 1 / 4, "MiB")


class _Record:
    """Milliseconds, and the characters of each episode's replies."""

    def __init__(self):
        self.episodes = []
        self.fills = []
        self.characters = []


class _InPython:
    """Each episode is a new session, which ends with a final verdict."""

    def __init__(self, task):
        self._task = task

    async def open(self):
        self._session = practonaut.open_session(self._task)
        return len(self._session.observe().view.page)

    async def step(self, step):
        return len(self._session.act(*_action(step)).view.page)

    async def end(self):
        with self._session:
            assert self._session.finish().passed
        return 0


class _OverMcp:
    """One server on stdio, as Playwright MCP has. Each episode resets it, and ends with a check."""

    def __init__(self, client):
        self.client = client

    async def open(self):
        return len(await text_of(self.client, "reset"))

    async def step(self, step):
        name, params = _action(step)
        return len(await text_of(self.client, "act", {"name": name, "params": params}))

    async def end(self):
        verdict = await text_of(self.client, "check_result")
        assert json.loads(verdict)["passed"]
        return len(verdict)


async def _episode(driver, steps, record):
    started = time.perf_counter()
    characters = await driver.open()
    for step in steps:
        before = time.perf_counter()
        characters += await driver.step(step)
        if step.action == "fill":
            record.fills.append((time.perf_counter() - before) * 1000)
    # The peers give no verdict.
    if hasattr(driver, "end"):
        characters += await driver.end()
    record.episodes.append((time.perf_counter() - started) * 1000)
    record.characters.append(characters)


async def _new_sessions_and_forks(task, steps, rounds):
    def see(session):
        with session:
            session.observe()

    with practonaut.open_session(task) as parent:
        parent.act_batch(map(_action, steps))
        parent.check()
        new, forks = await interleaved(
            rounds,
            lambda: see(practonaut.open_session(task)),
            lambda: see(parent.fork()),
            block=_BLOCK,
            warm_up=0,
        )
    return new, forks


def _memory_of_a_further_session(task, steps, sessions):
    # So that no spare session of the earlier rows is left to be taken.
    command("down")
    sizes = []
    with ExitStack() as opened:
        for number in 1, sessions - 1:
            for _ in range(number):
                opened.enter_context(practonaut.open_session(task)).act(*_action(steps[0]))
            _until_idle(top := supervisor())
            sizes.append(mebibytes(top))
    command("down")
    return (sizes[1] - sizes[0]) / (sessions - 1)


async def _click_in_the_player():
    """A person ticks a box in Trac, and waits for the new picture."""
    command("up")
    with practonaut.open_app("trac", keep=False) as session, Owner() as owner, plain_peer() as peer:
        session.act("goto", {"path": "/search"})
        place = owner.locate(session.id, {"role": "checkbox", "name": "Wiki"})
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=find_browser())
            page = await browser.new_page()
            await page.goto(player_link(owner.home, session=session.id))
            picture = page.locator(".viewport img")
            box = await picture.bounding_box()
            scale = box["width"] / SCREEN_WIDTH

            async def click():
                await picture.evaluate(_AWAIT_NEXT_PICTURE)
                await page.mouse.click(box["x"] + place.x * scale, box["y"] + place.y * scale)
                await page.evaluate("window.nextPicture")

            shown, peer_step = await interleaved(15, click, peer.step)
    return Row("Player: click to new picture", shown, "BrowserGym step", peer_step, 1 / 2)


async def _large_stores(folder):
    with ExitStack() as opened:
        sessions = [
            opened.enter_context(practonaut.open_app(_notes_with(rows, folder), keep=False))
            for rows in (200, 200_000)
        ]
        numbers = count()
        for session in sessions:
            session.act_batch(commenting("First."))

        def typing(session):
            return lambda: session.act("fill", {"ref": "Comment", "text": str(next(numbers))})

        def saving(session):
            return lambda: session.act_batch(commenting(str(next(numbers)))[1:])

        few, many = await interleaved(4, *map(typing, sessions), block=10)
        saved_few, saved_many = await interleaved(5, *map(saving, sessions))
    yield Row("a step that writes nothing, 200,000 rows", many, "200 rows", few, 1.5)
    yield Row("typing and saving a row, 200,000 rows", saved_many, "200 rows", saved_few, None)


def _notes_with(rows, folder):
    """The rows are comments on another note than the one that is shown."""
    name = f"notes-{rows}"
    app = copy_of_notes(folder / name, {'"notes"': f'"{name}"'})
    more = f"""
with closing(sqlite3.connect(state / "notes.db")) as database, database:
    texts = ((f"Comment number {{number}}.",) for number in range({rows}))
    database.executemany("INSERT INTO comments VALUES (NULL, 4, ?, 0)", texts)
    database.execute("CREATE INDEX by_note ON comments (note_id)")
"""
    with (app / "seed.py").open("a") as seed:
        seed.write(more)
    return add_app(app).name


def _task_of(name, folder):
    """A task whose goal is the rows that the episode adds."""
    with practonaut.open_app(name, keep=False) as session, Owner() as owner:
        session.act_batch(map(_action, EPISODES[name]))
        session.finish()
        record = owner.record(session.id)
    start = Snapshot.from_bytes(record.world.document)
    conditions = []
    for id, row in recorded_rows(record).items():
        if id not in start.rows:
            generated = start.table(table_of(id)).generated
            values = {column: value for column, value in row.items() if column not in generated}
            conditions.append({"added": table_of(id), "values": values})
    world = world_on(app_named(name), *conditions)
    world.title = "An episode"
    world.level = 1
    save(Instance(world, None), folder)
    return folder


def _action(step):
    ref = step.name or {"role": step.role, "nth": 1}
    params = {
        "goto": {"path": step.value},
        "fill": {"ref": ref, "text": step.value},
        "select": {"ref": ref, "option": step.value},
        "click": {"ref": ref},
    }
    return step.action, params[step.action]


async def _tool_characters(client):
    tools = (await client.list_tools()).tools
    shown = [[tool.name, tool.description, tool.input_schema] for tool in tools]
    return len(json.dumps(shown, separators=(",", ":")))


def _until_idle(pid):
    """Until no process below this one comes or goes, as when the spare session has opened."""
    seen = None
    while (now := set(psutil.Process(pid).children(recursive=True))) != seen:
        seen = now
        time.sleep(_REST_SECONDS)
