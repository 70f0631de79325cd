"""Finds out what logging in again does to an app's rows, once for each seed."""

import time

from practonaut.base import jsonfiles
from practonaut.base.files import write_file
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.live.folders import Folders
from practonaut.kinds.web.live.login import log_in
from practonaut.kinds.web.live.preparing import run_to_end, start_of
from practonaut.kinds.web.live.session import LiveSession
from practonaut.kinds.web.live.starts import start_rows
from practonaut.runtime.browser.chromium import running_browser

# A second login shows what is the same in each.
_LOGINS = 2


class LoginTrial(jsonfiles.Format):
    # Each row that differs from the start afterwards, or None for one that is gone.
    changes: dict[str, str | None] = {}
    # In seconds since 1970.
    time: float = 0


def login_trial(app: App) -> LoginTrial:
    if not app.manifest.login.actions:
        return LoginTrial()
    start = start_of(app)
    file = app.frozen / "login.json"
    if not file.exists():
        write_file(file, run_to_end(_log_in_again(app, start)).model_dump_json())
    return jsonfiles.load(file, LoginTrial)


async def _log_in_again(app: App, start: bytes) -> LoginTrial:
    async with running_browser() as browser:
        live = await LiveSession.open(browser, app, Folders(app.home).new(), start_rows(start))
        try:
            for _ in range(_LOGINS):
                # An app may show its login form only to a stranger.
                await live.page.wipe(live.server.sockets, None)
                await log_in(app, live.server, live.page)
            live.expect_save()
            await live.hold_still()
        except AppFailure:
            # Such actions work only once, as in a wizard that makes the first user.
            return LoginTrial()
        else:
            return LoginTrial(changes=live.rows.difference, time=time.time())
        finally:
            await live.close()
