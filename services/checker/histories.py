"""Checks that a history belongs to its world, and that no entry was changed or left out."""

from collections.abc import Iterable

from practonaut.base.errors import NoVerdict
from practonaut.history.chain import first_link, link_after, world_hash
from practonaut.services.checker.kinds import judge_of
from practonaut.v1.history_pb2 import Entry, Start
from practonaut.v1.world_pb2 import World


class CheckedHistory:
    """A history as far as it has been checked. Only entries that link up reach its `replay`."""

    def __init__(self, world: World, start: Start) -> None:
        judge = judge_of(world)
        if start.world != world_hash(world):
            raise NoVerdict("The history was made on another world than this one.")
        self.replay = judge.replay(start)
        self.revision = 0
        self.hides_conditions = world.hide_conditions
        self._link = first_link(start)

    @property
    def position(self) -> str:
        """What a request gives as `after` to go on from here."""
        return self._link if self.revision else "start"

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            revision = self.revision + 1
            if entry.revision != revision or entry.link != link_after(self._link, entry):
                raise NoVerdict(f"Entry {revision} was changed, or one before it is missing.")
            self.replay.apply(entry)
            self.revision = revision
            self._link = entry.link
