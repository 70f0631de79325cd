"""What an edit relies on and what it changes, which tells whether two edits may share a task."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from practonaut.kinds.diagram.board.graph import Node

# Of a step, "arrows" is which arrows it has, and "presence" that it is there at all.
Aspect = Literal["presence", "label", "arrows", "fill", "stroke", "shape", "frame"]
Fact = tuple[str, ...]

# Which steps there are of each shape, and in each frame.
MEMBERSHIP: Fact = ("membership",)


def about(aspect: Aspect, nodes: Iterable[Node]) -> frozenset[Fact]:
    return frozenset((aspect, node.id) for node in nodes)


def between(ids: Iterable[str]) -> Fact:
    """Whether an arrow joins two steps, and what it is like."""
    return "between", *sorted(ids)


@dataclass(frozen=True)
class Footprint:
    """The facts that an edit's words depend on, and those that its actions change."""

    reads: frozenset[Fact] = frozenset()
    writes: frozenset[Fact] = frozenset()
    # Changed in a way that leaves room for other edits: two may each add an arrow to one step.
    shares: frozenset[Fact] = frozenset()

    def __or__(self, other: Self) -> Self:
        return type(self)(
            self.reads | other.reads, self.writes | other.writes, self.shares | other.shares
        )

    def is_independent_of(self, other: Self) -> bool:
        """Whether both mean and do the same, whichever comes first."""
        return not (self._disturbs(other) or other._disturbs(self))

    def _disturbs(self, other: Self) -> bool:
        return not (self.writes | self.shares).isdisjoint(other.reads | other.writes)
