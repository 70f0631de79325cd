"""The calls on one session that its agent may make, and the owner too."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from practonaut.base.errors import BadInput, Refusal
from practonaut.base.inputs import cost_of
from practonaut.history.parts import changes_of
from practonaut.services.host import budgets
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram import acting, editing, exports, views
from practonaut.services.host.kinds.diagram.observing import observe
from practonaut.services.host.kinds.diagram.state import Delta
from practonaut.services.host.pixel_page import PixelPage, seed_for
from practonaut.services.host.session import Session
from practonaut.services.host.sessions import Sessions
from practonaut.services.host.store.queries import Store
from practonaut.services.host.transaction import Transaction
from practonaut.services.host.verdicts import Verdicts
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.engine_pb2 import Job, Result
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.input_pb2 import Input
from practonaut.v1.verdict_pb2 import Verdict

_LONGEST_NAME = 80
_LONGEST_NOTE = 4_096


@dataclass(frozen=True)
class SessionCalls:
    """Each public method is the RPC of that name, and runs under the session's lock."""

    sessions: Sessions
    store: Store
    engines: Engines
    verdicts: Verdicts

    async def Greet(self, session: Session, actor: Actor, request: pb.Greeting) -> pb.Briefing:
        name = request.name.strip()[:_LONGEST_NAME] or session.info.agent or "agent"
        if request.saw_tools and name != session.info.agent and not session.info.ended:
            info = session.draft_info()
            info.agent = name
            self.sessions.save(session, info)
        return pb.Briefing(app=session.info.app, interface=session.info.settings.interface)

    async def Observe(
        self, session: Session, actor: Actor, request: pb.ObserveRequest
    ) -> pb.Observation:
        return observe(session, request, is_agent=actor.kind == Actor.AGENT)

    async def Act(self, session: Session, actor: Actor, request: pb.ActRequest) -> pb.Change:
        async def change(transaction: Transaction) -> None:
            _require_readable(request)
            latest = session.info.revision
            if request.HasField("expected_revision") and request.expected_revision != latest:
                message = f"The board is at revision {latest}. Call observe, then try again."
                raise Refusal("stale_revision", message)
            if actor.kind == Actor.AGENT:
                budgets.require_room(session.info, len(request.actions))
            await acting.act(transaction, request.actions, self.engines)

        return await self._change(session, actor, request, change, size=len(request.actions))

    async def Undo(self, session: Session, actor: Actor, request: pb.SessionRequest) -> pb.Change:
        return await self._change(
            session,
            actor,
            request,
            lambda transaction: editing.undo(transaction, actor, self.store),
        )

    async def Reset(self, session: Session, actor: Actor, request: pb.SessionRequest) -> pb.Change:
        return await self._change(session, actor, request, editing.reset)

    async def Edit(self, session: Session, actor: Actor, request: pb.EditRequest) -> pb.Change:
        def change(transaction: Transaction) -> None:
            parts = changes_of(request.patch)
            editing.edit_by_person(transaction, parts, request.base_revision, self.store)

        return await self._change(session, actor, request, change)

    async def Submit(self, session: Session, actor: Actor, request: pb.SubmitRequest) -> pb.Change:
        async def change(transaction: Transaction) -> None:
            try:
                loaded = await exports.load(session.info.app, request.document, self.engines)
            except BadInput as error:
                raise Refusal("invalid_argument", str(error)) from error
            editing.replace_document(transaction, loaded)

        return await self._change(session, actor, request, change, interface=pb.FILE)

    async def Send(self, session: Session, actor: Actor, request: pb.InputRequest) -> pb.Screen:
        if not (page := session.page):
            raise Refusal("precondition_failed", "This session is not on the pixels interface.")
        is_agent = actor.kind == Actor.AGENT
        cost = cost_of(request.input)
        result = None

        async def change(transaction: Transaction) -> None:
            nonlocal result
            _require_readable(request)
            if is_agent:
                budgets.require_room(session.info, cost)
            result = await self._in_editor(
                transaction, page, Job(input=request.input), tell=is_agent
            )

        is_input = request.input.WhichOneof("kind") or request.malformed
        if is_input and request.request_id != (session.charged or None):
            await self._change(session, actor, request, change, interface=pb.PIXELS, cost=cost)
        if result is None:
            async with self._free_attempt(session) as transaction:
                result = await self._in_editor(transaction, page, Job(input=Input()), tell=is_agent)
        return pb.Screen(
            screenshot=pb.File(data=result.data, media_type=exports.MEDIA_TYPES["png"]),
            revision=session.info.revision,
            budget=budgets.left(session.info),
            view=None if is_agent else result.view,
            selected=None if is_agent else result.selected,
        )

    async def Reject(self, session: Session, actor: Actor, request: pb.RejectRequest) -> NoReturn:
        raise Refusal("invalid_argument", request.malformed[:_LONGEST_NOTE])

    async def Look(self, session: Session, actor: Actor, request: pb.SessionRequest) -> pb.File:
        return await exports.export_session(session, "png", self.engines)

    async def Check(self, session: Session, actor: Actor, request: pb.CheckRequest) -> Verdict:
        if actor.kind == Actor.PERSON:
            return await self.verdicts.current(
                session, trace=not request.untraced, language=request.language
            )
        if request.request_id != (session.charged or None):
            budgets.admit_check(session.info)
            await self._settle(session)
            verdict = await self.verdicts.current(session, trace=False)
            info = session.draft_info()
            info.checks += 1
            stored = verdict.SerializeToString()
            self.sessions.save(session, info, charged=request.request_id, last_check=stored)
            session.charged, session.last_check = request.request_id, verdict
        return await self.Explain(session, actor, request)

    async def Explain(self, session: Session, actor: Actor, request: object) -> Verdict:
        verdict = session.info.verdict if session.info.HasField("verdict") else session.last_check
        if verdict is None:
            raise Refusal("precondition_failed", "There is no check yet. Call check_result first.")
        return views.verdict_view(session, verdict) if actor.kind == Actor.AGENT else verdict

    async def Finish(self, session: Session, actor: Actor, request: pb.FinishRequest) -> Verdict:
        if not session.info.ended:
            await self._settle(session)
            # Ended first: whatever becomes of the verdict, no later action is taken.
            info = session.draft_info()
            info.ended, info.note = True, request.note[:_LONGEST_NOTE]
            self.sessions.save(session, info)
        if not session.info.HasField("verdict"):
            export = None
            if session.is_real:
                export = (await exports.export_session(session, "document", self.engines)).data
            session.release(self.engines)
            info = session.draft_info()
            info.verdict.CopyFrom(await self.verdicts.final(session, export))
            self.sessions.save(session, info, export=export)
        return await self.Explain(session, actor, request)

    async def _change(
        self,
        session: Session,
        actor: Actor,
        request: Any,
        change: Callable[[Transaction], Awaitable[None] | None],
        *,
        interface: pb.Interface.ValueType = pb.ACTIONS,
        size: int = 1,
        cost: int = 1,
    ) -> pb.Change:
        """Makes a change once, however often its request is sent, and says what it did."""
        if first := session.requests.get(request.request_id):
            later = self.store.entries(session.info.id, first)
            entries = [entry for entry in later if entry.request_id == request.request_id]
            before = Delta.of(self.store.inverses(session.info.id, first, entries[-1].revision))
        else:
            budgets.admit_change(session.info, actor, interface, size)
            async with Transaction(
                session, self.store, actor, request.request_id, cost=cost
            ) as transaction:
                if pending := change(transaction):
                    await pending
            entries, before = transaction.entries, transaction.before
        reply = pb.Change(
            revision=entries[-1].revision if entries else session.info.revision,
            created=[session.aliases.short[entry.created] for entry in entries if entry.created],
            changed=views.change_view(session, before.items, before.items),
            budget=budgets.left(session.info),
            mode=session.info.settings.mode,
        )
        if actor.kind == Actor.AGENT and session.unseen:
            reply.others.CopyFrom(views.change_view(session, session.unseen, {}))
            session.unseen.clear()
        return reply

    async def _settle(self, session: Session) -> None:
        """Commits the text that a pixel agent is still typing. Its keys are paid for already."""
        if page := session.page:
            page.tell_of_loss()
            if page.has_had_input:
                async with self._free_attempt(session) as transaction:
                    await self._in_editor(transaction, page, Job(settle=True), tell=True)

    def _free_attempt(self, session: Session) -> Transaction:
        """For what the agent's last input changes only later."""
        agent = Actor(kind=Actor.AGENT, name=session.info.agent)
        return Transaction(session, self.store, agent, "", cost=0)

    async def _in_editor(
        self, transaction: Transaction, page: PixelPage, job: Job, *, tell: bool
    ) -> Result:
        """With `tell`, the call is refused if the page was lost. An onlooker gets the new page."""
        session = transaction.session
        job.seed.extend(seed_for(session.state.hash, session.info.attempts))
        result = None
        while result is None:
            if tell:
                page.tell_of_loss()
            result = await page.run(job, session.state.parts, self.engines)
        if not session.info.ended:
            editing.edit_by_input(transaction, changes_of(result.patch))
        return result


def _require_readable(request: pb.ActRequest | pb.InputRequest) -> None:
    if request.malformed:
        raise Refusal("invalid_argument", request.malformed[:_LONGEST_NOTE])
