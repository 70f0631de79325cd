"""Runs the check of one app, from its start to the files that it writes."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from practonaut.base.errors import BadInput
from practonaut.history.parts import PartChanges
from practonaut.kinds.web.apps.installing import is_installed
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.sandbox import can_isolate
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.apps.state import copy_state
from practonaut.kinds.web.authoring.noise import profile_for_idle_changes
from practonaut.kinds.web.browser.app_page import AppPage
from practonaut.kinds.web.checking import browsing
from practonaut.kinds.web.checking.leaks import LeakTrial, may_type_into
from practonaut.kinds.web.checking.outcome import Outcome
from practonaut.kinds.web.checking.stray_writes import WritableRoot
from practonaut.kinds.web.live.folders import Folder, Folders
from practonaut.kinds.web.live.login import log_in
from practonaut.kinds.web.live.login_trial import login_trial
from practonaut.kinds.web.live.preparing import is_prepared, start_of
from practonaut.kinds.web.live.session import LiveSession
from practonaut.kinds.web.live.starts import start_rows
from practonaut.kinds.web.rows.model import Snapshot, table_of
from practonaut.runtime.browser.chromium import Browser, running_browser

_MOST_NAMED = 8


def check_app(app: App) -> Outcome:
    """It also records which shortcuts a reset may take."""
    outcome = Outcome()
    try:
        asyncio.run(_check_sessions(app, start_of(app), login_trial(app).changes, outcome))
    except (AppFailure, BadInput) as error:
        outcome.add("problem", "failure", error=error)
    _check_writes(app, outcome)
    return outcome


def with_stray_writes(app: App, failure: AppFailure) -> AppFailure:
    """Adds the files that the app tried to write elsewhere, which are a usual cause."""
    outcome = Outcome()
    _check_writes(app, outcome)
    causes = [remark.text for remark in outcome.remarks if remark.level == "problem"]
    return AppFailure("\n\n".join([str(failure), *causes]))


def _check_writes(app: App, outcome: Outcome) -> None:
    """It also works on an app that cannot be seeded or started."""
    if not can_isolate():
        outcome.add("note", "isolation")
        return
    if not is_installed(app):
        return
    with TemporaryDirectory(dir=app.home.folder("apps"), ignore_cleanup_errors=True) as scratch:
        root = WritableRoot(app, Path(scratch, "root"))
        try:
            log = asyncio.run(_use_on(root, app, Path(scratch, "state")))
        except AppFailure as failure:
            log = str(failure)
        except BadInput:
            return
        writes = root.stray_writes(log)
    if writes.refused:
        outcome.add("problem", "stray_writes", files=_named(writes.refused))
    elif writes.temporary:
        outcome.add("note", "temporary_writes", files=_named(writes.temporary))
    elif outcome.passed:
        outcome.add("ok", "stray_writes")


async def _check_sessions(
    app: App, document: bytes, by_login: PartChanges, outcome: Outcome
) -> None:
    start = Snapshot.from_bytes(document)
    async with running_browser() as browser, AsyncExitStack() as stack:

        async def open_session() -> LiveSession:
            live = await LiveSession.open(
                browser, app, Folders(app.home).new(), start_rows(document)
            )
            stack.push_async_callback(live.close)
            return live

        began = time.monotonic()
        live = await open_session()
        outcome.add("ok", "start", seconds=time.monotonic() - began, rows=len(start.rows))
        if not start.rows and not all(store.browser for store in app.manifest.stores):
            outcome.add("note", "empty")
        if by_login:
            outcome.add("note", "login", tables=_tables_of(by_login))
        elif app.manifest.login.actions:
            outcome.add("ok", "login")
        paths = await _check_browsing(live, outcome)
        noise = {**by_login, **live.rows.difference}
        outcome.proposed_profile = "\n".join(profile_for_idle_changes(start, noise))
        await LeakTrial(live, start, paths, outcome).run(open_session)


async def _check_browsing(live: LiveSession, outcome: Outcome) -> list[str]:
    paths = await browsing.explore(live.page, live.app.manifest.page)
    live.expect_save()
    await live.hold_still()
    if not live.alive:
        raise live.server.failure(f"{live.app.name} ended while it was browsed.")
    if noise := live.rows.difference:
        outcome.add("note", "browsing", tables=_tables_of(noise))
    else:
        outcome.add("ok", "browsing", pages=len(paths))
    if hosts := sorted({urlsplit(address).netloc or address for address in live.page.blocked}):
        outcome.add("note", "hosts", hosts=", ".join(hosts))
    else:
        outcome.add("ok", "hosts")
    return paths


async def _use_on(root: WritableRoot, app: App, state: Path) -> str:
    """Returns the end of the server's log."""
    if is_prepared(app):
        copy_state(Folder(app.frozen).state, state)
    else:
        state.mkdir()
        await AppServer.seed(app, state, writable_root=root.path)
    server = await AppServer.start(app, state, writable_root=root.path)
    try:
        async with running_browser() as browser:
            with suppress(AppFailure):
                await _use(browser, app, server)
    finally:
        await server.stop()
    return server.log_tail()


async def _use(browser: Browser, app: App, server: AppServer) -> None:
    async def is_saved() -> bool:
        return False

    page = await AppPage.open(browser, app.manifest, server.sockets)
    try:
        if app.manifest.login.actions:
            await log_in(app, server, page)
        paths = await browsing.explore(page, app.manifest.page)
        if may_type_into(app):
            for path in paths:
                await browsing.submit_text(page, path, "Practonaut check", is_saved)
            await asyncio.sleep(app.manifest.save_wait)
    finally:
        await page.close()


def _tables_of(changes: PartChanges) -> str:
    return _named(sorted({*map(table_of, changes)}))


def _named(things: Iterable[object]) -> str:
    names = [str(thing) for thing in things]
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
