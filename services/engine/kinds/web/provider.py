"""Web apps as an `EngineKind`: which sessions are open, and when they close."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack, suppress

from cachetools import LRUCache

from practonaut.base import limits
from practonaut.base.errors import Outage, PractonautError, Refusal
from practonaut.client.group import idle_seconds
from practonaut.kinds.web.browser.app_page import PageLost
from practonaut.kinds.web.live.folders import Folders
from practonaut.kinds.web.live.pool import Pool
from practonaut.runtime.browser.chromium import Browser, running_browser
from practonaut.runtime.caches import sized_cache
from practonaut.services.engine.kinds.contract import Engine
from practonaut.services.engine.kinds.web.jobs import perform
from practonaut.services.engine.kinds.web.mirroring import mirror
from practonaut.services.engine.kinds.web.session import EngineSession, KnownStart
from practonaut.v1.engine_pb2 import Job, Result, WebResult

_STARTS_BYTES = 2 * limits.DOCUMENT_BYTES
_TENDING_SECONDS = 1
_SWEEPING_SECONDS = 600
# While more sessions than this are open, one is closed sooner when it is idle.
_MANY_SESSIONS = 32
_IDLE_SECONDS_AMONG_MANY = 120


class WebEngine:
    """A session that is not open has only its folder, and any job opens it again from that."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._folders = Folders(engine.home)
        self._pool = Pool(self._running_browser, self._folders, engine.name)
        self._sessions: dict[str, EngineSession] = {}
        self._starts: LRUCache[str, KnownStart] = sized_cache(_STARTS_BYTES, lambda one: one.size)
        self._browser: Browser | None = None
        self._browser_stack = AsyncExitStack()
        self._launching = asyncio.Lock()
        self._tending = asyncio.create_task(self._tend())

    async def warm_up(self, app: str) -> None:
        await self._running_browser()

    async def run(self, job: Job) -> Result:
        asked = job.web
        if asked.HasField("mirror"):
            image = await mirror(self._sessions.get(job.session), asked.mirror)
            return Result(web=WebResult(mirror=image))
        if asked.start_document and asked.start not in self._starts:
            self._starts[asked.start] = await asyncio.to_thread(KnownStart, asked.start_document)
        session = self._sessions.get(job.session)
        if not session:
            if not (start := self._starts.get(asked.start)):
                return Result(web=WebResult(needs_start=True))
            session = EngineSession(job.session, job.app, start, self._pool, self._folders)
            self._sessions[job.session] = session
        session.users += 1
        try:
            async with session.lock:
                return Result(web=await perform(session, asked))
        except Refusal as refusal:
            return Result(web=WebResult(refusal_code=refusal.code, refusal=refusal.message))
        except PractonautError as error:
            logging.warning("Session %s: %s", job.session, error)
            return Result(web=WebResult(refusal_code=Outage.code, refusal=str(error)))
        finally:
            session.users -= 1
            session.last_used = time.monotonic()
            self._forget_if_closed(session)

    async def aclose(self) -> None:
        self._tending.cancel()
        closing = [session.close() for session in self._sessions.values()]
        await asyncio.gather(*closing, self._pool.close(), return_exceptions=True)
        await self._browser_stack.aclose()

    async def _running_browser(self) -> Browser:
        async with self._launching:
            if not (self._browser and self._browser.alive):
                await self._browser_stack.aclose()
                engine = self._engine
                scratch = engine.home.runtime / f"{engine.name}_web"
                launching = running_browser(engine.executable, scratch)
                self._browser = await self._browser_stack.enter_async_context(launching)
            return self._browser

    def _forget_if_closed(self, session: EngineSession) -> None:
        if not session.users and not session.is_open:
            self._sessions.pop(session.id, None)

    async def _tend(self) -> None:
        next_sweep = 0.0
        while True:
            try:
                if time.monotonic() > next_sweep:
                    next_sweep = time.monotonic() + _SWEEPING_SECONDS
                    await asyncio.to_thread(self._folders.sweep)
                self._pool.trim(idle_seconds())
                for session in sorted(self._sessions.values(), key=lambda one: one.last_used):
                    await self._tend_session(session)
            except Exception:
                logging.exception("The idle web sessions could not be tended")
            await asyncio.sleep(_TENDING_SECONDS)

    async def _tend_session(self, session: EngineSession) -> None:
        idle = time.monotonic() - session.last_used
        if session.users or idle < _TENDING_SECONDS:
            return
        patience = idle_seconds()
        if len(self._sessions) > _MANY_SESSIONS:
            patience = min(patience, _IDLE_SECONDS_AMONG_MANY)
        async with session.lock:
            if idle > patience:
                await session.put_away()
            else:
                with suppress(PageLost):
                    await session.save_cookies()
        self._forget_if_closed(session)
