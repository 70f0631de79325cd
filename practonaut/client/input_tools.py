"""Turns calls of the mouse and keyboard tools, alone or as a batch, into inputs for the host."""

from collections.abc import Mapping, Sequence
from typing import Any

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.base.sent_values import quotable
from practonaut.client import tool_arguments
from practonaut.client.tool_arguments import Arguments
from practonaut.client.tool_schemas import Schema, schema_for
from practonaut.v1.input_pb2 import Click, Drag, Input, Point, Scroll

INPUT_ARGUMENTS: Mapping[str, type[Arguments]] = {
    "click": tool_arguments.Click,
    "drag": tool_arguments.Drag,
    "type": tool_arguments.Type,
    "key": tool_arguments.Key,
    "scroll": tool_arguments.Scroll,
}


def input_of(arguments: Arguments) -> Input:
    match arguments:
        case tool_arguments.Click(x=x, y=y, button=button, count=count, modifiers=held):
            return Input(click=Click(x=x, y=y, button=button, count=count), modifiers=held)
        case tool_arguments.Drag(path=path, modifiers=held):
            return Input(drag=Drag(path=[Point(x=at.x, y=at.y) for at in path]), modifiers=held)
        case tool_arguments.Type(text=text):
            return Input(type=text)
        case tool_arguments.Key(keys=keys):
            return Input(key=keys)
        case tool_arguments.Scroll(x=x, y=y, dx=dx, dy=dy, modifiers=held):
            return Input(scroll=Scroll(x=x, y=y, dx=dx, dy=dy), modifiers=held)
    # An input of no kind takes a screenshot.
    return Input()


def batch_schema() -> Schema:
    """Of `inputs`. Its params are those of all the tools, since a schema may hold no union."""
    params: Schema = {}
    for arguments in INPUT_ARGUMENTS.values():
        params |= schema_for(arguments)["properties"]
    properties = {
        "name": {"type": "string", "enum": [*INPUT_ARGUMENTS]},
        "params": {"type": "object", "properties": params},
    }
    one = {"type": "object", "required": ["name", "params"], "properties": properties}
    return {"type": "array", "items": one}


def read_batch(entries: Sequence[Any]) -> tuple[list[Input], list[str]]:
    """The inputs, and the names of the arguments that their tools do not have."""
    if not 1 <= len(entries) <= limits.BATCH_INPUTS:
        message = f"A batch holds 1 to {limits.BATCH_INPUTS} inputs, and this has {len(entries):,}."
        raise Refusal("invalid_argument", message)
    inputs = []
    ignored = []
    for number, entry in enumerate(entries, 1):
        try:
            arguments, unknown = _read_entry(entry)
        except Refusal as refusal:
            message = f"Nothing was done, because of input {number}. {refusal.message}"
            raise Refusal("invalid_argument", message) from None
        inputs.append(input_of(arguments))
        ignored += unknown
    return inputs, list(dict.fromkeys(ignored))


def _read_entry(entry: object) -> tuple[Arguments, list[str]]:
    call, unknown = tool_arguments.Call.read("input", entry)
    if call.name not in INPUT_ARGUMENTS:
        message = f'There is no input "{quotable(call.name)}". Use {", ".join(INPUT_ARGUMENTS)}.'
        raise Refusal("invalid_argument", message)
    arguments, unknown_params = INPUT_ARGUMENTS[call.name].read(call.name, call.params)
    return arguments, unknown + unknown_params
