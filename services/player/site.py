"""The Player's HTTP side: who may ask, and where each request goes."""

import asyncio
import hmac
import inspect
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path

import orjson
from aiohttp import web

from practonaut.base import limits
from practonaut.base.errors import PractonautError
from practonaut.client.owner import Owner
from practonaut.runtime.home import Home
from practonaut.services.player.calls import calls_for
from practonaut.services.player.failures import explained
from practonaut.services.player.kinds import PLAYERS
from practonaut.services.player.watching import relay

_DIST = Path(__file__).parent / "dist"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "connect-src 'self'; img-src 'self' data: blob:; font-src 'self' data:; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# Three documents in base64.
_LARGEST_REQUEST = 5 * limits.DOCUMENT_BYTES
_SECONDS_TO_SHOW_A_TOKEN = 5
_HEARTBEAT_SECONDS = 30


def site_for(home: Home) -> web.Application:
    site = _Site(home)
    app = web.Application(middlewares=[site.same_origin], client_max_size=_LARGEST_REQUEST)
    app.on_response_prepare.append(_add_headers)
    app.router.add_get("/", _index)
    app.router.add_get("/watch", site.watch)
    app.router.add_post("/api/{method}", site.call)
    app.router.add_static("/static", _DIST)
    for player in PLAYERS.values():
        for name, folder in player.static_folders().items():
            app.router.add_static(f"/apps/{name}", folder)
    return app


class _Site:
    """The request handlers that need the home's token or port."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._calls = calls_for(Owner(home))

    @web.middleware
    async def same_origin(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        """Keeps out other sites, also those whose name has been pointed at this machine."""
        host = request.headers.get("Host")
        port = self._home.port("player")
        is_ours = host in (f"127.0.0.1:{port}", f"localhost:{port}")
        if not is_ours or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="The Player answers only its own page.")
        return await handler(request)

    async def call(self, request: web.Request) -> web.Response:
        if not self._is_token(request.headers.get("Authorization", "").removeprefix("Bearer ")):
            raise web.HTTPUnauthorized(text="Open the link that `practonaut` prints.")
        try:
            method = self._calls[request.match_info["method"]]
            arguments = orjson.loads(await request.read())
            inspect.signature(method).bind(**arguments)
        except (KeyError, TypeError, ValueError) as error:
            raise web.HTTPBadRequest(text=f"There is no such call: {error}") from None
        try:
            answer = await asyncio.to_thread(method, **arguments)
        except PractonautError as error:
            language, _, _ = request.headers.get("Accept-Language", "").partition("-")
            return _json_response(explained(error, language), HTTPStatus.CONFLICT)
        return _json_response(answer, HTTPStatus.OK)

    async def watch(self, request: web.Request) -> web.WebSocketResponse:
        """A browser's WebSocket can send no header, so the token is in its first message."""
        socket = web.WebSocketResponse(heartbeat=_HEARTBEAT_SECONDS)
        await socket.prepare(request)
        try:
            first = await socket.receive_json(timeout=_SECONDS_TO_SHOW_A_TOKEN)
            if self._is_token(str(first["token"])):
                await relay(self._home, str(first["session"]), int(first["after"]), socket)
        except (TimeoutError, TypeError, ValueError, KeyError, ConnectionError):
            pass
        await socket.close()
        return socket

    def _is_token(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self._home.player_token.encode())


def _json_response(answer: object, status: HTTPStatus) -> web.Response:
    return web.Response(body=orjson.dumps(answer), status=status, content_type="application/json")


async def _index(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_DIST / "index.html")


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
