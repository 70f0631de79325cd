"""One session's page: what the rest of the product reads, acts on and wipes."""

from base64 import b64decode
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from practonaut.base.errors import Outage, Refusal
from practonaut.kinds.web.actions import Ref, params_of
from practonaut.kinds.web.apps.manifest import PAGE_HOST, Manifest
from practonaut.kinds.web.browser import pointing, viewing
from practonaut.kinds.web.browser.context import Context, SavedState
from practonaut.kinds.web.browser.hovering import Hovering
from practonaut.kinds.web.browser.late_timers import run_late_timers
from practonaut.kinds.web.browser.meanings import Interpreter
from practonaut.kinds.web.browser.performing import Performer
from practonaut.kinds.web.browser.proxy import Site
from practonaut.kinds.web.browser.reading import Control, Reading
from practonaut.kinds.web.browser.shared_address import SharedAddress
from practonaut.kinds.web.browser.shortcuts import use_devices
from practonaut.kinds.web.browser.tab import Hung, Interrupted
from practonaut.kinds.web.browser.window import Window
from practonaut.kinds.web.browser.words import Notices, refusal, say
from practonaut.kinds.web.rows.model import BrowserStorage
from practonaut.runtime.browser.chromium import Browser
from practonaut.runtime.browser.devtools import CommandFailed, PageLost
from practonaut.v1.input_pb2 import Input
from practonaut.v1.web_pb2 import Location, PageView, WebAction, WebStep

__all__ = ["AppPage", "PageLost", "SavedState"]


# What keeps a page from answering a command.
_NO_ANSWER = (Interrupted, Hung, CommandFailed)
_SCREENSHOT_TRIES = 3


class AppPage:
    """Call one method at a time. Each returns within a bounded time, whatever the page does.

    A tab that hangs or crashes is mended here, with a notice. `PageLost` means the browser ended.
    """

    window: Window

    def __init__(self, browser: Browser, manifest: Manifest | None) -> None:
        self._browser = browser
        self._manifest = manifest
        self._notices = Notices()
        self._shared: SharedAddress | None = None
        self._has_left = False
        self._hovering = Hovering()
        # Of the view before.
        self._lines_seen: list[str] = []
        self._url_seen = ""

    @classmethod
    async def open(
        cls,
        browser: Browser,
        manifest: Manifest,
        sockets: Mapping[str, Path],
        saved_state: SavedState | None = None,
        path: str | None = None,
    ) -> Self:
        """A new context, settled on `path` or the manifest's page."""
        page = cls(browser, manifest)
        await page._open(_site_of(manifest, sockets), saved_state, path or manifest.page)
        return page

    @classmethod
    async def visit(cls, browser: Browser, url: str) -> Self:
        """A page at an address that `share` gave, as an agent's own browser would have."""
        parts = urlsplit(url)
        site = Site(f"http://{parts.netloc}", {parts.netloc: ("127.0.0.1", parts.port or 80)})
        page = cls(browser, None)
        await page._open(site, None, parts.path)
        return page

    @property
    def url(self) -> str:
        """The current path, with its query and fragment."""
        return self.window.path_of(self._context.current.url)

    @property
    def blocked(self) -> list[str]:
        """The origins outside the app that the page asked for."""
        return self._context.proxy.blocked

    @property
    def breakdown(self) -> str:
        """How the page last hung, crashed or got no answer in this session, if it has."""
        return self._notices.breakdown

    async def view(self, whole: bool = False, *, remember: bool = True) -> PageView:
        """The page as text, or what changed since the view before, with the notices since.

        Without `remember`, it is for an onlooker, and the agent's next view is not affected.
        """
        reading = await self.window.read("now" if whole else "changed")
        lines = viewing.lines_of(reading, self.window.origin)
        shown = lines
        # A dialog is always shown whole, and the page behind it is remembered.
        if remember and not self.window.dialog:
            if self._lines_seen and not whole:
                is_same_page = self.url == self._url_seen
                shown = viewing.changes(self._lines_seen, lines, is_same_page=is_same_page)
            self._lines_seen = lines
            self._url_seen = self.url
        notices = self._notices.take() if remember else []
        notices += self._standing_notices(reading)
        page = "\n".join(shown)
        return PageView(url=self.url, page=page, is_change=shown != lines, notices=notices)

    async def controls(self) -> list[Control]:
        """Those of the current page. A link's `href` is a path, or empty if it leaves the app."""
        found = (await self.window.read("changed")).controls
        paths = (self.window.path_of(control.href) for control in found)
        return [
            replace(control, href=path if path.startswith("/") else "")
            for control, path in zip(found, paths, strict=True)
        ]

    async def act(self, action: WebAction) -> WebStep:
        """Returns once the page has settled. After a `Refusal`, the page is as it was."""
        params = params_of(action)
        async with self._step(WebStep(action=action)) as step:
            await Performer(self.window, step).perform(params)
        return step

    async def send(self, input: Input) -> WebStep:
        """Mouse or keyboard input, as `act`."""
        async with self._step(WebStep(input=input), settle=not _is_hurried(input)) as step:
            # The wheel scrolls only what is drawn.
            self.window.tab.draw(whole=True)
            interpreter = Interpreter(self.window, step)
            with suppress(CommandFailed, Refusal):
                await interpreter.before(self._hovering)
            await use_devices(self.window, input)
        await interpreter.after()
        return step

    async def move_mouse(self, x: float, y: float) -> str:
        """For a person, between their inputs. Returns the CSS cursor there."""
        with suppress(Refusal, *_NO_ANSWER):
            return await self._hovering.move(self.window, x, y)
        return ""

    def put_on_clipboard(self, text: str) -> None:
        """If the page has copied that very text, its formatting stays with it."""
        clipboard = self._context.clipboard
        if clipboard.get("text/plain") != text:
            clipboard.clear()
            clipboard["text/plain"] = text

    async def screenshot(self) -> bytes:
        """A PNG of 1280 x 720."""
        for _ in range(_SCREENSHOT_TRIES):
            await self.window.read("changed")
            self.window.tab.draw(whole=True)
            with suppress(*_NO_ANSWER):
                shot = await self.window.tab.send("Page.captureScreenshot", optimizeForSpeed=True)
                if not self.window.dialog:
                    self.window.picture = shot["data"]
                return b64decode(shot["data"])
        raise Outage(say("refusal.unreadable"))

    async def locate(self, ref: Ref, action: str = "click") -> Location:
        """Where the element is that this action would take the ref for. It changes nothing."""
        try:
            finder, control = await self.window.find(ref, action)
            return await pointing.locate(finder.reading, control)
        except _NO_ANSWER:
            raise refusal("unreadable") from None

    async def has(self, ref: Ref, action: str) -> bool:
        """Whether this action would find its element now. Not even a target is waited for."""
        try:
            await (await self.window.finder()).find(ref, action)
        except (Refusal, *_NO_ANSWER):
            return False
        return True

    async def run_late_timers(self) -> bool:
        """Waits for the timers that may yet save an input. Returns whether any has run."""
        return await run_late_timers(self.window)

    async def storage(self) -> BrowserStorage:
        """localStorage and IndexedDB. The names on a further origin start with its host."""
        storage = await self._from_origin("readStorage", self.window.origin)
        for origin, other in (await self._from_other_origins("readStorage")).items():
            host = urlsplit(origin).netloc.removesuffix(f".{PAGE_HOST}")
            for kind, named in other.items():
                storage[kind] |= {f"{host}:{name}": value for name, value in named.items()}
        return storage

    async def saved_state(self) -> SavedState:
        return {
            "cookies": await self._context.cookies(),
            **await self._from_origin("saveStorage", self.window.origin),
            "origins": await self._from_other_origins("saveStorage"),
        }

    async def share(self, address: str | None = None) -> str:
        """A secret address on loopback at which any client is logged in: a new one, or this."""
        if self._shared is None:
            site = self._context.proxy.site
            page = self._manifest.page if self._manifest else "/"
            shared = SharedAddress(site, page, await self.saved_state())
            await shared.start(address)
            self._shared = shared
        return self._shared.url

    async def unshare(self) -> bool:
        """Ends that address. Returns whether its requests had all been answered."""
        shared = self._shared
        self._shared = None
        return await shared.close() if shared else True

    async def leave(self) -> bool:
        """Leaves the app, for a `wipe`. Returns whether its servers are done with all requests."""
        if not self._has_left:
            self._has_left = True
            await self._go_blank()
        return all([await self.unshare(), await self._context.proxy.end_requests()])

    async def wipe(
        self,
        sockets: Mapping[str, Path],
        saved_state: SavedState | None = None,
        path: str | None = None,
    ) -> None:
        """Makes this as good as a newly opened page, on other servers of the same app."""
        assert self._manifest
        site = _site_of(self._manifest, sockets)
        path = path or self._manifest.page
        if not self._has_left:
            await self.leave()
        self._has_left = False
        # Only the data of the app's first origin can be cleared for certain.
        if not self._context.proxy.left_origin:
            with suppress(*_NO_ANSWER):
                await self._context.clear(site)
                await self._begin(saved_state, path)
                return
        await self._context.close()
        await self._open(site, saved_state, path)

    async def close(self) -> None:
        await self.unshare()
        await self._context.close()

    async def _open(self, site: Site, saved_state: SavedState | None, path: str) -> None:
        try:
            self._context = await Context.open(self._browser, site, self._notices)
            try:
                await self._begin(saved_state, path)
            except BaseException:
                await self._context.close()
                raise
        except _NO_ANSWER as error:
            raise Outage(say("page.not_opened", cause=repr(error))) from error

    async def _begin(self, saved_state: SavedState | None, path: str) -> None:
        self._notices.take()
        self._notices.breakdown = ""
        self._lines_seen = []
        self._hovering = Hovering()
        self.window = Window(self._context, self._notices)
        await self._context.restore(saved_state or {})
        try:
            self.window.goto(path)
        except Refusal:
            # The page that a fork or a recovery goes back to may have been outside the app.
            self.window.goto(self._manifest.page if self._manifest else "/")
        await self.window.read("settled")
        # No agent is to blame for a start that is broken.
        is_start = self._manifest and path == self._manifest.page
        if is_start and self._notices.breakdown:
            raise Outage(say("page.no_start", cause=" ".join(self._notices.take())))
        with suppress(*_NO_ANSWER):
            await self._context.current.send("Page.resetNavigationHistory")

    async def _go_blank(self) -> None:
        context = self._context
        # Nothing that the page sends as it goes reaches a server.
        context.proxy.pause()
        self.window.mirror.stop()
        self.window.dismiss_dialog()
        for tab in context.tabs[1:]:
            tab.close()
        try:
            # Or the page could write to its storage as it goes, or refuse to go.
            await context.current.send("Emulation.setScriptExecutionDisabled", value=True)
            await context.go_blank(context.current)
            await context.current.send("Emulation.setScriptExecutionDisabled", value=False)
        except _NO_ANSWER:
            context.current.close()

    @asynccontextmanager
    async def _step(self, step: WebStep, *, settle: bool = True) -> AsyncIterator[WebStep]:
        await self.window.read("changed")
        self.window.tab.traffic.begin_step()
        try:
            yield step
        except (Interrupted, CommandFailed):
            # The input opened a dialog, closed its tab or led to another page.
            pass
        except Hung:
            await self.window.recover()
        finally:
            for tab in self._context.tabs:
                tab.keyboard.held.clear()
        self._hovering = Hovering()
        await self.window.read("settled" if settle else "now")
        step.url = self.url

    async def _from_other_origins(self, function: str) -> dict[str, dict[str, Any]]:
        origins = sorted(self._context.proxy.other_origins)
        return {origin: await self._from_origin(function, origin) for origin in origins}

    async def _from_origin(self, function: str, origin: str) -> dict[str, Any]:
        """Calls our script on an origin, in a tab of its own if the current one cannot."""
        tab = self._context.current
        if tab.url.startswith(f"{origin}/") and not tab.has_failed_to_load:
            with suppress(*_NO_ANSWER):
                return dict(await tab.call(function))
        try:
            async with self._context.blank_tab(origin) as blank:
                return dict(await blank.call(function))
        except _NO_ANSWER as error:
            raise Outage(say("page.no_storage", cause=repr(error))) from error

    def _standing_notices(self, reading: Reading) -> list[str]:
        """What holds as long as the page stays as it is."""
        window = self.window
        tabs = self._context.tabs
        current = self._context.current
        notices = []
        if window.dialog:
            notices.append(
                say("notice.file_dialog" if window.dialog.kind == "file" else "notice.dialog")
            )
        if len(tabs) > 1:
            paths = ", ".join(window.path_of(tab.url) for tab in tabs)
            number = tabs.index(current) + 1
            notices.append(say("notice.tabs", number=number, count=len(tabs), paths=paths))
        if any(current.url.startswith(f"{origin}/") for origin in self.blocked):
            notices.append(say("notice.blocked", address=current.url))
        elif current.has_failed_to_load:
            notices.append(say("notice.not_loaded"))
        if reading.is_cut:
            notices.append(say("notice.cut"))
        return notices


def _is_hurried(input: Input) -> bool:
    """A person types and scrolls on without waiting for the page."""
    is_editing = input.key in ("Backspace", "Delete") or input.key.startswith("Arrow")
    return input.live and (is_editing or input.WhichOneof("kind") in ("type", "scroll"))


def _site_of(manifest: Manifest, sockets: Mapping[str, Path]) -> Site:
    servers = {host: sockets[server] for host, server in manifest.hosts.items()}
    return Site(f"http://{PAGE_HOST}", servers, manifest.allowed_hosts, manifest.login.headers)
