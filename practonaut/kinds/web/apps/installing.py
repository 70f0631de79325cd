"""Installs an app, and fills its first state folder."""

import asyncio
import fcntl
import os
import shutil
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from practonaut.base.errors import Unavailable
from practonaut.kinds.web.apps import placeholders
from practonaut.kinds.web.apps.commands import install_values
from practonaut.kinds.web.apps.launching import Launcher, how_it_ended
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.apps.state import require_state_size, require_stores_inside

_INSTALL_SECONDS = 60 * 60
_LOCK_POLL_SECONDS = 0.1
_PROGRESS_SECONDS = 10


def is_installed(app: App) -> bool:
    return not app.manifest.install or (_done_file(app).exists() and app.environment.is_dir())


async def install(app: App, *, again: bool = False) -> None:
    """Runs the manifest's `install` once, with the caller's network and environment variables."""
    if not app.manifest.install or (is_installed(app) and not again):
        return
    async with _locked(app):
        if not is_installed(app):
            # An install that was cut short may have left half of it.
            shutil.rmtree(app.environment, ignore_errors=True)
            app.environment.mkdir()
        elif not again:
            return
        _done_file(app).unlink(missing_ok=True)
        _progress(f"Installing {app.name}...")
        await _run_install(app)
        _done_file(app).touch()


@contextmanager
def install_restored_on_failure(app: App) -> Iterator[None]:
    """Puts a finished `{env}` back if the block fails, since an added app may depend on it."""
    if not app.manifest.install or not is_installed(app):
        yield
        return
    with TemporaryDirectory(dir=app.environment.parent) as backup:
        shutil.copytree(app.environment, backup, symlinks=True, dirs_exist_ok=True)
        try:
            yield
        except BaseException:
            asyncio.run(_restore(app, Path(backup)))
            raise


async def _restore(app: App, backup: Path) -> None:
    async with _locked(app):
        _done_file(app).unlink(missing_ok=True)
        # The folder itself stays, because running servers have it mounted.
        with TemporaryDirectory(dir=app.environment.parent) as discarded:
            _move_content(app.environment, Path(discarded))
            _move_content(backup, app.environment)
        _done_file(app).touch()


def _move_content(source: Path, target: Path) -> None:
    for entry in list(source.iterdir()):
        entry.rename(target / entry.name)


async def seed(app: App, state: Path) -> None:
    """Makes the state folder, and runs the manifest's `seed` on it in the app's sandbox."""
    state.mkdir(parents=True, exist_ok=True)
    if app.manifest.seed or app.manifest.databases:
        _progress(f"Seeding {app.name}...")
        await AppServer.seed(app, state)
    require_state_size(app.name, state)
    require_stores_inside(app.manifest, state)


async def _run_install(app: App) -> None:
    path = os.pathsep.join([str(app.environment / "bin"), os.environ.get("PATH", os.defpath)])
    variables = {**os.environ, "PATH": path}
    launcher = await Launcher.start(app.folder)
    reporting = asyncio.create_task(_report_progress(launcher))
    try:
        for command in app.manifest.install:
            failed = f"{app.name} could not be installed: `{command}`"
            running = launcher.run(placeholders.arguments(command, install_values(app)), variables)
            try:
                reply = await asyncio.wait_for(running, _INSTALL_SECONDS)
            except TimeoutError:
                raise launcher.failure(f"{failed} ran for an hour.") from None
            if reply.get("code") != 0:
                raise launcher.failure(f"{failed} {how_it_ended(reply)}.")
    finally:
        reporting.cancel()
        await launcher.close()


async def _report_progress(launcher: Launcher) -> None:
    while True:
        await asyncio.sleep(_PROGRESS_SECONDS)
        last_line = launcher.log.tail().rpartition("\n")[2]
        _progress("  " + ("".join(filter(str.isprintable, last_line)) or "..."))


def _progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _done_file(app: App) -> Path:
    return app.environment.with_suffix(".installed")


@asynccontextmanager
async def _locked(app: App) -> AsyncIterator[None]:
    try:
        app.environment.parent.mkdir(parents=True, exist_ok=True)
        lock = app.environment.with_suffix(".lock").open("w")
    except OSError as error:
        raise Unavailable(
            f"Cannot write to {app.environment.parent}: {error.strerror}. "
            "Set PRACTONAUT_CACHE to a folder that you can write to."
        ) from None
    with lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(_LOCK_POLL_SECONDS)
        yield
