"""The pool of engines."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from practonaut.base.errors import Outage, Refusal
from practonaut.client.group import Group
from practonaut.history.parts import parts_of, patch_of
from practonaut.runtime.home import Home
from practonaut.services.host.engine_stream import EngineStream
from practonaut.services.host.replica import Replica
from practonaut.v1.engine_pb2 import Job, Result

_SOCKETS = "engine_*.sock"
_TIMEOUT_SECONDS = 45
# How often a page may fail at one job before the job is taken for the cause.
_MOST_FAILURES = 5
# While no engine is ready: the time between checks, between scans for sockets, and between starts.
_POLL_SECONDS = 0.01
_SCAN_SECONDS = 0.02
_START_SECONDS = 0.5


class Engines:
    """Runs jobs in the real app. A session stays on one engine for as long as that one runs."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._streams: dict[Path, EngineStream] = {}
        self._next_scan = 0.0
        self._next_start = 0.0
        # The event loop holds tasks only weakly.
        self._drops: set[asyncio.Task[Result | None]] = set()

    def any_running(self) -> bool:
        return any(self.home.runtime.glob(_SOCKETS))

    async def load(self, app: str, document: bytes) -> dict[str, str]:
        """The document's parts, as the app loads them."""
        result = await self.run(Job(load=document), Replica(app), {})
        return parts_of(result.patch.put)

    async def run(
        self, job: Job, replica: Replica, parts: Mapping[str, str], earlier: Sequence[Job] = ()
    ) -> Result:
        """Runs a job on the document that `parts` make up, on another engine if need be.

        An engine that has to be sent the whole document runs the `earlier` jobs on it first.
        """
        job.app = replica.app
        job.session = replica.session
        job.pixels = replica.pixels
        failures = 0
        deadline = None
        while True:
            engine = await self._prepare(job, replica, parts, earlier)
            result = await engine.run(job)
            if result is None:
                # Any number of engines may stop at once, so this is bounded by time alone.
                deadline = deadline or time.monotonic() + _TIMEOUT_SECONDS
                if time.monotonic() > deadline:
                    raise _outage("The engine keeps stopping.")
            elif result.missing or result.HasField("failed"):
                failures += 1
                if failures == _MOST_FAILURES:
                    raise _outage(result.failed)
            else:
                replica.end_job(engine)
                if result.HasField("refused") and not replica.pixels:
                    raise Refusal("app_refused", result.refused)
                return result
            engine.replicas.discard(replica)

    def forget(self, replica: Replica) -> EngineStream | None:
        """No longer counts the session as its engine's. Returns that engine."""
        engine, _ = replica.begin_job()
        if engine:
            engine.replicas.discard(replica)
        return engine

    def drop(self, replica: Replica) -> None:
        """Tells the engine to forget a session, and does not wait for its answer."""
        engine = self.forget(replica)
        if engine and engine.ready:
            job = Job(app=replica.app, session=replica.session, pixels=replica.pixels, drop=True)
            task = asyncio.create_task(engine.run(job))
            self._drops.add(task)
            task.add_done_callback(self._drops.discard)

    async def _prepare(
        self, job: Job, replica: Replica, parts: Mapping[str, str], earlier: Sequence[Job]
    ) -> EngineStream:
        """Chooses the engine, and puts into the job what that one lacks of the document."""
        del job.earlier[:]
        engine, queued = replica.begin_job()
        if engine and engine.ready:
            job.whole = False
            job.sync.CopyFrom(patch_of(queued))
            return engine
        engine = await self._least_busy(replica.holder)
        engine.replicas.add(replica)
        job.whole = True
        job.sync.CopyFrom(patch_of(parts))
        job.earlier.extend(earlier)
        return engine

    async def _least_busy(self, holder: Callable[[], str]) -> EngineStream:
        """Starts an engine if none is running."""
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        failure = self.home.runtime / "engine_0.failure"
        if not any(engine.ready for engine in self._streams.values()):
            failure.unlink(missing_ok=True)
        while (now := time.monotonic()) < deadline:
            if now > self._next_scan:
                self._next_scan = now + _SCAN_SECONDS
                self._connect_to_new_engines()
            only = holder()
            allowed = (one for socket, one in self._streams.items() if only in ("", socket.stem))
            if ready := [engine for engine in allowed if engine.ready]:
                return min(ready, key=lambda engine: engine.load)
            if failure.exists():
                raise _outage(failure.read_text())
            # Repeatedly, since supervisor does not start an engine that it is still stopping.
            if now > self._next_start:
                self._next_start = now + _START_SECONDS
                await asyncio.to_thread(Group(self.home).start_an_engine)
            await asyncio.sleep(_POLL_SECONDS)
        raise _outage("No engine is running.")

    def _connect_to_new_engines(self) -> None:
        for socket in self.home.runtime.glob(_SOCKETS):
            if socket not in self._streams or self._streams[socket].has_ended:
                self._streams[socket] = EngineStream(socket)


def _outage(cause: str) -> Outage:
    advice = "Nothing was changed. Try again, or run `practonaut doctor`."
    return Outage(f"The real app did not answer: {cause} {advice}")
