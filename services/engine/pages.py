"""Serves the apps' pages to the browser, and talks to each open page over a WebSocket."""

import asyncio
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import orjson
from aiohttp import WSMsgType, web
from playwright.async_api import Browser, Error, Page

from practonaut.kinds import APPS
from practonaut.kinds.diagram.traits import app_folder

SCREEN = {"width": 1280, "height": 720}

_FROZEN_SECONDS = 30
_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-src 'none'; form-action 'none'"
)
_HTML = """<!doctype html><html lang="en"><meta charset="utf-8">
<link rel="stylesheet" href="../apps/{app}/page.css">
<style>html, body, main {{ height: 100%; margin: 0; overflow: hidden }}</style>
<body data-app="{app}" data-editor="{editor}"><script type="module" src="../main.js"></script>"""

Answer = dict[str, Any]


class PageLost(Exception):
    """The page crashed or closed, and its documents went with it."""


class Tab:
    """One open page. It runs orders in turn; `page/main.ts` says what they are."""

    # Only an editor has one.
    page: Page
    close_page: Callable[[], Awaitable[object]]

    def __init__(self, app: str, editor: bool, broken: asyncio.Event) -> None:
        self.html = _HTML.format(app=app, editor="1" if editor else "")
        self.connected = asyncio.Event()
        self.lost = False
        self._broken = broken
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[Answer]] = {}

    async def order(self, **order: Any) -> Answer:
        if self.lost:
            raise PageLost
        loop, id = asyncio.get_running_loop(), next(self._ids)
        answer: asyncio.Future[Answer] = loop.create_future()
        self._waiting[id] = answer
        watchdog = loop.call_later(_FROZEN_SECONDS, self._broken.set)
        try:
            await self._socket.send_frame(orjson.dumps({"id": id, **order}), WSMsgType.TEXT)
            return await answer
        finally:
            watchdog.cancel()

    async def listen(self, socket: web.WebSocketResponse) -> None:
        self._socket, data = socket, b""
        self.connected.set()
        try:
            async for message in socket:
                if message.type == WSMsgType.BINARY:
                    data = message.data
                elif message.type == WSMsgType.TEXT:
                    answer = orjson.loads(message.data)
                    answer["data"], data = data, b""
                    if not (waiting := self._waiting.pop(answer["id"])).done():
                        waiting.set_result(answer)
        finally:
            self.lose()

    def lose(self) -> None:
        self.lost = True
        self.connected.set()
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_exception(PageLost())

    async def close(self) -> None:
        with suppress(Error):
            await self.close_page()


class Pages:
    def __init__(self, browser: Browser) -> None:
        # Set when only a new browser will help.
        self.broken = asyncio.Event()
        self._browser = browser
        self._opening: dict[str, Tab] = {}
        browser.on("disconnected", lambda _: self.broken.set())

    async def serve(self) -> None:
        self._devtools = await self._browser.new_browser_cdp_session()
        secret, server = secrets.token_hex(16), web.Application()
        server.router.add_get(f"/{secret}/tab/{{key}}", self._tab)
        server.router.add_static(f"/{secret}/", Path(__file__).parent / "dist")
        for app in APPS:
            server.router.add_static(f"/{secret}/apps/{app}", app_folder(app) / "dist")
        runner = web.AppRunner(server, access_log=None)
        await runner.setup()
        listener = socket.create_server(("127.0.0.1", 0))
        await web.SockSite(runner, listener).start()
        self._base = f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}"

    async def check_browser(self) -> None:
        """Sets `broken` unless the browser answers. Nothing else tells of a killed driver."""
        try:
            await asyncio.wait_for(self._devtools.send("Browser.getVersion"), _FROZEN_SECONDS)
        except (Error, OSError):
            self.broken.set()

    async def open(self, app: str, *, editor: bool) -> Tab:
        key = secrets.token_hex(8)
        tab = self._opening[key] = Tab(app, editor, self.broken)
        watchdog = asyncio.get_running_loop().call_later(_FROZEN_SECONDS, self.broken.set)
        try:
            await (self._open_editor if editor else self._open_unwatched)(
                tab, f"{self._base}/tab/{key}"
            )
            await tab.connected.wait()
        finally:
            watchdog.cancel()
            del self._opening[key]
        return tab

    async def _open_editor(self, tab: Tab, url: str) -> None:
        """A page that shares no storage with any other."""
        tab.page = await self._browser.new_page(
            viewport=SCREEN,  # type: ignore[arg-type]
            locale="en-US",
            accept_downloads=False,
            reduced_motion="reduce",
        )
        tab.close_page = tab.page.context.close
        tab.page.on("crash", lambda _: tab.lose())
        tab.page.on("popup", lambda popup: popup.close())
        # With a listener, Playwright keeps the dialog from opening.
        tab.page.on("filechooser", lambda _: None)
        await tab.page.goto(url, wait_until="commit")

    async def _open_unwatched(self, tab: Tab, url: str) -> None:
        """Outside Playwright's contexts, where it would be told of every WebSocket frame."""
        target = await self._devtools.send("Target.createTarget", {"url": url})
        tab.close_page = partial(self._devtools.send, "Target.closeTarget", target)

    async def _tab(self, request: web.Request) -> web.StreamResponse:
        if (tab := self._opening.get(request.match_info["key"])) is None:
            raise web.HTTPNotFound
        socket = web.WebSocketResponse(max_msg_size=0, compress=False)
        if not socket.can_prepare(request):
            headers = {"Content-Security-Policy": _POLICY}
            return web.Response(text=tab.html, content_type="text/html", headers=headers)
        await socket.prepare(request)
        await tab.listen(socket)
        return socket
