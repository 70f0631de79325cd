"""One session in memory. All of it can be rebuilt from the store."""

import asyncio
import time
from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from practonaut.base.errors import Refusal
from practonaut.services.host.state import Delta
from practonaut.services.host.workspace import Workspace
from practonaut.v1.history_pb2 import REAL_ENGINE, Actor, Entry
from practonaut.v1.host_pb2 import RECORDING, SessionInfo
from practonaut.v1.verdict_pb2 import Verdict

if TYPE_CHECKING:
    from practonaut.services.host.origins import Origin

# Far more than can be under way on one session when a connection breaks.
_REQUESTS_REMEMBERED = 256


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 10**6


class HistoryPosition(NamedTuple):
    revision: int
    link: str


class Session:
    """One attempt at a task: its current state, and what the host tracks about its history.

    Hold `lock` to read or change it, since a batch changes the state before it is committed.
    """

    def __init__(
        self, info: SessionInfo, origin: "Origin", workspace: Workspace, history: Iterable[Entry]
    ) -> None:
        self.info = info
        self.origin = origin
        self.kind = origin.kind
        self.lock = asyncio.Lock()
        self.workspace = workspace
        # The kind's subclass of `State`.
        self.state: Any = origin.state.copy()
        # The hash that the next entry links to.
        self.link = origin.link
        # The ids of the items that people have changed since the agent last saw them.
        self.unseen: set[str] = set()
        # By the id of each recent request, so that one that is sent again is not applied again.
        self.first_revisions: dict[str, int] = {}
        # The last request that used up budget without making an entry.
        self.last_charged_request = ""
        self.last_check: Verdict | None = None
        # How far the checker has replayed the history.
        self.checked_up_to: HistoryPosition | None = None
        self.deleted = False
        self._updated = asyncio.Event()
        # For each kind of actor, the first and last revision of each change that it can undo.
        self._undoable = {Actor.AGENT: array("I"), Actor.PERSON: array("I")}
        for entry in history:
            self.state.apply(self.state.delta_of([entry]))
            self.on_commit(entry)

    @property
    def is_real(self) -> bool:
        """Whether it runs in the real app, and not model-only."""
        return self.info.settings.mode == REAL_ENGINE

    @property
    def has_goal(self) -> bool:
        return self.info.settings.purpose != RECORDING

    def was_charged_for(self, request_id: str) -> bool:
        return bool(request_id) and request_id == self.last_charged_request

    def apply(self, delta: Delta[Any]) -> Delta[Any]:
        """Makes a change that the app has not made, and returns its inverse."""
        self.workspace.on_host_change(delta)
        inverse: Delta[Any] = self.state.apply(delta)
        return inverse

    def on_commit(self, entry: Entry) -> None:
        """Called for each entry, in order, once it has been applied and stored."""
        self.link = entry.link
        self.state.on_commit(entry)
        self._track_for_undo(entry)
        self.first_revisions.setdefault(entry.request_id, entry.revision)
        if len(self.first_revisions) > _REQUESTS_REMEMBERED:
            del self.first_revisions[next(iter(self.first_revisions))]
        if entry.actor.kind == Actor.PERSON:
            self.unseen.update(self.state.delta_of([entry]).items)

    def last_change(self, actor: Actor) -> tuple[int, int]:
        """The first and last revision of what `undo` would reverse for this actor."""
        if not (undoable := self._undoable[actor.kind]):
            raise Refusal("precondition_failed", "You have no change to undo.")
        return undoable[-2], undoable[-1]

    async def wait_for_update(self) -> None:
        await self._updated.wait()

    def notify_watchers(self) -> None:
        self._updated.set()
        self._updated.clear()

    def draft_info(self) -> SessionInfo:
        """A copy to change and store, which replaces `info` only once it is safe on disk."""
        draft = SessionInfo()
        draft.CopyFrom(self.info)
        draft.changed = now()
        return draft

    def _track_for_undo(self, entry: Entry) -> None:
        undoable = self._undoable[entry.actor.kind]
        continues_a_batch = entry.request_id in self.first_revisions
        if entry.HasField("undo"):
            del undoable[-2:]
        elif continues_a_batch:
            undoable[-1] = entry.revision
        else:
            undoable.extend((entry.revision, entry.revision))
