"""The checker's gRPC calls."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import grpc
from cachetools import LRUCache

from practonaut.base.errors import BadInput, NoVerdict
from practonaut.runtime import wire
from practonaut.services.checker.kinds.diagram.history.replay import Replay
from practonaut.services.checker.kinds.diagram.judging.verdicts import (
    trusted_rubric,
    verdict_on_file,
    verdict_on_replay,
)
from practonaut.v1.checker_pb2 import FileCheck, HistoryCheck
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World

Context = grpc.aio.ServicerContext[Any, Verdict]

# A smaller request takes less time than handing it to a thread would.
_LARGE_BYTES = 100_000


class Checker:
    def __init__(self) -> None:
        # Sized in items and entries, with a least weight for each session.
        self._replays: LRUCache[str, Replay] = LRUCache(
            500_000, lambda replay: 500 + len(replay.items) + replay.revision
        )

    async def CheckWorld(self, world: World, context: Context) -> Verdict:
        return await _answer(partial(verdict_on_file, world, world.document), world, context)

    async def CheckFile(self, request: FileCheck, context: Context) -> Verdict:
        work = partial(verdict_on_file, request.world, request.document, request.every_error)
        return await _answer(work, request, context)

    async def CheckHistory(self, request: HistoryCheck, context: Context) -> Verdict:
        replay = self._replays.pop(request.session, None) if request.after else None
        if request.after and (replay is None or replay.position != request.after):
            await context.abort(grpc.StatusCode.NOT_FOUND, "Send the whole history.")

        def work() -> Verdict:
            nonlocal replay
            replay = replay or Replay(trusted_rubric(request.world), request.history.start)
            for entry in request.history.entries:
                replay.step(entry)
            if request.session:
                replay.refresh_looks()
            else:
                replay.confirm(request.export if request.HasField("export") else None)
            return verdict_on_replay(replay, request.language, trace=request.trace)

        verdict = await _answer(work, request, context)
        if request.session and replay:
            self._replays[request.session] = replay
        return verdict


async def _answer(work: Callable[[], Verdict], request: Any, context: Context) -> Verdict:
    try:
        return await asyncio.to_thread(work) if request.ByteSize() > _LARGE_BYTES else work()
    except (BadInput, NoVerdict) as error:
        codes = grpc.StatusCode
        status = (
            codes.INVALID_ARGUMENT if isinstance(error, BadInput) else codes.FAILED_PRECONDITION
        )
        await context.abort(status, str(error)[: wire.LONGEST_MESSAGE])
