"""Runs the host's jobs: a pixel session's in its own editor, the rest in a shared hidden tab."""

import asyncio
import logging
from collections.abc import AsyncIterator
from typing import Any

import grpc

from practonaut.history.parts import Box, patch_from_json, patch_json
from practonaut.runtime.outbox import Outbox
from practonaut.services.engine.editors import Editors
from practonaut.services.engine.kinds import engine_kind_of
from practonaut.services.engine.pages import Pages
from practonaut.services.engine.tab import Answer, Tab
from practonaut.v1.engine_pb2 import Job, Jobs, Result, Results


class Servicer:
    """Serves `engine.proto`. Jobs run side by side, and each is answered as soon as it ends."""

    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._editors = Editors(pages)
        self._hidden_tabs: dict[str, Tab] = {}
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
                    task = asyncio.create_task(answer(job))
                    under_way.add(task)
                    task.add_done_callback(under_way.discard)
        finally:
            sending.cancel()

    async def hidden_tab(self, app: str) -> Tab:
        """The app's one shared tab. It is opened on first use, and again after a crash."""
        async with self._opening:
            if app not in self._hidden_tabs or self._hidden_tabs[app].lost:
                if crashed := self._hidden_tabs.get(app):
                    await crashed.close()
                self._hidden_tabs[app] = await self._pages.open(app, editor=False)
        return self._hidden_tabs[app]

    async def _result(self, job: Job) -> Result:
        try:
            if job.pixels:
                answer = await self._editors.run(job)
            else:
                tab = await self.hidden_tab(job.app)
                command = engine_kind_of(job.app).command_for(job)
                answer = await tab.run(session=job.session, **_sync(job), **command)
        except Exception as error:
            # Whatever went wrong, the host is waiting for an answer.
            logging.exception("A job of session %s failed", job.session)
            answer = {"failed": str(error).partition("\n")[0] or "The page crashed."}
        return _as_result(job.id, answer)


def _sync(job: Job) -> dict[str, Any]:
    if not (job.whole or job.sync.put or job.sync.removed):
        return {}
    return {"sync": patch_json(job.sync), "whole": job.whole}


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
