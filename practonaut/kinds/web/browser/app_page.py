"""One session's view of its app: a browser context, with its tabs and its proxy."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from practonaut.kinds.web.actions import Ref
from practonaut.kinds.web.browser.chromium import Browser
from practonaut.v1.input_pb2 import Input, Point
from practonaut.v1.web_pb2 import PageView, WebAction, WebStep

# Cookies and storage, as plain JSON.
SavedState = dict[str, Any]
BrowserStorage = dict[str, Any]


class PageLost(Exception):
    """The browser ended. Open a new page, in a new browser."""


class AppPage:
    """Call one method at a time. Each returns within a bounded time, whatever the page does."""

    # Addresses outside the app that the page asked for.
    blocked: list[str]
    # The current path, with its query and fragment.
    url: str

    @classmethod
    async def open(
        cls,
        browser: Browser,
        manifest: Any,
        sockets: Mapping[str, Path],
        saved_state: SavedState | None = None,
        path: str | None = None,
    ) -> Self:
        """A new context, settled on `path` or the manifest's page."""
        raise NotImplementedError

    async def view(self, whole: bool = False) -> PageView:
        """The page as text, or what changed since the view before, with the notices since."""
        raise NotImplementedError

    async def act(self, action: WebAction) -> WebStep:
        """Returns once the page has settled. Raises `Refusal` before it has done anything."""
        raise NotImplementedError

    async def send(self, input: Input) -> WebStep:
        """Mouse or keyboard input, as `act`."""
        raise NotImplementedError

    async def screenshot(self) -> bytes:
        """A PNG of 1280 x 720."""
        raise NotImplementedError

    async def locate(self, ref: Ref) -> Point:
        """Where to click an element. It is scrolled into view first."""
        raise NotImplementedError

    async def storage(self) -> BrowserStorage:
        raise NotImplementedError

    async def saved_state(self) -> SavedState:
        raise NotImplementedError

    async def share(self) -> str:
        """A secret address on loopback at which any client is logged in, until a wipe."""
        raise NotImplementedError

    async def wipe(
        self,
        sockets: Mapping[str, Path],
        saved_state: SavedState | None = None,
        path: str | None = None,
    ) -> None:
        """Makes this as good as a newly opened page on another server of the same app."""
        raise NotImplementedError

    async def close(self) -> None:
        raise NotImplementedError
