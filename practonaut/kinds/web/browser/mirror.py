"""A live picture of a session's page, for a person. It costs nothing while nobody looks."""

import asyncio
import time
from base64 import b64decode
from contextlib import suppress
from io import BytesIO
from typing import TYPE_CHECKING

from PIL.JpegImagePlugin import JpegImageFile

from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.kinds.web.browser.tab import Tab
from practonaut.runtime.browser.devtools import Json
from practonaut.v1.web_pb2 import MirrorImage

if TYPE_CHECKING:
    from practonaut.kinds.web.browser.window import Window

_JPEG_QUALITY = 85
_WAIT_SECONDS = 1
_UNWATCHED_SECONDS = 5


class Mirror:
    """The browser sends a picture whenever the page looks different, but only one at a time."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self._tab: Tab | None = None
        self._image = MirrorImage()
        # A time, so that the numbers of a page that replaces this one are all new.
        self._number = time.time_ns() // 1000
        self._changed = asyncio.Event()
        self._stopping: asyncio.TimerHandle | None = None

    async def image_after(self, number: int) -> MirrorImage:
        """Any number of people may wait here, while the page is in use."""
        if self._stopping:
            self._stopping.cancel()
        self._stopping = asyncio.get_running_loop().call_later(_UNWATCHED_SECONDS, self.stop)
        self.refresh()
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_SECONDS):
                while self._number == number or not self._image.picture:
                    await self._changed.wait()
        if self._number == number or not self._image.picture:
            # The page may be still, or its picture may have been dropped.
            self.refresh(anew=True)
            return MirrorImage(number=number)
        image = MirrorImage(number=self._number)
        image.MergeFrom(self._image)
        return image

    def refresh(self, *, anew: bool = False) -> None:
        """Follows the window to another tab, address or dialog.

        The browser drops pictures that come too fast or as the size changes, even the first or
        the last. `anew` asks for another.
        """
        if not self._stopping:
            return
        window = self._window
        if anew or self._tab is not window.tab:
            self._film(window.tab)
        context = window.context
        image = MirrorImage(
            picture=self._image.picture,
            tabs=[window.path_of(tab.url) for tab in context.tabs],
            tab=context.tabs.index(context.current) if context.tabs else 0,
            asks_for_file=window.dialog is not None and window.dialog.kind == "file",
            clipboard=context.clipboard.get("text/plain", ""),
        )
        if image != self._image:
            self._image = image
            self._announce()

    def stop(self) -> None:
        if self._stopping:
            self._stopping.cancel()
        self._stopping = None
        self._film(None)
        self._image.Clear()

    def on_event(self, tab: Tab, method: str, event: Json) -> None:
        if method != "Page.screencastFrame":
            return
        tab.post("Page.screencastFrameAck", sessionId=event["sessionId"])
        picture = b64decode(event["data"])
        if tab is self._tab and picture != self._image.picture and _is_whole(picture):
            if not self._window.dialog:
                self._window.picture = event["data"]
            self._image.picture = picture
            self._announce()

    def _film(self, tab: Tab | None) -> None:
        if self._tab:
            self._tab.post("Page.stopScreencast")
        self._tab = tab
        if tab:
            tab.draw(whole=True)
            tab.post("Page.startScreencast", format="jpeg", quality=_JPEG_QUALITY)

    def _announce(self) -> None:
        self._number += 1
        self._changed.set()
        self._changed = asyncio.Event()


def _is_whole(picture: bytes) -> bool:
    """The first picture may still be of the corner that is drawn while nobody looks."""
    return JpegImageFile(BytesIO(picture)).size == (SCREEN_WIDTH, SCREEN_HEIGHT)
