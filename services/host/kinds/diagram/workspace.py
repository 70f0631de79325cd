"""A diagram session's document in the real editor."""

from collections.abc import Sequence
from typing import Any

from practonaut.base.errors import BadInput, Refusal
from practonaut.history.parts import changes_of
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram import acting, edits, exports, observing, views
from practonaut.services.host.kinds.diagram.pixel_page import PixelPage, seed_for
from practonaut.services.host.replica import Replica
from practonaut.services.host.session import Session
from practonaut.services.host.state import Delta
from practonaut.services.host.store.queries import Store
from practonaut.services.host.transaction import Transaction
from practonaut.services.host.workspace import Committed, Workspace
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.engine_pb2 import Job
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.input_pb2 import Input
from practonaut.v1.verdict_pb2 import Finding


class DiagramWorkspace(Workspace):
    """The host holds the document. An engine has a replica, and for pixels a visible editor."""

    def __init__(
        self, id: str, app: str, interface: pb.Interface.ValueType, store: Store, engines: Engines
    ) -> None:
        self.page = PixelPage(id, app) if interface == pb.PIXELS else None
        self._replica = Replica(app, id)
        self._store = store
        self._engines = engines

    async def fork(self, session: Session, id: str, revision: int) -> "DiagramWorkspace":
        info = session.info
        fork = DiagramWorkspace(id, info.app, info.settings.interface, self._store, self._engines)
        if fork.page and self.page and revision == info.revision:
            fork.page.continue_from(self.page)
        return fork

    async def suspend(self, session: Session) -> None:
        self._engines.drop(self._replica)
        if self.page:
            self.page.suspend(self._engines, has_ended=session.info.ended)

    async def observe(
        self,
        session: Session,
        actor: Actor,
        request: pb.ObserveRequest,
        conditions: Sequence[Finding],
        *,
        with_content: bool,
    ) -> pb.Observation:
        view = observing.observe(session.state, request, conditions, with_content=with_content)
        if actor.kind == Actor.AGENT and view.is_complete:
            session.unseen.clear()
        return view.observation

    async def export(self, session: Session, format: str) -> pb.File:
        # An export needs no visible editor, and no engine should take on an ended session again.
        is_one_off = self.page or (session.info.ended and not self._replica.is_valid)
        replica = Replica(session.info.app) if is_one_off else self._replica
        return await exports.export_session(session, replica, format, self._engines)

    async def screen(self, session: Session, actor: Actor) -> pb.Screen:
        async with Transaction.for_late_effects(session, self._store) as transaction:
            return await self._run_in_editor(transaction, Job(input=Input()), actor)

    async def view_change(self, session: Session, actor: Actor, committed: Committed) -> pb.Change:
        state = session.state
        unseen = session.unseen if actor.kind == Actor.AGENT else set()
        reply = views.view_change(state, committed.before, unseen, is_batch=committed.asked > 1)
        unseen.clear()
        reply.created.extend(state.public_id(e.created) for e in committed.entries if e.created)
        return reply

    async def act(self, transaction: Transaction, request: pb.ActRequest) -> None:
        await acting.act(request, transaction, self._replica, self._engines)

    async def send(self, transaction: Transaction, input: Input) -> pb.Screen:
        return await self._run_in_editor(transaction, Job(input=input), transaction.actor)

    async def reset(self, transaction: Transaction) -> None:
        edits.reset(transaction)

    async def undo(self, transaction: Transaction) -> None:
        edits.undo(transaction, transaction.actor, self._store)

    async def edit(self, transaction: Transaction, request: pb.EditRequest) -> None:
        changes = changes_of(request.patch)
        edits.edit_by_person(transaction, changes, request.base_revision, self._store)

    async def submit(self, transaction: Transaction, document: bytes) -> None:
        try:
            loaded = await exports.load(self._replica.app, document, self._engines)
        except BadInput as error:
            raise Refusal("invalid_argument", str(error)) from error
        edits.replace_document(transaction, loaded)
        # The app loaded the document apart from the session's replica.
        self._replica.invalidate()

    def on_host_change(self, delta: Delta[Any]) -> None:
        self._replica.queue(delta.parts)

    async def settle(self, session: Session, actor: Actor) -> None:
        # A person who checks must not end the agent's typing.
        if actor.kind == Actor.AGENT:
            await self._commit_typing(session)

    async def finish(self, session: Session, actor: Actor, answer: str) -> None:
        await self._commit_typing(session)

    async def final_export(self, session: Session) -> bytes | None:
        return (await self.export(session, "document")).data if session.is_real else None

    async def _commit_typing(self, session: Session) -> None:
        """Commits the text that a pixel agent is still typing. Its keys are paid for already."""
        if self.page:
            self.page.report_loss()
            if self.page.has_had_input:
                async with Transaction.for_late_effects(session, self._store) as transaction:
                    await self._run_in_editor(transaction, Job(settle=True), transaction.actor)

    async def _run_in_editor(self, transaction: Transaction, job: Job, actor: Actor) -> pb.Screen:
        """If the page was lost, an agent is told so by an `Outage`. Others get the new page."""
        if not self.page:
            raise Refusal("precondition_failed", "This session is not on the pixels interface.")
        session = transaction.session
        is_agent = actor.kind == Actor.AGENT
        job.seed.extend(seed_for(session.state.hash, session.info.attempts))
        result = None
        while result is None:
            if is_agent:
                self.page.report_loss()
            result = await self.page.run(job, session.state.parts, self._engines)
        if not session.info.ended:
            edits.edit_by_input(transaction, changes_of(result.patch))
        return pb.Screen(
            screenshot=pb.File(data=result.data, media_type=exports.MEDIA_TYPES["png"]),
            view=None if is_agent else result.view,
            selected=None if is_agent else result.selected,
        )
