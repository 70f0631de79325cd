"""Diagram editors as an `EngineKind`."""

import asyncio
from contextlib import AsyncExitStack, aclosing
from typing import Any

from practonaut.base.messages import plain
from practonaut.history.parts import Box, patch_from_json, patch_json
from practonaut.kinds.diagram.actions import name_and_params
from practonaut.runtime.browser.chromium import running_browser
from practonaut.services.engine.kinds.contract import Engine
from practonaut.services.engine.kinds.diagram.editors import Editors
from practonaut.services.engine.kinds.diagram.pages import Pages
from practonaut.services.engine.kinds.diagram.tab import Answer, Tab
from practonaut.v1.engine_pb2 import Job, Perform, Result


class DiagramEngine:
    """Runs a pixel session's jobs in its own editor, and the rest in a shared hidden tab.

    `page/workbench.ts` runs the commands that are made here.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._stack = AsyncExitStack()
        self._started: tuple[Pages, Editors] | None = None
        self._hidden_tabs: dict[str, Tab] = {}
        self._opening = asyncio.Lock()

    async def warm_up(self, app: str) -> None:
        pages, _ = await self._start()
        await self._hidden_tab(pages, app)

    async def run(self, job: Job) -> Result:
        pages, editors = self._started or await self._start()
        try:
            if job.pixels:
                answer = await editors.run(job)
            else:
                tab = await self._hidden_tab(pages, job.app)
                answer = await tab.run(session=job.session, **_sync(job), **_command(job))
        except Exception:
            await pages.check_browser()
            raise
        if "failed" in answer:
            await pages.check_browser()
        return _as_result(answer)

    async def aclose(self) -> None:
        await self._stack.aclose()

    async def _start(self) -> tuple[Pages, Editors]:
        engine = self._engine
        async with self._opening:
            if not self._started:
                launching = running_browser(engine.executable, engine.home.runtime / engine.name)
                pages = Pages(await self._stack.enter_async_context(launching), engine.broken)
                await pages.serve()
                editors = await self._stack.enter_async_context(aclosing(Editors(pages)))
                self._started = pages, editors
        return self._started

    async def _hidden_tab(self, pages: Pages, app: str) -> Tab:
        """The app's one shared tab. It is opened on first use, and again after a crash."""
        async with self._opening:
            if app not in self._hidden_tabs or self._hidden_tabs[app].lost:
                if crashed := self._hidden_tabs.get(app):
                    await crashed.close()
                self._hidden_tabs[app] = (await pages.open(app, editor=False)).tab
        return self._hidden_tabs[app]


def _command(job: Job) -> dict[str, Any]:
    match job.WhichOneof("kind"):
        case "perform":
            return {"perform": _action_json(job.perform)}
        case "load":
            return {"load": job.load.decode(errors="replace")}
        case "export":
            return {"export": job.export}
    return {"drop": True}


def _action_json(perform: Perform) -> dict[str, Any]:
    name, params = name_and_params(perform.action)
    if perform.action.HasField("arrangement"):
        params["arrangement"] = plain(perform.action.arrangement)
    return {"name": name, "params": params, "created": perform.created, "seed": perform.seed}


def _sync(job: Job) -> dict[str, Any]:
    if not (job.whole or job.sync.put or job.sync.removed):
        return {}
    return {"sync": patch_json(job.sync), "whole": job.whole}


def _as_result(answer: Answer) -> Result:
    problems = {key: answer[key] for key in ("missing", "refused", "failed") if key in answer}
    result = Result(data=answer.get("data", b""), **problems)
    if patch := answer.get("patch"):
        result.patch.CopyFrom(patch_from_json(patch))
    if view := answer.get("view"):
        result.view.CopyFrom(Box(**view))
    result.selected.extend(answer.get("selected", ()))
    if replayed := answer.get("replayed"):
        result.replayed.CopyFrom(_as_result(replayed))
    return result
