"""Semantic actions: predicted by the model, performed by the app, and compared."""

import logging
from collections.abc import Sequence

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.history.parts import changes_of
from practonaut.kinds.diagram.board.formats import in_format
from practonaut.kinds.diagram.board.items import item_changes
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram.layout.arranging import arrange
from practonaut.services.host.kinds.diagram.model.outcome import disagreements, estimated
from practonaut.services.host.kinds.diagram.model.predict import CREATING, Prediction, predict
from practonaut.services.host.kinds.diagram.model.resolve import resolve
from practonaut.services.host.kinds.diagram.state import Delta, swap
from practonaut.services.host.session import Session
from practonaut.services.host.transaction import Transaction
from practonaut.v1.action_pb2 import Action
from practonaut.v1.engine_pb2 import Job, Perform

# A step or an arrow with its label.
_MOST_NEW_PARTS = 2


async def act(transaction: Transaction, actions: Sequence[Action], engines: Engines) -> None:
    if not actions:
        raise Refusal("invalid_argument", "Give at least one action.")
    if len(actions) > limits.BATCH_ACTIONS:
        message = f"A batch holds at most {limits.BATCH_ACTIONS:,} actions. Send several."
        raise Refusal("limit_exceeded", message)
    for number, action in enumerate(actions, 1):
        try:
            await _act_once(transaction, action, engines)
        except Refusal as refusal:
            if len(actions) == 1:
                raise
            message = f"Action {number} of {len(actions)}: {refusal} None was applied."
            raise Refusal(refusal.code, message) from None
        if number < len(actions):
            transaction.name_new_items()


async def _act_once(transaction: Transaction, asked: Action, engines: Engines) -> None:
    session = transaction.session
    state, traits = session.state, session.origin.traits
    action = resolve(asked, session.names, traits)
    created = session.new_id() if action.WhichOneof("kind") in CREATING else ""
    if created and max(len(state.parts), len(state.items)) + _MOST_NEW_PARTS > (
        limits.DOCUMENT_ELEMENTS
    ):
        message = f"A document holds at most {limits.DOCUMENT_ELEMENTS:,} elements."
        raise Refusal("limit_exceeded", message)
    if session.origin.arranges:
        arrange(action, asked, created, state.items, traits, transaction.is_provisional)
    prediction = predict(action, created, state.items, traits)
    if in_format(prediction.changes, session.origin.start.board_format) != prediction.changes:
        raise Refusal(
            "precondition_failed",
            "This session was opened by an older version, whose boards hold no conditions, "
            "default flows or kinds of event. Open a new session.",
        )
    if session.is_real:
        job = Job(perform=Perform(action=action, created=created, seed=transaction.revision + 1))
        result = await engines.run(job, session.copy, state.parts)
        delta = _confirmed(session, prediction, changes_of(result.patch))
    else:
        delta = Delta(estimated(prediction, state.items, traits))
    transaction.add(
        state.effective(delta), confirmed=session.is_real, action=action, created=created
    )


def _confirmed(session: Session, prediction: Prediction, parts: dict[str, str | None]) -> Delta:
    """What the app did, if that is what was predicted."""
    state, copy = session.state, session.copy
    # Until the app's change is accepted, its copy is not to be trusted.
    worker, copy.worker = copy.worker, None
    before = swap(state.parts, parts)
    try:
        read_back = item_changes(session.origin.app.reread(state.parts, before))
    finally:
        swap(state.parts, before)
    read_back = in_format(read_back, session.origin.start.board_format)
    for item, fault in disagreements(prediction, read_back, state.items):
        difference = f"{session.names.of(item)} {fault}"
        logging.warning("Session %s: the app and the model differ: %s", copy.session, difference)
        message = f"The app did something else than expected: {difference}. Try another way."
        raise Refusal("app_refused", message)
    copy.worker = worker
    return Delta(read_back, parts)
