"""One tab of the browser: commands to it, calls of our script in it, and its events."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import orjson

from practonaut.kinds.web.browser.clipboard import PastingKeyboard
from practonaut.kinds.web.browser.patience import stretched
from practonaut.kinds.web.browser.traffic import DOCUMENT_SECONDS, Traffic
from practonaut.kinds.web.browser.words import Notices
from practonaut.runtime.browser.devices import INPUT_SETUP, SCREEN, Mouse
from practonaut.runtime.browser.devtools import Command, CommandFailed, DevTools, Json

HUNG_SECONDS = 15
# However much a page goes on doing, it is read after this long.
_SETTLE_SECONDS = 25
_MOST_ROUNDS = 12
_LOAD_SECONDS = 1
_REVIVAL_SECONDS = 3
_REFUSAL = "refusal:"
_CORNER = {"x": 0, "y": 0, "width": 8, "height": 8, "scale": 1}


class Interrupted(Exception):
    """A dialog opened, or the tab closed or crashed, so the page cannot answer."""


class Hung(Exception):
    """The page did not answer in time."""


class PageRefusal(Exception):
    """Our script would not do something. `key` is that of a refusal in `en.toml`."""

    def __init__(self, key: str, detail: str) -> None:
        super().__init__(key, detail)
        self.key = key
        self.detail = detail


@cache
def _script() -> str:
    return (Path(__file__).parent / "dist" / "main.js").read_text()


class Tab:
    """`on_event` is told of each event after the tab has handled it."""

    def __init__(
        self,
        devtools: DevTools,
        attached: Json,
        notices: Notices,
        on_event: Callable[["Tab", str, Json], None],
    ) -> None:
        # Also the id of its main frame.
        self.id: str = attached["targetInfo"]["targetId"]
        self.url = ""
        self.has_failed_to_load = False
        self.is_closed = False
        self.has_crashed = False
        # The event of an open confirm or prompt dialog, and of an open file dialog.
        self.dialog: Json | None = None
        self.file_dialog: Json | None = None
        self.traffic = Traffic()
        self.mouse = Mouse(self)
        self.keyboard = PastingKeyboard(self, partial(self.call, "paste"))
        self._devtools = devtools
        self._session: str = attached["sessionId"]
        self._notices = notices
        self._tell = on_event
        self._pending: set[asyncio.Future[Json]] = set()
        self.is_navigating = False
        self._has_committed = asyncio.Event()
        self._is_drawn_whole: bool | None = None
        devtools.listeners[self._session] = self._on_event
        self._set_up()

    def post(self, method: str, /, **params: Any) -> None:
        self._devtools.post(method, self._session, **params)

    async def send(self, method: str, /, **params: Any) -> Json:
        return await self.send_all([(method, params)])

    async def send_all(self, commands: list[Command]) -> Json:
        if self.dialog or self.is_closed or self.has_crashed:
            raise Interrupted
        answer = self._devtools.send_all(commands, self._session)
        self._pending.add(answer)
        try:
            async with asyncio.timeout(stretched(HUNG_SECONDS)):
                return await answer
        except TimeoutError:
            raise Hung from None
        finally:
            self._pending.discard(answer)

    async def call(self, function: str, *arguments: object, frame: str = "") -> Any:
        """Calls a function of `page/main.ts`, in the main frame or through a frame's document."""
        return (await self._call(function, arguments, frame, by_value=True)).get("value")

    async def next_frame(self) -> None:
        await self.call("nextFrame")

    async def handle_of(self, id: str, frame: str = "") -> str:
        """The browser's handle for an element that our script has named."""
        return str((await self._call("elementOf", [id], frame, by_value=False))["objectId"])

    async def handle_of_node(self, node: int) -> str:
        return str((await self.send("DOM.resolveNode", backendNodeId=node))["object"]["objectId"])

    def navigate(self, url: str) -> None:
        """Only starts it. `settle` waits for it."""
        self.traffic.expect("navigation", DOCUMENT_SECONDS)
        answer = self._devtools.send("Page.navigate", self._session, url=url)
        answer.add_done_callback(self._on_navigated)

    async def load(self, url: str) -> None:
        """Opens a page of our own, and waits only until our script is in it."""
        self._has_committed.clear()
        answer = await self.send("Page.navigate", url=url)
        if answer.get("errorText"):
            raise CommandFailed(answer["errorText"])
        try:
            await asyncio.wait_for(self._has_committed.wait(), stretched(HUNG_SECONDS))
        except TimeoutError:
            raise Hung from None

    async def settle(self, function: str, *arguments: object) -> Any:
        """Calls a function that waits in the page, until the network was quiet all the while."""
        deadline = time.monotonic() + stretched(_SETTLE_SECONDS)
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            await self._wait_for_network(deadline)
            events = self.traffic.events
            try:
                result = await self.call(function, *arguments)
            except CommandFailed:
                # Most often the document was replaced meanwhile.
                if rounds_left:
                    continue
                raise
            if self.traffic.events == events:
                return result
            if time.monotonic() > deadline:
                break
        self._notices.add("busy")
        return result

    async def revive(self) -> bool:
        """Stops what keeps the page from answering. Returns whether it answers now."""
        self.post("Page.stopLoading")
        self.post("Runtime.terminateExecution")
        with suppress(TimeoutError, Interrupted):
            async with asyncio.timeout(stretched(_REVIVAL_SECONDS)):
                # With no script running, it is this one that gets stopped.
                with suppress(CommandFailed):
                    await self.send("Runtime.evaluate", expression="0")
                return True
        return False

    def answer_dialog(self, accept: bool, text: str) -> None:
        self.dialog = None
        self.post("Page.handleJavaScriptDialog", accept=accept, promptText=text)

    def draw(self, *, whole: bool) -> None:
        """While nobody needs a picture, only a corner is drawn. The page cannot tell."""
        if whole == self._is_drawn_whole:
            return
        self._is_drawn_whole = whole
        part = {} if whole else {"viewport": _CORNER}
        self.post("Emulation.setDeviceMetricsOverride", **SCREEN, **part)

    def reset(self) -> None:
        """Forgets the mouse, the need for pictures, and which requests never ended."""
        self.traffic = Traffic()
        self.mouse = Mouse(self)
        self.draw(whole=False)
        self.post("Input.dispatchMouseEvent", type="mouseMoved", x=-1, y=-1)

    def close(self) -> None:
        self._devtools.post("Target.closeTarget", targetId=self.id)
        self._on_event("Target.detachedFromTarget", {})

    async def _call(self, function: str, arguments: object, frame: str, *, by_value: bool) -> Json:
        call = f"__practonaut.{function}(...{orjson.dumps(arguments).decode()})"
        options = {"awaitPromise": True, "returnByValue": by_value}
        if frame:
            wrapped = f"function () {{ return {call} }}"
            answer = await self.send(
                "Runtime.callFunctionOn", objectId=frame, functionDeclaration=wrapped, **options
            )
        else:
            answer = await self.send("Runtime.evaluate", expression=call, **options)
        if failure := answer.get("exceptionDetails"):
            thrown = failure.get("exception", {})
            text = str(thrown.get("description") or thrown.get("value"))
            if text.startswith(_REFUSAL):
                key, _, detail = text.removeprefix(_REFUSAL).partition(":")
                raise PageRefusal(key, detail)
            raise CommandFailed(text)
        return dict(answer["result"])

    def _set_up(self) -> None:
        for method, params in INPUT_SETUP:
            self.post(method, **params)
        # Without buffers, the browser keeps no copy of each reply for us.
        self.post(
            "Network.enable", maxTotalBufferSize=0, maxResourceBufferSize=0, maxPostDataSize=1
        )
        self.post("Page.addScriptToEvaluateOnNewDocument", source=_script(), runImmediately=True)
        self.draw(whole=False)
        self.post("Runtime.runIfWaitingForDebugger")

    async def _wait_for_network(self, deadline: float) -> None:
        is_complete = await self.traffic.quiet(deadline)
        if self.is_navigating and not is_complete:
            self.post("Page.stopLoading")
            self._notices.add("no_answer", seconds=DOCUMENT_SECONDS)
        elif not is_complete:
            self._notices.add("busy")

    def _on_navigated(self, answer: asyncio.Future[Json]) -> None:
        answer.exception()
        self.traffic.arrived("navigation")

    def _interrupt(self) -> None:
        self.traffic.forget()
        for answer in self._pending:
            if not answer.done():
                answer.set_exception(Interrupted())

    def _on_event(self, method: str, event: Json) -> None:
        if method.startswith("Network."):
            self.traffic.on_event(method, event)
            if event.get("type") == "Document" and event.get("frameId") == self.id:
                self._on_document(method, event)
            return
        match method:
            case "Page.javascriptDialogOpening":
                self._on_dialog(event)
            case "Page.javascriptDialogClosed":
                self.dialog = None
            case "Page.fileChooserOpened":
                self.file_dialog = event
            case "Input.dragIntercepted":
                self.mouse.dragged = event["data"]
            case "Inspector.targetCrashed":
                self.has_crashed = True
                self._interrupt()
            case "Target.detachedFromTarget":
                self.is_closed = True
                self._interrupt()
            case _:
                self._on_navigation(method, event)
        self._tell(self, method, event)

    def _on_document(self, method: str, event: Json) -> None:
        self.is_navigating = method == "Network.requestWillBeSent"
        status = event.get("response", {}).get("status", 0)
        if status >= 400:
            self._notices.add("status", status=status)

    def _on_navigation(self, method: str, event: Json) -> None:
        match method:
            case "Page.windowOpen" | "Page.frameRequestedNavigation":
                if event["url"].startswith("http"):
                    self.traffic.expect_navigation()
            case "Page.navigatedWithinDocument":
                self.traffic.arrived("navigation")
                if event["frameId"] == self.id:
                    self.url = event["url"]
            case "Page.frameNavigated" if event["frame"]["id"] == self.id:
                frame = event["frame"]
                self.has_failed_to_load = "unreachableUrl" in frame
                self.url = frame.get("unreachableUrl") or frame["url"] + frame.get(
                    "urlFragment", ""
                )
                self.file_dialog = None
                self.is_navigating = False
                self._has_committed.set()
                self.traffic.forget(but_loader=frame["loaderId"])
                # Or the page would be read between two of its requests, and then again.
                self.traffic.expect("load", _LOAD_SECONDS)
            case "Page.frameStoppedLoading" if event["frameId"] == self.id:
                self.traffic.arrived("load")
            case "Page.downloadWillBegin":
                self._notices.add("download", name=event["suggestedFilename"])
                self.traffic.arrived("navigation")

    def _on_dialog(self, event: Json) -> None:
        if event["type"] in ("confirm", "prompt"):
            self.dialog = event
            self._interrupt()
            return
        # These two have only one useful answer.
        self.answer_dialog(True, "")
        if event["type"] == "alert":
            self._notices.add("alert", message=event["message"])
        else:
            self._notices.add("unsaved")
