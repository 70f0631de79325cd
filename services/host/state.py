"""What a session's app holds at one revision, and the changes between revisions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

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

    `parts` are the pieces of what the app stores, as text. A kind may read `items` from them, as
    a diagram's steps are read from its document. Code outside the kind only passes both on.
    """

    # Of the content. Each history entry records it.
    hash: str

    @property
    @abstractmethod
    def size(self) -> int:
        """How many items or parts this state holds in memory of its own."""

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

    def changed_nothing(self, entries: Sequence[Entry], before: Delta[Item]) -> bool:
        """Whether a person's entries, which have been applied, are not worth keeping."""
        return False

    def public_id(self, id: str) -> str:
        """The id by which agents know an item."""
        return id

    def on_commit(self, entry: Entry) -> None:
        """Called for each entry, in order, once it has been applied and stored."""

    def on_rollback(self) -> None:
        """Called when what was applied since the last commit has been reversed."""
