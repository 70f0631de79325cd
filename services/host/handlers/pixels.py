"""Mouse and keyboard input to the real app, and screenshots of it."""

from practonaut.base.inputs import cost_of
from practonaut.services.host import budgets
from practonaut.services.host.handlers.changes import commit_once
from practonaut.services.host.handlers.malformed import require_well_formed
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.services.host.transaction import Transaction
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor


async def send(host: Host, session: Session, actor: Actor, request: pb.InputRequest) -> pb.Screen:
    if actor.kind == Actor.AGENT:
        budgets.require_interface(session.info, pb.PIXELS)
    cost = cost_of(request.input)
    screen = None

    async def change(transaction: Transaction) -> None:
        nonlocal screen
        require_well_formed(request)
        if actor.kind == Actor.AGENT:
            budgets.require_actions(session.info, cost)
        screen = await session.workspace.send(transaction, request.input)

    is_input = request.input.WhichOneof("kind") or request.malformed
    if is_input and not session.was_charged_for(request.request_id):
        await commit_once(
            host, session, actor, request.request_id, change, interface=pb.PIXELS, cost=cost
        )
    # The caller asked for a screenshot alone, or has sent this input before.
    if screen is None:
        screen = await session.workspace.screen(session, actor)
    screen.revision = session.info.revision
    screen.budget.CopyFrom(budgets.left(session.info))
    return screen
