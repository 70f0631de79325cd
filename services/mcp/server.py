"""The MCP server, for any transport and any way of finding the caller's session."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

import mcp_types as types
import orjson
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from practonaut import __version__
from practonaut.base.errors import PractonautError
from practonaut.client.briefs import brief
from practonaut.client.tools import Reply, Tools, failure
from practonaut.client.toolset import Tool

R = TypeVar("R")
Context = ServerRequestContext[Any, Any]

_TASK = types.Resource(
    uri="practonaut://task",
    name="task",
    description="The task and its conditions.",
    mime_type="application/json",
)
_PRACTISE = types.Prompt(name="practise", description="Do this session's task.")


class SessionFinder(Protocol):
    """Finds the session that a request is about."""

    async def offered(self, context: Context) -> Mapping[str, Tool]:
        """The session's tools, by name."""

    async def run(self, context: Context, work: Callable[[Tools], R]) -> R:
        """Does blocking work with the session's tools, after the session's earlier work."""


def client_name(context: Context) -> str:
    params = context.session.client_params
    return params.client_info.name if params else ""


def server_for(finder: SessionFinder) -> Server[Any]:
    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[*map(_tool, (await finder.offered(context)).values())])

    async def call_tool(
        context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            reply = await finder.run(context, lambda tools: tools.call(call.name, call.arguments))
        except PractonautError as error:
            reply = failure(error)
        return _result(reply)

    async def read(context: Context, work: Callable[[Tools], R]) -> R:
        """For resources and prompts, whose failures are errors of the protocol."""
        try:
            return await finder.run(context, work)
        except PractonautError as error:
            raise MCPError(types.INTERNAL_ERROR, failure(error).data["error"]["message"]) from None

    async def list_resources(*_: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[_TASK])

    async def list_resource_templates(*_: object) -> types.ListResourceTemplatesResult:
        # There are none, but some clients take a missing method for a failed start.
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_PRACTISE])

    async def read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        _require(params.uri, _TASK.uri)
        text = orjson.dumps(await read(context, Tools.whole_task)).decode()
        contents = types.TextResourceContents(uri=_TASK.uri, mime_type=_TASK.mime_type, text=text)
        return types.ReadResourceResult(contents=[contents])

    async def get_prompt(
        context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        _require(params.name, _PRACTISE.name)
        text = await read(context, lambda tools: brief(tools.app, tools.whole_task()["prompt"]))
        message = types.PromptMessage(
            role="user", content=types.TextContent(type="text", text=text)
        )
        return types.GetPromptResult(messages=[message])

    return Server(
        "practonaut",
        version=__version__,
        instructions="A task in a real app. Call observe, do what it asks, then call finish.",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_resource_templates,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


def _require(asked: str, offered: str) -> None:
    if asked != offered:
        raise MCPError(types.INVALID_PARAMS, f"There is only {offered}.")


def _tool(tool: Tool) -> types.Tool:
    hints: dict[str, Any] = {"read_only_hint": tool.read_only, "open_world_hint": False}
    if not tool.read_only:
        hints["destructive_hint"] = tool.destructive
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(**hints),
    )


def _result(reply: Reply) -> types.CallToolResult:
    text = types.TextContent(type="text", text=orjson.dumps(reply.data).decode())
    if reply.picture is None:
        return types.CallToolResult(
            content=[text], structured_content=reply.data, is_error=reply.is_error
        )
    data = b64encode(reply.picture.data).decode()
    image = types.ImageContent(type="image", data=data, mime_type=reply.picture.media_type)
    return types.CallToolResult(content=[text, image], is_error=reply.is_error)
