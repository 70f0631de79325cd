"""What a session's app holds at one revision, and the changes between revisions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

from practonaut.history.parts import PartChanges
from practonaut.v1.history_pb2 import Entry

Item = TypeVar("Item")


@dataclass
class Delta(Generic[Item]):
    """The new values of some items and parts. None removes one."""

    items: dict[str, Item | None] = field(default_factory=dict)
    parts: dict[str, str | None] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.items or self.parts)


class State(ABC, Generic[Item]):
    """A session's content. Each kind of app has a subclass.

    The content is held twice. `parts` are the pieces of the app's own document, as text. `items`
    are what the kind reads from them. Code outside the kind only counts and compares items.
    """

    items: Mapping[str, Item]
    parts: dict[str, str]
    # Of the items. Each history entry records it.
    hash: str

    @abstractmethod
    def copy(self) -> Self:
        """A state with the same content, which can change without affecting this one."""

    @abstractmethod
    def apply(self, delta: Delta[Item]) -> Delta[Item]:
        """Changes this state in place, and returns the delta that reverses the change."""

    @abstractmethod
    def delta_of(self, entries: Iterable[Entry]) -> Delta[Item]:
        """The combined effect of these history entries, applied in order."""

    @abstractmethod
    def entry_of(self, delta: Delta[Item]) -> Entry:
        """A history entry that holds the delta and nothing else."""

    @abstractmethod
    def read_edit(self, changes: PartChanges) -> Delta[Item]:
        """What a direct edit of the parts would change. Raises `Refusal` if it is not allowed."""

    @abstractmethod
    def breaks_references(self, delta: Delta[Item]) -> bool:
        """Whether, after the delta, an item would refer to one that does not exist."""

    @abstractmethod
    def public_id(self, id: str) -> str:
        """The id by which agents know an item."""

    @abstractmethod
    def on_commit(self, entry: Entry) -> None:
        """Called for each entry, in order, once it has been applied and stored."""

    @abstractmethod
    def on_rollback(self) -> None:
        """Called when what was applied since the last commit has been reversed."""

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
