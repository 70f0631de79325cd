"""A web session's app, as the host uses it."""

from collections.abc import Sequence

import orjson

from practonaut.base.errors import Outage, Refusal
from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.live.outages import LOGIN_LOST
from practonaut.kinds.web.tasks.url_interface import require_fit_for_url
from practonaut.services.host import budgets
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.web import paging
from practonaut.services.host.kinds.web.background import Background, screenshot_in
from practonaut.services.host.kinds.web.remote import LOST, RemoteApp, inputs_in, is_temporary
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
from practonaut.v1.web_pb2 import (
    ElementQuery,
    Location,
    MirrorImage,
    MirrorQuery,
    PageView,
    WebStep,
)

_INTERRUPTED = "The call was interrupted here. Look at the page, and go on from what it shows."
_LONGEST_ANSWER = 20_000


class WebWorkspace(Workspace):
    """The app holds the state, in the session's folder. The history follows it."""

    def __init__(self, id: str, app: str, store: Store, engines: Engines) -> None:
        self._store = store
        self._engines = engines
        self._app = RemoteApp(id, app, store, engines)
        self._background = Background(self._app, store)
        # Who has seen the page as it is. Only they can be told just what changes on it.
        self._viewer: Actor.Kind.ValueType | None = None
        # The kind's share of the last reply, with the id of its request.
        self._last_change: tuple[str, pb.Change] | None = None
        # The result of the job that ended the session.
        self._final: WebResult | None = None

    @property
    def app_url(self) -> str:
        return self._app.url

    async def open(self, session: Session) -> None:
        if session.info.ended:
            return
        is_url = session.info.settings.interface == pb.URL
        if is_url:
            goal = RowGoal.from_json(session.origin.world.row_goal)
            require_fit_for_url(app_named(session.info.app).manifest, goal)
        await self._app.read(session, WebJob())
        if is_url:
            self._background.follow_url(session)

    async def fork(self, session: Session, id: str, revision: int) -> "WebWorkspace":
        if revision == session.info.revision and (revision or self._app.is_running):
            await self._app.read(session, WebJob(fork=id))
        elif revision:
            message = (
                "A web app keeps only its latest state, so fork it there, or at revision 0. "
                f"This session is at revision {session.info.revision}."
            )
            raise Refusal("precondition_failed", message)
        return WebWorkspace(id, session.info.app, self._store, self._engines)

    async def suspend(self, session: Session) -> None:
        self._background.stop()
        self._viewer = None
        if self._app.is_running and not session.info.ended:
            await self._app.read(session, WebJob(settle=True))
        has_verdict = session.info.HasField("verdict") or not session.has_goal
        is_over = session.info.ended and has_verdict
        if is_over and self._final:
            self._final.ClearField("export")
        await self._app.close(session, keep=not (is_over and is_temporary(session)))

    async def discard(self, session: Session) -> None:
        self._background.stop()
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
        if with_content and not session.info.ended:
            observation.view.CopyFrom(await self._whole_view(session, actor))
        paging.turn_to(request.page, observation)
        return observation

    async def export(self, session: Session, format: str) -> pb.File:
        if format != "png":
            message = 'A web session has no document. Its one format is "png", a screenshot.'
            raise Refusal("invalid_argument", message)
        if not session.info.ended:
            return screenshot_in(await self._app.read(session, WebJob(screenshot=True)))
        if self._final and self._final.screenshot:
            return screenshot_in(self._final)
        raise Refusal("session_ended", "The session has ended, and its page is closed.")

    async def screen(self, session: Session, actor: Actor) -> pb.Screen:
        screenshot = await self.export(session, "png")
        self._app.report_loss(actor)
        return pb.Screen(screenshot=screenshot)

    async def view_change(self, session: Session, actor: Actor, committed: Committed) -> pb.Change:
        if self._last_change and self._last_change[0] == committed.request_id:
            return self._last_change[1]
        # The request is a repeated one, and its reply went with an earlier host.
        change = pb.Change(view=await self._whole_view(session, actor))
        paging.shorten(change.view)
        done = sum(entry.web.HasField("action") for entry in committed.entries)
        if done < committed.asked and not any(entry.reset for entry in committed.entries):
            change.MergeFrom(pb.Change(done=done, refusal_code=Outage.code, refusal=_INTERRUPTED))
        return change

    async def locate(self, session: Session, element: ElementQuery) -> Location:
        budgets.require_open(session.info)
        return (await self._app.read(session, WebJob(locate=element))).location

    async def mirror(self, query: MirrorQuery) -> MirrorImage:
        return await self._app.mirror(query)

    async def act(self, transaction: Transaction, request: pb.ActRequest) -> None:
        budgets.require_batch_size(len(request.web_actions))
        view = WebJob.CHANGE if self._viewer == transaction.actor.kind else WebJob.WHOLE
        job = WebJob(batch=WebBatch(actions=request.web_actions), view=view)
        result = await self._perform(transaction, job)
        change = self._reply(transaction, result)
        done = inputs_in(result)
        if done == len(request.web_actions):
            return
        change.done = done
        if result.lost:
            self._app.tell_of_loss(transaction.actor)
            change.refusal_code = Outage.code
            change.refusal = LOST
        else:
            transaction.count_refusal()
            change.refusal_code = result.refusal_code
            change.refusal = result.refusal

    async def send(self, transaction: Transaction, input: Input) -> pb.Screen:
        result = await self._perform(transaction, WebJob(input=input, screenshot=not input.live))
        self._viewer = None
        return pb.Screen(screenshot=screenshot_in(result))

    async def reset(self, transaction: Transaction) -> None:
        self._reply(transaction, await self._app.reset(transaction))

    def on_logged(self, session: Session) -> None:
        if self._final and self._final.screenshot:
            self._store.add_screenshot(session.info.id, screenshot_in(self._final))
        elif session.info.settings.interface == pb.ACTIONS and not session.info.ended:
            self._background.take_screenshot_in_a_pause(session)

    async def settle(self, session: Session, actor: Actor) -> None:
        await self._app.read(session, WebJob(settle=True))
        self._app.report_loss(actor)

    async def finish(self, session: Session, actor: Actor, answer: str) -> None:
        _require_json(answer)
        if answer and actor.kind == Actor.PERSON:
            budgets.admit_change(session.info, actor, pb.ACTIONS, 1)
        final = await self._last_reading(session)
        # Once it has heard, the agent may type again what was lost. A closed URL stays closed.
        if session.info.settings.interface != pb.URL:
            self._app.report_loss(actor)
        self._final = final
        if answer:
            async with Transaction(session, self._store, actor, "", cost=0) as transaction:
                transaction.add(Delta(), confirmed=True, web=WebStep(answer=answer))
        if session.info.settings.purpose != pb.BENCH:
            return
        # A loss that the agent never heard of must not count against it, nor a broken page.
        if cause := LOST if self._app.has_unreported_loss else self._app.breakdown:
            self._store.add_call(session.info.id, _outage_call(session, cause))
        # The bench itself finishes a run whose agent has not, and that call is not logged.
        if actor.kind == Actor.PERSON:
            self.on_logged(session)

    def report_unfair_failure(self, session: Session) -> None:
        # Not for a page that hangs: an agent may cause that, and must not escape its 0 so.
        if session.info.settings.purpose == pb.SCRATCH and self._app.breakdown == LOGIN_LOST:
            raise Outage(LOGIN_LOST)

    async def final_export(self, session: Session) -> bytes:
        return (self._final or await self._last_reading(session)).export

    async def _perform(self, transaction: Transaction, job: WebJob) -> WebResult:
        result = await self._app.perform(transaction, job)
        self._background.expect_late_save(transaction.session)
        return result

    async def _last_reading(self, session: Session) -> WebResult:
        self._background.stop()
        settings = session.info.settings
        is_pictured = settings.purpose == pb.BENCH and settings.interface != pb.URL
        return await self._app.read(session, WebJob(finish=True, screenshot=is_pictured))

    async def _whole_view(self, session: Session, actor: Actor) -> PageView:
        # A person who looks on must not change what the agent is told next.
        is_onlooker = actor.kind == Actor.PERSON and self._viewer == Actor.AGENT
        job = WebJob(view=WebJob.ONLOOKER if is_onlooker else WebJob.WHOLE)
        view = (await self._app.read(session, job)).view
        if not is_onlooker:
            self._viewer = actor.kind
        # A bench or a trainer must learn of the outage. Whoever takes up a kept session need not.
        if is_temporary(session):
            self._app.report_loss(actor)
        elif self._app.tell_of_loss(actor):
            view.notices.append(LOST)
        return view

    def _reply(self, transaction: Transaction, result: WebResult) -> pb.Change:
        change = pb.Change(view=result.view)
        paging.shorten(change.view)
        self._viewer = transaction.actor.kind
        self._last_change = transaction.request_id, change
        return change


def _require_json(answer: str) -> None:
    if len(answer) > _LONGEST_ANSWER:
        raise Refusal("limit_exceeded", f"An answer has at most {_LONGEST_ANSWER:,} characters.")
    try:
        orjson.loads(answer or "null")
    except orjson.JSONDecodeError:
        raise Refusal("invalid_argument", "The answer must be given as JSON.") from None


def _outage_call(session: Session, cause: str) -> pb.Call:
    return pb.Call(
        tool="finish",
        arguments="{}",
        code=Outage.code,
        message=cause,
        revision=session.info.revision,
        time=session.info.changed,
    )
