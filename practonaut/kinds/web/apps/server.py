"""The running processes of one session's app."""

import asyncio
import os
import shutil
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Self

import psutil

from practonaut.base import limits
from practonaut.kinds.web.apps import sandbox
from practonaut.kinds.web.apps.commands import Commands
from practonaut.kinds.web.apps.launching import AppFailure, Launcher, Request, how_it_ended
from practonaut.kinds.web.apps.manifest import Database, Process
from practonaut.kinds.web.apps.needs import user_home
from practonaut.kinds.web.apps.ports import Ports
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.state import require_stores_inside
from practonaut.runtime.home import Home

_BACKLOG = 512
_READY_POLL_SECONDS = 0.02
_STOPPING_SECONDS = 5
_COMMAND_SECONDS = 60
_SEED_SECONDS = 30 * 60


class AppServer:
    """An app's databases, workers and servers, on one state folder and in one sandbox.

    Failures are raised as `AppFailure`, with the log. Whatever happens to us, no process stays.
    """

    def __init__(
        self, app: App, folder: Path, launcher: Launcher, listeners: dict[str, int]
    ) -> None:
        self._app = app
        self._folder = folder
        self._launcher = launcher
        self._listeners = listeners
        self._running: dict[str, Request] = {}
        self.isolated = sandbox.can_isolate()
        # A short path to the state folder. A socket's path holds only about 100 bytes.
        self.state = folder / "state"
        # A Unix socket for each of `Manifest.servers`, by name. The first serves the page.
        self.sockets = {name: _socket_path(folder, at) for at, name in enumerate(listeners)}
        self._ports = Ports(app.manifest, isolated=self.isolated)
        self._commands = Commands(
            app,
            state=sandbox.STATE if self.isolated else self.state,
            temporary=Path("/tmp") if self.isolated else folder / "tmp",
            home=user_home() if self.isolated else folder / "tmp",
            ports=self._ports.numbers,
        )

    @classmethod
    async def start(cls, app: App, state: Path, *, writable_root: Path | None = None) -> Self:
        """Returns when every process is ready. For `writable_root`, see `sandbox_command`."""
        require_stores_inside(app.manifest, state)
        command = sandbox.sandbox_command(app, state.resolve(), writable_root=writable_root)
        server = await cls._open(app, state, command)
        try:
            for process in app.manifest.all_processes:
                await server._start(process)
        except BaseException:
            await server.kill()
            raise
        return server

    @classmethod
    async def seed(cls, app: App, state: Path, *, writable_root: Path | None = None) -> None:
        """Runs the manifest's `seed` on the empty state folder, with its databases up."""
        command = sandbox.sandbox_command(
            app, state.resolve(), seeding=True, writable_root=writable_root
        )
        server = await cls._open(app, state, command)
        try:
            for database in app.manifest.databases:
                await server._run_seed(database.init, database)
                await server._start(database)
            await server._run_seed(app.manifest.seed, app.manifest.page_process)
            await server.stop()
        finally:
            await server.kill()

    @classmethod
    async def _open(cls, app: App, state: Path, command: list[str]) -> Self:
        folder = Path(mkdtemp(prefix=f"{os.getpid()}-", dir=_servers_folder(app.home)))
        (folder / "state").symlink_to(state.resolve())
        (folder / "tmp").mkdir()
        with ExitStack() as stack:
            listeners = {}
            for at, server in enumerate(app.manifest.servers):
                listeners[server.name] = stack.enter_context(socket.socket(socket.AF_UNIX))
                listeners[server.name].bind(str(_socket_path(folder, at)))
                listeners[server.name].listen(_BACKLOG)
            launcher = await Launcher.start(app.folder, command, [*listeners.values()])
            descriptors = {name: listener.fileno() for name, listener in listeners.items()}
        return cls(app, folder, launcher, descriptors)

    @property
    def alive(self) -> bool:
        """Whether all its processes still run."""
        ended = any(request.reply.done() for request in self._running.values())
        return self._launcher.alive and not ended

    def log_tail(self) -> str:
        return self._launcher.log.tail()

    def failure(self, cause: str) -> AppFailure:
        """An error that gives the cause, and then the end of the log."""
        return self._launcher.failure(cause)

    async def run(self, command: str) -> bytes:
        """What one of the manifest's commands prints, when it runs beside the server."""
        process = self._app.manifest.page_process
        running = self._launcher.run(
            self._commands.arguments(command, process),
            self._commands.variables(process),
            most_bytes=limits.DOCUMENT_BYTES,
        )
        what = f"The command `{command}` of {self._app.name}"
        try:
            reply = await asyncio.wait_for(running, _COMMAND_SECONDS)
        except TimeoutError:
            raise self.failure(f"{what} did not end within {_COMMAND_SECONDS} s.") from None
        output: bytes = reply.get("output", "").encode("latin-1")
        if len(output) > limits.DOCUMENT_BYTES:
            most = limits.DOCUMENT_BYTES >> 20
            raise AppFailure(f"{what} printed more than {most} MiB, which is the limit.")
        if reply.get("code") != 0:
            raise self.failure(f"{what} {how_it_ended(reply)}.")
        return output

    async def stop(self) -> None:
        """Lets each process save and end, the databases last. Use it if the state is kept."""
        try:
            for request in reversed(self._running.values()):
                ending = self._launcher.end(request, patience=_STOPPING_SECONDS)
                await asyncio.wait([ending.reply], timeout=2 * _STOPPING_SECONDS)
        finally:
            await self.kill()

    async def kill(self) -> None:
        """Ends all processes at once. Use it if the state is thrown away."""
        await self._launcher.close()
        self._ports.release()
        shutil.rmtree(self._folder, ignore_errors=True)

    async def _start(self, process: Process) -> None:
        if isinstance(process, Database):
            self._remove_lock_files(process)
        if process.port and not self.isolated:
            # The port could be that of another session, or of the user's real server.
            raise AppFailure(
                f"{self._app.name} has a fixed port, which needs bubblewrap. "
                "Install that, or pass {port} to the server."
            )
        self._running[process.name] = self._launcher.serve(
            self._commands.start(process), self._commands.variables(process)
        )
        patience = self._app.manifest.start_timeout
        ready = asyncio.create_task(self._until_ready(process))
        events: list[asyncio.Future[Any]] = [ready, *(one.reply for one in self._running.values())]
        try:
            done, _ = await asyncio.wait(
                events, timeout=patience, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            ready.cancel()
        for name, request in self._running.items():
            if request.reply.done():
                reply = request.reply.result()
                advice = " It must stay in the foreground." if reply.get("code") == 0 else ""
                raise self._not_started(f'its process "{name}" {how_it_ended(reply)}.{advice}')
        if not done:
            sign = f"pass `{process.ready}`" if process.ready else "open its port"
            raise self._not_started(
                f'its process "{process.name}" did not {sign} within {patience:g} s. '
                "If it is only slow, raise `start_timeout`."
            )

    async def _until_ready(self, process: Process) -> None:
        if process.has_port:
            listener = self._listeners.get(process.name)
            await self._launcher.relay(self._ports.numbers[process.name], listener).reply
        if process.ready:
            argv = self._commands.arguments(process.ready, process)
            variables = self._commands.variables(process)
            while (await self._launcher.run(argv, variables)).get("code") != 0:
                await asyncio.sleep(_READY_POLL_SECONDS)

    def _not_started(self, cause: str) -> AppFailure:
        return self.failure(f"{self._app.name} did not start: {cause}{self._sandbox_advice()}")

    async def _run_seed(self, commands: Sequence[str], process: Process) -> None:
        for command in commands:
            running = self._launcher.run(
                self._commands.arguments(command, process), self._commands.variables(process)
            )
            failed = f"{self._app.name} could not be seeded: `{command}`"
            try:
                reply = await asyncio.wait_for(running, _SEED_SECONDS)
            except TimeoutError:
                raise self.failure(f"{failed} ran for {_SEED_SECONDS // 60} minutes.") from None
            if reply.get("code") != 0:
                raise self.failure(f"{failed} {how_it_ended(reply)}.{self._sandbox_advice()}")

    def _sandbox_advice(self) -> str:
        if not self.isolated or self._app.is_shipped:
            return ""
        return (
            "\nIt runs in a sandbox. There it has no network, writes only to {state} and /tmp, "
            "and sees only its folder, installed software and the paths in `reads`."
        )

    def _remove_lock_files(self, database: Database) -> None:
        for name in database.lock_files:
            file = self.state / name
            if file.parent.resolve().is_relative_to(self.state.resolve()):
                file.unlink(missing_ok=True)


def _socket_path(folder: Path, server: int) -> Path:
    return folder / f"{server}.sock"


@cache
def _cleared(folder: Path) -> Path:
    """Removes, once, what killed processes have left in it."""
    for left in folder.iterdir():
        if not psutil.pid_exists(int(left.name.partition("-")[0])):
            shutil.rmtree(left, ignore_errors=True)
    return folder


def _servers_folder(home: Home) -> Path:
    folder = home.runtime / "apps"
    folder.mkdir(parents=True, exist_ok=True)
    return _cleared(folder)
