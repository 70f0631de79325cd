"""One web session in the engine: how it is opened from its folder, and closed again."""

import asyncio
import time
from contextlib import suppress
from hashlib import sha256
from itertools import islice

from practonaut.base.errors import Outage, Refusal
from practonaut.kinds.web.apps.findings import may_swap_live
from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.browser.app_page import PageLost
from practonaut.kinds.web.live.folders import Folder, Folders
from practonaut.kinds.web.live.pool import Pool
from practonaut.kinds.web.live.preparing import seed_start_file
from practonaut.kinds.web.live.session import LiveSession, copy_folder
from practonaut.kinds.web.live.starts import start_rows
from practonaut.v1.engine_pb2 import WebJob, WebResult

# The names of a folder's notes, which outlast a crash.
_LAST_REQUEST = "last_request"
_HAS_INPUT = "has_input"
_ADDRESS = "address"
_TEMPORARY = "temporary"
_LASTING_NOTES = (_LAST_REQUEST, _ADDRESS)

_ROWS_NAMED = 3


class KnownStart:
    """A start that the host has sent."""

    def __init__(self, document: bytes) -> None:
        self.rows = start_rows(document)
        self.size = len(document)
        self.times_opened = 0
        # The seeds that it is known to have been read from.
        self._seeds: set[str] = set()

    @property
    def will_recur(self) -> bool:
        """A start with a setup belongs to one instance, which may be run only once."""
        return not self.rows.setup or self.times_opened > 1

    def require_to_fit(self, live: LiveSession) -> None:
        """A session that began elsewhere than its task does would get a wrong verdict."""
        app = live.app
        if app.seed_id in self._seeds:
            return
        is_the_seed = sha256(seed_start_file(app).read_bytes()).hexdigest() == self.rows.id
        if live.rows.difference and not is_the_seed:
            names = ", ".join(islice(live.rows.difference, _ROWS_NAMED))
            raise Outage(
                f"{app.name} no longer starts with the rows that this session's task has: see "
                f"{names}. If the app was added again, open the task again. If it writes such "
                "rows by itself, have its profile ignore them."
            )
        self._seeds.add(app.seed_id)


class EngineSession:
    """Hold `lock` to use it."""

    def __init__(self, id: str, app: str, start: KnownStart, pool: Pool, folders: Folders) -> None:
        self.id = id
        self.lock = asyncio.Lock()
        # How many jobs are under way or wait for the lock.
        self.users = 0
        self.last_used = time.monotonic()
        # The last request with an input, and its result, in case the host did not get that.
        self.last_result: tuple[str, WebResult] | None = None
        self.app_url = ""
        self._app = app
        self._start = start
        self._pool = pool
        self._folders = folders
        self._live: LiveSession | None = None
        self._began_at_start = False
        self._has_unsaved_cookies = False

    @property
    def is_open(self) -> bool:
        return self._live is not None

    @property
    def live(self) -> LiveSession:
        assert self._live is not None
        return self._live

    async def open(self, job: WebJob) -> bool:
        """Sees to it that the app runs. Returns whether a page that had input was lost."""
        if self._live and self._live.alive:
            return False
        await self.close()
        folder = self._folders.of(self.id)
        if not folder and not job.is_new:
            raise _gone()
        was_lost = bool(folder and folder.note(_HAS_INPUT))
        await self._move_to(await self._take(folder), job, began_at_start=not folder)
        return was_lost

    async def reset(self, job: WebJob) -> None:
        """Takes another folder, so that a crash meanwhile leaves the old one whole."""
        fresh = await self._take(None)
        if self._live and job.serves_url:
            with suppress(PageLost):
                await self._live.page.unshare()
        await self._move_to(fresh, job, began_at_start=True)

    def claim(self, request_id: str) -> bool:
        """Notes that an input is about to be performed. False if it may have been already."""
        folder = self.live.folder
        if folder.note(_LAST_REQUEST) == request_id:
            return False
        folder.write_note(_LAST_REQUEST, request_id)
        if not folder.note(_HAS_INPUT):
            folder.write_note(_HAS_INPUT, "yes")
        self._has_unsaved_cookies = True
        return True

    async def save_cookies(self) -> None:
        """For when the session is idle, since this would slow each step down."""
        if self._live and self._has_unsaved_cookies:
            self._has_unsaved_cookies = False
            await self._live.save_browser_state()

    async def fork(self, id: str) -> None:
        copy = self._folders.new()
        if self._live and self._live.alive:
            await self._live.hold_still()
            await self._live.copy_to(copy)
        elif folder := self._folders.of(self.id):
            await asyncio.to_thread(copy_folder, app_named(self._app), folder, copy)
        else:
            raise _gone()
        self._folders.assign(id, copy)

    async def suspend(self) -> None:
        """As its owner asks. Whoever takes it up later does not expect the page as it was."""
        await self.put_away()
        if folder := self._folders.of(self.id):
            folder.write_note(_HAS_INPUT, "")

    async def put_away(self) -> None:
        """Keeps the state. A server that can take on another session is kept too."""
        live = self._live
        if live and live.alive:
            with suppress(PageLost):
                await live.hold_still()
                if may_swap_live(live.app):
                    copy = self._folders.new()
                    await live.copy_to(copy)
                    _copy_notes(live.folder, copy, (*_LASTING_NOTES, _HAS_INPUT, _TEMPORARY))
                    self._folders.assign(self.id, copy)
                    self._give_back()
        await self.close()

    async def discard(self) -> None:
        if self._live:
            self._folders.unassign(self.id)
            self._give_back()
        else:
            await asyncio.to_thread(self._folders.remove, self.id)

    async def close(self) -> None:
        """Stops the app, and leaves its folder."""
        if live := self._live:
            self._live = None
            await live.close(keep=True)

    async def _take(self, source: Folder | None) -> LiveSession:
        live = await self._pool.take(app_named(self._app), self._start.rows, source)
        if not source:
            try:
                self._start.require_to_fit(live)
            except Outage:
                await live.close()
                raise
            self._start.times_opened += 1
        return live

    async def _move_to(self, live: LiveSession, job: WebJob, *, began_at_start: bool) -> None:
        old = self._folders.of(self.id)
        if old:
            _copy_notes(old, live.folder, _LASTING_NOTES)
        if job.is_temporary:
            live.folder.write_note(_TEMPORARY, "yes")
        self._folders.assign(self.id, live.folder)
        was_open = self.is_open
        self._give_back()
        self._live = live
        self._began_at_start = began_at_start
        if old and not was_open:
            await asyncio.to_thread(old.remove)
        if began_at_start and self._start.will_recur:
            self._pool.open_ahead(live.app, self._start.rows)
        if job.serves_url and not job.finish:
            self.app_url = await live.page.share(live.folder.note(_ADDRESS) or None)
            live.folder.write_note(_ADDRESS, self.app_url)
            live.folder.write_note(_HAS_INPUT, "yes")

    def _give_back(self) -> None:
        if live := self._live:
            self._live = None
            is_wanted_again = self._began_at_start and self._start.will_recur
            self._pool.give_back(live, self._start.rows if is_wanted_again else None)


def _copy_notes(source: Folder, target: Folder, names: tuple[str, ...]) -> None:
    for name in names:
        if text := source.note(name):
            target.write_note(name, text)


def _gone() -> Refusal:
    message = "This session's state is gone, as after a bench run. Reset it, or open a new one."
    return Refusal("precondition_failed", message)
