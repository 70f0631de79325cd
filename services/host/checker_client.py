"""The host's line to the checker."""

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

_PATIENCE_SECONDS = 45


class Forgotten(Exception):
    """The checker no longer holds the replay that a check was to build on."""


class CheckerClient:
    def __init__(self, home: Home) -> None:
        channel = grpc.aio.insecure_channel(f"unix:{home.socket('checker')}", wire.OPTIONS)
        self._checker = CheckerStub(channel)

    async def trust(self, world: World) -> None:
        await _answered(lambda: self._checker.CheckWorld(world))

    async def check(self, request: HistoryCheck) -> Verdict:
        return await _answered(lambda: self._checker.CheckHistory(request))


async def _answered(call: Callable[[], Awaitable[Verdict]]) -> Verdict:
    """The checker writes nothing, so a call that its restart cut short is simply made again."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return await call()
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.NOT_FOUND:
                raise Forgotten from None
            if error.code() not in INTERRUPTED:
                raise failure_of(error) from None
        await asyncio.sleep(0.02)
    raise Unavailable("The checker does not answer. Run `practonaut doctor`.")
