"""A browser context: the cookies, storage, cache and tabs of one session, behind its proxy."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Self

from practonaut.kinds.web.browser.proxy import BLANK_PATH, USER, Proxy, Site
from practonaut.kinds.web.browser.tab import Tab
from practonaut.kinds.web.browser.words import Notices
from practonaut.runtime.browser.chromium import Browser
from practonaut.runtime.browser.devtools import Json

# Cookies and storage, as plain JSON.
SavedState = dict[str, Any]

_MOST_TABS = 8
_COOKIE_FIELDS = ("name", "value", "domain", "path", "secure", "httpOnly", "sameSite")


class Context:
    """`tabs` are those that the agent has. We open others for dialogs, and to reach the storage."""

    def __init__(self, browser: Browser, id: str, proxy: Proxy, notices: Notices) -> None:
        self.proxy = proxy
        self.tabs: list[Tab] = []
        self.current: Tab
        self.clipboard: dict[str, str] = {}
        # Told of every event of every tab.
        self.on_event: Callable[[Tab, str, Json], None] = lambda *_: None
        self._browser = browser
        self._id = id
        self._notices = notices
        # While we open a tab, those that appear wait here until we know which is ours.
        self._unclaimed: dict[str, Tab] | None = None
        self._opening = asyncio.Lock()
        browser.contexts[id] = self._on_attached

    @classmethod
    async def open(cls, browser: Browser, site: Site, notices: Notices) -> Self:
        """With one tab, on the blank page."""
        proxy = Proxy(site)
        await proxy.start()
        try:
            id = await browser.new_context(proxyServer=proxy.address, proxyBypassList="<-loopback>")
        except BaseException:
            proxy.close()
            raise
        context = cls(browser, id, proxy, notices)
        try:
            context.add(await context.new_tab())
            await context._log_in_to_proxy()
        except BaseException:
            await context.close()
            raise
        return context

    async def new_tab(self) -> Tab:
        async with self._opening:
            unclaimed = self._unclaimed = {}
            try:
                created = await self._browser.send(
                    "Target.createTarget", url="about:blank", browserContextId=self._id
                )
                tab = unclaimed.pop(created["targetId"])
            finally:
                self._unclaimed = None
                for popup in unclaimed.values():
                    self._adopt(popup)
        # A navigation would overtake the commands that set the tab up.
        await tab.send("Page.getFrameTree")
        return tab

    def add(self, tab: Tab) -> None:
        self.tabs.append(tab)
        self.current = tab

    async def go_blank(self, tab: Tab, origin: str = "") -> None:
        # Or a service worker would answer with the app.
        tab.post("Network.setBypassServiceWorker", bypass=True)
        await tab.load((origin or self.proxy.site.origin) + BLANK_PATH)
        tab.post("Network.setBypassServiceWorker", bypass=False)

    @asynccontextmanager
    async def blank_tab(self, origin: str) -> AsyncIterator[Tab]:
        tab = await self.new_tab()
        try:
            await self.go_blank(tab, origin)
            yield tab
        finally:
            tab.close()

    async def cookies(self) -> list[Json]:
        """Without their dates, so that a login saved long ago still comes with a new session."""
        found = await self._browser.send("Storage.getCookies", browserContextId=self._id)
        return [
            {name: cookie[name] for name in _COOKIE_FIELDS if name in cookie}
            for cookie in found["cookies"]
        ]

    async def restore(self, saved: SavedState) -> None:
        """The current tab is on the blank page."""
        cookies = saved.get("cookies", [])
        await self._browser.send("Storage.setCookies", cookies=cookies, browserContextId=self._id)
        await self.current.call("restoreStorage", saved)
        for origin, stored in saved.get("origins", {}).items():
            self.proxy.note_page_on(origin)
            async with self.blank_tab(origin) as tab:
                await tab.call("restoreStorage", stored)

    async def clear(self, site: Site) -> None:
        """Forgets a session, and leads to other servers. The one tab is on the blank page."""
        tab = self.current
        self.clipboard.clear()
        tab.reset()
        is_clean, *_ = await asyncio.gather(
            self.proxy.is_cache_clean(site),
            tab.send("Storage.clearDataForOrigin", origin=site.origin, storageTypes="all"),
            self._browser.send("Storage.clearCookies", browserContextId=self._id),
        )
        if not is_clean:
            await tab.send("Network.clearBrowserCache")
        self.proxy.resume(site)

    async def close(self) -> None:
        self.proxy.close()
        await self._browser.close_context(self._id)

    async def _log_in_to_proxy(self) -> None:
        """The browser keeps the password, so requests need to be intercepted only this once."""
        tab = self.current
        credentials = {
            "response": "ProvideCredentials",
            "username": USER,
            "password": self.proxy.password,
        }

        def answer(_: Tab, method: str, event: Json) -> None:
            if method == "Fetch.requestPaused":
                tab.post("Fetch.continueRequest", requestId=event["requestId"])
            elif method == "Fetch.authRequired":
                id = event["requestId"]
                tab.post("Fetch.continueWithAuth", requestId=id, authChallengeResponse=credentials)

        self.on_event = answer
        await tab.send("Fetch.enable", handleAuthRequests=True)
        await self.go_blank(tab)
        await tab.send("Fetch.disable")

    def _on_attached(self, _: str, event: Json) -> None:
        tab = Tab(self._browser.devtools, event, self._notices, self._on_tab_event)
        tab.keyboard.clipboard = self.clipboard
        if self._unclaimed is None:
            self._adopt(tab)
        else:
            self._unclaimed[tab.id] = tab

    def _adopt(self, popup: Tab) -> None:
        """A tab that a page opens comes to the front, as it does for a person."""
        for opener in self.tabs:
            opener.traffic.arrived("navigation")
        if len(self.tabs) >= _MOST_TABS:
            popup.close()
            self._notices.add("too_many_tabs")
        else:
            popup.traffic.expect_navigation()
            self.add(popup)

    def _on_tab_event(self, tab: Tab, method: str, event: Json) -> None:
        if method == "Page.downloadWillBegin" and not tab.url.startswith("http") and self.tabs[1:]:
            # It was opened only for the download.
            tab.close()
        elif tab.is_closed and tab in self.tabs:
            self.tabs.remove(tab)
            if tab is self.current and self.tabs:
                self.current = self.tabs[-1]
        self.on_event(tab, method, event)
