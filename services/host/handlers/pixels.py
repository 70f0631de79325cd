"""The pixels interface: mouse and keyboard input to the real editor, and screenshots of it."""

from practonaut.base.errors import Refusal
from practonaut.base.inputs import cost_of
from practonaut.history.parts import changes_of
from practonaut.services.host import budgets, edits, exports
from practonaut.services.host.handlers.changes import commit_once
from practonaut.services.host.handlers.malformed import require_well_formed
from practonaut.services.host.host import Host
from practonaut.services.host.pixel_page import PixelPage, seed_for
from practonaut.services.host.session import Session
from practonaut.services.host.transaction import Transaction
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.engine_pb2 import Job, Result
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.input_pb2 import Input


async def send(host: Host, session: Session, actor: Actor, request: pb.InputRequest) -> pb.Screen:
    if not (page := session.page):
        raise Refusal("precondition_failed", "This session is not on the pixels interface.")
    is_agent = actor.kind == Actor.AGENT
    cost = cost_of(request.input)
    result = None

    async def change(transaction: Transaction) -> None:
        nonlocal result
        require_well_formed(request)
        if is_agent:
            budgets.require_actions(session.info, cost)
        job = Job(input=request.input)
        result = await _run_in_editor(host, transaction, page, job, for_agent=is_agent)

    is_input = request.input.WhichOneof("kind") or request.malformed
    if is_input and not session.was_charged_for(request.request_id):
        await commit_once(
            host, session, actor, request.request_id, change, interface=pb.PIXELS, cost=cost
        )
    # The caller asked for a screenshot alone, or has sent this input before.
    if result is None:
        async with _free_transaction(host, session) as transaction:
            job = Job(input=Input())
            result = await _run_in_editor(host, transaction, page, job, for_agent=is_agent)
    return pb.Screen(
        screenshot=pb.File(data=result.data, media_type=exports.MEDIA_TYPES["png"]),
        revision=session.info.revision,
        budget=budgets.left(session.info),
        view=None if is_agent else result.view,
        selected=None if is_agent else result.selected,
    )


async def commit_typing(host: Host, session: Session) -> None:
    """Commits the text that a pixel agent is still typing. Its keys are paid for already."""
    if page := session.page:
        page.report_loss()
        if page.has_had_input:
            async with _free_transaction(host, session) as transaction:
                await _run_in_editor(host, transaction, page, Job(settle=True), for_agent=True)


def _free_transaction(host: Host, session: Session) -> Transaction:
    """For the late effects of the agent's last input, which cost it nothing more."""
    agent = Actor(kind=Actor.AGENT, name=session.info.agent)
    return Transaction(session, host.store, agent, "", cost=0)


async def _run_in_editor(
    host: Host, transaction: Transaction, page: PixelPage, job: Job, *, for_agent: bool
) -> Result:
    """If the page was lost, an agent is told so by an `Outage`. Others just get the new page."""
    session = transaction.session
    job.seed.extend(seed_for(session.state.hash, session.info.attempts))
    result = None
    while result is None:
        if for_agent:
            page.report_loss()
        result = await page.run(job, session.state.parts, host.engines)
    if not session.info.ended:
        edits.edit_by_input(transaction, changes_of(result.patch))
    return result
