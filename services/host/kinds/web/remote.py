"""The host's way to a web session's app, which runs in an engine."""

import asyncio

from practonaut.base.errors import PractonautError, error_for
from practonaut.history.parts import changes_of
from practonaut.kinds.web.live.folders import Folders
from practonaut.runtime import wire
from practonaut.services.host.engines import Engines
from practonaut.services.host.replica import Replica
from practonaut.services.host.session import Session
from practonaut.services.host.state import Delta
from practonaut.services.host.transaction import Transaction
from practonaut.v1.engine_pb2 import Job, WebJob, WebResult
from practonaut.v1.host_pb2 import BENCH, DEMONSTRATION, SCRATCH, URL
from practonaut.v1.web_pb2 import MirrorImage, MirrorQuery

_CAUSE_CHARACTERS = 300
_GAP = "\n...\n"


class RemoteApp:
    """Sends jobs to the engine that holds the session's folder, or to any if none does.

    Each job says how the history has the rows, and its result says how they differ from that. So
    the history catches up with the app by itself, whatever result or commit was lost.
    """

    def __init__(self, session: str, app: str, engines: Engines) -> None:
        self._session = session
        self._engines = engines
        self._folders = Folders(engines.home)
        self._replica = Replica(app, session, holder=self._holder)

    @property
    def is_running(self) -> bool:
        return bool(self._holder())

    async def run(self, session: Session, job: WebJob) -> WebResult:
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

    async def mirror(self, query: MirrorQuery) -> MirrorImage:
        if not self.is_running:
            return MirrorImage()
        # The session's own replica is for one job at a time.
        replica = Replica(self._replica.app, self._session, holder=self._holder)
        return (await self._engines.run(Job(web=WebJob(mirror=query)), replica, {})).web.mirror

    async def close(self, session: Session, *, keep: bool) -> None:
        """Stops the app, with no need to start an engine if none runs it."""
        if self.is_running:
            await self.run(session, WebJob(suspend=True) if keep else WebJob(discard=True))
        self._engines.forget(self._replica)
        if not keep and self._folders.of(self._session):
            await asyncio.to_thread(self._folders.remove, self._session)

    def _holder(self) -> str:
        folder = self._folders.of(self._session)
        return folder.holder if folder else ""


def is_temporary(session: Session) -> bool:
    """Whether the session's state is of no use once it has ended."""
    return session.info.settings.purpose in (BENCH, DEMONSTRATION, SCRATCH)


def record(transaction: Transaction, result: WebResult) -> None:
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


def failure_in(result: WebResult) -> PractonautError:
    """The result's refusal. If it is too long to be sent, the end of the app's log is kept."""
    message = result.refusal
    if len(message) > wire.LONGEST_MESSAGE:
        ending = wire.LONGEST_MESSAGE - _CAUSE_CHARACTERS - len(_GAP)
        message = message[:_CAUSE_CHARACTERS] + _GAP + message[-ending:]
    return error_for(result.refusal_code, message)  # type: ignore[arg-type]
