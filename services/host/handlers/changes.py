"""The calls that change a session: act, undo, reset, a person's edit, and a submitted file."""

from collections.abc import Awaitable, Callable

from practonaut.base.errors import BadInput, Refusal
from practonaut.history.parts import changes_of
from practonaut.services.host import budgets, edits, exports
from practonaut.services.host.handlers.malformed import require_well_formed
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.services.host.transaction import Transaction
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor


async def act(host: Host, session: Session, actor: Actor, request: pb.ActRequest) -> pb.Change:
    count = len(request.actions)

    async def change(transaction: Transaction) -> None:
        require_well_formed(request)
        latest = session.info.revision
        if request.HasField("expected_revision") and request.expected_revision != latest:
            message = f"The board is at revision {latest}. Call observe, then try again."
            raise Refusal("stale_revision", message)
        if actor.kind == Actor.AGENT:
            budgets.require_actions(session.info, count)
        await session.kind.act(session.state, request, transaction, host.engines)

    return await commit_once(host, session, actor, request.request_id, change, most_entries=count)


async def undo(host: Host, session: Session, actor: Actor, request: pb.SessionRequest) -> pb.Change:
    async def change(transaction: Transaction) -> None:
        edits.undo(transaction, actor, host.store)

    return await commit_once(host, session, actor, request.request_id, change)


async def reset(
    host: Host, session: Session, actor: Actor, request: pb.SessionRequest
) -> pb.Change:
    async def change(transaction: Transaction) -> None:
        edits.reset(transaction)

    return await commit_once(host, session, actor, request.request_id, change)


async def edit(host: Host, session: Session, actor: Actor, request: pb.EditRequest) -> pb.Change:
    async def change(transaction: Transaction) -> None:
        changes = changes_of(request.patch)
        edits.edit_by_person(transaction, changes, request.base_revision, host.store)

    return await commit_once(host, session, actor, request.request_id, change)


async def submit(
    host: Host, session: Session, actor: Actor, request: pb.SubmitRequest
) -> pb.Change:
    async def change(transaction: Transaction) -> None:
        try:
            loaded = await exports.load(session.info.app, request.document, host.engines)
        except BadInput as error:
            raise Refusal("invalid_argument", str(error)) from error
        edits.replace_document(transaction, loaded)

    return await commit_once(host, session, actor, request.request_id, change, interface=pb.FILE)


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
) -> pb.Change:
    """Runs `change` in a transaction, and replies with what it did.

    A request that was committed before is not run again, and gets its reply from the history.
    """
    state = session.state
    if first := session.first_revisions.get(request_id):
        later = host.store.entries(session.info.id, first)
        entries = [entry for entry in later if entry.request_id == request_id]
        before = state.delta_of(host.store.inverses(session.info.id, first, entries[-1].revision))
    else:
        budgets.admit_change(session.info, actor, interface, most_entries)
        async with Transaction(session, host.store, actor, request_id, cost=cost) as transaction:
            await change(transaction)
        entries = transaction.entries
        before = transaction.before

    unseen = session.unseen if actor.kind == Actor.AGENT else set()
    reply = session.kind.view_change(state, before, unseen)
    unseen.clear()
    reply.revision = entries[-1].revision if entries else session.info.revision
    reply.created.extend(state.public_id(entry.created) for entry in entries if entry.created)
    reply.budget.CopyFrom(budgets.left(session.info))
    reply.mode = session.info.settings.mode
    return reply
