"""A web session's state: its rows."""

from collections.abc import Iterable
from typing import Self

from practonaut.history.parts import changes_of, patch_of
from practonaut.kinds.web.live.starts import Rows, StartRows
from practonaut.services.host.state import Delta, State
from practonaut.v1.history_pb2 import Actor, Entry


class RowState(State[str]):
    """Each part is a row. There are no items besides."""

    def __init__(self, start: StartRows) -> None:
        self.rows = Rows(start)
        self.hash = start.hash
        # What the app saves late is put down to whoever gave it the last input.
        self.last_actor: Actor.Kind.ValueType = Actor.AGENT

    @property
    def size(self) -> int:
        return len(self.rows.difference)

    def copy(self) -> Self:
        twin = type(self)(self.rows.start)
        twin.apply(Delta(parts=self.rows.difference))
        return twin

    def apply(self, delta: Delta[str]) -> Delta[str]:
        old = self.rows.apply(delta.parts)
        self.hash = self.rows.hash
        return Delta(parts=old)

    def delta_of(self, entries: Iterable[Entry]) -> Delta[str]:
        delta: Delta[str] = Delta()
        for entry in entries:
            delta.parts |= changes_of(entry.patch)
        return delta

    def entry_of(self, delta: Delta[str]) -> Entry:
        return Entry(patch=patch_of(delta.parts))

    def on_commit(self, entry: Entry) -> None:
        self.last_actor = entry.actor.kind
