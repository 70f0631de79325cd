"""The visible editors of pixel sessions: a page each, never used twice, opened ahead of need."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

from practonaut.base.errors import Refusal
from practonaut.history.parts import changes_of, patch_from_json, patch_json, patch_of
from practonaut.runtime.browser.devtools import PageLost
from practonaut.runtime.browser.inputs import perform
from practonaut.services.engine.kinds.diagram.pages import Pages
from practonaut.services.engine.kinds.diagram.screen import Screen
from practonaut.services.engine.kinds.diagram.tab import Answer
from practonaut.v1.engine_pb2 import Job

# Past this the editor that has been idle longest closes, and is given its inputs again when needed.
_MOST_OPEN = 16
_SPARES = 2
# Well within the time that the host waits for a job.
_REPLAY_SECONDS = 60


@dataclass
class _Editor:
    """The real editor in a tab of its own."""

    screen: Screen
    busy: bool = False

    async def run(self, job: Job) -> Answer:
        if job.whole:
            await self._command(seed=[], whole=True, sync=patch_json(job.sync))
        replayed = await self._replay(job.earlier)
        answer = await self._send_input(job) | {"replayed": replayed}
        return answer if job.settle else answer | {"data": await self.screen.screenshot()}

    async def _replay(self, jobs: Sequence[Job]) -> Answer:
        """How the page stands after the jobs, with all they changed. Empty if time runs out."""
        deadline = time.monotonic() + _REPLAY_SECONDS
        answer: Answer = {}
        changes: dict[str, str | None] = {}
        for job in jobs:
            if time.monotonic() > deadline:
                return {}
            answer = await self._send_input(job)
            changes |= changes_of(job.edit) | changes_of(patch_from_json(answer["patch"]))
        return answer | {"patch": patch_json(patch_of(changes))}

    async def _send_input(self, job: Job) -> Answer:
        edit = {"sync": patch_json(job.edit)} if job.HasField("edit") else {}
        await self._command(seed=list(job.seed), **edit)
        refused = {}
        try:
            await perform(job.input, self.screen)
        except Refusal as refusal:
            refused = {"refused": refusal.message}
        return await self._command(settle=job.settle) | refused

    async def _command(self, **command: object) -> Answer:
        answer = await self.screen.tab.run(**command)
        if "failed" in answer:
            raise PageLost(answer["failed"])
        return answer


class Editors:
    """The open editors by session, and a few spare ones, since opening one is slow."""

    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._open: dict[str, _Editor] = {}
        self._spares: dict[str, deque[asyncio.Task[_Editor]]] = defaultdict(deque)
        self._opening = asyncio.Lock()

    async def run(self, job: Job) -> Answer:
        editor = self._open.pop(job.session, None)
        if editor and (job.whole or job.drop):
            await editor.screen.tab.close()
        if job.drop:
            return {}
        if job.whole:
            editor = await self._take_spare(job.app)
        if editor is None:
            return {"missing": True}
        self._open[job.session] = editor
        editor.busy = True
        try:
            return await editor.run(job)
        finally:
            editor.busy = False
            self._open_spares(job.app, _SPARES)

    async def aclose(self) -> None:
        """Ends the spares that are still opening, or they would fail when the browser ends."""
        spares = [spare for of_an_app in self._spares.values() for spare in of_an_app]
        for spare in spares:
            spare.cancel()
        await asyncio.gather(*spares, return_exceptions=True)

    async def _take_spare(self, app: str) -> _Editor:
        while len(self._open) >= _MOST_OPEN:
            idle = next((session for session, one in self._open.items() if not one.busy), None)
            if idle is None:
                break
            await self._open.pop(idle).screen.tab.close()
        self._open_spares(app, 1)
        editor = await self._spares[app].popleft()
        if editor.screen.tab.lost:
            await editor.screen.tab.close()
            raise PageLost
        return editor

    def _open_spares(self, app: str, count: int) -> None:
        while len(self._spares[app]) < count:
            self._spares[app].append(asyncio.create_task(self._open_editor(app)))

    async def _open_editor(self, app: str) -> _Editor:
        async with self._opening:
            screen = await self._pages.open(app, editor=True)
            # A page's first screenshot takes several times as long as the rest.
            await screen.screenshot()
        return _Editor(screen)
