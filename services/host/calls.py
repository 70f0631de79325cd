"""Puts an agent's call into the words of its tools, for a bench session's log."""

from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict

from practonaut.actions import name_and_params
from practonaut.v1 import host_pb2 as pb

_LONGEST_ARGUMENTS = 20_000
_TOOLS = {"Check": "check_result", "Explain": "explain_result"}
_NOT_ARGUMENTS = ("session", "request_id", "malformed")


def call_of(method: str, request: Any) -> pb.Call:
    tool, arguments = _tool_and_arguments(method, request)
    text = orjson.dumps(arguments).decode()
    if len(text) > _LONGEST_ARGUMENTS:
        text = orjson.dumps({"cut": text[:_LONGEST_ARGUMENTS]}).decode()
    return pb.Call(tool=tool, arguments=text)


def _tool_and_arguments(method: str, request: Any) -> tuple[str, dict[str, Any]]:
    match request:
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
