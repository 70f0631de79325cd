"""Takes the host's jobs, and has the kind of each job's app run it."""

import asyncio
import logging
from collections.abc import AsyncIterator

import grpc

from practonaut.kinds import kind_of
from practonaut.runtime.outbox import Outbox
from practonaut.services.engine.kinds import ENGINE_KINDS
from practonaut.services.engine.kinds.contract import Engine, EngineKind
from practonaut.v1.engine_pb2 import Job, Jobs, Result, Results


class Servicer:
    """Serves `engine.proto`. Jobs run side by side, and each is answered as soon as it ends."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._kinds: dict[str, EngineKind] = {}
        # The event loop holds tasks only weakly, and a job outlasts a host that has gone.
        self._under_way: set[asyncio.Task[None]] = set()

    async def Work(
        self, batches: AsyncIterator[Jobs], context: grpc.aio.ServicerContext[Jobs, Results]
    ) -> None:
        outbox: Outbox[Result] = Outbox()

        async def answer(job: Job) -> None:
            result = await self._result(job)
            # A broken engine is about to end, which sends its jobs to another.
            if not self._engine.broken.is_set():
                outbox.put(result)

        async def send() -> None:
            async for results in outbox:
                await context.write(Results(results=results))

        sending = asyncio.create_task(send())
        try:
            async for batch in batches:
                for job in batch.jobs:
                    task = asyncio.create_task(answer(job))
                    self._under_way.add(task)
                    task.add_done_callback(self._under_way.discard)
        finally:
            sending.cancel()

    async def warm_up(self, app: str) -> None:
        await self._kind(app).warm_up(app)

    async def aclose(self) -> None:
        await asyncio.gather(*(kind.aclose() for kind in self._kinds.values()))

    def _kind(self, app: str) -> EngineKind:
        name = kind_of(app).name
        if name not in self._kinds:
            self._kinds[name] = ENGINE_KINDS[name](self._engine)
        return self._kinds[name]

    async def _result(self, job: Job) -> Result:
        try:
            result = await self._kind(job.app).run(job)
        except Exception as error:
            # Whatever went wrong, the host is waiting for an answer.
            logging.exception("A job of session %s failed", job.session)
            result = Result(failed=str(error).partition("\n")[0] or "The page crashed.")
        result.id = job.id
        return result
