"""Launches the browser. It is driven over a private socket, with no port."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from practonaut.base.errors import Unavailable
from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.runtime.browser import HOW_TO_GET_ONE, find_browser
from practonaut.runtime.browser.devtools import (
    BROWSER,
    CommandFailed,
    DevTools,
    Json,
    Listener,
    PageLost,
)

# A page or a browser that does not answer for this long is taken to be frozen.
FROZEN_SECONDS = 30
# Chromium takes commands on descriptor 3, and answers on 4.
_WITH_SOCKET = 'exec "$0" "$@" 3<&0 4<&0 </dev/null'
_DISABLED_FEATURES = (
    # Each would make a navigation slower, or drop the input that follows it.
    "BackForwardCache,PaintHolding,RenderDocument",
    # All frames of a tab then share a process, and no two tabs that are not related do.
    "IsolateSandboxedIframes,ProcessPerSiteUpToMainFrameThreshold",
    # A frame of another site then stores where a tab on its origin can read and restore it.
    "ThirdPartyStoragePartitioning",
    "SpareRendererForSitePerProcess,HttpsUpgrades,Translate,MediaRouter,OptimizationHints",
)
_ARGUMENTS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    # No name resolves and no UDP is sent, so nothing gets past the proxy of a web app's context.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-breakpad",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    # A page looks and behaves the same on every machine, and has a mouse.
    f"--window-size={SCREEN_WIDTH},{SCREEN_HEIGHT}",
    "--lang=en-US",
    "--accept-lang=en-US",
    "--font-render-hinting=none",
    "--force-color-profile=srgb",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,"
    "availablePointerTypes=4,selectionClipboardBufferAvailable=false",
    # Nothing is animated or put off, so that a page settles soon.
    "--force-prefers-reduced-motion",
    "--disable-smooth-scrolling",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--allow-pre-commit-input",
    # Fewer processes, and less memory.
    "--disable-gpu",
    "--in-process-gpu",
    "--disable-dev-shm-usage",
    "--disable-site-isolation-trials",
    "--js-flags=--max-semi-space-size=4 --heap-growing-percent=30",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
)


class Browser:
    """One Chromium process, which any number of sessions share."""

    def __init__(self, devtools: DevTools, process: subprocess.Popen[bytes]) -> None:
        self.devtools = devtools
        self.pid = process.pid
        # Who is told of a context's new tabs, by the context's id.
        self.contexts: dict[str, Listener] = {}
        self._process = process
        devtools.listeners[BROWSER] = self._on_event

    @property
    def alive(self) -> bool:
        return not self.devtools.closed.is_set()

    async def send(self, method: str, /, **params: object) -> Json:
        """A command to the browser itself. If that is frozen, it is ended."""
        try:
            return await asyncio.wait_for(self.devtools.send(method, **params), FROZEN_SECONDS)
        except TimeoutError:
            self.kill()
            raise PageLost from None

    async def new_context(self, **options: object) -> str:
        """The id of one that shares no storage with any other, and saves no download."""
        created = await self.send("Target.createBrowserContext", **options)
        id: str = created["browserContextId"]
        await self.send("Browser.setDownloadBehavior", behavior="deny", browserContextId=id)
        return id

    async def close_context(self, id: str) -> None:
        self.contexts.pop(id, None)
        with suppress(PageLost, CommandFailed):
            await self.send("Target.disposeBrowserContext", browserContextId=id)

    def kill(self) -> None:
        """It holds nothing worth a graceful end, and a frozen one would never exit."""
        if self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._process.wait()

    def _on_event(self, method: str, event: Json) -> None:
        if method == "Target.attachedToTarget":
            if listener := self.contexts.get(event["targetInfo"].get("browserContextId")):
                listener(method, event)
        elif method == "Target.detachedFromTarget" and (
            listener := self.devtools.listeners.pop(event["sessionId"], None)
        ):
            listener(method, event)


@asynccontextmanager
async def running_browser(
    executable: str | Path | None = None, scratch: Path | None = None
) -> AsyncIterator[Browser]:
    """Launches the browser, which also ends if this process is killed.

    By default it finds one. `scratch` is a folder for it alone, which is deleted at the end.
    """
    executable = executable or find_browser()
    if executable is None:
        raise Unavailable(f"There is no browser. {HOW_TO_GET_ONE}")
    folder = scratch or Path(tempfile.mkdtemp(prefix="practonaut-browser-"))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700, parents=True)
    try:
        browser = await _launch(str(executable), folder)
        try:
            yield browser
        finally:
            browser.kill()
            await browser.devtools.closed.wait()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


async def _launch(executable: str, folder: Path) -> Browser:
    log = folder / "browser.log"
    # Chromium's sandbox needs a user other than root, and a kernel that lets it make namespaces.
    # Root tries twice too, since a browser may crash as it starts.
    for sandbox in (["--no-sandbox"] if os.geteuid() == 0 else [], ["--no-sandbox"]):
        command = [executable, *_ARGUMENTS, *sandbox, f"--user-data-dir={folder / 'profile'}"]
        browser = await _start(command, log)
        try:
            await browser.send(
                "Target.setAutoAttach",
                autoAttach=True,
                waitForDebuggerOnStart=True,
                flatten=True,
                filter=[{"type": "page"}],
            )
        except PageLost:
            browser.kill()
        else:
            return browser
    cause = log.read_text(errors="replace").strip().rpartition("\n")[2]
    raise Unavailable(f"The browser {executable} does not start: {cause}. Run `practonaut setup`.")


async def _start(command: list[str], log: Path) -> Browser:
    ours, theirs = socket.socketpair()
    with theirs, log.open("wb") as output:
        process = subprocess.Popen(
            ["/bin/sh", "-c", _WITH_SOCKET, *command],
            stdin=theirs.fileno(),
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    _, devtools = await asyncio.get_running_loop().create_unix_connection(DevTools, sock=ours)
    return Browser(devtools, process)
