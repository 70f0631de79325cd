"""Where every gRPC call comes in: who may make it, and which handler answers it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import KW_ONLY, dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import grpc
from grpc import StatusCode

from practonaut.base.errors import BadInput, NoVerdict, Outage, PractonautError, Refusal
from practonaut.runtime import wire
from practonaut.services.host import call_log
from practonaut.services.host.handlers import changes, checks, malformed, owner, pixels, viewing
from practonaut.services.host.host import Host
from practonaut.services.host.session import Session
from practonaut.services.host.sessions import UnknownSession
from practonaut.services.host.tokens import BadToken, NotAllowed
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.host_pb2 import BENCH, Greeting
from practonaut.v1.host_pb2_grpc import add_HostServicer_to_server

Context = grpc.aio.ServicerContext[Any, Any]


@dataclass(frozen=True)
class OwnerRpc:
    """An RPC that only the owner may call."""

    handler: Callable[[Host, Any], Awaitable[Any]]


@dataclass(frozen=True)
class OwnerStream:
    """An RPC that only the owner may call, and that has a stream of replies."""

    handler: Callable[[Host, Any], AsyncIterator[Any]]


@dataclass(frozen=True)
class SessionRpc:
    """An RPC on one session, which runs under its lock. The owner may call it, as a person."""

    handler: Callable[[Host, Session, Actor, Any], Awaitable[Any]]
    _: KW_ONLY
    # Whether the session's own agent may call it too.
    agent: bool
    # The tool's name in the log of a bench session. With none, the call is not logged.
    logged_as: str = ""


Rpc = OwnerRpc | OwnerStream | SessionRpc

# Every RPC of `host.proto`. The host does not start if one has no row here.
RPCS: Mapping[str, Rpc] = {
    "Open": OwnerRpc(owner.open_session),
    "Fork": OwnerRpc(owner.fork_session),
    "Get": OwnerRpc(owner.get_session),
    "List": OwnerRpc(owner.list_sessions),
    "Delete": OwnerRpc(owner.delete_session),
    "Suspend": OwnerRpc(owner.suspend_session),
    "Locate": OwnerRpc(owner.locate),
    "Mirror": OwnerRpc(owner.mirror),
    "GetRecord": OwnerRpc(owner.get_record),
    "Export": OwnerRpc(owner.export),
    "Reenact": OwnerRpc(owner.reenact),
    "Watch": OwnerStream(owner.watch),
    "Edit": SessionRpc(changes.edit, agent=False),
    "Greet": SessionRpc(viewing.greet, agent=True),
    "Observe": SessionRpc(viewing.observe, agent=True, logged_as="observe"),
    "Look": SessionRpc(viewing.look, agent=True, logged_as="look"),
    "Act": SessionRpc(changes.act, agent=True, logged_as="act"),
    "Undo": SessionRpc(changes.undo, agent=True, logged_as="undo"),
    "Reset": SessionRpc(changes.reset, agent=True, logged_as="reset"),
    "Submit": SessionRpc(changes.submit, agent=True, logged_as="submit"),
    "Send": SessionRpc(pixels.send, agent=True, logged_as="input"),
    "Reject": SessionRpc(malformed.reject, agent=True, logged_as="reject"),
    "Check": SessionRpc(checks.check, agent=True, logged_as="check_result"),
    "Explain": SessionRpc(checks.explain, agent=True, logged_as="explain_result"),
    "Finish": SessionRpc(checks.finish, agent=True, logged_as="finish"),
}

# The first class that fits decides.
_STATUS_BY_CLASS = {
    BadToken: StatusCode.UNAUTHENTICATED,
    NotAllowed: StatusCode.PERMISSION_DENIED,
    UnknownSession: StatusCode.NOT_FOUND,
    BadInput: StatusCode.INVALID_ARGUMENT,
    NoVerdict: StatusCode.FAILED_PRECONDITION,
    PractonautError: StatusCode.INTERNAL,
}
# For refusals and outages. Any other code gives FAILED_PRECONDITION.
_STATUS_BY_CODE = {
    "invalid_argument": StatusCode.INVALID_ARGUMENT,
    "stale_revision": StatusCode.ABORTED,
    "budget_exhausted": StatusCode.RESOURCE_EXHAUSTED,
    "limit_exceeded": StatusCode.RESOURCE_EXHAUSTED,
    "engine_unavailable": StatusCode.UNAVAILABLE,
}
_NOT_FOR_THIS_AGENT = "An agent's token opens its own session's tools, and nothing else."


class Servicer:
    """Serves the RPCs in `RPCS`: checks each call's token, and turns errors into gRPC statuses."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._calls_under_way = 0
        self._last_call = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        return 0 if self._calls_under_way else time.monotonic() - self._last_call

    def register(self, server: grpc.aio.Server) -> None:
        methods: Any = SimpleNamespace(**{name: self._method(rpc) for name, rpc in RPCS.items()})
        add_HostServicer_to_server(methods, server)

    def _method(self, rpc: Rpc) -> Callable[[Any, Context], object]:
        if isinstance(rpc, OwnerStream):
            return partial(self._stream, rpc)
        return partial(self._call, rpc)

    async def _stream(self, rpc: OwnerStream, request: Any, context: Context) -> AsyncIterator[Any]:
        async with self._serving(context):
            self._authorise(rpc, request, context)
            async for reply in rpc.handler(self._host, request):
                yield reply

    async def _call(self, rpc: OwnerRpc | SessionRpc, request: Any, context: Context) -> Any:
        async with self._serving(context):
            agents_session = self._authorise(rpc, request, context)
            if isinstance(rpc, OwnerRpc):
                reply = rpc.handler(self._host, request)
            elif agents_session:
                reply = self._call_as_agent(rpc, request, agents_session)
            else:
                reply = self._call_as_person(rpc, request)
            # A caller that hangs up must not cut a change, or a write to an engine, in half.
            return await asyncio.shield(reply)

    def _authorise(self, rpc: Rpc, request: Any, context: Context) -> str | None:
        """Raises unless the caller may make this call. Returns the session of an agent's token."""
        metadata: Any = context.invocation_metadata()
        agents_session = self._host.tokens.session_of(dict(metadata).get("authorization", ""))
        if agents_session is None:
            return None
        is_for_agents = isinstance(rpc, SessionRpc) and rpc.agent
        if not is_for_agents or _session_named_in(request) not in ("", agents_session):
            raise NotAllowed(_NOT_FOR_THIS_AGENT)
        return agents_session

    async def _call_as_person(self, rpc: SessionRpc, request: Any) -> Any:
        async with self._host.sessions.locked(_session_named_in(request)) as session:
            return await rpc.handler(self._host, session, Actor(kind=Actor.PERSON), request)

    async def _call_as_agent(self, rpc: SessionRpc, request: Any, session_id: str) -> Any:
        async with self._host.sessions.locked(session_id) as session:
            agent = Actor(kind=Actor.AGENT, name=session.info.agent)
            reply = rpc.handler(self._host, session, agent, request)
            is_running_bench = session.info.settings.purpose == BENCH and not session.info.ended
            if is_running_bench and rpc.logged_as:
                reply = call_log.logged(self._host.store, session, rpc.logged_as, request, reply)
            return await reply

    @asynccontextmanager
    async def _serving(self, context: Context) -> AsyncIterator[None]:
        """Counts the call as under way, and ends it with the right status if it fails."""
        self._calls_under_way += 1
        try:
            yield
        except (Refusal, Outage) as error:
            status = _STATUS_BY_CODE.get(error.code, StatusCode.FAILED_PRECONDITION)
            code = ((wire.CODE_KEY, error.code),)
            await context.abort(status, str(error)[: wire.LONGEST_MESSAGE], code)
        except PractonautError as error:
            fitting = (one for cls, one in _STATUS_BY_CLASS.items() if isinstance(error, cls))
            await context.abort(next(fitting), str(error)[: wire.LONGEST_MESSAGE])
        finally:
            self._calls_under_way -= 1
            self._last_call = time.monotonic()


def _session_named_in(request: Any) -> str:
    """A greeting is the one request on a session that has no field to name it."""
    return "" if isinstance(request, Greeting) else request.session
