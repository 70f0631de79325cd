"""The calls that give a verdict: check, explain and finish."""

from practonaut.base.errors import Refusal
from practonaut.services.host import budgets, exports
from practonaut.services.host.handlers.pixels import commit_typing
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.verdict_pb2 import Mistake, Verdict

_LONGEST_NOTE = 4_096


async def check(host: Host, session: Session, actor: Actor, request: pb.CheckRequest) -> Verdict:
    if actor.kind == Actor.PERSON:
        return await host.verdicts.current(
            session, trace=not request.untraced, language=request.language
        )
    if not session.was_charged_for(request.request_id):
        budgets.admit_check(session.info)
        await commit_typing(host, session)
        verdict = await host.verdicts.current(session, trace=False)
        info = session.draft_info()
        info.checks += 1
        host.sessions.save(session, info, charged_request=request.request_id, last_check=verdict)
        session.last_charged_request = request.request_id
        session.last_check = verdict
    return _last_verdict(session, actor)


async def explain(
    host: Host, session: Session, actor: Actor, request: pb.SessionRequest
) -> Verdict:
    return _last_verdict(session, actor)


async def finish(host: Host, session: Session, actor: Actor, request: pb.FinishRequest) -> Verdict:
    if not session.info.ended:
        await commit_typing(host, session)
        # Ended first: whatever becomes of the verdict, no later action is taken.
        info = session.draft_info()
        info.ended = True
        info.note = request.note[:_LONGEST_NOTE]
        host.sessions.save(session, info)
    if not session.info.HasField("verdict"):
        export = None
        if session.is_real:
            export = (await exports.export_session(session, "document", host.engines)).data
        session.release(host.engines)
        info = session.draft_info()
        info.verdict.CopyFrom(await host.verdicts.final(session, export))
        host.sessions.save(session, info, export=export)
    return _last_verdict(session, actor)


def _last_verdict(session: Session, actor: Actor) -> Verdict:
    verdict = session.info.verdict if session.info.HasField("verdict") else session.last_check
    if verdict is None:
        raise Refusal("precondition_failed", "There is no check yet. Call check_result first.")
    return _for_agent(session, verdict) if actor.kind == Actor.AGENT else verdict


def _for_agent(session: Session, verdict: Verdict) -> Verdict:
    """The verdict with the ids that the agent knows, and without what is hidden from it."""
    if session.info.settings.hide_conditions:
        return Verdict(passed=verdict.passed, revision=verdict.revision)
    view = Verdict()
    view.CopyFrom(verdict)
    for error in view.errors:
        error.ids[:] = [session.state.public_id(id) for id in error.ids]
    if session.origin.world.blind_checks:
        del view.errors[:]
        kinds = {error.condition: error.kind for error in reversed(verdict.errors)}
        view.errors.extend(
            Mistake(kind=kinds.get(one.id, ""), text=one.text, condition=one.id)
            for one in view.conditions
            if not one.met
        )
    return view
