"""How each process of the group listens, reports its health and stops."""

import asyncio
import fcntl
import logging
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
import uvloop
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from practonaut.base.errors import PractonautError, Unavailable
from practonaut.runtime import wire
from practonaut.runtime.home import Home


def run(main: Callable[[Home, str], Coroutine[Any, Any, None]]) -> None:
    """Runs `main(home, name)` until the process is told to stop, which cancels it."""
    home = Home.default()
    name = os.environ["SUPERVISOR_PROCESS_NAME"]

    async def until_stopped() -> None:
        task = asyncio.ensure_future(main(home, name))
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTERM, task.cancel)

        def orphaned() -> None:
            loop.remove_reader(sys.stdin)
            task.cancel()

        # supervisord never writes to this pipe, so it is readable only once supervisord is gone.
        loop.add_reader(sys.stdin, orphaned)
        with suppress(asyncio.CancelledError):
            await task

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    with (home.runtime / f"{name}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        try:
            uvloop.run(until_stopped())
        except PractonautError as error:
            draft = home.runtime / f"{name}.draft"
            draft.write_text(str(error))
            draft.replace(draft.with_suffix(".failure"))
            sys.exit(Unavailable.exit_code)
        except Exception as error:
            logging.exception("The %s crashed", name)
            # Whoever waits for this process quotes the last line of its log.
            sys.exit(repr(error))


@asynccontextmanager
async def grpc_server(
    home: Home,
    process: str,
    service: str,
    register: Callable[[grpc.aio.Server], None],
    *,
    loopback: bool = False,
) -> AsyncIterator[None]:
    """Serves on the process's socket, and on a loopback port if asked. Enter it when ready."""
    server = grpc.aio.server(options=wire.OPTIONS)
    register(server)
    checks = health.aio.HealthServicer()
    await checks.set(service, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection(
        [service, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    if loopback:
        _on_last_port(home, process, lambda port: server.add_insecure_port(f"127.0.0.1:{port}"))
    server.add_insecure_port(f"unix:{home.socket(process)}")
    await server.start()
    try:
        yield
    finally:
        await server.stop(grace=0.2)
        home.socket(process).unlink(missing_ok=True)


def http_listeners(home: Home, process: str) -> list[socket.socket]:
    """A loopback port, and the socket that shows the process to be ready."""
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def bind(port: int) -> int:
        listener.bind(("127.0.0.1", port))
        listener.listen(1024)
        return int(listener.getsockname()[1])

    _on_last_port(home, process, bind)
    home.socket(process).unlink(missing_ok=True)
    return [listener, socket.create_server(str(home.socket(process)), family=socket.AF_UNIX)]


def _on_last_port(home: Home, process: str, bind: Callable[[int], int]) -> None:
    """Keeps links and clients working across a restart, unless the port has been taken."""
    try:
        port = bind(home.port(process))
    except (OSError, RuntimeError):
        port = bind(0)
    home.record_port(process, port)
