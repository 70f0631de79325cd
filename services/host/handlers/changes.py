"""The calls that change a session: act, undo, reset, a person's edit, and a submitted file."""

from collections.abc import Awaitable, Callable
from functools import partial

from practonaut.base.errors import Refusal
from practonaut.services.host import budgets
from practonaut.services.host.handlers.malformed import require_well_formed
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.services.host.transaction import Transaction
from practonaut.services.host.workspace import Committed
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor


async def act(host: Host, session: Session, actor: Actor, request: pb.ActRequest) -> pb.Change:
    count = len(request.actions) + len(request.web_actions)

    async def change(transaction: Transaction) -> None:
        require_well_formed(request)
        latest = session.info.revision
        if request.HasField("expected_revision") and request.expected_revision != latest:
            message = f"The session is at revision {latest}. Call observe, then try again."
            raise Refusal("stale_revision", message)
        if actor.kind == Actor.AGENT:
            budgets.require_actions(session.info, count)
        await session.workspace.act(transaction, request)

    done = await commit_once(host, session, actor, request.request_id, change, most_entries=count)
    return await _reply(session, actor, done)


async def undo(host: Host, session: Session, actor: Actor, request: pb.SessionRequest) -> pb.Change:
    done = await commit_once(host, session, actor, request.request_id, session.workspace.undo)
    return await _reply(session, actor, done)


async def reset(
    host: Host, session: Session, actor: Actor, request: pb.SessionRequest
) -> pb.Change:
    done = await commit_once(host, session, actor, request.request_id, session.workspace.reset)
    return await _reply(session, actor, done)


async def edit(host: Host, session: Session, actor: Actor, request: pb.EditRequest) -> pb.Change:
    change = partial(session.workspace.edit, request=request)
    done = await commit_once(host, session, actor, request.request_id, change)
    return await _reply(session, actor, done)


async def submit(
    host: Host, session: Session, actor: Actor, request: pb.SubmitRequest
) -> pb.Change:
    change = partial(session.workspace.submit, document=request.document)
    done = await commit_once(host, session, actor, request.request_id, change, interface=pb.FILE)
    return await _reply(session, actor, done)


async def commit_once(
    host: Host,
    session: Session,
    actor: Actor,
    request_id: str,
    change: Callable[[Transaction], Awaitable[None]],
    *,
    interface: pb.Interface.ValueType = pb.ACTIONS,
    most_entries: int = 1,
    cost: int = 1,
) -> Committed:
    """Runs `change` in a transaction.

    A request that was committed before is not run again. What it did is read from the history.
    """
    if first := session.first_revisions.get(request_id):
        later = host.store.entries(session.info.id, first)
        entries = [entry for entry in later if entry.request_id == request_id]
        inverses = host.store.inverses(session.info.id, first, entries[-1].revision)
        return Committed(request_id, most_entries, entries, session.state.delta_of(inverses))
    budgets.admit_change(session.info, actor, interface, most_entries)
    async with Transaction(session, host.store, actor, request_id, cost=cost) as transaction:
        await change(transaction)
    return Committed(transaction.request_id, most_entries, transaction.entries, transaction.before)


async def _reply(session: Session, actor: Actor, committed: Committed) -> pb.Change:
    reply = await session.workspace.view_change(session, actor, committed)
    reply.revision = committed.entries[-1].revision if committed.entries else session.info.revision
    reply.budget.CopyFrom(budgets.left(session.info))
    reply.mode = session.info.settings.mode
    return reply
