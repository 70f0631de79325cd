"""A tab as the browser shows it: its pixels, its mouse and its keyboard."""

from base64 import b64decode

from practonaut.runtime.browser.devices import INPUT_SETUP, SCREEN, Keyboard, Mouse
from practonaut.runtime.browser.devtools import Command, DevTools, Json
from practonaut.services.engine.kinds.diagram.tab import Tab

_SETUP: list[Command] = [
    *INPUT_SETUP,
    ("Emulation.setDeviceMetricsOverride", SCREEN),
    ("Emulation.setScrollbarsHidden", {"hidden": True}),
]
_NEXT_FRAME = {"expression": "new Promise(requestAnimationFrame)", "awaitPromise": True}


class Screen:
    """Drives a tab through its DevTools session, and tells it when its page has gone."""

    def __init__(self, tab: Tab, devtools: DevTools, session: str) -> None:
        self.tab = tab
        self.mouse = Mouse(self)
        self.keyboard = Keyboard(self)
        self._devtools = devtools
        self._session = session
        devtools.listeners[session] = self._on_event

    async def load(self, url: str, *, takes_input: bool) -> None:
        await self.send_all(
            [*(_SETUP if takes_input else ()), ("Runtime.runIfWaitingForDebugger", {})]
        )
        await self.send_all([("Page.navigate", {"url": url})])

    async def screenshot(self) -> bytes:
        shot = await self.send_all([("Page.captureScreenshot", {"optimizeForSpeed": True})])
        return b64decode(shot["data"])

    async def send_all(self, commands: list[Command]) -> Json:
        return await self.tab.wait_for(self._devtools.send_all(commands, self._session))

    async def next_frame(self) -> None:
        await self.send_all([("Runtime.evaluate", _NEXT_FRAME)])

    def _on_event(self, method: str, event: Json) -> None:
        match method:
            case "Input.dragIntercepted":
                self.mouse.dragged = event["data"]
            case "Page.javascriptDialogOpening":
                self._devtools.post("Page.handleJavaScriptDialog", self._session, accept=False)
            case "Inspector.targetCrashed" | "Target.detachedFromTarget":
                self.tab.mark_lost()
