"""The tools that an agent is offered on each interface."""

from dataclasses import dataclass, field
from functools import cache, cached_property

from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.client import tool_arguments
from practonaut.client.input_tools import batch_schema
from practonaut.client.tool_schemas import Schema, schema_for
from practonaut.kinds import kind_of
from practonaut.kinds.contract.tools import KindTools
from practonaut.v1.host_pb2 import ACTIONS, PIXELS, URL, Interface


@dataclass(frozen=True)
class Tool:
    """One tool, as MCP and the adapters describe it to a model."""

    name: str
    description: str
    arguments: type[tool_arguments.Arguments] = tool_arguments.Arguments
    read_only: bool = False
    # What it does cannot be taken back.
    destructive: bool = False
    # The schemas of those arguments that their type does not describe, such as an app's actions.
    app_schemas: Schema = field(default_factory=dict)

    @cached_property
    def schema(self) -> Schema:
        schema = schema_for(self.arguments)
        return schema | {"properties": schema["properties"] | self.app_schemas}


_OBSERVE_TASK = Tool(
    "observe",
    "The task and its conditions. Call it first. A long task has several pages.",
    tool_arguments.ObserveTask,
    read_only=True,
)
_INPUT_TOOLS = (
    Tool(
        "click",
        "Clicks at a pixel. count 2 is a double click; modifiers are keys to hold.",
        tool_arguments.Click,
    ),
    Tool(
        "drag",
        "Presses at the path's first point, moves along it, and lets go.",
        tool_arguments.Drag,
    ),
    Tool("type", "Types a text.", tool_arguments.Type),
    Tool(
        "key",
        "Presses keys, such as Enter or Control+z. Spaces separate presses, and each counts.",
        tool_arguments.Key,
    ),
    Tool(
        "scroll",
        "Turns the wheel by dx and dy pixels, with the pointer at x, y (default: the centre).",
        tool_arguments.Scroll,
    ),
)
_FINISH = Tool(
    "finish", "Ends the attempt, and gives the verdict.", tool_arguments.Finish, destructive=True
)
_FINISH_WITH_ANSWER = Tool(
    "finish",
    "Ends the attempt, and gives the verdict. If the task asks a question, give only the answer "
    "itself as answer: a number, a text or a JSON list. If the task is impossible, change nothing "
    'and answer "cannot be done".',
    tool_arguments.FinishWithAnswer,
    destructive=True,
)


@cache
def tools_for(app: str, interface: Interface.ValueType) -> dict[str, Tool]:
    """The tools by name, in the order in which an agent is shown them."""
    kind = kind_of(app).tools
    if interface == ACTIONS:
        tools = [*kind.action_tools(app), *_verdict_tools(kind)]
    elif interface == PIXELS:
        tools = [
            _OBSERVE_TASK,
            _screenshot_tool(kind),
            *_INPUT_TOOLS,
            _batch_tool(),
            *_verdict_tools(kind),
        ]
    elif interface == URL:
        tools = [_OBSERVE_TASK, *_verdict_tools(kind)]
    else:
        tools = [_OBSERVE_TASK]
    return {tool.name: tool for tool in tools}


def _screenshot_tool(kind: KindTools) -> Tool:
    size = f"{SCREEN_WIDTH} x {SCREEN_HEIGHT}"
    description = f"The {kind.screen_name}, {size}. Each input also returns one. {kind.screen_hint}"
    return Tool("screenshot", description.strip(), read_only=True)


def _batch_tool() -> Tool:
    return Tool(
        "input_batch",
        "Several inputs in order, with one screenshot at the end. Each has a tool's name and its "
        "arguments as params, and each counts. It stops at the first refusal, and done says how "
        "many came before.",
        tool_arguments.InputBatch,
        app_schemas={"inputs": batch_schema()},
    )


def _verdict_tools(kind: KindTools) -> list[Tool]:
    return [
        Tool(
            "check_result",
            f"Which conditions the {kind.state_name} meets now. It ends nothing.",
            read_only=True,
        ),
        Tool("explain_result", "What was wrong at the last check.", read_only=True),
        _FINISH_WITH_ANSWER if kind.takes_answers else _FINISH,
    ]
