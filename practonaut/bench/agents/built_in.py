"""The scripted agents. They reach their session as any agent does: over MCP, with its token."""

import random
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection
from typing import Any

import orjson

from practonaut import __version__
from practonaut.base.errors import PractonautError, Refusal, Unavailable, error_for
from practonaut.bench.agents import AgentResult, Interrupted, RunContext
from practonaut.client.replies import observation_json
from practonaut.kinds import kind_of
from practonaut.report.format import Isolation
from practonaut.v1.host_pb2 import PIXELS
from practonaut.validation.scratch import scratch_session

_PROTOCOL = "2025-06-18"
_RANDOM_MOVES = 10


class McpClient:
    """A minimal MCP client: enough for the gateway, which is stateless and answers in JSON."""

    def __init__(self, context: RunContext, name: str) -> None:
        self._context = context
        self._http = HTTPConnection("127.0.0.1", context.owner.home.port("mcp"))
        client = {"name": name, "version": __version__}
        self._request("initialize", protocolVersion=_PROTOCOL, capabilities={}, clientInfo=client)

    def close(self) -> None:
        self._http.close()

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """Raises `Refusal` if the result is an error."""
        if self._context.stop.is_set():
            raise Interrupted
        result = self._request("tools/call", name=tool, arguments=arguments)
        reply: dict[str, Any] = orjson.loads(result["content"][0]["text"])
        if result.get("isError"):
            raise error_for(**reply["error"])
        return reply

    def _request(self, method: str, **params: Any) -> Any:
        headers = {
            "Authorization": f"Bearer {self._context.session.agent_token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": _PROTOCOL,
        }
        body = orjson.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        try:
            self._http.request("POST", "/mcp", body, headers)
            return orjson.loads(self._http.getresponse().read())["result"]
        except (OSError, ValueError, KeyError) as error:
            raise Unavailable(f"The MCP gateway did not answer: {error!r}") from error


def _oracle(context: RunContext, connect: Callable[[], McpClient]) -> None:
    instance = context.instance
    owner = context.owner
    reference = instance.required_oracle().reference
    if context.answer_file:
        with scratch_session(owner, instance.world, reference) as client:
            context.answer_file.write_bytes(owner.export(client.id).data)
        return
    with closing(connect()) as mcp:
        mcp.call("observe")
        if context.session.settings.interface == PIXELS:
            kind_of(instance.world.app).agents.play_on_pixels(
                reference, instance.world, context.session.id, mcp.call, owner
            )
        else:
            for move in reference:
                mcp.call("act", name=move.name, params=move.params)
        mcp.call("finish")


def _random(context: RunContext, connect: Callable[[], McpClient]) -> None:
    world = context.instance.world
    owner = context.owner
    kind = kind_of(world.app)
    rng = random.Random(f"{context.instance.hash} {context.repeat}")
    if context.answer_file:
        with scratch_session(owner, world) as client:
            for _ in range(_RANDOM_MOVES):
                with suppress(Refusal):
                    observation = observation_json(client.observe(), kind.tools)
                    client.act(**kind.agents.random_action(world.app, observation, rng))
            context.answer_file.write_bytes(owner.export(client.id).data)
        return
    with closing(connect()) as mcp:
        for _ in range(rng.randint(1, _RANDOM_MOVES)):
            with suppress(Refusal):
                observation = mcp.call("observe")
                if context.session.settings.interface == PIXELS:
                    tool, arguments = kind.agents.random_input(rng)
                    mcp.call(tool, **arguments)
                else:
                    mcp.call("act", **kind.agents.random_action(world.app, observation, rng))
        mcp.call("finish")


def _nop(context: RunContext, connect: Callable[[], McpClient]) -> None:
    if not context.answer_file:
        with closing(connect()) as mcp:
            mcp.call("finish")


SCRIPTS = {"oracle": _oracle, "random": _random, "nop": _nop}


class BuiltIn:
    """An `Agent` that is one of the `SCRIPTS`."""

    isolation: Isolation = "built-in"

    def __init__(self, name: str) -> None:
        self.withheld: list[str] = []
        self.versions: dict[str, str] = {}
        self._name = name

    def check_cost_cap(self) -> None:
        """A script costs nothing."""

    def run(self, context: RunContext) -> AgentResult:
        try:
            SCRIPTS[self._name](context, lambda: McpClient(context, self._name))
        except Refusal as refusal:
            return AgentResult("agent_failed", f"The script was refused: {refusal}")
        except (Interrupted, PractonautError):
            raise
        except Exception as error:
            # A fault in a script ends its own run, and the bench goes on.
            return AgentResult("agent_failed", f"The script failed: {error!r}")
        return AgentResult()
