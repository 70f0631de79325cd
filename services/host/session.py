"""One session in memory. All of it can be rebuilt from the store."""

import asyncio
import time
from array import array
from collections.abc import Iterable
from itertools import count

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.board.items import each, item_changes
from practonaut.services.host.engines import Copy, Engines
from practonaut.services.host.kinds.diagram.layout.arranging import Place, provisional_places
from practonaut.services.host.kinds.diagram.model.names import Names
from practonaut.services.host.kinds.diagram.state import Delta
from practonaut.services.host.origins import Origin
from practonaut.services.host.pixel_page import PixelPage
from practonaut.v1.history_pb2 import REAL_ENGINE, Actor, Entry
from practonaut.v1.host_pb2 import PIXELS, SessionInfo
from practonaut.v1.verdict_pb2 import Verdict

# Far more than can be under way on one session when a connection breaks.
_REQUESTS_REMEMBERED = 256


def now() -> int:
    return time.time_ns() // 10**6


class Session:
    """Hold `lock` to read or change it: a batch changes the state before it is committed."""

    def __init__(self, info: SessionInfo, origin: Origin, history: Iterable[Entry] = ()) -> None:
        self.info = info
        self.origin = origin
        self.lock = asyncio.Lock()
        self.state = origin.state.copy()
        self.aliases = origin.aliases.fork()
        self.link = origin.link
        self.copy = Copy(info.id, info.app)
        self.page = PixelPage(info.id, info.app) if info.settings.interface == PIXELS else None
        # What people have changed since the agent last saw the board.
        self.unseen: set[str] = set()
        # The first revision of each recent request.
        self.requests: dict[str, int] = {}
        self.charged = ""
        self.last_check: Verdict | None = None
        # The revision and link that the checker holds a replay of.
        self.checked: tuple[int, str] | None = None
        self.deleted = False
        self.news = asyncio.Event()
        # For each kind of actor, the first and last revision of each change that it can undo.
        self._undoable = {Actor.AGENT: array("I"), Actor.PERSON: array("I")}
        self._ids_taken = 0
        # Where the host has put steps that came with no place. One that is still there may move.
        self.provisional: set[Place] = set()
        for entry in history:
            self.state.apply(Delta.of([entry]))
            self.note(entry)

    @property
    def is_real(self) -> bool:
        return self.info.settings.mode == REAL_ENGINE

    @property
    def names(self) -> Names:
        return Names(self.state.items, self.aliases)

    def new_id(self) -> str:
        """The first that no item or group of this session has had, so the same in every replay."""
        ids = (f"new_{number}" for number in count(self._ids_taken + 1))
        return next(id for id in ids if id not in self.aliases.short)

    def apply(self, delta: Delta) -> Delta:
        """Makes a change that the engine's copy does not have yet, and gives its inverse."""
        if self.copy.worker:
            self.copy.behind |= delta.parts
        return self.state.apply(delta)

    def release(self, engines: Engines) -> None:
        """Lets the engines forget it."""
        engines.drop(self.copy)
        if self.page:
            self.page.close(engines)

    def note(self, entry: Entry) -> None:
        """Keeps track of a committed entry."""
        self.link = entry.link
        self.aliases.learn(each(entry.diff.put))
        self.provisional.update(provisional_places(entry))
        while f"new_{self._ids_taken + 1}" in self.aliases.short:
            self._ids_taken += 1
        undoable = self._undoable[entry.actor.kind]
        if entry.HasField("undo"):
            del undoable[-2:]
        elif entry.request_id in self.requests:
            undoable[-1] = entry.revision
        else:
            undoable.extend((entry.revision, entry.revision))
        self.requests.setdefault(entry.request_id, entry.revision)
        if len(self.requests) > _REQUESTS_REMEMBERED:
            del self.requests[next(iter(self.requests))]
        if entry.actor.kind == Actor.PERSON:
            self.unseen.update(item_changes(entry.diff))

    def last_change(self, actor: Actor) -> tuple[int, int]:
        if not (undoable := self._undoable[actor.kind]):
            raise Refusal("precondition_failed", "You have no change to undo.")
        return undoable[-2], undoable[-1]

    def announce(self) -> None:
        """Wakes those who watch."""
        self.news.set()
        self.news.clear()

    def draft_info(self) -> SessionInfo:
        """A copy to change and store, which replaces `info` only once it is safe on disk."""
        draft = SessionInfo()
        draft.CopyFrom(self.info)
        draft.changed = now()
        return draft
