"""Relays a session's entries to a page as they are committed."""

import asyncio

import grpc
import orjson
from aiohttp import WSMsgType, web

from practonaut.client.connection import bearer
from practonaut.client.replies import Json, session_json
from practonaut.runtime import wire
from practonaut.runtime.home import Home
from practonaut.services.player.kinds import player_of
from practonaut.v1.history_pb2 import Actor, Entry
from practonaut.v1.host_pb2 import WatchRequest
from practonaut.v1.host_pb2_grpc import HostStub

# The page knows it by the same number, and does not connect again.
_CLOSED_FOR_NO_SESSION = 4404


async def relay(home: Home, session: str, after: int, socket: web.WebSocketResponse) -> None:
    """Until the page or the host goes away. The page then connects again.

    With no session there are no entries, and the call only keeps the group from stopping as idle.
    """

    async def forward() -> None:
        async with grpc.aio.insecure_channel(
            f"unix:{home.socket('host')}", wire.OPTIONS
        ) as channel:
            request = WatchRequest(session=session, after=after)
            try:
                async for update in HostStub(channel).Watch(request, metadata=bearer(home.token)):
                    news = {
                        "info": session_json(update.info) if session else None,
                        "entries": [_entry_json(one, update.info.app) for one in update.entries],
                    }
                    await socket.send_frame(orjson.dumps(news), WSMsgType.TEXT)
            except grpc.aio.AioRpcError as error:
                if error.code() == grpc.StatusCode.NOT_FOUND:
                    await socket.close(code=_CLOSED_FOR_NO_SESSION)
            except ConnectionError:
                pass
        await socket.close()

    forwarding = asyncio.create_task(forward())
    try:
        async for _ in socket:
            pass
    finally:
        forwarding.cancel()


def _entry_json(entry: Entry, app: str) -> Json:
    of_kind = player_of(app).entry_json(entry)
    action = of_kind["action"]
    return {
        "revision": entry.revision,
        "request": entry.request_id,
        "byPerson": entry.actor.kind == Actor.PERSON,
        "agent": entry.actor.name,
        "name": action["name"] if action else entry.WhichOneof("kind") or "edit",
        "undoes": [entry.undo.first, entry.undo.last] if entry.HasField("undo") else None,
        "confirmed": entry.confirmed,
        **of_kind,
    }
