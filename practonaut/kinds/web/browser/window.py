"""What an agent has before it: the current tab or a dialog over it, settled and read."""

import asyncio
import mimetypes
import time
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from practonaut.base.errors import Refusal
from practonaut.kinds.web.actions import Ref, Target
from practonaut.kinds.web.browser import reading
from practonaut.kinds.web.browser.context import Context
from practonaut.kinds.web.browser.dialogs import Answer, Kind, OpenDialog
from practonaut.kinds.web.browser.finding import Finder
from practonaut.kinds.web.browser.mirror import Mirror
from practonaut.kinds.web.browser.patience import stretched
from practonaut.kinds.web.browser.proxy import BLANK_PATH
from practonaut.kinds.web.browser.reading import Control, Frame, Reading, When
from practonaut.kinds.web.browser.refs import Refs
from practonaut.kinds.web.browser.tab import HUNG_SECONDS, Hung, Interrupted, Tab
from practonaut.kinds.web.browser.words import Notices, refusal
from practonaut.runtime.browser.devtools import CommandFailed, Json

# Each turn follows one surprise, such as a new tab, a dialog or a crash.
_MOST_TURNS = 8
_TARGET_SECONDS = 3
POLL_SECONDS = 0.05


def file_of(name: str, content: bytes) -> Json:
    """As our script takes it."""
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return {"name": name, "type": kind, "base64": b64encode(content).decode()}


class Window:
    """It lasts for one session, while its context may go on to serve another."""

    def __init__(self, context: Context, notices: Notices) -> None:
        self.context = context
        self.notices = notices
        self.dialog: OpenDialog | None = None
        # The latest picture of the page in base64, to be shown behind a dialog.
        self.picture = ""
        self.mirror = Mirror(self)
        context.on_event = self.mirror.on_event
        self._refs = Refs()
        self._reading = Reading(context.current)
        self._hangs = 0

    @property
    def tab(self) -> Tab:
        """The one that takes input."""
        return self.dialog.tab if self.dialog else self.context.current

    @property
    def origin(self) -> str:
        return self.context.proxy.site.origin

    @property
    def frames(self) -> list[Frame]:
        """Those of other origins, as last read."""
        return self._reading.frames

    def path_of(self, url: str) -> str:
        """Outside the app's first origin, it is the whole address."""
        return url.removeprefix(self.origin) if url.startswith(f"{self.origin}/") else url

    async def finder(self, when: When = "changed") -> Finder:
        return Finder(await self.read(when), self._refs)

    async def find(self, ref: Ref, action: str) -> tuple[Finder, Control]:
        """A target was on the page when it was recorded, so it is given time to come."""
        deadline = time.monotonic() + stretched(_TARGET_SECONDS)
        while True:
            finder = await self.finder()
            try:
                return finder, await finder.find(ref, action)
            except Refusal:
                if self.dialog or not isinstance(ref, Target) or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(POLL_SECONDS)

    async def read(self, when: When) -> Reading:
        """It is empty if the page cannot be read, whatever is tried."""
        self._hangs = 0
        for _ in range(_MOST_TURNS):
            try:
                if await self._catch_up():
                    when = "settled"
                if await self._read_once(when):
                    self.mirror.refresh(anew=when == "settled")
                    return self._reading
            except Hung:
                await self.recover()
            except (Interrupted, CommandFailed):
                pass
            when = "settled"
        self._reading = Reading(self.tab)
        return self._reading

    async def recover(self) -> None:
        """From a page that does not answer."""
        tab = self.tab
        self._hangs += 1
        self.notices.add("hung", seconds=HUNG_SECONDS)
        if self._hangs > 1 or not await tab.revive():
            # Its address may well be what freezes it.
            await self._replace(tab, self.origin + BLANK_PATH)

    def goto(self, path: str) -> None:
        try:
            url = urljoin(f"{self.origin}/", path.strip())
            parts = urlsplit(url)
        except ValueError:
            raise refusal("outside", path=path) from None
        if parts.scheme != "http" or parts.netloc not in self.context.proxy.site.servers:
            raise refusal("outside", path=path)
        self.dismiss_dialog()
        self.context.current.navigate(url)

    async def go_by(self, steps: int) -> None:
        """Back or forward in the current tab's history."""
        tab = self.context.current
        history = await tab.send("Page.getNavigationHistory")
        place = history["currentIndex"] + steps
        pages = history["entries"]
        if not 0 <= place < len(pages) or not _is_a_page(pages[place]["url"]):
            raise refusal("no_history")
        tab.traffic.expect_navigation()
        await tab.send("Page.navigateToHistoryEntry", entryId=pages[place]["id"])

    def switch_tab(self, number: int, *, close: bool = False) -> None:
        tabs = self.context.tabs
        if number > len(tabs):
            raise refusal("no_such_tab", number=number, count=len(tabs))
        if close and len(tabs) == 1:
            raise refusal("last_tab")
        if close:
            tabs[number - 1].close()
        else:
            self.context.current = tabs[number - 1]

    async def open_dialog(
        self, kind: Kind, owner: Tab, message: str = "", suggestion: str = ""
    ) -> None:
        dialog = OpenDialog(kind, owner, await self.context.new_tab(), message, suggestion)
        try:
            await dialog.show(self.picture)
        except BaseException:
            dialog.tab.close()
            raise
        self.dialog = dialog

    def dismiss_dialog(self) -> None:
        if dialog := self.dialog:
            self.dialog = None
            dialog.tab.close()
            dialog.owner.file_dialog = None
            if dialog.owner.dialog:
                dialog.owner.answer_dialog(False, "")

    async def answer_dialog(self, dialog: OpenDialog, answer: Answer) -> None:
        dialog.given = answer
        text = answer.values[0] if answer.values else ""
        chooser = dialog.owner.file_dialog
        if dialog.owner.dialog:
            dialog.owner.answer_dialog(answer.accepted, text)
        self.dismiss_dialog()
        if answer.accepted and dialog.kind == "address":
            try:
                self.goto(text)
            except Refusal:
                self.notices.add("blocked", address=text)
        elif answer.accepted and chooser and text:
            await self.give_file(dialog.owner, chooser, file_of(text, answer.values[1].encode()))

    async def give_file(self, tab: Tab, chooser: Json, file: Json) -> None:
        """Answers a file dialog that this tab opened."""
        tab.file_dialog = None
        await tab.send(
            "Runtime.callFunctionOn",
            objectId=await tab.handle_of_node(chooser["backendNodeId"]),
            functionDeclaration="function (file) { __practonaut.giveFile(this, file) }",
            arguments=[{"value": file}],
        )

    async def _read_once(self, when: When) -> bool:
        """Returns whether what it read is still what the agent has before it."""
        tab = self.tab
        if when == "changed" and (self._reading.tab is not tab or self._reading.frames):
            when = "now"
        if when != "settled" and tab.is_navigating:
            when = "settled"
        if found := await reading.read(tab, when):
            self._refs.assign(found.controls, tab.url)
            self._reading = found
            for field in found.invalid:
                self.notices.add("invalid", **field)
        return tab is self.tab and not tab.file_dialog

    async def _catch_up(self) -> bool:
        """Follows what the tabs have done by themselves. Returns whether there was anything."""
        if dialog := self.dialog:
            is_asking = dialog.kind == "address" or dialog.owner.dialog or dialog.owner.file_dialog
            if not is_asking or dialog.owner.is_closed or dialog.tab.has_crashed:
                self.dismiss_dialog()
            elif answer := await dialog.answer():
                await self.answer_dialog(dialog, answer)
            else:
                return False
            return True
        current = self.context.current
        if current.has_crashed or current.is_closed:
            await self._replace(current, current.url)
            return True
        # Tabs may share a process, so a dialog in any of them may freeze the current one.
        for tab in self.context.tabs:
            if asked := tab.dialog:
                suggestion = asked.get("defaultPrompt", "")
                await self.open_dialog(asked["type"], tab, asked["message"], suggestion)
                return True
            if tab.file_dialog:
                await self.open_dialog("file", tab)
                return True
        return False

    async def _replace(self, old: Tab, url: str) -> None:
        self.dismiss_dialog()
        old.close()
        self.context.add(await self.context.new_tab())
        self.notices.add("replaced")
        with suppress(Refusal):
            self.goto(url)


def _is_a_page(url: str) -> bool:
    return url != "about:blank" and not url.endswith(BLANK_PATH)
