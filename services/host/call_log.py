"""The log of a bench session: each call by its agent, as the tool call that it stands for."""

import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict

from practonaut.base.errors import Outage, PractonautError, Refusal
from practonaut.services.host.session import Session, now
from practonaut.services.host.store.queries import Store
from practonaut.v1 import host_pb2 as pb

_LONGEST_ARGUMENTS = 20_000
_LONGEST_TOOL = 80
_NOT_ARGUMENTS = ("session", "request_id", "malformed", "sent")
# The inputs that are one text, each with the name of that argument in its tool.
_TEXT_ARGUMENTS = {"type": "text", "key": "keys"}


async def logged(
    store: Store, session: Session, tool: str, request: Any, pending_reply: Awaitable[Any]
) -> Any:
    """Awaits the reply to a request, and logs the call however it ends."""
    call = _call_of(session, tool, request)
    started = time.perf_counter()
    try:
        reply = await pending_reply
        if isinstance(reply, pb.Screen):
            call.screenshot.CopyFrom(reply.screenshot)
        if isinstance(reply, pb.Change):
            call.code = reply.refusal_code
            call.message = reply.refusal
        return reply
    except PractonautError as error:
        call.code = error.code if isinstance(error, Refusal | Outage) else "internal"
        call.message = str(error)
        raise
    finally:
        call.revision = session.info.revision
        call.milliseconds = round((time.perf_counter() - started) * 1000, 2)
        store.add_call(session.info.id, call)
        session.workspace.on_logged(session)


def _call_of(session: Session, tool: str, request: Any) -> pb.Call:
    tool, arguments = _tool_and_arguments(session, tool, request)
    try:
        text = orjson.dumps(arguments).decode()
    except orjson.JSONEncodeError:
        # They nest too deeply.
        text = orjson.dumps({"sent": str(request)}).decode()
    if len(text) > _LONGEST_ARGUMENTS:
        text = orjson.dumps({"cut": text[:_LONGEST_ARGUMENTS]}).decode()
    return pb.Call(tool=tool[:_LONGEST_TOOL], arguments=text, time=now())


def _tool_and_arguments(session: Session, tool: str, request: Any) -> tuple[str, dict[str, Any]]:
    """Some RPCs serve several tools, and then the request says which one was called."""
    match request:
        case pb.ActRequest() | pb.InputRequest() | pb.RejectRequest() if _is_malformed(request):
            return request.sent.tool, _as_object(request.sent.arguments)
        case pb.ActRequest():
            actions = session.kind.logged_actions(request)
            if len(actions) > 1:
                return "act_batch", {"actions": actions}
            return tool, actions[0] if actions else {}
        case pb.InputRequest():
            input_kind = request.input.WhichOneof("kind")
            if input_kind is None:
                return tool if request.malformed else "screenshot", {}
            arguments = MessageToDict(request.input)
            value = arguments.pop(input_kind)
            if input_kind in _TEXT_ARGUMENTS:
                value = {_TEXT_ARGUMENTS[input_kind]: value}
            return input_kind, value | arguments
        case pb.SubmitRequest():
            return tool, {"bytes": len(request.document)}
    arguments = MessageToDict(request, preserving_proto_field_name=True)
    return tool, {name: value for name, value in arguments.items() if name not in _NOT_ARGUMENTS}


def _is_malformed(request: pb.ActRequest | pb.InputRequest | pb.RejectRequest) -> bool:
    """Only a call that will be refused may be logged in its caller's own words."""
    return bool(request.malformed) and request.HasField("sent")


def _as_object(arguments: str) -> dict[str, Any]:
    """The log's arguments are always an object. Whatever else was sent is kept as its text."""
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
        value = orjson.loads(arguments)
        if value is None:
            return {}
        # What nests too deeply can be read, but not written again.
        if isinstance(value, dict) and orjson.dumps(value):
            return value
    return {"sent": arguments}
