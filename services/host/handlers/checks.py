"""The calls that give a verdict: check, explain and finish."""

from practonaut.base.errors import Refusal
from practonaut.services.host import budgets
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.verdict_pb2 import Mistake, Verdict

_LONGEST_NOTE = 4_096


async def check(host: Host, session: Session, actor: Actor, request: pb.CheckRequest) -> Verdict:
    if not session.has_goal:
        raise Refusal("precondition_failed", "This session has no goal, so nothing can be checked.")
    if actor.kind == Actor.PERSON:
        if not session.info.ended:
            await session.workspace.settle(session, actor)
        return await host.verdicts.current(
            session, trace=not request.untraced, language=request.language
        )
    if not session.was_charged_for(request.request_id):
        budgets.admit_check(session.info)
        await session.workspace.settle(session, actor)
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
    verdict = Verdict()
    verdict.CopyFrom(_last_verdict(session, actor))
    verdict.stale = verdict.revision != session.info.revision
    return verdict


async def finish(host: Host, session: Session, actor: Actor, request: pb.FinishRequest) -> Verdict:
    if not session.info.ended:
        await session.workspace.finish(session, actor, request.answer)
        # Ended first: whatever becomes of the verdict, no later action is taken.
        info = session.draft_info()
        info.ended = True
        info.note = request.note[:_LONGEST_NOTE]
        host.sessions.save(session, info)
    if not session.has_goal:
        await session.workspace.suspend(session)
        return Verdict(revision=session.info.revision)
    if not session.info.HasField("verdict"):
        export = await session.workspace.final_export(session)
        verdict = await host.verdicts.final(session, export)
        info = session.draft_info()
        info.verdict.CopyFrom(verdict)
        host.sessions.save(session, info, export=export if session.kind.stores_export else None)
        await session.workspace.suspend(session)
    if actor.kind == Actor.AGENT and not session.info.verdict.passed:
        session.workspace.report_unfair_failure(session)
    return _last_verdict(session, actor)


def _last_verdict(session: Session, actor: Actor) -> Verdict:
    verdict = session.info.verdict if session.info.HasField("verdict") else session.last_check
    if verdict is None:
        raise Refusal("precondition_failed", "There is no check yet. Call check_result first.")
    return _for_agent(session, verdict) if actor.kind == Actor.AGENT else verdict


def _for_agent(session: Session, verdict: Verdict) -> Verdict:
    """The verdict with the ids that the agent knows, and without what is hidden from it."""
    if session.info.settings.hide_conditions:
        # During the attempt, a score would tell which changes are right.
        is_final = session.info.HasField("verdict") and verdict.HasField("score")
        score = verdict.score if is_final else None
        return Verdict(passed=verdict.passed, revision=verdict.revision, score=score)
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
