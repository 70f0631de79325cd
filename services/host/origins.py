"""What all sessions on one instance share: the world, and its start as the app loaded it."""

import asyncio
from functools import cached_property

from cachetools import LRUCache

from practonaut import __version__
from practonaut.base import limits
from practonaut.history.chain import first_link, world_hash
from practonaut.history.parts import parts_of, patch_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.aliases import Aliases
from practonaut.kinds.diagram.board.digests import board_hash
from practonaut.kinds.diagram.board.formats import BOARD_FORMAT
from practonaut.kinds.diagram.board.items import each, index
from practonaut.kinds.diagram.goals import describe
from practonaut.kinds.diagram.goals.scope import routes_matter
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.host.checker_client import CheckerClient
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram.model.indexed import Indexed
from practonaut.services.host.kinds.diagram.state import State
from practonaut.services.host.store.queries import Store
from practonaut.v1.board_pb2 import Board
from practonaut.v1.history_pb2 import REAL_ENGINE, Mode, Start
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World

_LEAST_WEIGHT = 2**19


class Origin:
    def __init__(self, id: str, world: World, start: Start, board: Board) -> None:
        self.id = id
        self.world = world
        self.start = start
        self.board = board
        self.app = app_named(world.app)
        self.traits = traits_of(world.app)
        self.state = State(Indexed(index(board)), parts_of(start.parts), start.hash)
        self.aliases = Aliases(each(board))
        self.link = first_link(start)
        self.routes_matter = routes_matter(world.goal)
        # Where the routes are the task, the host must not choose them.
        self.arranges = not (self.routes_matter or world.goal.guard.straight_arrows)

    @cached_property
    def conditions(self) -> list[Finding]:
        return describe(self.world.goal, self.board, self.world.language)


class Origins:
    def __init__(self, store: Store, engines: Engines, checker: CheckerClient) -> None:
        self._store = store
        self._engines = engines
        self._judge = checker
        self._recent: LRUCache[str, Origin] = LRUCache(
            2 * limits.DOCUMENT_BYTES, lambda origin: _LEAST_WEIGHT + len(origin.world.document)
        )

    def stored(self, id: str) -> Origin | None:
        if id not in self._recent and (row := self._store.origin(id)):
            self._recent[id] = Origin(id, *row)
        return self._recent.get(id)

    async def of(self, world: World, mode: Mode.ValueType, *, judged: bool) -> Origin:
        """Raises `BadInput` if the document cannot be read or the goal cannot be trusted."""
        digest = world_hash(world)
        id = f"{digest}-{mode}-{__version__}-{BOARD_FORMAT}{'' if judged else '-unjudged'}"
        if origin := self.stored(id):
            return origin
        app = app_named(world.app)
        # Also on the real engine, so that a broken or oversized document never reaches the page.
        parts = await asyncio.to_thread(app.split, world.document)
        if judged:
            await self._judge.trust(world)
        if mode == REAL_ENGINE:
            parts = await self._engines.load(world.app, world.document)
        board = app.read(parts)
        start = Start(
            world=digest,
            mode=mode,
            parts=patch_of(parts).put,
            hash=board_hash(each(board)),
            board_format=BOARD_FORMAT,
        )
        # Another call may have got there meanwhile, and all sessions must share one start.
        return self.stored(id) or self._recent.setdefault(id, Origin(id, world, start, board))
