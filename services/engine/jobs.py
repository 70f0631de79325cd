"""Runs the host's jobs: semantic ones on a shared workbench, pixel ones in a session's editor."""

import asyncio
import logging
from collections.abc import AsyncIterator
from typing import Any

import grpc

from practonaut.base.messages import plain
from practonaut.history.parts import patch_from_json, patch_json
from practonaut.kinds.diagram.actions import name_and_params
from practonaut.runtime.outbox import Outbox
from practonaut.services.engine.editors import Editors
from practonaut.services.engine.pages import Answer, Pages, Tab
from practonaut.v1.board_pb2 import Box
from practonaut.v1.engine_pb2 import Job, Jobs, Result, Results


class Servicer:
    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._editors = Editors(pages)
        self._workbenches: dict[str, Tab] = {}
        self._opening = asyncio.Lock()

    async def Work(
        self, batches: AsyncIterator[Jobs], context: grpc.aio.ServicerContext[Jobs, Results]
    ) -> None:
        outbox: Outbox[Result] = Outbox()
        under_way: set[asyncio.Task[None]] = set()

        async def answer(job: Job) -> None:
            result = await self._result(job)
            if result.HasField("failed"):
                await self._pages.check_browser()
            # A broken engine is about to end, which sends its jobs to another.
            if not self._pages.broken.is_set():
                outbox.put(result)

        async def send() -> None:
            async for results in outbox:
                await context.write(Results(results=results))

        sending = asyncio.create_task(send())
        try:
            async for batch in batches:
                for job in batch.jobs:
                    under_way.add(task := asyncio.create_task(answer(job)))
                    task.add_done_callback(under_way.discard)
        finally:
            sending.cancel()

    async def workbench(self, app: str) -> Tab:
        async with self._opening:
            if app not in self._workbenches or self._workbenches[app].lost:
                if crashed := self._workbenches.get(app):
                    await crashed.close()
                self._workbenches[app] = await self._pages.open(app, editor=False)
        return self._workbenches[app]

    async def _result(self, job: Job) -> Result:
        try:
            if job.pixels:
                answer = await self._editors.run(job)
            else:
                tab = await self.workbench(job.app)
                answer = await tab.order(session=job.session, **_sync(job), **_order(job))
        except Exception as error:
            # Whatever went wrong, the host is waiting for an answer.
            logging.exception("A job of session %s failed", job.session)
            answer = {"failed": str(error).partition("\n")[0] or "The page crashed."}
        return _as_result(job.id, answer)


def _sync(job: Job) -> dict[str, Any]:
    if not (job.whole or job.sync.put or job.sync.removed):
        return {}
    return {"sync": patch_json(job.sync), "whole": job.whole}


def _order(job: Job) -> dict[str, Any]:
    match job.WhichOneof("kind"):
        case "perform":
            name, params = name_and_params(job.perform.action)
            if job.perform.action.HasField("arrangement"):
                params["arrangement"] = plain(job.perform.action.arrangement)
            created, seed = job.perform.created, job.perform.seed
            return {"perform": {"name": name, "params": params, "created": created, "seed": seed}}
        case "load":
            return {"load": job.load.decode(errors="replace")}
        case "export":
            return {"export": job.export}
    return {"drop": True}


def _as_result(id: int, answer: Answer) -> Result:
    problems = {key: answer[key] for key in ("missing", "refused", "failed") if key in answer}
    result = Result(id=id, data=answer.get("data", b""), **problems)
    if patch := answer.get("patch"):
        result.patch.CopyFrom(patch_from_json(patch))
    if view := answer.get("view"):
        result.view.CopyFrom(Box(**view))
    result.selected.extend(answer.get("selected", ()))
    if replayed := answer.get("replayed"):
        result.replayed.CopyFrom(_as_result(id, replayed))
    return result
