"""Tells when a tab's network is quiet, leaving out what a page does without end."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from practonaut.kinds.web.browser.patience import stretched
from practonaut.runtime.browser.devtools import Json

DOCUMENT_SECONDS = 20
_WRITE_SECONDS = 10
_READ_SECONDS = 5
_BODY_SECONDS = 2
_NO_CONTENT = 204
# For what may never come, but usually follows at once: a stream's end, a WebSocket's answer.
_SOON_SECONDS = 0.25
# For the request of a navigation that has been asked for. Only a busy machine takes this long.
_NAVIGATION_SECONDS = 3
# An address that one input has a page fetch more often than this is being polled.
_MOST_REPEATS = 5
_UNAWAITED = ("EventSource", "Media", "Ping", "Prefetch", "WebSocket", "CSPViolationReport")
_FROM_SCRIPTS = ("Fetch", "XHR")


@dataclass
class _Awaited:
    until: float
    # Without its query. It is empty if the request has been answered, or this is none.
    address: str = ""
    loader: str = ""
    # Of a reply's body, if its length is known.
    bytes_left: int | None = None


class Traffic:
    """A tab's requests under way, from the browser's events."""

    def __init__(self) -> None:
        # Grows with each event that may have given the page more to do.
        self.events = 0
        self._awaited: dict[str, _Awaited] = {}
        # Addresses that are polled, or that keep a request waiting for news.
        self._endless: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._changed = asyncio.Event()

    def begin_step(self) -> None:
        self._repeats.clear()

    def expect(self, what: str, seconds: float = _SOON_SECONDS) -> None:
        self._awaited[what] = _Awaited(time.monotonic() + stretched(seconds))
        self.events += 1

    def expect_navigation(self) -> None:
        self.expect("navigation", _NAVIGATION_SECONDS)

    def arrived(self, what: str) -> None:
        if self._awaited.pop(what, None):
            self.events += 1
            self._changed.set()

    def forget(self, but_loader: str | None = None) -> None:
        """Nothing more is heard of the requests of a document that has gone."""
        self._awaited = {id: one for id, one in self._awaited.items() if one.loader == but_loader}
        self.events += 1
        self._changed.set()

    def on_event(self, method: str, event: Json) -> None:
        match method:
            case "Network.requestWillBeSent":
                self._on_request(event)
            case "Network.responseReceived" if event["type"] in _FROM_SCRIPTS:
                self._on_reply(event["requestId"], event["response"])
            case "Network.dataReceived":
                self._on_data(event["requestId"], event["dataLength"])
            case "Network.loadingFinished" | "Network.loadingFailed":
                self.arrived(event["requestId"])
            case "Network.webSocketFrameSent":
                self.expect(event["requestId"])
            case "Network.webSocketFrameReceived":
                self.arrived(event["requestId"])

    async def quiet(self, deadline: float) -> bool:
        """Waits until nothing is under way. Returns False if it gave up on a request."""
        is_complete = True
        while self._awaited:
            now = time.monotonic()
            id, first = min(self._awaited.items(), key=lambda item: item[1].until)
            if now >= deadline:
                self._awaited.clear()
                return False
            if first.until <= now:
                del self._awaited[id]
                if first.address:
                    self._endless.add(first.address)
                    is_complete = False
                continue
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(first.until, deadline) - now):
                    await self._changed.wait()
        return is_complete

    def _on_reply(self, id: str, response: Json) -> None:
        """The browser never says that a request has finished if the page does not read its body."""
        if id not in self._awaited:
            return
        headers = {name.lower(): value for name, value in response["headers"].items()}
        length = "0" if response["status"] == _NO_CONTENT else headers.get("content-length", "")
        if length.isdecimal():
            self.expect(id, _BODY_SECONDS)
            self._awaited[id].bytes_left = int(length)
            self._on_data(id, 0)
        else:
            self.expect(id)
        self._changed.set()

    def _on_data(self, id: str, size: int) -> None:
        awaited = self._awaited.get(id)
        if awaited and awaited.bytes_left is not None:
            awaited.bytes_left -= size
            if awaited.bytes_left > 0:
                return
            if size:
                # A page that reads the body gets it only with the request's end.
                self.expect(id)
                self._changed.set()
            else:
                self.arrived(id)

    def _on_request(self, event: Json) -> None:
        request = event["request"]
        kind = event.get("type")
        address = f"{request['method']} {request['url'].partition('?')[0]}"
        if kind == "Document":
            self.arrived("navigation")
            seconds = DOCUMENT_SECONDS
        # A worker's script has no loader, and its end is told only to the worker.
        elif kind in _UNAWAITED or not event["loaderId"] or address in self._endless:
            return
        elif kind in ("Script", "Stylesheet"):
            seconds = DOCUMENT_SECONDS
        else:
            seconds = _READ_SECONDS if request["method"] == "GET" else _WRITE_SECONDS
        if kind in _FROM_SCRIPTS and request["method"] == "GET":
            self._repeats[address] += 1
            if self._repeats[address] > _MOST_REPEATS:
                return
        until = time.monotonic() + stretched(seconds)
        self._awaited[event["requestId"]] = _Awaited(until, address, event["loaderId"])
        self.events += 1
