"""What all sessions on one instance of a task start from."""

from functools import cached_property

from cachetools import LRUCache

from practonaut import __version__
from practonaut.base import limits
from practonaut.history.chain import first_link, world_hash
from practonaut.history.parts import patch_of
from practonaut.runtime.caches import sized_cache
from practonaut.services.host.checker_client import CheckerClient
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds import host_kind_of
from practonaut.services.host.store.queries import Store
from practonaut.v1.history_pb2 import Mode, Start
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World

_CACHE_BYTES = 2 * limits.DOCUMENT_BYTES
# What an origin is taken to need in memory besides its document.
_OVERHEAD_BYTES = 2**19


class Origin:
    """A world, and its start as the app loaded it. Sessions share it, and never change it."""

    def __init__(self, id: str, world: World, start: Start, snapshot: bytes) -> None:
        self.id = id
        self.world = world
        self.start = start
        self.snapshot = snapshot
        self.kind = host_kind_of(world.app)
        self.state = self.kind.start_state(world, start, snapshot)
        self.link = first_link(start)

    @cached_property
    def conditions(self) -> list[Finding]:
        return self.kind.describe_goal(self.world, self.state)


class Origins:
    """Makes each origin once, and keeps the recent ones in memory."""

    def __init__(self, store: Store, engines: Engines, checker: CheckerClient) -> None:
        self._store = store
        self._engines = engines
        self._checker = checker
        self._recent: LRUCache[str, Origin] = sized_cache(
            _CACHE_BYTES, lambda origin: _OVERHEAD_BYTES + len(origin.world.document)
        )

    def stored(self, id: str) -> Origin | None:
        if id not in self._recent and (row := self._store.origin(id)):
            self._recent[id] = Origin(id, *row)
        return self._recent.get(id)

    async def of(self, world: World, mode: Mode.ValueType, *, has_goal: bool) -> Origin:
        """Raises `BadInput` if the document cannot be read, or the checker rejects the goal."""
        kind = host_kind_of(world.app)
        digest = world_hash(world)
        id = f"{digest}-{mode}-{__version__}-{kind.state_format}{'' if has_goal else '-unjudged'}"
        if origin := self.stored(id):
            return origin
        reading = await kind.read_start(world, mode, self._engines)
        if has_goal:
            await self._checker.check_world(world)
        start = Start(
            world=digest,
            mode=mode,
            parts=patch_of(reading.parts).put,
            hash=reading.hash,
            board_format=kind.state_format,
        )
        # Another call may have got there meanwhile, and all sessions must share one start.
        if origin := self.stored(id):
            return origin
        return self._recent.setdefault(id, Origin(id, world, start, reading.snapshot))
