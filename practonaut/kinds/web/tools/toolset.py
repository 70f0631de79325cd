"""The tools that observe and work on a page."""

from typing import Any

from practonaut.client.tool_arguments import Act, ActBatch, JsonObject, ObserveTask
from practonaut.client.tool_schemas import Schema, schema_for
from practonaut.client.toolset import Tool
from practonaut.kinds.web.actions import ACTIONS, signature

_ABOUT_ACT = (
    "Does one thing on the page. The reply has the new page or, as changes, only the lines that "
    "differ. A ref is an id from the page, such as e12, or an element's name if it is unique. "
    "name(params):"
)


class ActOnPage(Act):
    # Some actions have no parameters.
    params: JsonObject = {}


def action_tools(app: str) -> list[Tool]:
    """Every web app has the same."""
    params = _params_schema()
    one_of_a_batch = {
        "type": "object",
        "required": ["name"],
        "properties": {"name": {"type": "string"}, "params": params},
    }
    actions = (f"{signature(name)}: {model.__doc__}" for name, model in ACTIONS.items())
    return [
        Tool(
            "observe",
            "The task, its conditions, the url, and the whole page as an accessibility tree. "
            "Call it first. If the reply says that it has several pages, ask for the next.",
            ObserveTask,
            read_only=True,
        ),
        Tool("list_actions", "Each action with its parameters.", read_only=True),
        Tool(
            "act",
            "\n".join([_ABOUT_ACT, *actions]),
            ActOnPage,
            app_schemas={"name": {"type": "string", "enum": [*ACTIONS]}, "params": params},
        ),
        Tool(
            "act_batch",
            "Several actions as `act` takes them, in order. Each counts. It stops at the first "
            "refusal, and done says how many came before. Use names for a page not seen yet.",
            ActBatch,
            app_schemas={"actions": {"type": "array", "items": one_of_a_batch}},
        ),
        Tool("reset", "Restores the app's data and page as at the start. It counts as an action."),
        Tool("look", "A screenshot of the page.", read_only=True),
    ]


def actions_json(app: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "doc": model.__doc__, "params": _parameters_json(schema_for(model))}
        for name, model in ACTIONS.items()
    ]


def _params_schema() -> Schema:
    """The parameters of all actions. The description says which action takes which."""
    properties: Schema = {}
    for model in ACTIONS.values():
        properties |= schema_for(model)["properties"]
    return {"type": "object", "properties": properties}


def _parameters_json(schema: Schema) -> list[dict[str, Any]]:
    parameters = []
    for name, one in schema["properties"].items():
        described = {"name": name, "type": one["type"]}
        described["required"] = name in schema.get("required", ())
        if "enum" in one:
            described["choices"] = one["enum"]
        parameters.append(described)
    return parameters
