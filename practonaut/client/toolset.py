"""The tools that an agent is offered on each interface, with schemas that any client can read."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from practonaut.actions import doc_of, signature
from practonaut.traits import event_kinds, traits_of
from practonaut.v1.host_pb2 import ACTIONS, PIXELS, Interface

Schema = dict[str, Any]

_TEXT, _NUMBER, _WHOLE = {"type": "string"}, {"type": "number"}, {"type": "integer"}
_TEXTS = {"type": "array", "items": _TEXT}


def _object(properties: Schema, *required: str) -> Schema:
    return {"type": "object", "properties": properties} | (
        {"required": [*required]} if required else {}
    )


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Schema = field(default_factory=lambda: _object({}))
    read_only: bool = False


_NARROWING = {
    "ids": _TEXTS,
    "label": _TEXT,
    "near": _TEXT,
    "page": _WHOLE,
    "points": {"type": "boolean"},
}
_OBSERVE = Tool(
    "observe",
    "The task, its conditions and the board. Call it first. On a large board narrow it by ids, "
    "part of a label, or a step to look near, or turn the page. points adds the arrows' routes.",
    _object(_NARROWING),
    read_only=True,
)
_TASK = Tool("observe", "The task and its conditions. Call it first.", read_only=True)
_JUDGING = (
    Tool("check_result", "Which conditions the board meets now. It ends nothing.", read_only=True),
    Tool("explain_result", "What was wrong at the last check.", read_only=True),
    Tool("finish", "Ends the attempt, and gives the verdict.", _object({"note": _TEXT})),
)
_SPOT = {"x": _NUMBER, "y": _NUMBER}
_HELD = {"modifiers": _TEXTS}
_BUTTON = {"type": "string", "enum": ["left", "right", "middle"]}
_PIXEL_TOOLS = (
    Tool("screenshot", "The editor, 1280 x 720. Each input also returns one.", read_only=True),
    Tool(
        "click",
        "Clicks at a pixel. count 2 is a double click; modifiers are keys to hold.",
        _object(_SPOT | {"button": _BUTTON, "count": _WHOLE} | _HELD, "x", "y"),
    ),
    Tool(
        "drag",
        "Presses at the path's first point, moves along it, and lets go.",
        _object({"path": {"type": "array", "items": _object(_SPOT, "x", "y")}} | _HELD, "path"),
    ),
    Tool("type", "Types a text.", _object({"text": _TEXT}, "text")),
    Tool("key", "Presses keys, such as Enter or Control+z.", _object({"keys": _TEXT}, "keys")),
    Tool(
        "scroll",
        "Turns the wheel by dx and dy pixels, with the pointer at x, y (default: the centre).",
        _object(_SPOT | {"dx": _NUMBER, "dy": _NUMBER} | _HELD),
    ),
)


@cache
def tools_for(app: str, interface: Interface.ValueType) -> dict[str, Tool]:
    if interface == ACTIONS:
        tools = (_OBSERVE, *_acting(app), *_JUDGING)
    else:
        tools = (_TASK, *_PIXEL_TOOLS, *_JUDGING) if interface == PIXELS else (_TASK,)
    return {tool.name: tool for tool in tools}


def _acting(app: str) -> tuple[Tool, ...]:
    traits = traits_of(app)
    lines = [
        f"{signature(name, traits)}: {doc_of(name, traits)}".removesuffix(": ")
        for name in traits.actions
    ]
    lines.append(f"Shapes: {', '.join(shape.name for shape in traits.shapes)}.")
    if kinds := event_kinds(traits):
        lines.append(f"Events: {', '.join(kinds)}.")
    if traits.palette:
        lines.append(f"Colours: {', '.join(colour.name for colour in traits.palette)}, or hex.")
    action = {"name": {"type": "string", "enum": [*traits.actions]}, "params": {"type": "object"}}
    expected = {"expected_revision": _WHOLE}
    one = _object(action | {"name": _TEXT}, "name", "params")
    return (
        Tool("list_actions", "Each action with its parameters.", read_only=True),
        Tool(
            "act",
            "Changes the board. A unique label works wherever an id does. name(params):\n"
            + "\n".join(lines),
            _object(action | expected, "name", "params"),
        ),
        Tool(
            "act_batch",
            "Several actions as `act` takes them, all or nothing. Each counts.",
            _object({"actions": {"type": "array", "items": one}} | expected, "actions"),
        ),
        Tool("undo", "Takes back your last change. It counts as an action."),
        Tool("reset", "Goes back to the start. It counts as an action."),
        Tool("look", "A picture of the board.", read_only=True),
    )
