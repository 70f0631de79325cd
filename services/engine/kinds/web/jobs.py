"""Performs one job on a web session, and says what it did to the rows."""

import time
from collections.abc import Awaitable
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from practonaut.base.errors import Outage, Refusal
from practonaut.history.parts import patch_of
from practonaut.kinds.web.actions import Ref
from practonaut.kinds.web.browser.app_page import PageLost
from practonaut.kinds.web.live.login import has_lost_login, may_log_out
from practonaut.kinds.web.live.outages import LOGIN_LOST
from practonaut.kinds.web.live.session import PATH
from practonaut.services.engine.kinds.web.session import EngineSession
from practonaut.v1.engine_pb2 import WebJob, WebOutcome, WebResult
from practonaut.v1.web_pb2 import WebStep

# Well within the time that the host waits for a job.
_BATCH_SECONDS = 45
_INPUTS = ("batch", "input")
# In a session's notes. An agent that logs out has only itself to blame.
_LOGGED_OUT = "logged_out"
_REF: TypeAdapter[Ref] = TypeAdapter(Ref)


async def perform(session: EngineSession, job: WebJob) -> WebResult:
    kind = job.WhichOneof("kind")
    if kind in _INPUTS and session.last_result and session.last_result[0] == job.request_id:
        return session.last_result[1]
    run = _Run(session, job)
    match kind:
        case "suspend":
            await session.suspend()
        case "discard":
            await session.discard()
        case "fork":
            await session.fork(job.fork)
            if session.is_open:
                run.report_rows()
        case _:
            await run.on_the_page()
    if kind in _INPUTS:
        session.last_result = job.request_id, run.result
    return run.result


class _Run:
    """A job under way."""

    def __init__(self, session: EngineSession, job: WebJob) -> None:
        self.result = WebResult()
        self._session = session
        self._job = job
        # Of the rows as the host will have them, once it has taken in the outcomes so far.
        self._hash = job.rows_hash

    async def on_the_page(self) -> None:
        session = self._session
        if self._job.reset:
            await session.reset(self._job)
            self._add(WebOutcome(reset=True))
        self.result.lost = await session.open(self._job)
        try:
            await self._catch_up()
            await self._work()
            await self._show()
        except PageLost:
            await session.close()
            self.result.lost |= await session.open(self._job)
            # An input is never tried again, since some of it may have been done.
            if self._is_input:
                self.result.lost = True
            await self._catch_up()
            await self._work()
            await self._show()
        self.result.app_url = session.app_url
        self.result.breakdown = session.live.page.breakdown
        if self._job.finish and self._job.is_temporary and await self._has_lost_login():
            self.result.breakdown = LOGIN_LOST

    def report_rows(self) -> None:
        """Adds an outcome for what has changed without an input, if anything has."""
        if self._session.live.rows.hash != self._hash:
            self._add(WebOutcome(step=WebStep(url=self._session.live.page.url)))

    @property
    def _is_input(self) -> bool:
        return self._job.WhichOneof("kind") in _INPUTS

    async def _has_lost_login(self) -> bool:
        live = self._session.live
        if self.result.refusal_code or live.folder.note(_LOGGED_OUT):
            return False
        # The rows have been exported, so nothing that goes wrong now may cost the verdict.
        with suppress(PageLost, Outage):
            return await has_lost_login(live.app, live.page, time.time() - live.login_checked)
        return False

    async def _catch_up(self) -> None:
        """So that what the app saved late is not put down to the next input."""
        live = self._session.live
        if await live.read(with_browser=not self._is_input):
            live.expect_late_save()
        self.report_rows()

    async def _work(self) -> None:
        job = self._job
        live = self._session.live
        if self._is_input and (self.result.lost or not self._session.claim(job.request_id)):
            self.result.lost = True
            return
        try:
            match job.WhichOneof("kind"):
                case "batch":
                    await self._batch()
                case "input":
                    await self._step(live.page.send(job.input))
                case "locate":
                    found = await live.page.locate(
                        _ref(job.locate.ref), job.locate.action or "click"
                    )
                    self.result.location.CopyFrom(found)
                case "settle":
                    await live.hold_still()
                case "finish":
                    await self._finish()
        except Refusal as refusal:
            self.result.refusal_code = refusal.code
            self.result.refusal = refusal.message
        self.report_rows()

    async def _batch(self) -> None:
        deadline = time.monotonic() + _BATCH_SECONDS
        for action in self._job.batch.actions:
            if time.monotonic() > deadline:
                message = f"A batch runs for at most {_BATCH_SECONDS} s. Send the rest again."
                raise Refusal("limit_exceeded", message)
            await self._step(self._session.live.page.act(action))

    async def _step(self, doing: Awaitable[WebStep]) -> None:
        live = self._session.live
        path_before = live.page.url
        step = await doing
        if not live.alive:
            raise PageLost
        if may_log_out(step):
            live.folder.write_note(_LOGGED_OUT, "yes")
        live.expect_save()
        has_written = await live.read()
        if step.url != path_before:
            # Where opening an address is itself what changes rows, it must not be opened again.
            is_visit = step.action.name == "goto" or step.target.role == "link"
            live.folder.write_note(PATH, "" if has_written and is_visit else step.url)
        self._add(WebOutcome(step=step))

    async def _finish(self) -> None:
        live = self._session.live
        if self._job.serves_url:
            await live.page.unshare()
            live.expect_save()
        await live.hold_still()
        self.result.export = await live.export()

    async def _show(self) -> None:
        page = self._session.live.page
        has_stepped = any(one.step.WhichOneof("kind") for one in self.result.outcomes)
        was_turned_down = self._is_input and (self.result.refusal_code or self.result.lost)
        # A view that its caller never gets must not be the one that the next is compared with.
        if was_turned_down and not has_stepped:
            return
        if wanted := self._job.view:
            view = await page.view(wanted != WebJob.CHANGE, remember=wanted != WebJob.ONLOOKER)
            self.result.view.CopyFrom(view)
        if self._job.screenshot:
            self.result.screenshot = await page.screenshot()

    def _add(self, outcome: WebOutcome) -> None:
        rows = self._session.live.rows
        if rows.hash != self._hash:
            outcome.difference.CopyFrom(patch_of(rows.difference))
            self._hash = rows.hash
        self.result.outcomes.append(outcome)


def _ref(text: str) -> Ref:
    try:
        return _REF.validate_json(text)
    except ValidationError:
        raise Refusal("invalid_argument", "A ref is an id, a name or a target, as JSON.") from None
