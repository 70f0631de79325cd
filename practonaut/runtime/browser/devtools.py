"""The Chrome DevTools Protocol over a socket: commands, their answers, and events."""

import asyncio
import json
from collections.abc import Callable
from itertools import count
from typing import Any, cast

import orjson

Json = dict[str, Any]
# A method and its parameters.
Command = tuple[str, Json]
Listener = Callable[[str, Json], None]

# The browser's own session has no id.
BROWSER = ""


class PageLost(Exception):
    """The page or the whole browser ended, and what the page held went with it."""


class CommandFailed(Exception):
    """The browser answered with an error, for example because the document has gone."""


class DevTools(asyncio.Protocol):
    """One connection, which carries the sessions of all tabs. A zero byte ends each message."""

    def __init__(self) -> None:
        self.closed = asyncio.Event()
        # By session.
        self.listeners: dict[str, Listener] = {}
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Json]] = {}
        self._unfinished: list[bytes] = []

    def send(self, method: str, session: str = BROWSER, /, **params: Any) -> asyncio.Future[Json]:
        """Sends at once, so commands arrive in the order of the calls, awaited or not."""
        if self.closed.is_set():
            raise PageLost
        id = next(self._ids)
        message = {"id": id, "method": method, "params": params}
        if session:
            message["sessionId"] = session
        self._transport.write(orjson.dumps(message) + b"\0")
        answer = self._waiting[id] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(lambda _: self._waiting.pop(id, None))
        return answer

    def send_all(self, commands: list[Command], session: str) -> asyncio.Future[Json]:
        """Sends them without waiting in between, and gives the answer to the last."""
        *earlier, (method, params) = commands
        for one, its_params in earlier:
            self.post(one, session, **its_params)
        return self.send(method, session, **params)

    def post(self, method: str, session: str = BROWSER, /, **params: Any) -> None:
        """Sends a command whose answer does not matter."""
        if not self.closed.is_set():
            self.send(method, session, **params).cancel()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        *ends, rest = data.split(b"\0")
        for end in ends:
            message = b"".join([*self._unfinished, end])
            self._unfinished.clear()
            self._dispatch(_parsed(message))
        self._unfinished.append(rest)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(PageLost())
        for session, listener in self.listeners.items():
            if session != BROWSER:
                listener("Target.detachedFromTarget", {})

    def _dispatch(self, message: Json) -> None:
        if "id" not in message:
            if listener := self.listeners.get(message.get("sessionId", BROWSER)):
                listener(message["method"], message.get("params", {}))
            return
        answer = self._waiting.get(message["id"])
        if answer is None or answer.done():
            return
        if "error" in message:
            answer.set_exception(CommandFailed(message["error"]["message"]))
        else:
            answer.set_result(message["result"])


def _parsed(message: bytes) -> Json:
    try:
        return cast(Json, orjson.loads(message))
    except orjson.JSONDecodeError:
        # A page's text may hold half of a surrogate pair, which only `json` reads.
        text = json.dumps(json.loads(message.decode(errors="replace")), ensure_ascii=False)
        return cast(Json, json.loads(text.encode(errors="replace")))
