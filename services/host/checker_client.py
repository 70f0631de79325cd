"""The host's client of the checker."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import grpc

from practonaut.base.errors import Unavailable
from practonaut.client.connection import INTERRUPTED, failure_of
from practonaut.runtime import wire
from practonaut.runtime.home import Home
from practonaut.v1.checker_pb2 import HistoryCheck
from practonaut.v1.checker_pb2_grpc import CheckerStub
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World

_TIMEOUT_SECONDS = 45
_RETRY_SECONDS = 0.02


class ReplayForgotten(Exception):
    """The checker no longer holds the replay that a check was to build on."""


class CheckerClient:
    """Calls the checker's process, and waits for it if it is restarting."""

    def __init__(self, home: Home) -> None:
        channel = grpc.aio.insecure_channel(f"unix:{home.socket('checker')}", wire.OPTIONS)
        self._checker = CheckerStub(channel)

    async def check_world(self, world: World) -> None:
        """Raises `BadInput` if the checker rejects the world's goal."""
        await _with_retries(lambda: self._checker.CheckWorld(world))

    async def check_history(self, request: HistoryCheck) -> Verdict:
        return await _with_retries(lambda: self._checker.CheckHistory(request))


async def _with_retries(call: Callable[[], Awaitable[Verdict]]) -> Verdict:
    """The checker writes nothing, so a call that its restart cut short is simply made again."""
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        try:
            return await call()
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.NOT_FOUND:
                raise ReplayForgotten from None
            if error.code() not in INTERRUPTED:
                raise failure_of(error) from None
        await asyncio.sleep(_RETRY_SECONDS)
    raise Unavailable("The checker does not answer. Run `practonaut doctor`.")
