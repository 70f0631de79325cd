"""BrowserGym and Playwright MCP, at work on a copy of one of our web apps."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.measuring import HERE
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.apps.state import copy_state
from practonaut.kinds.web.live.folders import Folder
from practonaut.runtime.browser import find_browser

_PLAYWRIGHT_MCP = Path(sys.prefix) / "playwright-mcp/node_modules/@playwright/mcp/cli.js"
_OFFLINE = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP app.localhost 127.0.0.1,MAP * ~NOTFOUND",
]
_NUMBERS = count()
_COOKIE_FIELDS = ("name", "value", "domain", "path", "httpOnly", "secure")


@dataclass(frozen=True)
class Step:
    """With no name, it is on the first element of its role. The value of `goto` is a path."""

    action: str
    role: str = ""
    name: str = ""
    value: str = ""


@dataclass(frozen=True)
class ServedApp:
    """A copy of the seed on a port of loopback, and what a browser needs to be logged in there."""

    origin: str
    page: str
    cookies: list
    headers: dict

    def for_a_peer(self, step):
        """The app keeps what earlier episodes saved, so no text is typed twice."""
        if step.action == "fill":
            return replace(step, value=f"{step.value}{next(_NUMBERS)}")
        return replace(step, value=self.origin + step.value) if step.action == "goto" else step


@asynccontextmanager
async def served(app, state):
    """The peers restore no state, so one server does for all of a peer's episodes."""
    frozen = Folder(app.frozen)
    copy_state(frozen.state, state)
    server = await AppServer.start(app, state)

    async def relay(reader, writer):
        from_app, to_app = await asyncio.open_unix_connection(server.sockets["app"])
        await asyncio.gather(_pipe(reader, to_app), _pipe(from_app, writer))

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    cookies = [
        {field: cookie[field] for field in _COOKIE_FIELDS}
        for cookie in frozen.browser_state()["cookies"]
    ]
    try:
        origin = f"http://app.localhost:{listener.sockets[0].getsockname()[1]}"
        yield ServedApp(origin, app.manifest.page, cookies, dict(app.manifest.login.headers))
    finally:
        listener.close()
        await server.kill()


class BrowserGym:
    """`open` and `step` return the number of characters that a model would be sent."""

    def __init__(self, process, app):
        self.pid = process.pid
        self._process = process
        self._app = app

    async def open(self):
        return await self._do(None)

    async def step(self, step):
        return await self._do(asdict(self._app.for_a_peer(step)))

    async def _do(self, step):
        self._process.stdin.write(json.dumps(step).encode() + b"\n")
        return int(await self._process.stdout.readline())


@asynccontextmanager
async def browsergym(app):
    options = {"storage_state": {"cookies": app.cookies}, "extra_http_headers": app.headers}
    process = await asyncio.create_subprocess_exec(
        Path(sys.prefix) / "peer/bin/python",
        HERE / "yardsticks/web_peer.py",
        find_browser(),
        app.origin + app.page,
        json.dumps(options),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield BrowserGym(process, app)
    finally:
        process.stdin.close()
        await process.wait()


class PlaywrightMcp:
    """As `BrowserGym`. A reply names a file with the page, if it has one, which counts too."""

    def __init__(self, client, app, folder):
        self.client = client
        self._app = app
        self._folder = folder
        # The pages of this episode, the latest first.
        self._seen = ""

    async def open(self):
        await self.client.call_tool("browser_close")
        self._seen = ""
        return await self.step(Step("goto", value=self._app.page))

    async def step(self, step):
        step = self._app.for_a_peer(step)
        match step.action:
            case "goto":
                call = "browser_navigate", {"url": step.value}
            case "fill":
                call = "browser_type", {"target": self._ref(step), "text": step.value}
            case "select":
                call = "browser_select_option", {"target": self._ref(step), "values": [step.value]}
            case _:
                call = "browser_click", {"target": self._ref(step)}
        text = await text_of(self.client, *call)
        if link := re.search(r"\[Snapshot\]\((.+)\)", text):
            text += (self._folder / link[1]).read_text()
        self._seen = text + self._seen
        return len(text)

    def _ref(self, step):
        named = f' "[^"]*{re.escape(step.name)}[^"]*"' if step.name else ""
        found = re.search(rf"- '?{step.role}{named}.*\[ref=(\w+)\]", self._seen)
        # Its snapshots leave out a name that the element's children spell.
        return found[1] if found else f'role={step.role}[name="{step.name}"]'


@asynccontextmanager
async def playwright_mcp(app, folder):
    folder.mkdir()
    launch = {
        "executablePath": str(find_browser()),
        "headless": True,
        "chromiumSandbox": False,
        "args": _OFFLINE,
    }
    context = {"storageState": {"cookies": app.cookies}, "extraHTTPHeaders": app.headers}
    browser = {
        "browserName": "chromium",
        "isolated": True,
        "launchOptions": launch,
        "contextOptions": context,
    }
    (folder / "config.json").write_text(json.dumps({"browser": browser}))
    arguments = [str(_PLAYWRIGHT_MCP), "--config", "config.json"]
    async with Client(StdioServerParameters(command="node", args=arguments, cwd=folder)) as client:
        yield PlaywrightMcp(client, app, folder)


async def text_of(client, tool, arguments=None):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return "".join(part.text for part in result.content)


async def _pipe(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()
    writer.close()
