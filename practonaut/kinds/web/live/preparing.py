"""Makes an app's frozen seed, once: installs it, seeds it, logs in, and reads its start."""

import asyncio
import fcntl
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import orjson

from practonaut.base.errors import Unavailable
from practonaut.base.files import write_file
from practonaut.kinds.web.apps.installing import install, is_installed, seed
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.apps.state import copy_state
from practonaut.kinds.web.browser.app_page import AppPage, PageLost
from practonaut.kinds.web.live.folders import Folder
from practonaut.kinds.web.live.login import controls_on, log_in, note_signs_of_login
from practonaut.kinds.web.live.session import (
    LOGS_IN_EACH_TIME,
    LiveSession,
    reader_of,
    start_with_setup,
)
from practonaut.kinds.web.live.starts import start_rows
from practonaut.kinds.web.rows.model import SetupRow, Snapshot
from practonaut.kinds.web.rows.reader import RowReader
from practonaut.runtime.browser.chromium import Browser, running_browser

Value = TypeVar("Value")

_STORAGE_FILE = "storage.json"


def seed_start_file(app: App) -> Path:
    """The rows of the frozen seed. It is written last, so a seed that has it is whole."""
    return app.frozen / "start.json"


def is_prepared(app: App) -> bool:
    return seed_start_file(app).exists() and is_installed(app)


def prepare(app: App) -> None:
    """Does nothing if the app is prepared. Raises `AppFailure`, with the app's log."""
    if is_prepared(app):
        return
    app.data.mkdir(parents=True, exist_ok=True)
    with (app.data / "preparing.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run_to_end(install(app))
        if is_prepared(app):
            return
        try:
            run_to_end(_freeze(app))
        except PageLost:
            raise Unavailable(f"The browser ended while {app.name} was prepared.") from None
        finally:
            if not is_prepared(app):
                Folder(app.frozen).remove()


def start_of(app: App, setup: Sequence[SetupRow] = ()) -> bytes:
    """The document of a world that starts at the app's seed, with the `setup` written into it."""
    prepare(app)
    if not setup:
        return seed_start_file(app).read_bytes()
    with TemporaryDirectory(dir=app.data) as scratch:
        return run_to_end(_read_with_setup(app, Path(scratch), tuple(setup))).to_bytes()


def run_to_end(work: Coroutine[Any, Any, Value]) -> Value:
    """A caller that is in an event loop, as in a notebook, needs another thread for this."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


async def _freeze(app: App) -> None:
    frozen = Folder(app.frozen)
    frozen.remove()
    await seed(app, frozen.state)
    async with running_browser() as browser:
        await _first_visit(browser, app, frozen)
        await _read_start(browser, app, frozen)


async def _first_visit(browser: Browser, app: App, frozen: Folder) -> None:
    """Logs in, so that the cookies and the state are frozen together."""
    async with AsyncExitStack() as stack:
        server = await AppServer.start(app, frozen.state)
        stack.push_async_callback(server.stop)
        page = await AppPage.open(browser, app.manifest, server.sockets)
        stack.push_async_callback(page.close)
        if app.manifest.login.actions:
            before = await controls_on(page)
            await log_in(app, server, page)
            note_signs_of_login(frozen, before, await controls_on(page))
        await page.run_late_timers()
        await asyncio.sleep(app.manifest.save_wait)
        frozen.save_browser_state(await page.saved_state())


async def _read_start(browser: Browser, app: App, frozen: Folder) -> None:
    """The start is what a session on the frozen seed holds once its first page has settled."""
    nothing = start_rows(Snapshot().to_bytes())
    live = await LiveSession.open(browser, app, Folder(frozen.path / "trial"), nothing)
    try:
        if live.has_logged_in:
            frozen.write_note(LOGS_IN_EACH_TIME, "yes")
        live.expect_save()
        await live.hold_still()
        start = await live.snapshot()
        storage = await live.page.storage() if live.reader.needs_browser else {}
    finally:
        await live.close()
    write_file(frozen.path / _STORAGE_FILE, orjson.dumps(storage))
    write_file(seed_start_file(app), start.to_bytes())


async def _read_with_setup(app: App, state: Path, setup: tuple[SetupRow, ...]) -> Snapshot:
    """With no browser and, if the stores allow, no server, since a family has many starts."""
    manifest = app.manifest
    storage = orjson.loads((app.frozen / _STORAGE_FILE).read_bytes())
    copy_state(Folder(app.frozen).state, state)
    if not manifest.databases and not any(store.command for store in manifest.stores):
        reader = RowReader(manifest.stores, manifest.profile, state, None)
        reader.write_setup(setup)
        return reader.snapshot(storage, setup)
    server = await start_with_setup(app, state, setup)
    try:
        return await asyncio.to_thread(reader_of(app, server).snapshot, storage, setup)
    finally:
        await server.kill()
