"""One run of a model: ask it, make its calls, and show it the replies, until it is done."""

from base64 import b64decode
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import orjson
from pydantic_ai.messages import BinaryContent, ModelResponse, ToolCallPart
from pydantic_ai.models import Model
from pydantic_ai.tools import ToolDefinition

from practonaut.base.errors import Unavailable
from practonaut.bench.agents import AgentResult, Interrupted, RunContext
from practonaut.bench.agents.mcp_client import McpClient
from practonaut.bench.agents.model.conversation import Conversation, Reply
from practonaut.bench.agents.model.cuts import CutWatch
from practonaut.bench.agents.model.requests import Ended, Requests
from practonaut.bench.cost import Tokens, usage_of
from practonaut.client.briefs import brief
from practonaut.report.format import Usage
from practonaut.report.model_options import ModelOptions
from practonaut.report.transcript import ToolCall, Turn
from practonaut.worlds.budget import most_steps

_NOT_AN_OBJECT = "The arguments must be one JSON object. Nothing was done."
_CUT = (
    "The model's server has cut the conversation without saying so: it read only {tokens} tokens. "
    "Give it a larger context, as with OLLAMA_CONTEXT_LENGTH for Ollama."
)
_TOKENS_PER_PRICE = 1_000_000
# Why a message without a call may have ended, other than that the model is done.
_CUT_SHORT = {
    "length": "The model reached its limit of tokens before it made a call.",
    "content_filter": "The model's provider withheld its message.",
    "error": "The model's provider could not use its message.",
}


class Attempt:
    def __init__(
        self, model: Model, options: ModelOptions, context: RunContext, mcp: McpClient
    ) -> None:
        world = context.instance.world
        self._model = model
        self._options = options
        self._mcp = mcp
        # Strict mode would make the model fill in every parameter of every action.
        tools = [
            ToolDefinition(
                name=tool["name"],
                description=tool["description"],
                parameters_json_schema=tool["inputSchema"],
                strict=False,
            )
            for tool in mcp.tools()
            if options.offers(tool["name"])
        ]
        self._requests = Requests(model, options, tools, context)
        self._most_turns = options.max_turns or most_steps(context.session.settings.budget)
        self._result = AgentResult(
            prompt=brief(world.app, world.prompt),
            server=urlsplit(model.base_url or "").netloc.rpartition("@")[2],
        )
        self._conversation = Conversation(
            options.system_prompt, self._result.prompt, options.max_pictures
        )
        self._responses: list[ModelResponse] = []
        self._has_finished = False

    async def run(self) -> AgentResult:
        result = self._result
        try:
            async with self._model:
                # What it has used until then is still counted.
                with suppress(Interrupted):
                    await self._converse()
        except Ended as ended:
            result.status = ended.status
            result.cause = str(ended)
        except Unavailable as error:
            result.status = "infra_error"
            result.cause = str(error)
        result.stderr = "".join(f"{line}\n" for line in self._requests.failures).encode()
        self._count_usage()
        return result

    async def _converse(self) -> None:
        watch = CutWatch()
        for _ in range(self._most_turns):
            response = await self._requests.next_message(self._conversation)
            self._responses.append(response)
            turn = _turn_of(response, self._conversation.replies_left_out)
            self._result.turns.append(turn)
            if watch.shows_cut(response, self._conversation.parts_left_out):
                raise Ended("infra_error", _CUT.format(tokens=response.usage.input_tokens))
            if not response.tool_calls:
                if cause := _CUT_SHORT.get(response.finish_reason or ""):
                    raise Ended("agent_failed", cause)
                return
            replies = [self._answer(call, turn) for call in response.tool_calls]
            if self._has_finished:
                return
            self._conversation.add(response, replies)
            watch.add(response, replies)
        raise Ended("agent_failed", f"The model had not finished after {self._most_turns} turns.")

    def _answer(self, call: ToolCallPart, turn: Turn) -> Reply:
        """Makes the call, and adds it to the turn."""
        name = call.tool_name
        arguments = _arguments_of(call)
        if arguments is None:
            return _refused(call, turn, _NOT_AN_OBJECT)
        if not self._options.offers(name):
            offered = ", ".join(self._options.tools or ())
            return _refused(call, turn, f"There is no such tool. The tools are: {offered}.")
        turn.calls.append(ToolCall(name=name, arguments=arguments))
        result = self._mcp.result_of(name, arguments)
        if name == "finish" and not result.get("isError"):
            self._has_finished = True
        texts = [part["text"] for part in result["content"] if part["type"] == "text"]
        pictures = (
            BinaryContent(b64decode(part["data"]), media_type=part["mimeType"])
            for part in result["content"]
            if part["type"] == "image"
        )
        return Reply(call, "\n".join(texts), next(pictures, None))

    def _count_usage(self) -> None:
        """A server that leaves out a count makes the total unknown, and not smaller."""
        turns = {"turns": len(self._responses)}
        if not all(map(_is_counted, self._responses)):
            self._result.usage = Usage(**turns)
            return
        tokens = [self._tokens_of(response) for response in self._responses]
        self._result.tokens = tokens
        self._result.usage = usage_of(tokens).model_copy(update=turns)

    def _tokens_of(self, response: ModelResponse) -> Tokens:
        options = self._options
        used = response.usage
        dollars = None
        if options.input_price is not None and options.output_price is not None:
            read = used.input_tokens * options.input_price
            written = used.output_tokens * options.output_price
            dollars = (read + written) / _TOKENS_PER_PRICE
        return Tokens(
            # What a provider asks for a model says nothing about its price on another server.
            None if options.base_url else self._model.model_name,
            used.input_tokens,
            used.output_tokens,
            used.cache_read_tokens,
            used.cache_write_tokens,
            requests=1,
            provider=self._model.system,
            dollars=dollars,
        )


def _turn_of(response: ModelResponse, replies_left_out: int) -> Turn:
    is_counted = _is_counted(response)
    return Turn(
        reasoning=response.thinking or "",
        text=response.text or "",
        calls=[],
        model=response.model_name,
        input_tokens=response.usage.input_tokens if is_counted else None,
        output_tokens=response.usage.output_tokens if is_counted else None,
        replies_left_out=replies_left_out,
    )


def _is_counted(response: ModelResponse) -> bool:
    """No request is empty, so an input of no tokens means that the server did not count."""
    return response.usage.input_tokens > 0


def _arguments_of(call: ToolCallPart) -> dict[str, Any] | None:
    """None unless they are an object that MCP can carry."""
    try:
        arguments = call.args_as_dict(raise_if_invalid=True)
        return dict(orjson.loads(orjson.dumps(arguments)))
    except (ValueError, AssertionError, orjson.JSONEncodeError):
        return None


def _refused(call: ToolCallPart, turn: Turn, reason: str) -> Reply:
    """For a call that cannot be passed on to the session."""
    text = orjson.dumps({"error": {"code": "invalid_argument", "message": reason}}).decode()
    turn.calls.append(ToolCall(name=call.tool_name, arguments=call.args, reply=text, is_error=True))
    return Reply(call, text)
