"""The calls that show a session to its caller: greet, observe and look."""

from practonaut.base.errors import Refusal
from practonaut.services.host import budgets
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor

_LONGEST_NAME = 80
# Here an agent has to read the content from a screen.
_WITHOUT_CONTENT = (pb.PIXELS, pb.URL)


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
    is_hidden = is_agent and info.settings.hide_conditions
    conditions = session.origin.conditions if session.has_goal and not is_hidden else []
    with_content = not (is_agent and info.settings.interface in _WITHOUT_CONTENT)
    observation = await session.workspace.observe(
        session, actor, request, conditions, with_content=with_content
    )
    # Looking may have brought to light something that the app saved late.
    info = session.info
    observation.task = session.origin.world.task
    observation.revision = info.revision
    observation.mode = info.settings.mode
    observation.budget.CopyFrom(budgets.left(info))
    observation.ended = info.ended
    return observation


async def look(host: Host, session: Session, actor: Actor, request: pb.SessionRequest) -> pb.File:
    if actor.kind == Actor.AGENT and session.info.settings.interface == pb.URL:
        raise Refusal("precondition_failed", "On the url interface, use your own browser to look.")
    return await session.workspace.export(session, "png")
