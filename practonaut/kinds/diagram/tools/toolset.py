"""The tools that observe and change a board, described from the app's traits."""

from typing import Any

from practonaut.client.tool_arguments import Act, ActBatch, Arguments, Count, Flag, Text, Texts
from practonaut.client.tool_schemas import Schema
from practonaut.client.toolset import Tool
from practonaut.kinds.diagram.actions import Parameter, doc_of, offered, signature
from practonaut.kinds.diagram.traits import event_kinds, traits_of
from practonaut.v1.traits_pb2 import Traits


class ObserveBoard(Arguments):
    ids: Texts = []
    label: Text = ""
    near: Text = ""
    page: Count = 1
    points: Flag = False


def action_tools(app: str) -> list[Tool]:
    traits = traits_of(app)
    params = _params_schema(traits)
    one_of_a_batch = {
        "type": "object",
        "required": ["name", "params"],
        "properties": {"name": {"type": "string"}, "params": params},
    }
    return [
        Tool(
            "observe",
            "The task, its conditions and the board. Call it first. On a large board narrow it by "
            "ids, part of a label, or a step to look near, or turn the page. points adds the "
            "arrows' routes.",
            ObserveBoard,
            read_only=True,
        ),
        Tool("list_actions", "Each action with its parameters.", read_only=True),
        Tool(
            "act",
            _description_of_act(traits),
            Act,
            app_schemas={"name": {"type": "string", "enum": [*traits.actions]}, "params": params},
        ),
        Tool(
            "act_batch",
            "Several actions as `act` takes them, all or nothing. Each counts.",
            ActBatch,
            app_schemas={"actions": {"type": "array", "items": one_of_a_batch}},
        ),
        Tool("undo", "Takes back your last change. It counts as an action."),
        Tool("reset", "Goes back to the start. It counts as an action."),
        Tool("look", "A picture of the board.", read_only=True),
    ]


def actions_json(app: str) -> list[dict[str, Any]]:
    traits = traits_of(app)
    return [
        {
            "name": name,
            "doc": doc_of(name, traits),
            "params": [_parameter_json(parameter) for parameter in offered(name, traits)],
        }
        for name in traits.actions
    ]


def _description_of_act(traits: Traits) -> str:
    lines = ["Changes the board. A unique label works wherever an id does. name(params):"]
    for name in traits.actions:
        doc = doc_of(name, traits)
        lines.append(f"{signature(name, traits)}: {doc}" if doc else signature(name, traits))
    lines.append(f"Shapes: {', '.join(shape.name for shape in traits.shapes)}.")
    if events := event_kinds(traits):
        lines.append(f"Events: {', '.join(events)}.")
    if traits.palette:
        lines.append(f"Colours: {', '.join(colour.name for colour in traits.palette)}, or hex.")
    return "\n".join(lines)


def _params_schema(traits: Traits) -> Schema:
    """The parameters of all of an app's actions. The description says which action takes which."""
    properties = {
        parameter.name: _parameter_schema(parameter)
        for action in traits.actions
        for parameter in offered(action, traits)
    }
    return {"type": "object", "properties": properties}


def _parameter_schema(parameter: Parameter) -> Schema:
    if parameter.is_list:
        return {"type": "array", "items": {"type": "string"}}
    return {"type": "number" if parameter.is_number else "string"}


def _parameter_json(parameter: Parameter) -> dict[str, Any]:
    json_type = _parameter_schema(parameter)["type"]
    described = {"name": parameter.name, "type": json_type, "required": parameter.required}
    if parameter.choices:
        described["choices"] = list(parameter.choices)
    return described
