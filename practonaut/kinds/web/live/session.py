"""One copy of an app, running, with a page on it."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from practonaut.base.errors import Outage
from practonaut.kinds.web.apps.findings import may_reuse_tab, may_swap_live
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.apps.state import copy_state, require_state_size
from practonaut.kinds.web.browser.app_page import AppPage, PageLost
from practonaut.kinds.web.live.folders import Folder, remove_tree
from practonaut.kinds.web.live.login import is_logged_out, log_in
from practonaut.kinds.web.live.starts import Rows, StartRows
from practonaut.kinds.web.live.swapping import swap_state
from practonaut.kinds.web.rows.model import BrowserStorage, SetupRow, Snapshot
from practonaut.kinds.web.rows.reader import RowReader
from practonaut.runtime.browser.chromium import Browser

# In a frozen seed's notes, if the app forgets its logins when it restarts.
LOGS_IN_EACH_TIME = "logs_in_each_time"
# In a session's notes: where its page is opened again.
PATH = "path"

_POLL_SECONDS = 0.05
# An app that has just saved by itself gets at least this long to save more.
_AFTER_LATE_SAVE_SECONDS = 0.25
# An app whose rows never hold still is waited for this much longer than its `save_wait`.
_PATIENCE_SECONDS = 5
_MOST_TRIES = 5


class LiveSession:
    """A folder, the app's server on it, a page on that server, and the rows of them all.

    Call one method at a time. A failure of the app is raised as `AppFailure`, with its log.
    """

    server: AppServer
    page: AppPage
    reader: RowReader
    rows: Rows
    # Whether it logged in by itself when it was last restored.
    has_logged_in: bool
    # When it was last seen to be logged in, as `time.time` counts.
    login_checked: float
    # As `time.time` counts. The server has not loaded any code before then.
    server_started: float

    def __init__(self, browser: Browser, app: App, folder: Folder, holder: str) -> None:
        self.app = app
        self.folder = folder
        self._browser = browser
        self._lock = folder.hold(holder)
        self._storage: BrowserStorage = {}
        # When the app will have saved all that it has been given.
        self._saved_by = 0.0

    @classmethod
    async def open(
        cls,
        browser: Browser,
        app: App,
        folder: Folder,
        start: StartRows,
        source: Folder | None = None,
        *,
        holder: str = "-",
    ) -> Self:
        """Fills the new `folder` with a copy of `source`, or with the start, and runs the app."""
        live = cls(browser, app, folder, holder)
        try:
            await live.restore(start, source)
        except BaseException:
            await live.close()
            raise
        return live

    @property
    def alive(self) -> bool:
        return self.server.alive and self._browser.alive

    async def restore(
        self,
        start: StartRows,
        source: Folder | None = None,
        *,
        live_swap: bool | None = None,
        reuse_tab: bool | None = None,
    ) -> None:
        """Drops all that has happened here, and goes on from `source`, or from the start.

        The two shortcuts are taken where the app allows them, unless the caller decides.
        """
        if live_swap is None:
            live_swap = may_swap_live(self.app)
        if reuse_tab is None:
            reuse_tab = may_reuse_tab(self.app)
        seed = Folder(self.app.frozen)
        copied = source or seed
        setup = () if source else start.setup

        is_quiet = hasattr(self, "page") and await self.page.leave()
        was_swapped = live_swap and is_quiet and await self._swap(copied, setup)
        if not was_swapped:
            await self._restart(copied, setup)

        saved = copied.browser_state()
        path = copied.note(PATH) or None
        self.folder.clear_notes()
        self.folder.save_browser_state(saved)
        if path:
            self.folder.write_note(PATH, path)
        await self._open_page(saved, path, reuse_tab=reuse_tab)
        # The frozen login may have expired. A session that goes on may have logged out.
        self.has_logged_in = bool(seed.note(LOGS_IN_EACH_TIME)) or (
            not source and await is_logged_out(self.app, self.page)
        )
        if self.has_logged_in:
            await log_in(self.app, self.server, self.page, path)
        self.login_checked = time.time()

        self.rows = Rows(start)
        self.reader.resume(start.parts)
        self._storage = await self._read_storage()
        self._saved_by = 0.0
        if await self.read(with_browser=False) and was_swapped and not source:
            # The server may have written something of its last session after the swap.
            await self.restore(start, live_swap=False, reuse_tab=reuse_tab)

    async def read(self, *, with_browser: bool = True) -> bool:
        """Brings `rows` up to date. Returns whether any has changed."""
        if with_browser and (storage := await self._read_storage()) != self._storage:
            self._storage = storage
            # What the app saves in the browser must outlast the browser.
            await self.save_browser_state()
        changes = await asyncio.to_thread(self.reader.changes, self._storage)
        self.rows.apply(changes)
        return bool(changes)

    def expect_save(self) -> None:
        """Says that the app was given something just now, which it may save a little later."""
        self._saved_by = time.monotonic() + self.app.manifest.save_wait

    def expect_late_save(self) -> None:
        """Says that the app has just saved by itself, and so may save more."""
        wait = max(self.app.manifest.save_wait, _AFTER_LATE_SAVE_SECONDS)
        self._saved_by = time.monotonic() + wait

    async def hold_still(self) -> None:
        """Lets the page's timers run, and waits until no row has changed for `save_wait`."""
        if await self.page.run_late_timers():
            self.expect_save()
        give_up = time.monotonic() + 2 * self.app.manifest.save_wait + _PATIENCE_SECONDS
        while True:
            if await self.read():
                self.expect_late_save()
            if (left := min(self._saved_by, give_up) - time.monotonic()) <= 0:
                return
            await asyncio.sleep(min(left, _POLL_SECONDS))

    async def snapshot(self) -> Snapshot:
        await self.read()
        return await asyncio.to_thread(self.reader.snapshot, self._storage)

    async def export(self) -> bytes:
        """The raw stores, which hold just what `rows` does afterwards."""
        for _ in range(_MOST_TRIES):
            export = await asyncio.to_thread(self.reader.export, self._storage)
            if not await self.read(with_browser=False):
                return export
        raise self.server.failure(
            f"The rows of {self.app.name} never stop changing, so there can be no verdict. "
            f"Run `practonaut apps check {self.app.name}` to see what its profile should ignore."
        )

    async def save_browser_state(self) -> None:
        self.folder.save_browser_state(await self.page.saved_state())

    async def copy_to(self, folder: Folder) -> None:
        """Copies the state while the server runs, at a moment when no store is written to."""
        await self.save_browser_state()
        for _ in range(_MOST_TRIES):
            before = await asyncio.to_thread(self.reader.version)
            with suppress(OSError):
                await asyncio.to_thread(copy_folder, self.app, self.folder, folder)
                if before == await asyncio.to_thread(self.reader.version):
                    return
            await asyncio.sleep(_POLL_SECONDS)
        folder.remove()
        raise self.server.failure(f"The state of {self.app.name} could not be copied.")

    async def close(self, *, keep: bool = False) -> None:
        """Without `keep`, the folder is removed."""
        try:
            if hasattr(self, "page"):
                with suppress(PageLost, Outage):
                    if keep:
                        await self.save_browser_state()
                with suppress(PageLost):
                    await self.page.close()
        finally:
            if hasattr(self, "server"):
                await (self.server.stop() if keep else self.server.kill())
            if not keep:
                await asyncio.to_thread(self.folder.remove)
            self._lock.close()

    async def _swap(self, source: Folder, setup: Sequence[SetupRow]) -> bool:
        """Whether the state could be replaced under the running server."""
        manifest = self.app.manifest
        if manifest.databases or not self.server.alive:
            return False
        try:
            await asyncio.to_thread(swap_state, manifest, source.state, self.folder.state)
        except (OSError, sqlite3.Error) as error:
            logging.warning("%s is restarted, since the swap failed: %s", self.app.name, error)
            return False
        if setup:
            await asyncio.to_thread(self.reader.write_setup, setup)
        return True

    async def _restart(self, source: Folder, setup: Sequence[SetupRow]) -> None:
        if hasattr(self, "server"):
            await self.server.kill()
            await asyncio.to_thread(remove_tree, self.folder.state)
        await asyncio.to_thread(copy_state, source.state, self.folder.state)
        self.server_started = time.time()
        self.server = await start_with_setup(self.app, self.folder.state, setup)
        self.reader = reader_of(self.app, self.server)

    async def _open_page(
        self, saved: dict[str, object] | None, path: str | None, *, reuse_tab: bool
    ) -> None:
        sockets = self.server.sockets
        if hasattr(self, "page"):
            if reuse_tab:
                await self.page.wipe(sockets, saved, path)
                return
            await self.page.close()
        self.page = await AppPage.open(self._browser, self.app.manifest, sockets, saved, path)

    async def _read_storage(self) -> BrowserStorage:
        return await self.page.storage() if self.reader.needs_browser else {}


def copy_folder(app: App, source: Folder, target: Folder) -> None:
    require_state_size(app.name, source.state)
    remove_tree(target.state)
    copy_state(source.state, target.state)
    target.save_browser_state(source.browser_state())
    target.write_note(PATH, source.note(PATH))


async def start_with_setup(app: App, state: Path, setup: Sequence[SetupRow]) -> AppServer:
    """Writes the rows before the server could cache anything, unless it runs their database."""
    if setup and not app.manifest.databases:
        reader = RowReader(app.manifest.stores, app.manifest.profile, state, None)
        await asyncio.to_thread(reader.write_setup, setup)
    server = await AppServer.start(app, state)
    try:
        if setup and app.manifest.databases:
            await asyncio.to_thread(reader_of(app, server).write_setup, setup)
    except BaseException:
        await server.kill()
        raise
    return server


def reader_of(app: App, server: AppServer) -> RowReader:
    return RowReader(app.manifest.stores, app.manifest.profile, server.state, _runner(server))


def _runner(server: AppServer) -> Callable[[str], bytes]:
    """Lets a reader in another thread run a command beside the server."""
    loop = asyncio.get_running_loop()
    return lambda command: asyncio.run_coroutine_threadsafe(server.run(command), loop).result()
