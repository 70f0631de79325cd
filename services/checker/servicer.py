"""The checker's gRPC calls."""

import asyncio
from collections.abc import Callable
from typing import Any

import grpc
from cachetools import LRUCache

from practonaut.base.errors import BadInput, NoVerdict
from practonaut.runtime import wire
from practonaut.services.checker.histories import CheckedHistory
from practonaut.services.checker.kinds import judge_of
from practonaut.v1.checker_pb2 import FileCheck, HistoryCheck
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World

Context = grpc.aio.ServicerContext[Any, Verdict]

# A smaller request takes less time than handing it to a thread would.
_LARGE_BYTES = 100_000
# The kept histories may hold so many items and entries in all.
_CACHE_SIZE = 500_000
# Even an empty history takes as much memory as so many items.
_LEAST_SIZE = 500


class CheckerServicer:
    """Gives verdicts. It keeps each running session's replay, so a check sends only new entries."""

    def __init__(self) -> None:
        self._histories: LRUCache[str, CheckedHistory] = LRUCache(_CACHE_SIZE, _size_of)

    async def CheckWorld(self, world: World, context: Context) -> Verdict:
        def work() -> Verdict:
            return judge_of(world).verdict_on_file(world.document, every_error=False)

        return await _answer(work, world, context)

    async def CheckFile(self, request: FileCheck, context: Context) -> Verdict:
        def work() -> Verdict:
            judge = judge_of(request.world)
            return judge.verdict_on_file(request.document, every_error=request.every_error)

        return await _answer(work, request, context)

    async def CheckHistory(self, request: HistoryCheck, context: Context) -> Verdict:
        history = self._histories.pop(request.session, None) if request.after else None
        if request.after and (history is None or history.position != request.after):
            await context.abort(grpc.StatusCode.NOT_FOUND, "Send the whole history.")

        def work() -> Verdict:
            nonlocal history
            history = history or CheckedHistory(request.world, request.history.start)
            history.extend(request.history.entries)
            if request.session:
                history.replay.catch_up()
            else:
                history.replay.confirm(request.export if request.HasField("export") else None)
            verdict = history.replay.verdict(request.language, trace=request.trace)
            if request.session and history.hides_conditions:
                # Paid out as a reward, either would tell an agent which of its guesses are right.
                verdict.ClearField("progress")
                verdict.ClearField("score")
            return verdict

        verdict = await _answer(work, request, context)
        if request.session and history:
            self._histories[request.session] = history
        return verdict


def _size_of(history: CheckedHistory) -> int:
    return _LEAST_SIZE + history.replay.size + history.revision


async def _answer(work: Callable[[], Verdict], request: Any, context: Context) -> Verdict:
    try:
        return await asyncio.to_thread(work) if request.ByteSize() > _LARGE_BYTES else work()
    except BadInput as error:
        await context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error)[: wire.LONGEST_MESSAGE])
    except NoVerdict as error:
        await context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(error)[: wire.LONGEST_MESSAGE])
