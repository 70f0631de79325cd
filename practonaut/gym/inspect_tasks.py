"""Inspect AI tasks: `inspect eval practonaut/excalidraw --model ...`."""

from base64 import b64encode
from typing import Any

import orjson
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ContentImage, ContentText, execute_tools, get_model
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef, ToolError, ToolParams
from inspect_ai.util import store

from practonaut.api.sessions import AsyncSession, open_async_session
from practonaut.base.errors import Unavailable
from practonaut.client.briefs import brief
from practonaut.client.replies import verdict_json
from practonaut.client.tool_schemas import strict
from practonaut.client.toolset import Tool
from practonaut.gym.episodes import LiveInterface, episode_budget, require_interactive
from practonaut.gym.rollouts import distinct_instances
from practonaut.worlds.library import library_names

_MOST_MESSAGES = 500
_LONGEST_REPLY = 2**20


@task
def bench(
    tasks: str | list[str] = "all",
    seeds: int = 1,
    first_seed: int = 0,
    lang: str | None = None,
    interface: LiveInterface = "actions",
    hide_conditions: bool = False,
) -> Task:
    """Any tasks, chosen as `practonaut bench` chooses them."""
    require_interactive(interface)
    samples = []
    for name, instance in distinct_instances(tasks, seeds, first_seed, lang):
        world = instance.world
        opening = {"task": name, "seed": instance.seed, "lang": lang, "interface": interface}
        opening |= {"hide_conditions": hide_conditions, "budget": episode_budget(world, interface)}
        id = f"{world.task}@{instance.seed}"
        samples.append(Sample(brief(world.app, world.prompt), id=id, metadata=opening))
    return Task(samples, solver=in_session(), scorer=verdict(), message_limit=_MOST_MESSAGES)


def _task_for(app: str) -> None:
    def of_app(
        seeds: int = 1, lang: str | None = None, interface: LiveInterface = "actions"
    ) -> Task:
        return bench(app, seeds, lang=lang, interface=interface)

    task(name=app)(of_app)


for _app in sorted({name.partition("/")[0] for name in library_names()}):
    _task_for(_app)


@solver
def in_session() -> Solver:
    """Gives the model the session's tools. The final state is judged, however the model stops."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        async with open_async_session(**state.metadata) as session:
            outages: list[str] = []
            offered = session.tools.values()
            state.tools = [
                _tool(tool, _parameters(tool), session, outages).as_tool() for tool in offered
            ]
            # Inspect's own loop would refuse, free of charge, whatever misfits the schema that
            # the model sees. Here the session reads and counts each call, as it does over MCP.
            anything = ToolParams(additionalProperties=True)
            lenient = [_tool(tool, anything, session, outages) for tool in offered]
            try:
                while True:
                    state = await generate(state, tool_calls="none")
                    if state.completed or not state.output.message.tool_calls:
                        return state
                    replies, _ = await execute_tools(state.messages, lenient, _LONGEST_REPLY)
                    state.messages.extend(replies)
            finally:
                if outages:
                    raise Unavailable(outages[0])
                store().set("verdict", verdict_json(await session.finish()))

    return solve


@scorer(metrics=[accuracy(), stderr()])
def verdict() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        found = state.store.get("verdict")
        explanation = " ".join(error["text"] for error in found["errors"])
        return Score(
            value=CORRECT if found["passed"] else INCORRECT, explanation=explanation, metadata=found
        )

    return score


def _tool(tool: Tool, parameters: ToolParams, session: AsyncSession, outages: list[str]) -> ToolDef:
    async def execute(**kwargs: Any) -> Any:
        reply = await session.call(tool.name, kwargs)
        text = orjson.dumps(reply.data).decode()
        if error := reply.data.get("error"):
            if reply.is_outage:
                outages.append(error["message"])
            raise ToolError(text)
        if reply.picture is None:
            return text
        image = f"data:{reply.picture.media_type};base64,{b64encode(reply.picture.data).decode()}"
        return [ContentText(text=text), ContentImage(image=image)]

    return ToolDef(execute, tool.name, tool.description, parameters, parallel=False)


def _parameters(tool: Tool) -> ToolParams:
    # Inspect's OpenAI-compatible providers declare every tool as strict.
    schema = strict(tool.schema) if getattr(get_model().api, "strict_tools", False) else tool.schema
    # Inspect wants a description of each parameter.
    described = {name: one | {"description": name} for name, one in schema["properties"].items()}
    return ToolParams.model_validate(schema | {"properties": described})
