"""The calls that manage sessions. Only the owner may make them."""

import asyncio
from collections.abc import AsyncIterator

from google.protobuf.empty_pb2 import Empty

from practonaut.services.host import budgets
from practonaut.services.host.host import Host
from practonaut.services.host.kinds import host_kind_of
from practonaut.services.host.session import Session
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor, History
from practonaut.v1.web_pb2 import ElementQuery, Location, MirrorImage


async def open_session(host: Host, request: pb.OpenRequest) -> pb.SessionInfo:
    return _with_token(host, await host.sessions.open(request))


async def fork_session(host: Host, request: pb.ForkRequest) -> pb.SessionInfo:
    return _with_token(host, await host.sessions.fork(request))


async def get_session(host: Host, request: pb.SessionRequest) -> pb.SessionInfo:
    session = host.sessions.get(request.session)
    if session.info.settings.interface == pb.URL and not session.workspace.app_url:
        async with host.sessions.locked(request.session):
            await session.workspace.open(session)
    return _with_token(host, session)


async def list_sessions(host: Host, request: pb.ListRequest) -> pb.SessionList:
    return pb.SessionList(sessions=host.store.listed(request))


async def delete_session(host: Host, request: pb.SessionRequest) -> Empty:
    async with host.sessions.locked(request.session) as session:
        await host.sessions.delete(session)
    return Empty()


async def suspend_session(host: Host, request: pb.SessionRequest) -> Empty:
    async with host.sessions.locked(request.session) as session:
        await session.workspace.suspend(session)
    return Empty()


async def locate(host: Host, request: pb.LocateRequest) -> Location:
    async with host.sessions.locked(request.session) as session:
        element = ElementQuery(ref=request.ref, action=request.action)
        return await session.workspace.locate(session, element)


async def mirror(host: Host, request: pb.MirrorRequest) -> MirrorImage:
    session = host.sessions.get(request.session)
    kind = request.query.WhichOneof("kind")
    if kind not in ("after", "text"):
        budgets.admit_change(session.info, Actor(kind=Actor.PERSON), pb.PIXELS, 0)
    if kind != "wake":
        return await session.workspace.mirror(request.query)
    async with host.sessions.locked(request.session) as session:
        await session.workspace.open(session)
    return MirrorImage()


async def get_record(host: Host, request: pb.SessionRequest) -> pb.Record:
    id = request.session
    session = host.sessions.get(id)
    stored = host.store.session(id)
    # A shared commit reaches the store a moment before it reaches its session.
    entries = host.store.entries(id, 1, session.info.revision)
    return pb.Record(
        info=session.info,
        world=session.origin.world,
        history=History(start=session.origin.start, entries=entries),
        calls=host.store.calls(id),
        export=stored.export if stored else None,
    )


async def export(host: Host, request: pb.ExportRequest) -> pb.File:
    format = request.format or "document"
    if not request.session:
        kind = host_kind_of(request.app)
        return await kind.export(request.app, request.document, format, host.engines)
    async with host.sessions.locked(request.session) as session:
        return await session.workspace.export(session, format)


async def reenact(host: Host, request: pb.Record) -> Empty:
    await host_kind_of(request.world.app).reenact(request.world, request.history, host.engines)
    return Empty()


async def watch(host: Host, request: pb.WatchRequest) -> AsyncIterator[pb.Update]:
    if not request.session:
        # The call stays open until its caller ends it, which keeps the host from stopping as idle.
        yield pb.Update()
        await asyncio.Future()
    session = host.sessions.get(request.session)
    revision = request.after
    sent = None
    while not session.deleted:
        if session.info is sent:
            await session.wait_for_update()
            continue
        sent = session.info
        entries = host.store.entries(sent.id, revision + 1, sent.revision)
        revision = max(revision, sent.revision)
        yield pb.Update(info=sent, entries=entries)


def _with_token(host: Host, session: Session) -> pb.SessionInfo:
    token = host.tokens.for_agent(session.info.id)
    info = pb.SessionInfo(agent_token=token, app_url=session.workspace.app_url)
    info.MergeFrom(session.info)
    return info
