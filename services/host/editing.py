"""The changes that are not actions: undo, reset, and edits made in the real editor."""

from collections.abc import Mapping

from practonaut import limits
from practonaut.board.formats import in_format
from practonaut.board.items import Items, index
from practonaut.errors import BadInput, Refusal
from practonaut.services.host.attempt import Attempt
from practonaut.services.host.model.indexed import REFERENCES
from practonaut.services.host.model.outcome import is_finite
from practonaut.services.host.model.predict import ItemChanges
from practonaut.services.host.session import Session
from practonaut.services.host.state import Delta, swap
from practonaut.services.host.store.queries import Store
from practonaut.v1.history_pb2 import Actor, Undo


def undo(attempt: Attempt, actor: Actor, store: Store) -> None:
    session, id = attempt.session, attempt.session.info.id
    first, last = session.last_change(actor)
    since = session.state.effective(Delta.of(store.entries(id, first, last)))
    back = Delta.of(store.inverses(id, first, last))
    if since.items or since.parts or _leaves_loose_ends(session.state.items, back.items):
        message = "Someone else has built on your last change since. Change the board directly."
        raise Refusal("precondition_failed", message)
    attempt.add(session.state.effective(back), undo=Undo(first=first, last=last))


def reset(attempt: Attempt) -> None:
    attempt.add(attempt.session.state.towards(attempt.session.origin.state), reset=True)


def edit_by_person(
    attempt: Attempt, parts: Mapping[str, str | None], base_revision: int, store: Store
) -> None:
    session = attempt.session
    delta = _reading(session, parts)
    unseen = Delta.of(store.entries(session.info.id, base_revision + 1))
    if delta.items.keys() & unseen.items.keys() or parts.keys() & unseen.parts.keys():
        message = "What you edited was changed at the same moment, so your edit was not applied."
        raise Refusal("stale_revision", message)
    if delta.items or delta.parts:
        attempt.add(delta)


def edit_by_input(attempt: Attempt, parts: Mapping[str, str | None]) -> None:
    """Takes in what mouse and keys did. If that is refused, the page's next job takes it back."""
    if not parts:
        return
    delta = _reading(attempt.session, parts)
    if delta.items or delta.parts:
        attempt.add(delta, confirmed=True)


def replace_document(attempt: Attempt, loaded: Mapping[str, str]) -> None:
    session = attempt.session
    attempt.add(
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
