"""The host's way to a web session's app, which runs in an engine."""

import asyncio
from typing import cast

from practonaut.base.errors import Code, Outage, PractonautError, error_for
from practonaut.history.parts import changes_of
from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.live.folders import Folders
from practonaut.runtime import wire
from practonaut.services.host.engines import Engines
from practonaut.services.host.replica import Replica
from practonaut.services.host.session import Session
from practonaut.services.host.state import Delta
from practonaut.services.host.store.queries import Store
from practonaut.services.host.transaction import Transaction
from practonaut.v1.engine_pb2 import Job, WebJob, WebResult
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.host_pb2 import BENCH, DEMONSTRATION, SCRATCH, URL
from practonaut.v1.web_pb2 import MirrorImage, MirrorQuery

LOST = (
    "The app was stopped, and has been started again. What it had saved is kept. Unsaved input, "
    "such as a half-filled form, is gone, and your last input may not have taken effect. "
    "Look at the page again, and go on from what it shows."
)
_CAUSE_CHARACTERS = 300
_GAP = "\n...\n"


class RemoteApp:
    """Sends jobs to the engine that holds the session's folder, or to any if none does.

    Each job says how the history has the rows, and its result says how they differ from that. So
    the history catches up with the app by itself, whatever result or commit was lost.
    """

    def __init__(self, session: str, app: str, store: Store, engines: Engines) -> None:
        # On the URL interface: where it answers.
        self.url = ""
        # The page has been opened again, and the agent does not know yet.
        self.has_unreported_loss = False
        # How the page last hung, crashed or got no answer, if it has.
        self.breakdown = ""
        self._session = session
        self._store = store
        self._engines = engines
        self._folders = Folders(engines.home)
        self._replica = Replica(app, session, holder=self._holder)
        self._is_prepared = False

    @property
    def is_running(self) -> bool:
        return bool(self._holder())

    async def read(self, session: Session, job: WebJob) -> WebResult:
        """Runs a job without input, and commits whatever the app has saved meanwhile."""
        result = await self._run(session, job)
        if result.outcomes and (job.finish or not session.info.ended):
            is_url = session.info.settings.interface == URL
            by = Actor.AGENT if is_url else session.state.last_actor
            async with Transaction.for_late_effects(session, self._store, by) as transaction:
                _record(transaction, result)
        if result.refusal_code:
            raise _failure_in(result)
        return result

    async def perform(self, transaction: Transaction, job: WebJob) -> WebResult:
        """Adds an entry for each input of the job. Raises unless at least one was performed."""
        self.report_loss(transaction.actor)
        job.request_id = transaction.request_id
        result = await self._run(transaction.session, job)
        if not inputs_in(result):
            if result.refusal_code:
                raise _failure_in(result)
            self.report_loss(transaction.actor)
            raise Outage(LOST)
        _record(transaction, result)
        return result

    async def reset(self, transaction: Transaction) -> WebResult:
        result = await self._run(transaction.session, WebJob(reset=True, view=WebJob.WHOLE))
        if result.refusal_code:
            raise _failure_in(result)
        _record(transaction, result)
        self.has_unreported_loss = False
        return result

    async def mirror(self, query: MirrorQuery) -> MirrorImage:
        if not self.is_running:
            return MirrorImage()
        # The session's own replica is for one job at a time.
        replica = Replica(self._replica.app, self._session, holder=self._holder)
        return (await self._engines.run(Job(web=WebJob(mirror=query)), replica, {})).web.mirror

    async def close(self, session: Session, *, keep: bool) -> None:
        """Stops the app, with no need to start an engine if none runs it."""
        if self.is_running:
            await self._send(session, WebJob(suspend=True) if keep else WebJob(discard=True))
        self.url = ""
        self._engines.forget(self._replica)
        if not keep and self._folders.of(self._session):
            await asyncio.to_thread(self._folders.remove, self._session)

    def tell_of_loss(self, actor: Actor) -> bool:
        """Whether there is a loss that this actor must be told of. It then counts as told."""
        is_news = self.has_unreported_loss and actor.kind == Actor.AGENT
        if is_news:
            self.has_unreported_loss = False
        return is_news

    def report_loss(self, actor: Actor) -> None:
        """Raises once after a loss. An outage costs the agent nothing, and fails no bench run."""
        if self.tell_of_loss(actor):
            raise Outage(LOST)

    async def _run(self, session: Session, job: WebJob) -> WebResult:
        if not self._is_prepared:
            await _prepare(session.info.app)
            self._is_prepared = True
        result = await self._send(session, job)
        if result.lost:
            self.has_unreported_loss = True
        self.breakdown = result.breakdown or self.breakdown
        self.url = "" if job.finish else result.app_url
        return result

    async def _send(self, session: Session, job: WebJob) -> WebResult:
        job.start = session.state.rows.start.id
        job.rows_hash = session.state.hash
        job.is_new = not session.info.revision
        job.serves_url = session.info.settings.interface == URL and not session.info.ended
        job.is_temporary = is_temporary(session)
        result = (await self._engines.run(Job(web=job), self._replica, {})).web
        if result.needs_start:
            job.start_document = session.origin.world.document
            result = (await self._engines.run(Job(web=job), self._replica, {})).web
        return result

    def _holder(self) -> str:
        folder = self._folders.of(self._session)
        return folder.holder if folder else ""


def is_temporary(session: Session) -> bool:
    """Whether the session's state is of no use once it has ended."""
    return session.info.settings.purpose in (BENCH, DEMONSTRATION, SCRATCH)


def inputs_in(result: WebResult) -> int:
    """How many were performed."""
    return sum(outcome.step.WhichOneof("kind") is not None for outcome in result.outcomes)


async def _prepare(name: str) -> None:
    """A client does this as it loads a task, but a world may come from another machine."""
    from practonaut.kinds.web.live.preparing import is_prepared, prepare

    if not is_prepared(app := app_named(name)):
        await asyncio.to_thread(prepare, app)


def _record(transaction: Transaction, result: WebResult) -> None:
    """Adds an entry for each of the result's outcomes."""
    rows = transaction.session.state.rows
    for outcome in result.outcomes:
        delta: Delta[str] = Delta()
        if outcome.HasField("difference"):
            delta.parts = rows.changes_to(changes_of(outcome.difference))
        if outcome.reset:
            transaction.add(delta, confirmed=True, reset=True)
        else:
            is_late = outcome.step.WhichOneof("kind") is None
            transaction.add(delta, confirmed=True, free=is_late, web=outcome.step)


def _failure_in(result: WebResult) -> PractonautError:
    """The result's refusal. If it is too long to be sent, the end of the app's log is kept."""
    message = result.refusal
    if len(message) > wire.LONGEST_MESSAGE:
        ending = wire.LONGEST_MESSAGE - _CAUSE_CHARACTERS - len(_GAP)
        message = message[:_CAUSE_CHARACTERS] + _GAP + message[-ending:]
    return error_for(cast(Code, result.refusal_code), message)
