"""The changes that are not actions: undo, reset, and edits made in the real editor."""

from collections.abc import Mapping

from practonaut.base import limits
from practonaut.base.errors import BadInput, Refusal
from practonaut.kinds.diagram.board.formats import in_format
from practonaut.kinds.diagram.board.items import Items, index
from practonaut.services.host.kinds.diagram.model.indexed import REFERENCES
from practonaut.services.host.kinds.diagram.model.outcome import is_finite
from practonaut.services.host.kinds.diagram.model.predict import ItemChanges
from practonaut.services.host.kinds.diagram.state import Delta, swap
from practonaut.services.host.session import Session
from practonaut.services.host.store.queries import Store
from practonaut.services.host.transaction import Transaction
from practonaut.v1.history_pb2 import Actor, Undo


def undo(transaction: Transaction, actor: Actor, store: Store) -> None:
    session, id = transaction.session, transaction.session.info.id
    first, last = session.last_change(actor)
    since = session.state.effective(Delta.of(store.entries(id, first, last)))
    back = Delta.of(store.inverses(id, first, last))
    if since.items or since.parts or _leaves_loose_ends(session.state.items, back.items):
        message = "Someone else has built on your last change since. Change the board directly."
        raise Refusal("precondition_failed", message)
    transaction.add(session.state.effective(back), undo=Undo(first=first, last=last))


def reset(transaction: Transaction) -> None:
    transaction.add(transaction.session.state.towards(transaction.session.origin.state), reset=True)


def edit_by_person(
    transaction: Transaction, parts: Mapping[str, str | None], base_revision: int, store: Store
) -> None:
    session = transaction.session
    delta = _reading(session, parts)
    unseen = Delta.of(store.entries(session.info.id, base_revision + 1))
    if delta.items.keys() & unseen.items.keys() or parts.keys() & unseen.parts.keys():
        message = "What you edited was changed at the same moment, so your edit was not applied."
        raise Refusal("stale_revision", message)
    if delta.items or delta.parts:
        transaction.add(delta)


def edit_by_input(transaction: Transaction, parts: Mapping[str, str | None]) -> None:
    """Takes in what mouse and keys did. If that is refused, the page's next job takes it back."""
    if not parts:
        return
    delta = _reading(transaction.session, parts)
    if delta.items or delta.parts:
        transaction.add(delta, confirmed=True)


def replace_document(transaction: Transaction, loaded: Mapping[str, str]) -> None:
    session = transaction.session
    transaction.add(
        _reading(session, dict.fromkeys(session.state.parts) | dict(loaded)), confirmed=True
    )
    # The app loaded it apart from the session's own copy.
    session.copy.worker = None


def _reading(session: Session, changes: Mapping[str, str | None]) -> Delta:
    """The delta after which the board is the reading of all the parts."""
    parts = dict(session.state.parts)
    swap(parts, dict(changes))
    try:
        items = in_format(index(session.origin.app.read(parts)), session.origin.start.board_format)
    except (BadInput, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refusal("invalid_argument", f"The edit cannot be read: {error}") from error
    size = sum(map(len, parts.values()))
    if len(items) > limits.DOCUMENT_ELEMENTS or size > 2 * limits.DOCUMENT_BYTES:
        most = f"{limits.DOCUMENT_ELEMENTS:,} elements and {limits.DOCUMENT_BYTES >> 20} MiB"
        raise Refusal("limit_exceeded", f"A document holds at most {most}.")
    delta = session.state.effective(
        Delta(dict.fromkeys(session.state.items) | items, dict(changes))
    )
    if not all(is_finite(item) for item in delta.items.values() if item):
        raise Refusal("invalid_argument", "The edit holds a number that is not finite.")
    return delta


def _leaves_loose_ends(items: Items, changes: ItemChanges) -> bool:
    """Whether an item would name a step or a frame that is not there."""
    after = {**items, **changes}
    removes = None in changes.values()
    return any(
        (id := getattr(item, name)) and after.get(id) is None
        for item in (after if removes else changes).values()
        if item is not None
        for name in REFERENCES[type(item)]
    )
