"""Adds a user's app to a home. A failure leaves an earlier version of the app in use."""

import asyncio

from practonaut.kinds.web.apps.installing import install, install_restored_on_failure
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.registry import App, register
from practonaut.kinds.web.apps.state import require_sqlite_files
from practonaut.kinds.web.checking.check import with_stray_writes
from practonaut.kinds.web.live.folders import Folder
from practonaut.kinds.web.live.preparing import prepare


def add_app(app: App) -> None:
    with install_restored_on_failure(app):
        asyncio.run(install(app, again=True))
        seed = Folder(app.frozen)
        try:
            prepare(app)
            require_sqlite_files(app.manifest, seed.state)
        except AppFailure as failure:
            seed.remove()
            raise with_stray_writes(app, failure) from None
    register(app)
