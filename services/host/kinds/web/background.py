"""What the host does for a web session between two of its calls."""

import asyncio
import logging
from contextlib import suppress

from practonaut.base.errors import PractonautError
from practonaut.kinds.web.apps.registry import app_named
from practonaut.services.host import budgets
from practonaut.services.host.kinds.web.remote import RemoteApp
from practonaut.services.host.session import Session
from practonaut.services.host.store.queries import Store
from practonaut.v1.engine_pb2 import WebJob, WebResult
from practonaut.v1.host_pb2 import RECORDING, File

_POLL_SECONDS = 0.5
# A model takes far longer over its next call than this, and a script far less.
_PAUSE_SECONDS = 0.25


def screenshot_in(result: WebResult) -> File:
    return File(data=result.screenshot, media_type="image/png")


class Background:
    """Runs one task at a time. Hold the session's lock, so that it is stopped between two jobs."""

    def __init__(self, app: RemoteApp, store: Store) -> None:
        self._app = app
        self._store = store
        self._task: asyncio.Task[None] | None = None
        self._pictured_revision = -1

    def follow_url(self, session: Session) -> None:
        """Turns what is changed through the app's URL into entries, until `stop`."""
        if not self._task:
            self._task = asyncio.create_task(self._poll(session))

    def take_screenshot_in_a_pause(self, session: Session) -> None:
        """For the last logged call, unless the next comes first. So no step waits for it."""
        self.stop()
        if self._pictured_revision != session.info.revision:
            self._task = asyncio.create_task(self._take_screenshot(session))

    def expect_late_save(self, session: Session) -> None:
        """After an input. A task is made from a recording's history, which no verdict completes."""
        if session.info.settings.purpose == RECORDING and not self._app.url:
            self.stop()
            self._task = asyncio.create_task(self._read_after_saving(session))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None

    async def _poll(self, session: Session) -> None:
        """Also starts the app again after a crash, since its user makes no call that would."""
        while budgets.has_time(session.info):
            await asyncio.sleep(_POLL_SECONDS)
            async with session.lock:
                try:
                    await self._app.read(session, WebJob())
                except PractonautError as error:
                    logging.warning("Session %s: %s", session.info.id, error)

    async def _read_after_saving(self, session: Session) -> None:
        with suppress(PractonautError):
            if seconds := app_named(session.info.app).manifest.save_wait:
                await asyncio.sleep(seconds)
                async with session.lock:
                    await self._app.read(session, WebJob())

    async def _take_screenshot(self, session: Session) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        async with session.lock:
            with suppress(PractonautError):
                result = await self._app.read(session, WebJob(screenshot=True))
                self._store.add_screenshot(session.info.id, screenshot_in(result))
                self._pictured_revision = session.info.revision
