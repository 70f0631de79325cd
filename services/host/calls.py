"""Puts an agent's call into the words of its tools, for a bench session's log."""

from contextlib import suppress
from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict

from practonaut.kinds.diagram.actions import name_and_params
from practonaut.v1 import host_pb2 as pb

_LONGEST_ARGUMENTS = 20_000
_LONGEST_TOOL = 80
_TOOLS = {"Check": "check_result", "Explain": "explain_result"}
_NOT_ARGUMENTS = ("session", "request_id", "malformed", "sent")


def call_of(method: str, request: Any) -> pb.Call:
    tool, arguments = _tool_and_arguments(method, request)
    text = orjson.dumps(arguments).decode()
    if len(text) > _LONGEST_ARGUMENTS:
        text = orjson.dumps({"cut": text[:_LONGEST_ARGUMENTS]}).decode()
    return pb.Call(tool=tool[:_LONGEST_TOOL], arguments=text)


def _tool_and_arguments(method: str, request: Any) -> tuple[str, dict[str, Any]]:
    match request:
        case pb.ActRequest() | pb.InputRequest() | pb.RejectRequest() if _is_malformed(request):
            return request.sent.tool, _as_object(request.sent.arguments)
        case pb.ActRequest():
            actions = [
                {"name": name, "params": params}
                for name, params in map(name_and_params, request.actions)
            ]
            if len(actions) > 1:
                return "act_batch", {"actions": actions}
            return "act", actions[0] if actions else {}
        case pb.InputRequest():
            arguments = MessageToDict(request.input)
            kind = request.input.WhichOneof("kind")
            if kind is None:
                return "input" if request.malformed else "screenshot", {}
            value = arguments.pop(kind)
            named = {"type": {"text": value}, "key": {"keys": value}}
            return kind, named.get(kind, value) | arguments
        case pb.SubmitRequest():
            return "submit", {"bytes": len(request.document)}
    arguments = MessageToDict(request, preserving_proto_field_name=True)
    kept = {name: value for name, value in arguments.items() if name not in _NOT_ARGUMENTS}
    return _TOOLS.get(method, method.lower()), kept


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
