"""One open page of the browser, and the WebSocket over which it takes commands."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import Any

import orjson
from aiohttp import WSMsgType, web
from playwright.async_api import Error, Page

# A page or a browser that does not answer for this long is taken to be frozen.
FROZEN_SECONDS = 30

Answer = dict[str, Any]


class PageLost(Exception):
    """The page crashed or closed, and its documents went with it."""


class Tab:
    """One open page. It runs commands one at a time: see `page/commands.ts`."""

    # Only an editor has one.
    page: Page
    close_page: Callable[[], Awaitable[object]]

    def __init__(self, html: str, broken: asyncio.Event) -> None:
        self.html = html
        self.connected = asyncio.Event()
        self.lost = False
        self._broken = broken
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[Answer]] = {}

    async def run(self, **command: Any) -> Answer:
        if self.lost:
            raise PageLost
        loop = asyncio.get_running_loop()
        id = next(self._ids)
        answer: asyncio.Future[Answer] = loop.create_future()
        self._waiting[id] = answer
        watchdog = loop.call_later(FROZEN_SECONDS, self._broken.set)
        try:
            await self._socket.send_frame(orjson.dumps({"id": id, **command}), WSMsgType.TEXT)
            return await answer
        finally:
            watchdog.cancel()

    async def listen(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        # An answer's data comes just before it, in a binary message.
        data = b""
        self.connected.set()
        try:
            async for message in socket:
                if message.type == WSMsgType.BINARY:
                    data = message.data
                elif message.type == WSMsgType.TEXT:
                    answer = orjson.loads(message.data)
                    answer["data"] = data
                    data = b""
                    if not (waiting := self._waiting.pop(answer["id"])).done():
                        waiting.set_result(answer)
        finally:
            self.mark_lost()

    def mark_lost(self) -> None:
        self.lost = True
        self.connected.set()
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_exception(PageLost())

    async def close(self) -> None:
        with suppress(Error):
            await self.close_page()
