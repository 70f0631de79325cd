"""Serves the apps' pages to the browser, and opens them in tabs."""

import asyncio
import secrets
import socket
from functools import partial
from pathlib import Path

from aiohttp import web

from practonaut.kinds import APPS
from practonaut.kinds.diagram.traits import app_folder
from practonaut.runtime.browser.chromium import FROZEN_SECONDS, Browser
from practonaut.runtime.browser.devtools import Json, PageLost
from practonaut.services.engine.kinds.diagram.screen import Screen
from practonaut.services.engine.kinds.diagram.tab import Tab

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
        self._browser_ending = asyncio.create_task(browser.devtools.closed.wait())
        self._browser_ending.add_done_callback(lambda _: broken.set())

    async def serve(self) -> None:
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
        """Sets `broken` unless the browser answers."""
        try:
            await self._browser.send("Browser.getVersion")
        except PageLost:
            self.broken.set()

    async def open(self, app: str, *, editor: bool) -> Screen:
        """A page that shares no storage with any other."""
        key = secrets.token_hex(8)
        html = _HTML.format(app=app, editor="1" if editor else "")
        context = await self._browser.new_context()
        close = partial(self._browser.close_context, context)
        tab = self._opening[key] = Tab(html, self.broken, close)
        watchdog = asyncio.get_running_loop().call_later(FROZEN_SECONDS, self.broken.set)
        try:
            screen = Screen(tab, self._browser.devtools, await self._only_tab_in(context))
            await screen.load(f"{self._base}/tab/{key}", takes_input=editor)
            await tab.connected.wait()
        except BaseException:
            await close()
            raise
        finally:
            watchdog.cancel()
            del self._opening[key]
        return screen

    async def _only_tab_in(self, context: str) -> str:
        """Opens it, and gives its DevTools session. A tab that its page opens is closed at once."""
        sessions: list[str] = []

        def on_attached(_: str, event: Json) -> None:
            if sessions:
                popup = event["targetInfo"]["targetId"]
                self._browser.devtools.post("Runtime.runIfWaitingForDebugger", event["sessionId"])
                self._browser.devtools.post("Target.closeTarget", targetId=popup)
            else:
                sessions.append(event["sessionId"])

        self._browser.contexts[context] = on_attached
        await self._browser.send("Target.createTarget", url="about:blank", browserContextId=context)
        return sessions[0]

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
