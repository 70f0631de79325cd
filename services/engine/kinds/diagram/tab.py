"""One open page of the browser, and the WebSocket over which it takes commands."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Any

import orjson
from aiohttp import WSMsgType, web

from practonaut.runtime.browser.chromium import FROZEN_SECONDS
from practonaut.runtime.browser.devtools import PageLost

Answer = dict[str, Any]


class Tab:
    """One open page. It runs commands one at a time: see `page/commands.ts`."""

    def __init__(
        self, html: str, broken: asyncio.Event, close: Callable[[], Awaitable[None]]
    ) -> None:
        self.html = html
        self.close = close
        self.connected = asyncio.Event()
        self.lost = False
        self._broken = broken
        self._ids = count()
        self._answers: dict[int, asyncio.Future[Answer]] = {}
        self._awaited: set[asyncio.Future[Answer]] = set()

    async def run(self, **command: Any) -> Answer:
        if self.lost:
            raise PageLost
        id = next(self._ids)
        answer = self._answers[id] = asyncio.get_running_loop().create_future()
        await self._socket.send_frame(orjson.dumps({"id": id, **command}), WSMsgType.TEXT)
        return await self.wait_for(answer)

    async def wait_for(self, answer: asyncio.Future[Answer]) -> Answer:
        """Raises `PageLost` if the page goes meanwhile, and sets `broken` if it freezes."""
        if self.lost:
            answer.cancel()
            raise PageLost
        self._awaited.add(answer)
        watchdog = asyncio.get_running_loop().call_later(FROZEN_SECONDS, self._broken.set)
        try:
            return await answer
        finally:
            watchdog.cancel()
            self._awaited.discard(answer)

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
                    if not (waiting := self._answers.pop(answer["id"])).done():
                        waiting.set_result(answer)
        finally:
            self.mark_lost()

    def mark_lost(self) -> None:
        self.lost = True
        self.connected.set()
        for answer in self._awaited:
            if not answer.done():
                answer.set_exception(PageLost())
