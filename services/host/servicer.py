"""Where every gRPC call comes in: it checks the token, logs the call and words the failure."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import grpc
from grpc import StatusCode

from practonaut.base.errors import BadInput, NoVerdict, Outage, PractonautError, Refusal
from practonaut.runtime import wire
from practonaut.services.host.calls import call_of
from practonaut.services.host.owner_calls import OwnerCalls
from practonaut.services.host.session import Session, now
from practonaut.services.host.session_calls import SessionCalls
from practonaut.services.host.sessions import UnknownSession
from practonaut.services.host.tokens import BadToken, NotAllowed, Tokens
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor

Context = grpc.aio.ServicerContext[Any, Any]

# The first class that fits decides.
_STATUSES = {
    BadToken: StatusCode.UNAUTHENTICATED,
    NotAllowed: StatusCode.PERMISSION_DENIED,
    UnknownSession: StatusCode.NOT_FOUND,
    BadInput: StatusCode.INVALID_ARGUMENT,
    NoVerdict: StatusCode.FAILED_PRECONDITION,
    PractonautError: StatusCode.INTERNAL,
}
_REFUSAL_STATUSES = {
    "invalid_argument": StatusCode.INVALID_ARGUMENT,
    "stale_revision": StatusCode.ABORTED,
    "budget_exhausted": StatusCode.RESOURCE_EXHAUSTED,
    "limit_exceeded": StatusCode.RESOURCE_EXHAUSTED,
    "engine_unavailable": StatusCode.UNAVAILABLE,
}
_FOR_OWNER = "An agent's token opens its own session's tools, and nothing else."


class Servicer:
    """The servicer. It has a method for each RPC of `Play` and `Oversight`."""

    def __init__(self, tokens: Tokens, play: SessionCalls, owner_calls: OwnerCalls) -> None:
        self._tokens = tokens
        self._play = play
        self._oversight = owner_calls
        self._under_way = 0
        self._last_call = time.monotonic()

    def __getattr__(self, method: str) -> Callable[[Any, Context], Awaitable[Any]]:
        return partial(self._call, method)

    @property
    def idle_seconds(self) -> float:
        return 0 if self._under_way else time.monotonic() - self._last_call

    async def Watch(self, request: pb.WatchRequest, context: Context) -> AsyncIterator[pb.Update]:
        async with self._admitted(context) as own_session:
            if own_session:
                raise NotAllowed(_FOR_OWNER)
            async for update in self._oversight.Watch(request):
                yield update

    async def _call(self, method: str, request: Any, context: Context) -> Any:
        async with self._admitted(context) as own_session:
            # A caller that hangs up must not cut a change, or a write to an engine, in half.
            return await asyncio.shield(self._dispatch(method, request, own_session))

    async def _dispatch(self, method: str, request: Any, own_session: str | None) -> Any:
        named = getattr(request, "session", "")
        for_owner = hasattr(self._oversight, method)
        if own_session and (for_owner or method == "Edit" or named not in ("", own_session)):
            raise NotAllowed(_FOR_OWNER)
        if for_owner:
            return await getattr(self._oversight, method)(request)
        async with self._play.sessions.locked(own_session or named) as session:
            if not own_session:
                return await getattr(self._play, method)(session, Actor(kind=Actor.PERSON), request)
            agent = Actor(kind=Actor.AGENT, name=session.info.agent)
            reply = getattr(self._play, method)(session, agent, request)
            if session.info.settings.purpose != pb.BENCH or session.info.ended or method == "Greet":
                return await reply
            return await self._logged(session, call_of(method, request), reply)

    async def _logged(self, session: Session, call: pb.Call, pending: Awaitable[Any]) -> Any:
        call.time, started = now(), time.perf_counter()
        try:
            reply = await pending
            if isinstance(reply, pb.Screen):
                call.screenshot.CopyFrom(reply.screenshot)
            return reply
        except PractonautError as error:
            call.code, call.message = getattr(error, "code", "internal"), str(error)
            raise
        finally:
            call.revision = session.info.revision
            call.milliseconds = round((time.perf_counter() - started) * 1000, 2)
            self._play.store.add_call(session.info.id, call)

    @asynccontextmanager
    async def _admitted(self, context: Context) -> AsyncIterator[str | None]:
        """Gives the session that an agent's token opens, or None for the owner."""
        self._under_way += 1
        try:
            metadata: Any = context.invocation_metadata()
            yield self._tokens.session_of(dict(metadata).get("authorization", ""))
        except (Refusal, Outage) as refusal:
            status = _REFUSAL_STATUSES.get(refusal.code, StatusCode.FAILED_PRECONDITION)
            code = ((wire.CODE_KEY, refusal.code),)
            await context.abort(status, str(refusal)[: wire.LONGEST_MESSAGE], code)
        except PractonautError as error:
            status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
            await context.abort(status, str(error)[: wire.LONGEST_MESSAGE])
        finally:
            self._under_way -= 1
            self._last_call = time.monotonic()
