"""The tools that an agent is offered on each interface."""

from dataclasses import dataclass, field
from functools import cache, cached_property

from practonaut.client import tool_arguments as takes
from practonaut.client.tool_schemas import Schema, params_schema, schema_for
from practonaut.kinds.diagram.actions import doc_of, signature
from practonaut.kinds.diagram.traits import event_kinds, traits_of
from practonaut.v1.host_pb2 import ACTIONS, PIXELS, Interface


@dataclass(frozen=True)
class Tool:
    """One tool, as MCP and the adapters describe it to a model."""

    name: str
    description: str
    arguments: type[takes.Arguments] = takes.Arguments
    read_only: bool = False
    # What it does cannot be taken back.
    destructive: bool = False
    # The schemas of those arguments that depend on the app.
    app_schemas: Schema = field(default_factory=dict)

    @cached_property
    def schema(self) -> Schema:
        schema = schema_for(self.arguments)
        return schema | {"properties": schema["properties"] | self.app_schemas}


_OBSERVE = Tool(
    "observe",
    "The task, its conditions and the board. Call it first. On a large board narrow it by ids, "
    "part of a label, or a step to look near, or turn the page. points adds the arrows' routes.",
    takes.Observe,
    read_only=True,
)
_OBSERVE_TASK = Tool(
    "observe",
    "The task and its conditions. Call it first. A long task has several pages.",
    takes.ObserveTask,
    read_only=True,
)
_JUDGING = (
    Tool("check_result", "Which conditions the board meets now. It ends nothing.", read_only=True),
    Tool("explain_result", "What was wrong at the last check.", read_only=True),
    Tool("finish", "Ends the attempt, and gives the verdict.", takes.Finish, destructive=True),
)
_PIXEL_TOOLS = (
    Tool("screenshot", "The editor, 1280 x 720. Each input also returns one.", read_only=True),
    Tool(
        "click",
        "Clicks at a pixel. count 2 is a double click; modifiers are keys to hold.",
        takes.Click,
    ),
    Tool("drag", "Presses at the path's first point, moves along it, and lets go.", takes.Drag),
    Tool("type", "Types a text.", takes.Type),
    Tool(
        "key",
        "Presses keys, such as Enter or Control+z. Spaces separate presses, and each counts.",
        takes.Key,
    ),
    Tool(
        "scroll",
        "Turns the wheel by dx and dy pixels, with the pointer at x, y (default: the centre).",
        takes.Scroll,
    ),
)


@cache
def tools_for(app: str, interface: Interface.ValueType) -> dict[str, Tool]:
    if interface == ACTIONS:
        tools = [_OBSERVE, *_acting(app), *_JUDGING]
    elif interface == PIXELS:
        tools = [_OBSERVE_TASK, *_PIXEL_TOOLS, *_JUDGING]
    else:
        tools = [_OBSERVE_TASK]
    return {tool.name: tool for tool in tools}


def _acting(app: str) -> list[Tool]:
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
    params = params_schema(traits)
    one_of_a_batch = {
        "type": "object",
        "required": ["name", "params"],
        "properties": {"name": {"type": "string"}, "params": params},
    }
    return [
        Tool("list_actions", "Each action with its parameters.", read_only=True),
        Tool(
            "act",
            "Changes the board. A unique label works wherever an id does. name(params):\n"
            + "\n".join(lines),
            takes.Act,
            app_schemas={"name": {"type": "string", "enum": [*traits.actions]}, "params": params},
        ),
        Tool(
            "act_batch",
            "Several actions as `act` takes them, all or nothing. Each counts.",
            takes.ActBatch,
            app_schemas={"actions": {"type": "array", "items": one_of_a_batch}},
        ),
        Tool("undo", "Takes back your last change. It counts as an action."),
        Tool("reset", "Goes back to the start. It counts as an action."),
        Tool("look", "A picture of the board.", read_only=True),
    ]
