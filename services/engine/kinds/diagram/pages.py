"""Serves the apps' pages to the browser, and opens them in tabs."""

import asyncio
import secrets
import socket
from functools import partial
from pathlib import Path

from aiohttp import web
from playwright.async_api import Browser, Error

from practonaut.kinds import APPS
from practonaut.kinds.diagram.traits import app_folder
from practonaut.services.engine.kinds.diagram.tab import FROZEN_SECONDS, Tab

SCREEN = {"width": 1280, "height": 720}

_CONTENT_SECURITY_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-src 'none'; form-action 'none'"
)
_HTML = """<!doctype html><html lang="en"><meta charset="utf-8">
<link rel="stylesheet" href="../apps/{app}/page.css">
<style>html, body, main {{ height: 100%; margin: 0; overflow: hidden }}</style>
<body data-app="{app}" data-editor="{editor}"><script type="module" src="../main.js"></script>"""


class Pages:
    """A web server on loopback, under a secret path, and the browser that visits it."""

    def __init__(self, browser: Browser, broken: asyncio.Event) -> None:
        # Set when only a new browser will help.
        self.broken = broken
        self._browser = browser
        self._opening: dict[str, Tab] = {}
        browser.on("disconnected", lambda _: self.broken.set())

    async def serve(self) -> None:
        self._devtools = await self._browser.new_browser_cdp_session()
        secret = secrets.token_hex(16)
        server = web.Application()
        server.router.add_get(f"/{secret}/tab/{{key}}", self._serve_tab)
        server.router.add_static(f"/{secret}/", Path(__file__).parents[2] / "dist")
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
            await asyncio.wait_for(self._devtools.send("Browser.getVersion"), FROZEN_SECONDS)
        except (Error, OSError):
            self.broken.set()

    async def open(self, app: str, *, editor: bool) -> Tab:
        key = secrets.token_hex(8)
        url = f"{self._base}/tab/{key}"
        html = _HTML.format(app=app, editor="1" if editor else "")
        tab = self._opening[key] = Tab(html, self.broken)
        watchdog = asyncio.get_running_loop().call_later(FROZEN_SECONDS, self.broken.set)
        try:
            if editor:
                await self._open_editor(tab, url)
            else:
                await self._open_hidden(tab, url)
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
        tab.page.on("crash", lambda _: tab.mark_lost())
        tab.page.on("popup", lambda popup: popup.close())
        # With a listener, Playwright keeps the dialog from opening.
        tab.page.on("filechooser", lambda _: None)
        await tab.page.goto(url, wait_until="commit")

    async def _open_hidden(self, tab: Tab, url: str) -> None:
        """Outside Playwright's contexts, where it would be told of every WebSocket frame."""
        target = await self._devtools.send("Target.createTarget", {"url": url})
        tab.close_page = partial(self._devtools.send, "Target.closeTarget", target)

    async def _serve_tab(self, request: web.Request) -> web.StreamResponse:
        """A tab asks for its address twice: for its HTML, and then for its WebSocket."""
        if (tab := self._opening.get(request.match_info["key"])) is None:
            raise web.HTTPNotFound
        socket = web.WebSocketResponse(max_msg_size=0, compress=False)
        if not socket.can_prepare(request):
            headers = {"Content-Security-Policy": _CONTENT_SECURITY_POLICY}
            return web.Response(text=tab.html, content_type="text/html", headers=headers)
        await socket.prepare(request)
        await tab.listen(socket)
        return socket
