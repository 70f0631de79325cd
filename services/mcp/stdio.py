"""Serves one session on standard input and output."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future

import uvloop
from mcp.server.stdio import stdio_server

from practonaut.client.tools import Reply, Tools, failure
from practonaut.client.toolset import Tool
from practonaut.errors import PractonautError
from practonaut.services.mcp.server import Context, client_name, server_for


def serve(offered: Mapping[str, Tool], session: Future[Tools]) -> None:
    """Lists its tools at once, while the session may still be opening."""
    server = server_for(_OneSession(offered, session))

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    uvloop.run(run())


class _OneSession:
    def __init__(self, offered: Mapping[str, Tool], session: Future[Tools]) -> None:
        self._offered = offered
        self._session = session
        self._tools: Tools | None = None
        self._turn = asyncio.Lock()

    async def offered(self, context: Context) -> Mapping[str, Tool]:
        return self._offered

    async def call(self, context: Context, tool: str, arguments: object) -> Reply:
        async with self._turn:
            try:
                if self._tools is None:
                    tools = await asyncio.shield(asyncio.wrap_future(self._session))
                    tools.seat.greet(client_name(context))
                    self._tools = tools
            except PractonautError as error:
                return failure(error)
            # The host takes one call of a session at a time, so a thread would only add delay.
            return self._tools.call(tool, arguments)
