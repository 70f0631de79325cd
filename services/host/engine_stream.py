"""The host's connection to one engine."""

import asyncio
import logging
from itertools import count
from pathlib import Path
from weakref import WeakSet

import grpc

from practonaut.runtime import wire
from practonaut.runtime.outbox import Outbox
from practonaut.services.host.replica import Replica
from practonaut.v1.engine_pb2 import Job, Jobs, Result
from practonaut.v1.engine_pb2_grpc import EngineStub

_CONNECT_SECONDS = 2
# An engine gives up on a frozen page well before this; it covers an engine that is frozen itself.
_JOB_SECONDS = 120


class EngineStream:
    """Sends jobs to one engine over a gRPC stream, and matches the results to them."""

    def __init__(self, socket: Path) -> None:
        self.replicas: WeakSet[Replica] = WeakSet()
        self.ready = False
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Result | None]] = {}
        self._outbox: Outbox[Job] = Outbox()
        self._listening = asyncio.create_task(self._listen(socket))

    @property
    def has_ended(self) -> bool:
        return self._listening.done()

    @property
    def load(self) -> int:
        return len(self.replicas) + len(self._waiting)

    async def run(self, job: Job) -> Result | None:
        """None if the engine stops before it answers."""
        if not self.ready:
            return None
        loop = asyncio.get_running_loop()
        job.id = next(self._ids)
        self._waiting[job.id] = loop.create_future()
        watchdog = loop.call_later(_JOB_SECONDS, self._listening.cancel)
        try:
            self._outbox.put(job)
            return await self._waiting[job.id]
        finally:
            watchdog.cancel()
            del self._waiting[job.id]

    async def _listen(self, socket: Path) -> None:
        try:
            async with grpc.aio.insecure_channel(f"unix:{socket}", wire.OPTIONS) as channel:
                await asyncio.wait_for(channel.channel_ready(), _CONNECT_SECONDS)
                self.ready = True
                jobs = (Jobs(jobs=batch) async for batch in self._outbox)
                async for batch in EngineStub(channel).Work(jobs):
                    for result in batch.results:
                        if waiting := self._waiting.get(result.id):
                            waiting.set_result(result)
        except (grpc.RpcError, TimeoutError):
            logging.info("%s is gone", socket.stem)
        finally:
            self.ready = False
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result(None)
