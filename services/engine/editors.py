"""The visible editors of pixel sessions: a page each, never used twice, opened ahead of need."""

import asyncio
from base64 import b64decode
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any

from playwright.async_api import CDPSession

from practonaut.errors import Refusal
from practonaut.services.engine.hands import perform
from practonaut.services.engine.pages import Answer, PageLost, Pages, Tab
from practonaut.v1.engine_pb2 import Job

# Past this the editor that rested longest closes, and comes back from the history when needed.
_MOST_OPEN = 16
_SPARES = 2


@dataclass
class _Editor:
    tab: Tab
    devtools: CDPSession
    busy: bool = False

    async def screenshot(self) -> bytes:
        shot = await self.devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return b64decode(shot["data"])


class Editors:
    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._open: dict[str, _Editor] = {}
        self._spares: dict[str, deque[asyncio.Task[_Editor]]] = defaultdict(deque)
        self._warming = asyncio.Lock()

    async def run(self, job: Job, sync: dict[str, Any]) -> Answer:
        editor = self._open.pop(job.session, None)
        if editor and (job.whole or job.drop):
            await editor.tab.close()
        if job.drop:
            return {}
        if job.whole:
            editor = await self._fresh(job.app)
        if editor is None:
            return {"missing": True}
        self._open[job.session], editor.busy = editor, True
        try:
            return await self._work(editor, job, sync)
        finally:
            editor.busy = False
            self._warm(job.app, _SPARES)

    async def _work(self, editor: _Editor, job: Job, sync: dict[str, Any]) -> Answer:
        if sync and "failed" in (synced := await editor.tab.order(**sync)):
            return synced
        try:
            await perform(job.input, editor.tab.page)
        except Refusal as refusal:
            return {"refused": refusal.message}
        answer = await editor.tab.order(settle=job.settle)
        return answer if job.settle else answer | {"data": await editor.screenshot()}

    async def _fresh(self, app: str) -> _Editor:
        resting = [session for session, editor in self._open.items() if not editor.busy]
        if len(self._open) >= _MOST_OPEN and resting:
            await self._open.pop(resting[0]).tab.close()
        self._warm(app, 1)
        editor = await self._spares[app].popleft()
        if editor.tab.lost:
            await editor.tab.close()
            raise PageLost
        return editor

    def _warm(self, app: str, count: int) -> None:
        while len(self._spares[app]) < count:
            self._spares[app].append(asyncio.create_task(self._new(app)))

    async def _new(self, app: str) -> _Editor:
        async with self._warming:
            tab = await self._pages.open(app, editor=True)
            editor = _Editor(tab, await tab.page.context.new_cdp_session(tab.page))
            # A page's first screenshot takes several times as long as the rest.
            await editor.screenshot()
        return editor
