"""Performs actions on a board: the model predicts each, the app does it, and the two must agree."""

import logging

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.history.parts import apply_changes, changes_of
from practonaut.kinds.diagram.board.formats import in_format
from practonaut.kinds.diagram.board.items import Item, item_changes
from practonaut.services.host import budgets
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram.layout.arranging import arrange
from practonaut.services.host.kinds.diagram.model.outcome import disagreements, estimated
from practonaut.services.host.kinds.diagram.model.predict import CREATING, Prediction, predict
from practonaut.services.host.kinds.diagram.model.resolve import resolve
from practonaut.services.host.kinds.diagram.state import BoardState
from practonaut.services.host.replica import Replica
from practonaut.services.host.state import Delta
from practonaut.services.host.transaction import Transaction
from practonaut.v1.action_pb2 import Action
from practonaut.v1.engine_pb2 import Job, Perform
from practonaut.v1.host_pb2 import ActRequest

# A step or an arrow with its label.
_MOST_NEW_PARTS = 2


async def act(
    request: ActRequest, transaction: Transaction, replica: Replica, engines: Engines
) -> None:
    """One refused action refuses the whole batch."""
    actions = request.actions
    budgets.require_batch_size(len(actions))
    for number, action in enumerate(actions, 1):
        try:
            await _act_once(action, transaction, replica, engines)
        except Refusal as refusal:
            if len(actions) == 1:
                raise
            message = f"Action {number} of {len(actions)}: {refusal} None was applied."
            raise Refusal(refusal.code, message) from None
        if number < len(actions):
            transaction.session.state.continue_batch(transaction.entries[-1])


async def _act_once(
    asked: Action, transaction: Transaction, replica: Replica, engines: Engines
) -> None:
    session = transaction.session
    state: BoardState = session.state
    traits = state.instance.traits

    action = resolve(asked, state.names, traits)
    created = ""
    if action.WhichOneof("kind") in CREATING:
        _require_room_for_an_item(state)
        created = state.new_id()
    if state.instance.host_arranges:
        arrange(action, asked, created, state.items, traits, state.is_provisional)

    prediction = predict(action, created, state.items, traits)
    _require_storable(state, prediction)

    if session.is_real:
        job = Job(perform=Perform(action=action, created=created, seed=transaction.revision + 1))
        result = await engines.run(job, replica, state.parts)
        with replica.invalidated_on_error():
            delta = _confirmed(state, prediction, changes_of(result.patch), session.info.id)
    else:
        delta = Delta(estimated(prediction, state.items, traits))
    transaction.add(
        state.effective(delta), confirmed=session.is_real, action=action, created=created
    )


def _require_room_for_an_item(state: BoardState) -> None:
    if max(len(state.parts), len(state.items)) + _MOST_NEW_PARTS > limits.DOCUMENT_ELEMENTS:
        message = f"A document holds at most {limits.DOCUMENT_ELEMENTS:,} elements."
        raise Refusal("limit_exceeded", message)


def _require_storable(state: BoardState, prediction: Prediction) -> None:
    if in_format(prediction.changes, state.instance.start.board_format) != prediction.changes:
        raise Refusal(
            "precondition_failed",
            "This session was opened by an older version, whose boards hold no conditions, "
            "default flows or kinds of event. Open a new session.",
        )


def _confirmed(
    state: BoardState, prediction: Prediction, parts: dict[str, str | None], session_id: str
) -> Delta[Item]:
    """Reads back the parts that the app changed, and refuses them unless they were predicted."""
    old_parts = apply_changes(state.parts, parts)
    try:
        read_back = item_changes(state.instance.app.reread(state.parts, old_parts))
    finally:
        apply_changes(state.parts, old_parts)
    read_back = in_format(read_back, state.instance.start.board_format)
    for item, fault in disagreements(prediction, read_back, state.items):
        difference = f"{state.names.of(item)} {fault}"
        logging.warning("Session %s: the app and the model differ: %s", session_id, difference)
        message = f"The app did something else than expected: {difference}. Try another way."
        raise Refusal("app_refused", message)
    return Delta(read_back, parts)
