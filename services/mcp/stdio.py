"""Serves one session on standard input and output."""

import asyncio
import gc
import os
import stat
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar

import uvloop
from mcp.server.stdio import stdio_server

from practonaut.client.tools import Tools
from practonaut.client.toolset import Tool
from practonaut.services.mcp.server import Context, client_name, server_for

R = TypeVar("R")

_LONGEST_LINE = 2**28


def serve(offered: Mapping[str, Tool], session: Future[Tools]) -> None:
    """Lists its tools at once, while the session may still be opening."""
    server = server_for(_OneSession(offered, session))

    async def run() -> None:
        pipes: Any = _Pipes()
        async with stdio_server(pipes, pipes) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    gc.freeze()
    uvloop.run(run())


class _Pipes:
    """Standard input and output for the SDK. Its own wrappers switch threads three times a call."""

    def __init__(self) -> None:
        self._out = os.fdopen(os.dup(1), "wb")
        # Whatever else is printed must not reach the client.
        os.dup2(2, 1)

    async def __aiter__(self) -> AsyncIterator[str]:
        reader = asyncio.StreamReader(_LONGEST_LINE)
        if stat.S_IFMT(os.fstat(0).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK) or os.isatty(0):
            protocol = asyncio.StreamReaderProtocol(reader)
            await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
        else:
            # An event loop cannot wait on a file.
            reader.feed_data(sys.stdin.buffer.read())
            reader.feed_eof()
        async for line in reader:
            yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self._out.write(text.encode(errors="replace"))

    async def flush(self) -> None:
        self._out.flush()


class _OneSession:
    """The `SessionFinder` of a server that has a single session."""

    def __init__(self, offered: Mapping[str, Tool], session: Future[Tools]) -> None:
        self._offered = offered
        self._session = session
        self._tools: Tools | None = None
        self._lock = asyncio.Lock()

    async def offered(self, context: Context) -> Mapping[str, Tool]:
        return self._offered

    async def run(self, context: Context, work: Callable[[Tools], R]) -> R:
        async with self._lock:
            if self._tools is None:
                tools = await asyncio.shield(asyncio.wrap_future(self._session))
                tools.client.greet(client_name(context))
                self._tools = tools
            # The host takes one call of a session at a time, so a thread would only add delay.
            return work(self._tools)
