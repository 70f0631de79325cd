"""A web session's app, as the host uses it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import orjson

from practonaut.base.errors import BadInput, Outage, PractonautError, Refusal
from practonaut.kinds.web.apps.registry import app_named
from practonaut.services.host import budgets
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.web import paging
from practonaut.services.host.kinds.web.remote import RemoteApp, failure_in, is_temporary, record
from practonaut.services.host.session import Session
from practonaut.services.host.state import Delta
from practonaut.services.host.store.queries import Store
from practonaut.services.host.transaction import Transaction
from practonaut.services.host.workspace import Committed, Workspace
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.engine_pb2 import WebBatch, WebJob, WebResult
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.input_pb2 import Input
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.web_pb2 import ElementQuery, Location, MirrorImage, MirrorQuery, WebStep

_LOST = (
    "The app was stopped, and has been started again. What it had saved is kept. Unsaved input, "
    "such as a half-filled form, is gone, and your last input may not have taken effect. "
    "Look at the page again, and go on from what it shows."
)
_INTERRUPTED = "The call was interrupted here. Look at the page, and go on from what it shows."
_LONGEST_ANSWER = 20_000
# How often changes that are made through the app's URL are looked for.
_POLL_SECONDS = 0.5
# A model takes far longer over its next call than this, and a script far less.
_PAUSE_SECONDS = 0.25


class WebWorkspace(Workspace):
    """The app holds the state, in the session's folder. The history follows it."""

    def __init__(self, id: str, app: str, store: Store, engines: Engines) -> None:
        self._store = store
        self._engines = engines
        self._app = RemoteApp(id, app, engines)
        self._is_prepared = False
        # The page has been opened again, and the agent does not know yet.
        self._has_unreported_loss = False
        # Who has seen the page as it is. Only they can be told just what changes on it.
        self._viewer: Actor.Kind.ValueType | None = None
        # The kind's share of the last reply, with the id of its request.
        self._last_change: tuple[str, pb.Change] | None = None
        self._final: WebResult | None = None
        # On the URL interface it polls the rows. In a bench it takes a screenshot for the log.
        self._background: asyncio.Task[None] | None = None
        self._pictured_revision = -1

    async def open(self, session: Session) -> None:
        if session.info.ended:
            return
        if session.info.settings.interface == pb.URL:
            _require_a_store_outside_the_browser(session.info.app)
        await self._read(session, WebJob())

    async def fork(self, session: Session, id: str, revision: int) -> "WebWorkspace":
        if revision == session.info.revision and (revision or self._app.is_running):
            await self._read(session, WebJob(fork=id))
        elif revision:
            message = (
                "A web app keeps only its latest state, so fork it there, or at revision 0. "
                f"This session is at revision {session.info.revision}."
            )
            raise Refusal("precondition_failed", message)
        return WebWorkspace(id, session.info.app, self._store, self._engines)

    async def suspend(self, session: Session) -> None:
        self._stop_background()
        self.app_url = ""
        self._viewer = None
        if self._final:
            self._final.ClearField("export")
        has_verdict = session.info.HasField("verdict") or not session.has_goal
        is_over = session.info.ended and has_verdict
        if self._app.is_running and not session.info.ended:
            await self._read(session, WebJob(settle=True))
            self._stop_background()
        await self._app.close(session, keep=not (is_over and is_temporary(session)))

    async def discard(self, session: Session) -> None:
        self._stop_background()
        await self._app.close(session, keep=False)

    async def observe(
        self,
        session: Session,
        actor: Actor,
        request: pb.ObserveRequest,
        conditions: Sequence[Finding],
        *,
        with_content: bool,
    ) -> pb.Observation:
        observation = pb.Observation(prompt=session.origin.world.prompt, conditions=conditions)
        pages = [""]
        if with_content and not session.info.ended:
            view = (await self._read(session, WebJob(view=WebJob.WHOLE))).view
            pages = paging.pages_of(view.page, observation.ByteSize()) if request.page else pages
            observation.view.CopyFrom(view)
            self._viewer = actor.kind
            if actor.kind == Actor.AGENT and self._take_loss():
                observation.view.notices.append(_LOST)
        if request.page > len(pages):
            message = f"There is no page {request.page}; the last is {len(pages)}."
            raise Refusal("invalid_argument", message)
        if len(pages) > 1:
            observation.view.page = pages[request.page - 1]
        if request.page > 1:
            observation.ClearField("prompt")
            observation.ClearField("conditions")
        observation.pages = len(pages)
        return observation

    async def export(self, session: Session, format: str) -> pb.File:
        if format != "png":
            message = 'A web session has no document. Its one format is "png", a screenshot.'
            raise Refusal("invalid_argument", message)
        if not session.info.ended:
            return _png(await self._read(session, WebJob(screenshot=True)))
        if self._final and self._final.screenshot:
            return _png(self._final)
        raise Refusal("session_ended", "The session has ended, and its page is closed.")

    async def screen(self, session: Session, actor: Actor) -> pb.Screen:
        screenshot = await self.export(session, "png")
        self._report_loss(actor)
        return pb.Screen(screenshot=screenshot)

    async def view_change(self, session: Session, actor: Actor, committed: Committed) -> pb.Change:
        if self._last_change and self._last_change[0] == committed.request_id:
            return self._last_change[1]
        # The request is a repeated one, and its reply went with an earlier host.
        view = (await self._read(session, WebJob(view=WebJob.WHOLE))).view
        paging.shorten(view)
        self._viewer = actor.kind
        change = pb.Change(view=view)
        done = sum(entry.web.HasField("action") for entry in committed.entries)
        if done < committed.asked and not committed.entries[-1].reset:
            change.MergeFrom(pb.Change(done=done, refusal_code=Outage.code, refusal=_INTERRUPTED))
        return change

    async def locate(self, session: Session, element: ElementQuery) -> Location:
        budgets.require_open(session.info)
        return (await self._read(session, WebJob(locate=element))).location

    async def mirror(self, query: MirrorQuery) -> MirrorImage:
        return await self._app.mirror(query)

    async def act(self, transaction: Transaction, request: pb.ActRequest) -> None:
        budgets.require_batch_size(len(request.web_actions))
        job = WebJob(batch=WebBatch(actions=request.web_actions), view=self._view(transaction))
        result = await self._input(transaction, job)
        change = self._reply(transaction, result)
        done = _steps_in(result)
        if done == len(request.web_actions):
            return
        change.done = done
        if result.lost:
            self._has_unreported_loss = transaction.actor.kind != Actor.AGENT
            change.refusal_code = Outage.code
            change.refusal = _LOST
        else:
            transaction.count_refusal()
            change.refusal_code = result.refusal_code
            change.refusal = result.refusal

    async def send(self, transaction: Transaction, input: Input) -> pb.Screen:
        result = await self._input(transaction, WebJob(input=input, screenshot=not input.live))
        self._viewer = None
        return pb.Screen(screenshot=_png(result))

    async def reset(self, transaction: Transaction) -> None:
        result = await self._run(transaction.session, WebJob(reset=True, view=WebJob.WHOLE))
        if result.refusal_code:
            raise failure_in(result)
        record(transaction, result)
        self._has_unreported_loss = False
        self._reply(transaction, result)

    def on_logged(self, session: Session) -> None:
        if session.info.settings.interface == pb.URL:
            return
        if self._final:
            self._store.add_screenshot(session.info.id, _png(self._final))
        elif session.info.settings.interface == pb.ACTIONS:
            self._stop_background()
            if self._pictured_revision != session.info.revision:
                self._start_background(self._picture_in_a_pause, session)

    async def settle(self, session: Session, actor: Actor) -> None:
        await self._read(session, WebJob(settle=True))
        self._report_loss(actor)

    async def finish(self, session: Session, actor: Actor, answer: str) -> None:
        _require_json(answer)
        await self._read_for_good(session)
        # Once it has heard, the agent may type again what was lost. A closed URL stays closed.
        is_url = session.info.settings.interface == pb.URL
        if self._has_unreported_loss and actor.kind == Actor.AGENT and not is_url:
            self._final = None
            self._report_loss(actor)
        if answer:
            async with Transaction(session, self._store, actor, "", cost=0) as transaction:
                transaction.add(Delta(), confirmed=True, web=WebStep(answer=answer))
        if self._has_unreported_loss and session.info.settings.purpose == pb.BENCH:
            # The run must not count against an agent that never heard of the loss.
            self._store.add_call(session.info.id, _outage_call(session))
        if actor.kind == Actor.PERSON and session.info.settings.purpose == pb.BENCH:
            self.on_logged(session)

    async def final_export(self, session: Session) -> bytes:
        if self._final and self._final.export:
            return self._final.export
        return (await self._read_for_good(session)).export

    async def _read_for_good(self, session: Session) -> WebResult:
        settings = session.info.settings
        is_pictured = settings.purpose == pb.BENCH and settings.interface != pb.URL
        final = await self._read(session, WebJob(finish=True, screenshot=is_pictured))
        self._stop_background()
        self.app_url = ""
        self._final = final
        return final

    async def _run(self, session: Session, job: WebJob) -> WebResult:
        if not self._is_prepared:
            await _prepare(session.info.app)
            self._is_prepared = True
        result = await self._app.run(session, job)
        if result.lost:
            self._has_unreported_loss = True
            self._viewer = None
        if result.app_url and not session.info.ended:
            self.app_url = result.app_url
            if not self._background:
                self._start_background(self._poll, session)
        return result

    async def _read(self, session: Session, job: WebJob) -> WebResult:
        """Runs a job without input, and commits whatever the app has saved meanwhile."""
        result = await self._run(session, job)
        if result.outcomes and (job.finish or not session.info.ended):
            is_url = session.info.settings.interface == pb.URL
            by = Actor.AGENT if is_url else session.state.last_actor
            async with Transaction.for_late_effects(session, self._store, by) as transaction:
                record(transaction, result)
        if result.refusal_code:
            raise failure_in(result)
        return result

    async def _input(self, transaction: Transaction, job: WebJob) -> WebResult:
        """Raises unless at least one step was done."""
        self._report_loss(transaction.actor)
        job.request_id = transaction.request_id
        result = await self._run(transaction.session, job)
        if not _steps_in(result):
            if result.refusal_code:
                raise failure_in(result)
            self._report_loss(transaction.actor)
            raise Outage(_LOST)
        record(transaction, result)
        return result

    def _view(self, transaction: Transaction) -> WebJob.View.ValueType:
        return WebJob.CHANGE if self._viewer == transaction.actor.kind else WebJob.WHOLE

    def _reply(self, transaction: Transaction, result: WebResult) -> pb.Change:
        change = pb.Change(view=result.view)
        paging.shorten(change.view)
        self._viewer = transaction.actor.kind
        self._last_change = transaction.request_id, change
        return change

    def _take_loss(self) -> bool:
        was_lost = self._has_unreported_loss
        self._has_unreported_loss = False
        return was_lost

    def _report_loss(self, actor: Actor) -> None:
        """Raises once after a loss. An outage costs the agent nothing, and fails no bench run."""
        if actor.kind == Actor.AGENT and self._take_loss():
            raise Outage(_LOST)

    def _start_background(
        self, work: Callable[[Session], Awaitable[None]], session: Session
    ) -> None:
        self._background = asyncio.ensure_future(work(session))

    def _stop_background(self) -> None:
        """The caller has the session's lock, so the work is between two of its jobs."""
        if self._background:
            self._background.cancel()
        self._background = None

    async def _poll(self, session: Session) -> None:
        """Also starts the app again after a crash, since its user makes no call that would."""
        while budgets.has_time(session.info):
            await asyncio.sleep(_POLL_SECONDS)
            async with session.lock:
                try:
                    await self._read(session, WebJob())
                except PractonautError as error:
                    logging.warning("Session %s: %s", session.info.id, error)

    async def _picture_in_a_pause(self, session: Session) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        async with session.lock:
            with suppress(PractonautError):
                self._store.add_screenshot(session.info.id, await self.export(session, "png"))
                self._pictured_revision = session.info.revision


async def _prepare(app: str) -> None:
    """A client does this as it loads a task, but a world may come from another machine."""
    from practonaut.kinds.web.live.preparing import is_prepared, prepare

    if not is_prepared(known := app_named(app)):
        await asyncio.to_thread(prepare, known)


def _require_a_store_outside_the_browser(app: str) -> None:
    if all(store.browser for store in app_named(app).manifest.stores):
        raise BadInput(
            f"{app} keeps its data in the browser, and on the url interface that is the agent's "
            "own, where it cannot be judged. Use the actions or the pixels interface."
        )


def _require_json(answer: str) -> None:
    if len(answer) > _LONGEST_ANSWER:
        raise Refusal("limit_exceeded", f"An answer has at most {_LONGEST_ANSWER:,} characters.")
    try:
        orjson.loads(answer or "null")
    except orjson.JSONDecodeError:
        raise Refusal("invalid_argument", "The answer must be given as JSON.") from None


def _outage_call(session: Session) -> pb.Call:
    return pb.Call(
        tool="finish",
        arguments="{}",
        code=Outage.code,
        message=_LOST,
        revision=session.info.revision,
        time=session.info.changed,
    )


def _steps_in(result: WebResult) -> int:
    return sum(outcome.step.WhichOneof("kind") is not None for outcome in result.outcomes)


def _png(result: WebResult) -> pb.File:
    return pb.File(data=result.screenshot, media_type="image/png")
