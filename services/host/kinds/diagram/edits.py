"""The changes that are not actions: undo, reset, and edits made in the real editor."""

from collections.abc import Mapping

from practonaut.base.errors import Refusal
from practonaut.history.parts import PartChanges
from practonaut.services.host.store.queries import Store
from practonaut.services.host.transaction import Transaction
from practonaut.v1.history_pb2 import Actor, Undo


def undo(transaction: Transaction, actor: Actor, store: Store) -> None:
    session = transaction.session
    state = session.state
    first, last = session.last_change(actor)
    change = state.delta_of(store.entries(session.info.id, first, last))
    inverse = state.delta_of(store.inverses(session.info.id, first, last))
    was_overwritten = not state.effective(change).is_empty
    if was_overwritten or state.breaks_references(inverse):
        message = "Someone else has built on your last change since. Change the board directly."
        raise Refusal("precondition_failed", message)
    transaction.add(state.effective(inverse), undo=Undo(first=first, last=last))


def reset(transaction: Transaction) -> None:
    session = transaction.session
    transaction.add(session.state.delta_to(session.origin.state), reset=True)


def edit_by_person(
    transaction: Transaction, changes: PartChanges, base_revision: int, store: Store
) -> None:
    """Takes in an edit that a person made while they saw `base_revision`."""
    session = transaction.session
    delta = session.state.read_edit(changes)
    unseen = session.state.delta_of(store.entries(session.info.id, base_revision + 1))
    if delta.items.keys() & unseen.items.keys() or changes.keys() & unseen.parts.keys():
        message = "What you edited was changed at the same moment, so your edit was not applied."
        raise Refusal("stale_revision", message)
    if not delta.is_empty:
        transaction.add(delta)


def edit_by_input(transaction: Transaction, changes: PartChanges) -> None:
    """Takes in what mouse and keys did. If that is refused, the page's next job reverses it."""
    if not changes:
        return
    delta = transaction.session.state.read_edit(changes)
    if not delta.is_empty:
        transaction.add(delta, confirmed=True)


def replace_document(transaction: Transaction, loaded: Mapping[str, str]) -> None:
    session = transaction.session
    delta = session.state.read_edit(dict.fromkeys(session.state.parts) | dict(loaded))
    transaction.add(delta, confirmed=True)
