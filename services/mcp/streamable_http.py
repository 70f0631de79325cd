"""Serves every session over streamable HTTP. The caller's token says which one is meant."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import uvicorn
from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import Message, Receive, Scope, Send

from practonaut.base.errors import PractonautError, Unavailable
from practonaut.client.call_queue import CallQueue
from practonaut.client.connection import Connection
from practonaut.client.session_client import SessionClient
from practonaut.client.tools import Tools
from practonaut.client.toolset import Tool
from practonaut.runtime import serving
from practonaut.runtime.exchange_log import ExchangeLog
from practonaut.runtime.home import Home
from practonaut.services.mcp.server import Context, client_name, server_for
from practonaut.services.mcp.transcribing import transcriber
from practonaut.v1.host_pb2_grpc import HostStub

R = TypeVar("R")

# A connection that is closed while its agent thinks could lose the next call.
_KEEP_ALIVE_SECONDS = 3600
_CALLERS_REMEMBERED = 4096
_TOKEN_LENGTH_LIMIT = 200


@dataclass
class _Caller:
    """What is known of the agent behind one token."""

    tools: Tools
    queue: CallQueue
    name: str = ""
    greeted: bool = False


class _Gateway:
    """An ASGI app that finds each request's session, and passes the request to the MCP SDK.

    It keeps nothing that would be missed after a restart.
    """

    def __init__(self, home: Home) -> None:
        self._connection = Connection(home, "host")
        self._host = HostStub(self._connection.channel)
        self._callers: LRUCache[str, _Caller] = LRUCache(_CALLERS_REMEMBERED)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        server = server_for(self)
        server.middleware.append(_note_client_name)
        server.middleware.append(transcriber(partial(_log_of, home)))
        self._sdk_app = server.streamable_http_app(json_response=True, stateless_http=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._sdk_app(scope, receive, send)
            return
        token = scope["path"].removeprefix("/mcp").strip("/")
        token = token or Headers(scope=scope).get("authorization", "").partition(" ")[2]
        # The SDK may reorder requests, so it gets those of one session one at a time.
        async with AsyncExitStack() as locked:
            await locked.enter_async_context(self._locks.setdefault(token, asyncio.Lock()))

            async def unlock_and_send(message: Message) -> None:
                # An event stream stays open, and must not hold up the session's other requests.
                await locked.aclose()
                await send(message)

            try:
                scope.update(path="/mcp", caller=await self._caller(token))
            except PractonautError as error:
                status = 503 if isinstance(error, Unavailable) else 401
                await JSONResponse({"error": str(error)}, status)(scope, receive, unlock_and_send)
            else:
                await self._sdk_app(scope, receive, unlock_and_send)

    async def offered(self, context: Context) -> Mapping[str, Tool]:
        return (await self._greeted(context)).tools.offered

    async def run(self, context: Context, work: Callable[[Tools], R]) -> R:
        caller = await self._greeted(context)
        return await caller.queue.run(partial(work, caller.tools))

    async def _caller(self, token: str) -> _Caller:
        if token not in self._callers:
            # gRPC cannot carry other tokens, and we issue none like them.
            usable = token.isascii() and token.isprintable() and len(token) < _TOKEN_LENGTH_LIMIT
            client = SessionClient(self._connection, self._host, token if usable else "")
            queue = CallQueue()
            briefing = await queue.run(partial(client.greet, saw_tools=False))
            self._callers[token] = _Caller(Tools(client, briefing.app, briefing.interface), queue)
        return self._callers[token]

    async def _greeted(self, context: Context) -> _Caller:
        caller = _caller_of(context)
        if not caller.greeted:
            name = client_name(context) or caller.name
            await caller.queue.run(partial(caller.tools.client.greet, name))
            caller.greeted = True
        return caller


def _caller_of(context: Context) -> _Caller:
    request: Any = context.request
    caller: _Caller = request.scope["caller"]
    return caller


def _log_of(home: Home, context: Context) -> ExchangeLog:
    return ExchangeLog(home, _caller_of(context).tools.client.token)


async def _note_client_name(ctx: Context, call_next: Any) -> Any:
    """Older clients give their name only when they initialise."""
    if ctx.method == "initialize":
        info = (ctx.params or {}).get("clientInfo")
        _caller_of(ctx).name = str(info.get("name", "")) if isinstance(info, dict) else ""
    return await call_next(ctx)


async def serve(home: Home, name: str) -> None:
    config = uvicorn.Config(
        _Gateway(home),
        log_config=None,
        access_log=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    server = uvicorn.Server(config)
    # `serving.run` handles the signals.
    server.capture_signals = nullcontext  # type: ignore[assignment,method-assign]
    try:
        await server.serve(serving.http_listeners(home, name))
    except asyncio.CancelledError:
        # uvicorn would log each task that the stop cuts off as a crash.
        logging.getLogger("uvicorn.error").disabled = True
        raise
