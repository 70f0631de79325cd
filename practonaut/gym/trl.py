"""The dataset, the environments and the settings for TRL's `GRPOTrainer`."""

import inspect
import json
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from datasets import Dataset
from trl import GRPOConfig

from practonaut.base.errors import BadInput
from practonaut.client.tool_schemas import Schema
from practonaut.client.toolset import Tool
from practonaut.gym.episodes import LiveInterface, Reward, Tasks, require_interactive
from practonaut.gym.rollouts import Rollout, dataset_rows, rollout_tools

# TRL counts the tools' replies as part of a completion. Its default of 512 tokens is less than one
# reply of `observe`, and a page of a large board has about 8,000.
_COMPLETION_TOKENS = 24_576
# TRL keeps the name `reset` for itself.
_RENAMED = {"reset": "start_over"}
_HINTS = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}


def dataset(
    tasks: Tasks, *, seeds: int = 1, first_seed: int = 0, lang: str | None = None
) -> Dataset:
    """A row for each instance. Its column `environment` names the app, whose tools it gets."""
    rows = dataset_rows(tasks, seeds=seeds, first_seed=first_seed, lang=lang)
    return Dataset.from_list(rows).rename_column("app", "environment")


def environments(
    *datasets: Dataset,
    interface: LiveInterface = "actions",
    hide_conditions: bool = False,
    max_actions: int | None = None,
    reward: Reward = "pass",
) -> dict[str, Callable[[], "Environment"]]:
    """The trainer's `environment_factory`, for the apps in its datasets."""
    require_interactive(interface)
    open_rollout = partial(
        Rollout,
        interface=interface,
        hide_conditions=hide_conditions,
        max_actions=max_actions,
        reward=reward,
    )
    apps = sorted({app for rows in datasets for app in rows["environment"]})
    return {app: partial(_class_for(app, interface), open_rollout) for app in apps}


def grpo_config(**settings: Any) -> GRPOConfig:
    """A `GRPOConfig` whose completions have room for the tools' replies."""
    return GRPOConfig(**{"max_completion_length": _COMPLETION_TOKENS} | settings)


class Environment:
    """TRL reuses one for many rollouts. Each public method of a subclass is a tool."""

    def __init__(self, open_rollout: Callable[[str, int, str], Rollout]) -> None:
        self._open_rollout = open_rollout
        self._rollout: Rollout | None = None

    def reset(self, task: str, seed: int, lang: str, **_: object) -> None:
        if self._rollout:
            self._rollout.close()
        self._rollout = self._open_rollout(task, seed, lang)

    def get_reward(self) -> float:
        return self._current().reward()

    def _call(self, tool: str, arguments: dict[str, Any]) -> str | list[dict[str, Any]]:
        text, screenshot = self._current().call(tool, arguments)
        if screenshot is None:
            return text
        return [{"type": "text", "text": text}, {"type": "image", "image": screenshot}]

    def _current(self) -> Rollout:
        if self._rollout is None:
            raise BadInput("Call reset first.")
        return self._rollout


def _class_for(app: str, interface: str) -> type[Environment]:
    """TRL logs the reward under the class's name."""
    methods = [_method_for(tool) for tool in rollout_tools(app, interface)]
    return type(app, (Environment,), {method.__name__: method for method in methods})


def _method_for(tool: Tool) -> Callable[..., object]:
    """TRL describes a tool by its signature and its docstring, so both are made from its schema.

    The method takes any arguments, so that the session reads, refuses and counts them as over MCP.
    """

    def call(self: Environment, /, **arguments: Any) -> object:
        return self._call(tool.name, arguments)

    properties: Schema = tool.schema["properties"]
    parameters = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)]
    for name, schema in properties.items():
        default = inspect.Parameter.empty if name in tool.schema.get("required", ()) else None
        parameters.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=_hint(schema)
            )
        )
    described = "".join(f"\n    {name}: {_about(name, one)}" for name, one in properties.items())
    method: Any = call
    method.__name__ = _RENAMED.get(tool.name, tool.name)
    method.__doc__ = f"{tool.description}\n\nArgs:{described}" if described else tool.description
    method.__signature__ = inspect.Signature(parameters)
    method.__annotations__ = {name: _hint(schema) for name, schema in properties.items()}
    return call


def _hint(schema: Schema) -> Any:
    if "enum" in schema:
        return Literal.__getitem__(tuple(schema["enum"]))
    if schema["type"] == "array":
        return list.__class_getitem__(_hint(schema["items"]))
    return _HINTS[schema["type"]]


def _about(name: str, schema: Schema) -> str:
    """A type hint cannot say what an object holds, so the description does."""
    inner = schema.get("items", schema).get("properties")
    return f"with {json.dumps(inner, separators=(',', ':'))}" if inner else name
