"""How each process of the group listens, reports its health and stops."""

import asyncio
import logging
import signal
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
import uvloop
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from practonaut import wire
from practonaut.home import Home


def run(main: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Runs a process until it returns or is told to stop, which cancels it."""

    async def until_stopped() -> None:
        task = asyncio.ensure_future(main())
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    uvloop.run(until_stopped())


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


def loopback_listener(home: Home, process: str) -> socket.socket:
    """A listening socket for an HTTP server."""
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def bind(port: int) -> int:
        listener.bind(("127.0.0.1", port))
        listener.listen(1024)
        return int(listener.getsockname()[1])

    _on_last_port(home, process, bind)
    return listener


def _on_last_port(home: Home, process: str, bind: Callable[[int], int]) -> None:
    """Keeps links and clients working across a restart, unless the port has been taken."""
    try:
        port = bind(home.port(process))
    except (OSError, RuntimeError):
        port = bind(0)
    home.record_port(process, port)
