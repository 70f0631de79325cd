"""The pool of engines. A session stays on one until that one goes, and then moves on whole."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from weakref import WeakSet

import grpc

from practonaut.base.errors import Outage, Refusal
from practonaut.client.group import Group
from practonaut.history.parts import parts_of, patch_of
from practonaut.runtime import wire
from practonaut.runtime.home import Home
from practonaut.runtime.outbox import Outbox
from practonaut.v1.engine_pb2 import Job, Jobs, Result
from practonaut.v1.engine_pb2_grpc import EngineStub

_PATIENCE_SECONDS = 45
# An engine gives up on a frozen page well before this; it covers an engine that is frozen itself.
_JOB_SECONDS = 120
# How often a page may fail at one job before the job is taken for the cause.
_TRIES = 5


@dataclass(eq=False)
class Copy:
    """What the host knows of an engine's copy of one session's document."""

    session: str
    app: str
    pixels: bool = False
    worker: "_Worker | None" = None
    # The parts that have changed since the copy was last brought up to date.
    behind: dict[str, str | None] = field(default_factory=dict)
    # The jobs that a visible editor has had. A new one is given them again.
    earlier: list[Job] = field(default_factory=list)


class _Worker:
    """The stream of jobs to one engine."""

    def __init__(self, socket: Path) -> None:
        self.copies: WeakSet[Copy] = WeakSet()
        self.ready = False
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Result | None]] = {}
        self._outbox: Outbox[Job] = Outbox()
        self.task = asyncio.create_task(self._listen(socket))

    @property
    def load(self) -> int:
        return len(self.copies) + len(self._waiting)

    async def run(self, job: Job) -> Result | None:
        """None if the engine goes before it answers."""
        if not self.ready:
            return None
        loop = asyncio.get_running_loop()
        job.id = next(self._ids)
        self._waiting[job.id] = loop.create_future()
        watchdog = loop.call_later(_JOB_SECONDS, self.task.cancel)
        try:
            self._outbox.put(job)
            return await self._waiting[job.id]
        finally:
            watchdog.cancel()
            del self._waiting[job.id]

    async def _listen(self, socket: Path) -> None:
        try:
            async with grpc.aio.insecure_channel(f"unix:{socket}", wire.OPTIONS) as channel:
                await asyncio.wait_for(channel.channel_ready(), timeout=2)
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


class Engines:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._workers: dict[Path, _Worker] = {}
        self._next_look = self._next_start = 0.0
        self._drops: set[asyncio.Task[Result | None]] = set()

    def any_running(self) -> bool:
        return any(self._home.runtime.glob("engine_*.sock"))

    async def load(self, app: str, document: bytes) -> dict[str, str]:
        result = await self.run(Job(load=document), Copy("", app), {})
        return parts_of(result.patch.put)

    async def run(self, job: Job, copy: Copy, parts: Mapping[str, str]) -> Result:
        """Runs a job on the document that `parts` make up, on another engine if need be."""
        job.app, job.session, job.pixels = copy.app, copy.session, copy.pixels
        failures, deadline = 0, None
        while True:
            worker, copy.worker = copy.worker, None
            job.whole = worker is None or not worker.ready
            if worker is None or job.whole:
                worker = await self._least_busy()
                worker.copies.add(copy)
            job.sync.CopyFrom(patch_of(parts if job.whole else copy.behind))
            copy.behind = {}
            del job.earlier[:]
            if job.whole:
                job.earlier.extend(copy.earlier)
            result = await worker.run(job)
            if result is None:
                # Any number of engines may go at once, so this is bounded by time alone.
                deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
                if time.monotonic() > deadline:
                    raise _unavailable("The engine keeps stopping.")
            elif result.missing or result.HasField("failed"):
                if (failures := failures + 1) == _TRIES:
                    raise _unavailable(result.failed)
            else:
                copy.worker = worker
                if result.HasField("refused") and not copy.pixels:
                    raise Refusal("app_refused", result.refused)
                return result
            worker.copies.discard(copy)

    def drop(self, copy: Copy) -> None:
        """Lets the engine forget a session. Nobody waits for that."""
        worker, copy.worker = copy.worker, None
        if worker and worker.ready:
            worker.copies.discard(copy)
            job = Job(app=copy.app, session=copy.session, pixels=copy.pixels, drop=True)
            self._drops.add(task := asyncio.create_task(worker.run(job)))
            task.add_done_callback(self._drops.discard)

    async def _least_busy(self) -> _Worker:
        asked, failure = time.monotonic(), self._home.runtime / "engine_0.failure"
        if not any(worker.ready for worker in self._workers.values()):
            failure.unlink(missing_ok=True)
        while (now := time.monotonic()) < asked + _PATIENCE_SECONDS:
            if now > self._next_look:
                self._next_look = now + 0.02
                for socket in self._home.runtime.glob("engine_*.sock"):
                    if socket not in self._workers or self._workers[socket].task.done():
                        self._workers[socket] = _Worker(socket)
            if ready := [worker for worker in self._workers.values() if worker.ready]:
                return min(ready, key=lambda worker: worker.load)
            if failure.exists():
                raise _unavailable(failure.read_text())
            # Again and again, since supervisor does not start one that it is still stopping.
            if now > self._next_start:
                self._next_start = now + 0.5
                await asyncio.to_thread(Group(self._home).start_an_engine)
            await asyncio.sleep(0.01)
        raise _unavailable("No engine is running.")


def _unavailable(cause: str) -> Outage:
    advice = "Nothing was changed. Try again, or run `practonaut doctor`."
    return Outage(f"The real app did not answer: {cause} {advice}")
