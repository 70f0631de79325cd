"""The calls that show a session to its caller: greet, observe and look."""

from practonaut.services.host import budgets, exports
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor

_LONGEST_NAME = 80


async def greet(host: Host, session: Session, actor: Actor, request: pb.Greeting) -> pb.Briefing:
    name = request.name.strip()[:_LONGEST_NAME] or session.info.agent or "agent"
    if request.saw_tools and name != session.info.agent and not session.info.ended:
        info = session.draft_info()
        info.agent = name
        host.sessions.save(session, info)
    return pb.Briefing(app=session.info.app, interface=session.info.settings.interface)


async def observe(
    host: Host, session: Session, actor: Actor, request: pb.ObserveRequest
) -> pb.Observation:
    info = session.info
    is_agent = actor.kind == Actor.AGENT
    conditions = [] if is_agent and info.settings.hide_conditions else session.origin.conditions
    # An agent on pixels has to read the content from the screen.
    with_content = not (is_agent and info.settings.interface == pb.PIXELS)
    observation, is_complete = session.kind.observe(
        session.state, request, conditions, with_content=with_content
    )
    if is_agent and is_complete:
        session.unseen.clear()
    observation.task = session.origin.world.task
    observation.revision = info.revision
    observation.mode = info.settings.mode
    observation.budget.CopyFrom(budgets.left(info))
    observation.ended = info.ended
    return observation


async def look(host: Host, session: Session, actor: Actor, request: pb.SessionRequest) -> pb.File:
    return await exports.export_session(session, "png", host.engines)
