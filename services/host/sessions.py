"""Opens, forks, finds and deletes sessions, and keeps the recent ones in memory."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from hashlib import sha256
from weakref import WeakValueDictionary

from cachetools import LRUCache

from practonaut.base import limits
from practonaut.base.errors import BadInput, Outage, PractonautError, Refusal
from practonaut.kinds import kind_of
from practonaut.runtime.browser import HOW_TO_GET_ONE
from practonaut.runtime.caches import sized_cache
from practonaut.services.host import budgets
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds import host_kind_of
from practonaut.services.host.origins import Origin, Origins
from practonaut.services.host.session import Session, now
from practonaut.services.host.store.queries import Store
from practonaut.services.host.workspace import Workspace
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE, Actor, Entry
from practonaut.v1.verdict_pb2 import Verdict

_SCRATCH_MILLISECONDS = 24 * 3600 * 1000
_SLOW_START_MILLISECONDS = 500
# Room for a thousand small sessions, or twenty-five of the largest.
_CACHE_ITEMS = 25 * limits.DOCUMENT_ELEMENTS
# What a session is taken to need in memory besides its items.
_OVERHEAD_ITEMS = 500


class UnknownSession(BadInput):
    def __init__(self, id: str) -> None:
        super().__init__(f'There is no session "{id[:40]}". See `practonaut sessions list`.')


class Sessions:
    """All sessions. One that is not in memory is rebuilt from the store when it is asked for."""

    def __init__(self, store: Store, origins: Origins, engines: Engines) -> None:
        self._store = store
        self._origins = origins
        self._engines = engines
        # A session that is in use stays here after `_recent` drops it, so it never exists twice.
        self._live: WeakValueDictionary[str, Session] = WeakValueDictionary()
        self._recent: LRUCache[str, Session] = sized_cache(
            _CACHE_ITEMS, lambda session: _OVERHEAD_ITEMS + session.state.size
        )

    def get(self, id: str) -> Session:
        if session := self._recent.get(id) or self._find(id):
            return session
        raise UnknownSession(id)

    @asynccontextmanager
    async def locked(self, id: str) -> AsyncIterator[Session]:
        """Calls on one session queue up, and run in the order that they came."""
        session = self.get(id)
        async with session.lock:
            if session.deleted:
                raise UnknownSession(id)
            yield session

    async def open(self, request: pb.OpenRequest) -> Session:
        world = request.world
        settings = request.settings
        settings.mode = settings.mode or (
            REAL_ENGINE if self._engines.any_running() else MODEL_ONLY
        )
        facts = kind_of(world.app).facts(world.app)
        needs_app = facts.needs_browser or settings.interface != pb.ACTIONS
        if needs_app and settings.mode == MODEL_ONLY:
            message = f"This needs the real app, and so a browser. {HOW_TO_GET_ONE}"
            raise Outage(message)
        kind = host_kind_of(world.app)
        if settings.interface not in kind.interfaces:
            names = ", ".join(pb.Interface.Name(one).lower() for one in kind.interfaces)
            raise BadInput(f"The interfaces of {world.app} are: {names}.")
        if world.hide_conditions:
            settings.hide_conditions = True
            # Unlimited checks would let an agent search for what is hidden.
            if world.budget.HasField("checks") and not settings.budget.HasField("checks"):
                settings.budget.checks = world.budget.checks
        origin = await self._origins.of(
            world, settings.mode, has_goal=settings.purpose != pb.RECORDING
        )
        info = pb.SessionInfo(
            id=_session_id(request.request_id),
            task=world.task,
            title=world.title,
            app=world.app,
            language=world.language,
            world=origin.start.world,
            settings=settings,
        )
        session = self._find(info.id) or self._add(info, origin, self._new_workspace(info), [])
        return await self._opened(session)

    async def fork(self, request: pb.ForkRequest) -> Session:
        id = _session_id(request.request_id)
        async with self.locked(request.session) as parent:
            fork = self._find(id) or await self._fork(parent, id, request)
        return await self._opened(fork)

    async def _fork(self, parent: Session, id: str, request: pb.ForkRequest) -> Session:
        asked = request.revision if request.HasField("revision") else parent.info.revision
        if asked > parent.info.revision:
            message = f"The session is only at revision {parent.info.revision}."
            raise Refusal("invalid_argument", message)
        workspace = await parent.workspace.fork(parent, id, asked)
        # The app may have saved something more meanwhile.
        latest = parent.info.revision
        revision = asked if request.HasField("revision") else latest
        history = self._store.entries(parent.info.id, 1, revision)
        info = parent.draft_info()
        for ending in ("ended", "verdict", "note"):
            info.ClearField(ending)
        info.id = id
        info.parent = parent.info.id
        if revision < latest:
            info.revision = revision
            info.attempts = history[-1].attempts if history else 0
            info.helped = any(entry.actor.kind == Actor.PERSON for entry in history)
        return self._add(info, parent.origin, workspace, history)

    def save(
        self,
        session: Session,
        info: pb.SessionInfo,
        *,
        charged_request: str | None = None,
        last_check: Verdict | None = None,
        export: bytes | None = None,
    ) -> None:
        """Stores a draft of the session's info, and then makes it current."""
        self._store.save(
            info, charged_request=charged_request, last_check=last_check, export=export
        )
        session.info = info
        session.notify_watchers()

    async def delete(self, session: Session) -> None:
        await session.workspace.discard(session)
        self._store.delete(session.info.id)
        # A program that deletes one scratch session is about to open the next on the same world.
        if session.info.settings.purpose != pb.SCRATCH:
            self._store.delete_unused_origins()
        self._recent.pop(session.info.id, None)
        self._live.pop(session.info.id, None)
        session.deleted = True
        session.notify_watchers()

    def any_bench_running(self) -> bool:
        """Whether a bench's agent may still be thinking, however long it has been silent."""
        infos = (session.info for session in self._live.values())
        running = (info for info in infos if info.settings.purpose == pb.BENCH and not info.ended)
        return any(map(budgets.has_time, running))

    async def delete_abandoned(self) -> None:
        """Deletes the scratch sessions that have not changed for a day."""
        for id in self._store.scratch_before(now() - _SCRATCH_MILLISECONDS):
            with suppress(UnknownSession):
                async with self.locked(id) as session:
                    await self.delete(session)
        self._store.delete_unused_origins()

    async def _opened(self, session: Session) -> Session:
        """A session whose app does not start is not kept."""
        async with session.lock:
            try:
                await session.workspace.open(session)
            except PractonautError:
                await self.delete(session)
                raise
            # The time that the app took to start is not the agent's.
            if now() - session.info.opened > _SLOW_START_MILLISECONDS and not session.info.attempts:
                info = session.draft_info()
                info.opened = info.changed
                self.save(session, info)
        return session

    def _new_workspace(self, info: pb.SessionInfo) -> Workspace:
        return host_kind_of(info.app).workspace(info, self._store, self._engines)

    def _add(
        self, info: pb.SessionInfo, origin: Origin, workspace: Workspace, history: list[Entry]
    ) -> Session:
        info.opened = info.changed = now()
        self._store.add_session(info, origin.id, origin.world, origin.start, origin.snapshot)
        return self._keep(Session(info, origin, workspace, history))

    def _find(self, id: str) -> Session | None:
        if session := self._live.get(id):
            return self._keep(session)
        stored = self._store.session(id)
        origin = stored and self._origins.stored(stored.origin)
        if not stored or not origin:
            return None
        workspace = self._new_workspace(stored.info)
        session = Session(stored.info, origin, workspace, self._store.entries(id, 1))
        session.last_charged_request = stored.charged_request
        session.last_check = stored.last_check
        return self._keep(session)

    def _keep(self, session: Session) -> Session:
        self._live[session.info.id] = self._recent[session.info.id] = session
        return session


def _session_id(request_id: str) -> str:
    """A request that is sent again names the session that it made the first time."""
    return sha256((request_id or secrets.token_hex()).encode()).hexdigest()[:16]
