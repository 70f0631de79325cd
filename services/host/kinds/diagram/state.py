"""A diagram session's state: its board, its document, and the ids that agents know them by."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Self

from practonaut.base import limits
from practonaut.base.errors import BadInput, Refusal
from practonaut.history.parts import PartChanges, apply_changes, changes_of, parts_of, patch_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.aliases import Aliases
from practonaut.kinds.diagram.board.digests import rehash
from practonaut.kinds.diagram.board.formats import in_format
from practonaut.kinds.diagram.board.items import Item, diff_of, each, index, item_changes
from practonaut.kinds.diagram.goals.scope import routes_matter
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.host.kinds.diagram.layout.arranging import Place, provisional_places
from practonaut.services.host.kinds.diagram.model.indexed import REFERENCES, Indexed
from practonaut.services.host.kinds.diagram.model.names import Names
from practonaut.services.host.kinds.diagram.model.outcome import is_finite
from practonaut.services.host.kinds.diagram.model.predict import ItemChanges
from practonaut.services.host.state import Delta, State
from practonaut.v1.board_pb2 import Board
from practonaut.v1.history_pb2 import Entry, Start
from practonaut.v1.world_pb2 import World

# What an app's reader may raise on parts that its own loader did not make.
READING_ERRORS = (BadInput, ValueError, LookupError, TypeError, AttributeError)


class Instance:
    """The facts about a task's instance that no session changes. All its sessions share them."""

    def __init__(self, world: World, start: Start, start_board: Board) -> None:
        self.world = world
        self.start = start
        self.start_board = start_board
        self.app = app_named(world.app)
        self.traits = traits_of(world.app)
        self.routes_matter = routes_matter(world.goal)
        # Where the routes are the task, the host must not choose them.
        self.host_arranges = not (self.routes_matter or world.goal.guard.straight_arrows)


class BoardState(State[Item]):
    """The items are the board's steps, arrows, frames and scenery."""

    items: Indexed

    def __init__(
        self, instance: Instance, items: Indexed, parts: dict[str, str], hash: str, aliases: Aliases
    ) -> None:
        self.instance = instance
        self.items = items
        self.parts = parts
        self.hash = hash
        self.aliases = aliases
        # The ids from new_1 up to this number are all in use.
        self._ids_taken = 0
        # Where the host has put steps that came with no place. One that is still there may move.
        self._provisional: set[Place] = set()
        # While a batch is under way: the places that it adds, and the aliases from before it.
        self._uncommitted_places: set[Place] = set()
        self._committed_aliases: Aliases | None = None

    @classmethod
    def at_start(cls, instance: Instance) -> Self:
        board = instance.start_board
        parts = parts_of(instance.start.parts)
        return cls(
            instance, Indexed(index(board)), parts, instance.start.hash, Aliases(each(board))
        )

    @property
    def size(self) -> int:
        return len(self.items)

    def copy(self) -> Self:
        twin = type(self)(
            self.instance, Indexed(self.items), dict(self.parts), self.hash, self.aliases.fork()
        )
        twin._provisional = set(self._provisional)
        return twin

    def apply(self, delta: Delta[Item]) -> Delta[Item]:
        old_items = apply_changes(self.items, delta.items)
        old_parts = apply_changes(self.parts, delta.parts)
        self.hash = rehash(self.hash, gone=_present(old_items), come=_present(delta.items))
        return Delta(old_items, old_parts)

    def delta_of(self, entries: Iterable[Entry]) -> Delta[Item]:
        delta: Delta[Item] = Delta()
        for entry in entries:
            delta.items |= item_changes(entry.diff)
            delta.parts |= changes_of(entry.patch)
        return delta

    def entry_of(self, delta: Delta[Item]) -> Entry:
        return Entry(diff=diff_of(delta.items), patch=patch_of(delta.parts))

    def effective(self, delta: Delta[Item]) -> Delta[Item]:
        """The delta without the values that this state has already."""
        return Delta(
            {id: item for id, item in delta.items.items() if self.items.get(id) != item},
            {key: part for key, part in delta.parts.items() if self.parts.get(key) != part},
        )

    def delta_to(self, other: Self) -> Delta[Item]:
        """The delta that gives this state the content of the other."""
        items: dict[str, Item | None] = dict.fromkeys(self.items) | dict(other.items.items())
        return self.effective(Delta(items, dict.fromkeys(self.parts) | other.parts))

    def changed_nothing(self, entries: Sequence[Entry], before: Delta[Item]) -> bool:
        changed = self.effective(before)
        # An app notes in its parts that it has performed an action, even one without effect.
        is_action = entries[0].HasField("action")
        is_undo = entries[0].HasField("undo")
        return not is_undo and not changed.items and (is_action or not changed.parts)

    def read_edit(self, changes: PartChanges) -> Delta[Item]:
        """What a direct edit of the parts would change. Raises `Refusal` if it is not allowed."""
        parts = dict(self.parts)
        apply_changes(parts, changes)
        try:
            board = self.instance.app.read(parts)
            items = in_format(index(board), self.instance.start.board_format)
        except READING_ERRORS as error:
            raise Refusal("invalid_argument", f"The edit cannot be read: {error}") from error
        size = sum(map(len, parts.values()))
        if len(items) > limits.DOCUMENT_ELEMENTS or size > 2 * limits.DOCUMENT_BYTES:
            most = f"{limits.DOCUMENT_ELEMENTS:,} elements and {limits.DOCUMENT_BYTES >> 20} MiB"
            raise Refusal("limit_exceeded", f"A document holds at most {most}.")
        delta = self.effective(Delta(dict.fromkeys(self.items) | items, dict(changes)))
        if not all(map(is_finite, _present(delta.items))):
            raise Refusal("invalid_argument", "The edit holds a number that is not finite.")
        return delta

    def breaks_references(self, delta: Delta[Item]) -> bool:
        """Whether, after the delta, an item would refer to one that does not exist."""
        after = {**self.items, **delta.items}
        # Unless something is removed, only a changed item can have a broken reference.
        suspects = after if None in delta.items.values() else delta.items
        references = (
            getattr(item, field) for item in _present(suspects) for field in REFERENCES[type(item)]
        )
        return any(id and after.get(id) is None for id in references)

    def public_id(self, id: str) -> str:
        return self.aliases.short.get(id, id)

    def on_commit(self, entry: Entry) -> None:
        self._committed_aliases = None
        self._uncommitted_places.clear()
        self.aliases.learn(each(entry.diff.put))
        self._provisional.update(provisional_places(entry))
        while f"new_{self._ids_taken + 1}" in self.aliases.short:
            self._ids_taken += 1

    def on_rollback(self) -> None:
        if self._committed_aliases is not None:
            self.aliases = self._committed_aliases
        self._committed_aliases = None
        self._uncommitted_places.clear()

    def continue_batch(self, entry: Entry) -> None:
        """Lets the next action of a batch use what this uncommitted entry has made."""
        if self._committed_aliases is None:
            self._committed_aliases = self.aliases
            self.aliases = self.aliases.fork()
        self.aliases.learn(each(entry.diff.put))
        self._uncommitted_places.update(provisional_places(entry))

    @property
    def names(self) -> Names:
        return Names(self.items, self.aliases)

    def new_id(self) -> str:
        """The first id that no item or group of this session has had, so replays agree on it."""
        ids = (f"new_{number}" for number in count(self._ids_taken + 1))
        return next(id for id in ids if id not in self.aliases.short)

    def is_provisional(self, place: Place) -> bool:
        """Whether the host chose this place for a step, and so may still change it."""
        return place in self._provisional or place in self._uncommitted_places


def _present(changes: ItemChanges) -> list[Item]:
    return [item for item in changes.values() if item is not None]
