"""Live sessions that are opened ahead of need, and used again when their session is over."""

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from practonaut.base.errors import PractonautError
from practonaut.kinds.web.apps.edits import last_edit
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.browser.app_page import PageLost
from practonaut.kinds.web.live.folders import Folder, Folders
from practonaut.kinds.web.live.session import LiveSession
from practonaut.kinds.web.live.starts import StartRows
from practonaut.runtime.browser.chromium import Browser

_MOST_SPARES = 16
# More would only take turns on the cores, until each seemed to hang.
_MOST_OPENING_AT_ONCE = max(4, os.cpu_count() or 1)
# After so long, a spare is closed if its app has a newer one.
_SURPLUS_SECONDS = 10


@dataclass(eq=False)
class _Spare:
    app: App
    # What it is ready for. With none, it must be restored before use.
    start: StartRows | None
    # Its result is None if it could not be made ready.
    opening: asyncio.Task[LiveSession | None]
    since: float = field(default_factory=time.monotonic)


class Pool:
    """Hands out live sessions, each on a folder of its own that `holder` holds."""

    def __init__(
        self, browser: Callable[[], Awaitable[Browser]], folders: Folders, holder: str
    ) -> None:
        self._browser = browser
        self._folders = folders
        self._holder = holder
        self._spares: list[_Spare] = []
        self._opening = asyncio.Semaphore(_MOST_OPENING_AT_ONCE)
        self._closing: set[asyncio.Task[None]] = set()

    async def take(self, app: App, start: StartRows, source: Folder | None = None) -> LiveSession:
        """A session at the start, or on a copy of `source`."""
        ready_for = None if source else start
        edited = 0 if app.is_shipped else await asyncio.to_thread(last_edit, app.folder)
        while spare := self._pop(app, ready_for):
            if not (live := await spare.opening):
                continue
            if not live.alive or live.server_started < edited:
                await live.close()
            elif (ready_for and spare.start is ready_for) or await self._restored(
                live, start, source
            ):
                return live
        return await self._open(app, start, source)

    def open_ahead(self, app: App, start: StartRows) -> None:
        """Sees to it that the next session on this start need not wait."""
        if not any(spare.app == app and spare.start is start for spare in self._spares):
            self._add(app, start, self._opened_ahead(app, start, self._pop(app, None)))

    def give_back(self, live: LiveSession, ready_for: StartRows | None) -> None:
        """Takes a session whose state is no longer wanted, and makes it ready for a start."""
        if len(self._spares) >= _MOST_SPARES or not live.alive:
            self._close_later(live.close())
        elif ready_for:
            self._add(live.app, ready_for, self._restored(live, ready_for))
        else:
            self._add(live.app, None, _left(live))

    def trim(self, idle_seconds: float) -> None:
        """Closes the spares that nobody seems to want."""
        newest = {spare.app: spare for spare in self._spares}
        for spare in list(self._spares):
            patience = idle_seconds if spare is newest[spare.app] else _SURPLUS_SECONDS
            if time.monotonic() - spare.since > patience:
                self._spares.remove(spare)
                self._close_later(_close(spare))

    async def close(self) -> None:
        for spare in self._spares:
            spare.opening.cancel()
        await asyncio.gather(*map(_close, self._spares), *self._closing, return_exceptions=True)

    def _pop(self, app: App, start: StartRows | None) -> _Spare | None:
        """The oldest spare that is ready for this start, or else the one that is worth least."""
        spares = [spare for spare in self._spares if spare.app == app]
        if not spares:
            return None
        best = min(spares, key=lambda spare: (spare.start is not start, spare.start is not None))
        self._spares.remove(best)
        return best

    def _add(
        self, app: App, start: StartRows | None, work: Coroutine[Any, Any, LiveSession | None]
    ) -> None:
        self._spares.append(_Spare(app, start, asyncio.create_task(work)))

    async def _open(self, app: App, start: StartRows, source: Folder | None) -> LiveSession:
        async with self._opening:
            browser = await self._browser()
            folder = self._folders.new()
            return await LiveSession.open(browser, app, folder, start, source, holder=self._holder)

    async def _restored(
        self, live: LiveSession, start: StartRows, source: Folder | None = None
    ) -> LiveSession | None:
        """None if that fails. Whoever needs a session then opens a new one, and sees the cause."""
        try:
            async with self._opening:
                await live.restore(start, source)
        except asyncio.CancelledError:
            await live.close()
            raise
        except Exception as error:
            logging.warning("A session of %s could not be used again: %r", live.app.name, error)
            await live.close()
            return None
        return live

    async def _opened_ahead(
        self, app: App, start: StartRows, spare: _Spare | None
    ) -> LiveSession | None:
        if spare and (live := await spare.opening):
            return await self._restored(live, start)
        try:
            return await self._open(app, start, None)
        except (PractonautError, PageLost) as error:
            logging.warning("No spare session of %s could be opened: %s", app.name, error)
            return None

    def _close_later(self, closing: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(closing)
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)


async def _left(live: LiveSession) -> LiveSession | None:
    """A page that stayed open would go on running, and its URL on answering."""
    try:
        await live.page.leave()
    except PageLost:
        await live.close()
        return None
    return live


async def _close(spare: _Spare) -> None:
    if live := await spare.opening:
        await live.close()
