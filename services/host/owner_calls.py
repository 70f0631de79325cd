"""The calls that only the owner may make."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from google.protobuf.empty_pb2 import Empty

from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram import exports
from practonaut.services.host.kinds.diagram.reenactment import reenact
from practonaut.services.host.session import Session
from practonaut.services.host.sessions import Sessions
from practonaut.services.host.store.queries import Store
from practonaut.services.host.tokens import Tokens
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import History


@dataclass(frozen=True)
class OwnerCalls:
    """Each public method is the RPC of that name."""

    sessions: Sessions
    store: Store
    engines: Engines
    tokens: Tokens

    async def Open(self, request: pb.OpenRequest) -> pb.SessionInfo:
        return self._with_token(await self.sessions.open(request))

    async def Fork(self, request: pb.ForkRequest) -> pb.SessionInfo:
        return self._with_token(self.sessions.fork(self.sessions.get(request.session), request))

    async def Get(self, request: pb.SessionRequest) -> pb.SessionInfo:
        return self._with_token(self.sessions.get(request.session))

    async def List(self, request: pb.ListRequest) -> pb.SessionList:
        return pb.SessionList(sessions=self.store.listed(request))

    async def Delete(self, request: pb.SessionRequest) -> Empty:
        async with self.sessions.locked(request.session) as session:
            self.sessions.delete(session)
        return Empty()

    async def GetRecord(self, request: pb.SessionRequest) -> pb.Record:
        id = request.session
        session, stored = self.sessions.get(id), self.store.session(id)
        # A shared commit reaches the store a moment before its session hears of it.
        entries = self.store.entries(id, 1, session.info.revision)
        return pb.Record(
            info=session.info,
            world=session.origin.world,
            history=History(start=session.origin.start, entries=entries),
            calls=self.store.calls(id),
            export=stored.export if stored else None,
        )

    async def Export(self, request: pb.ExportRequest) -> pb.File:
        format = request.format or "document"
        if not request.session:
            return await exports.export_document(
                request.app, request.document, format, self.engines
            )
        async with self.sessions.locked(request.session) as session:
            return await exports.export_session(session, format, self.engines)

    async def Reenact(self, request: pb.Record) -> Empty:
        await reenact(request.world, request.history, self.engines)
        return Empty()

    async def Watch(self, request: pb.WatchRequest) -> AsyncIterator[pb.Update]:
        if not request.session:
            yield pb.Update()
            await asyncio.Future()
        session = self.sessions.get(request.session)
        revision, sent = request.after, None
        while not session.deleted:
            if session.info is sent:
                await session.news.wait()
                continue
            sent = session.info
            entries = self.store.entries(sent.id, revision + 1, sent.revision)
            revision = max(revision, sent.revision)
            yield pb.Update(info=sent, entries=entries)

    def _with_token(self, session: Session) -> pb.SessionInfo:
        info = pb.SessionInfo(agent_token=self.tokens.for_agent(session.info.id))
        info.MergeFrom(session.info)
        return info
