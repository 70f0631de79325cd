"""Serves every session over streamable HTTP. The caller's token says which one is meant."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import AsyncExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import uvicorn
from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from practonaut.base.errors import PractonautError, Unavailable
from practonaut.client.call_queue import CallQueue
from practonaut.client.connection import Connection
from practonaut.client.session_client import SessionClient
from practonaut.client.tools import Reply, Tools, failure
from practonaut.client.toolset import Tool
from practonaut.runtime import serving
from practonaut.runtime.home import Home
from practonaut.services.mcp.server import Context, client_name, server_for
from practonaut.v1.host_pb2_grpc import HostStub

# A connection that is closed while its agent thinks could lose the next call.
_THINKING_SECONDS = 3600


@dataclass
class _Caller:
    tools: Tools
    queue: CallQueue
    name: str = ""
    greeted: bool = False


class _Gateway:
    """Stands before the SDK's app. It keeps nothing that a restart would need."""

    app: ASGIApp

    def __init__(self, home: Home) -> None:
        self._connection = Connection(home, "host")
        self._host = HostStub(self._connection.channel)
        self._callers: LRUCache[str, _Caller] = LRUCache(4096)
        self._doors: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        token = scope["path"].removeprefix("/mcp").strip("/")
        token = token or Headers(scope=scope).get("authorization", "").partition(" ")[2]
        # The SDK may reorder requests, so a session's go in one by one, as they arrive.
        async with AsyncExitStack() as inside:
            await inside.enter_async_context(self._doors.setdefault(token, asyncio.Lock()))

            async def answer(message: Message) -> None:
                # An event stream stays open, and must not keep the door shut.
                await inside.aclose()
                await send(message)

            app = self.app
            try:
                scope.update(path="/mcp", caller=await self._caller(token))
            except PractonautError as error:
                status = 503 if isinstance(error, Unavailable) else 401
                app = JSONResponse({"error": str(error)}, status)
            await app(scope, receive, answer)

    async def note_name(self, ctx: Context, call_next: Any) -> Any:
        """Older clients give their name only when they initialise."""
        if ctx.method == "initialize":
            info = (ctx.params or {}).get("clientInfo")
            _of(ctx).name = str(info.get("name", "")) if isinstance(info, dict) else ""
        return await call_next(ctx)

    async def offered(self, context: Context) -> Mapping[str, Tool]:
        return (await self._greeted(context)).tools.offered

    async def call(self, context: Context, tool: str, arguments: object) -> Reply:
        try:
            caller = await self._greeted(context)
        except PractonautError as error:
            return failure(error)
        return await caller.queue.run(partial(caller.tools.call, tool, arguments))

    async def _caller(self, token: str) -> _Caller:
        if token not in self._callers:
            # gRPC cannot carry other characters, and no token of ours has any.
            usable = token.isascii() and token.isprintable() and len(token) < 200
            client = SessionClient(self._connection, self._host, token if usable else "")
            queue = CallQueue()
            briefing = await queue.run(partial(client.greet, saw_tools=False))
            self._callers[token] = _Caller(Tools(client, briefing.app, briefing.interface), queue)
        return self._callers[token]

    async def _greeted(self, context: Context) -> _Caller:
        caller = _of(context)
        if not caller.greeted:
            name = client_name(context) or caller.name
            await caller.queue.run(partial(caller.tools.client.greet, name))
            caller.greeted = True
        return caller


def _of(context: Context) -> _Caller:
    request: Any = context.request
    caller: _Caller = request.scope["caller"]
    return caller


async def main(home: Home, name: str) -> None:
    gateway = _Gateway(home)
    server = server_for(gateway)
    server.middleware.append(gateway.note_name)
    gateway.app = server.streamable_http_app(json_response=True, stateless_http=True)
    http = uvicorn.Server(
        uvicorn.Config(
            gateway,
            log_config=None,
            access_log=False,
            ws="none",
            timeout_keep_alive=_THINKING_SECONDS,
        )
    )
    # Signals are `serving`'s to handle.
    http.capture_signals = nullcontext  # type: ignore[assignment,method-assign]
    try:
        await http.serve(serving.http_listeners(home, name))
    except asyncio.CancelledError:
        # uvicorn would log each task that the stop cuts off as a crash.
        logging.getLogger("uvicorn.error").disabled = True
        raise


serving.run(main)
