"""How the agents that run inside the bench reach their session: over MCP, as any agent does."""

from http.client import HTTPConnection
from typing import Any

import orjson

from practonaut import __version__
from practonaut.base.errors import Unavailable, error_for
from practonaut.bench.agents import Interrupted, RunContext

_PROTOCOL = "2025-06-18"


class McpClient:
    """A minimal MCP client: enough for the gateway, which is stateless and answers in JSON."""

    def __init__(self, context: RunContext, name: str) -> None:
        self._context = context
        self._http = HTTPConnection("127.0.0.1", context.owner.home.port("mcp"))
        client = {"name": name, "version": __version__}
        self._request("initialize", protocolVersion=_PROTOCOL, capabilities={}, clientInfo=client)

    def close(self) -> None:
        self._http.close()

    def tools(self) -> list[dict[str, Any]]:
        return list(self._request("tools/list")["tools"])

    def result_of(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """MCP's result, with `content` and `isError`."""
        if self._context.stop.is_set():
            raise Interrupted
        return dict(self._request("tools/call", name=tool, arguments=arguments))

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """The reply's JSON. Raises `Refusal` if it is an error."""
        result = self.result_of(tool, arguments)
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
            problem = "The MCP gateway did not answer. Practonaut may have been stopped"
            raise Unavailable(f"{problem}: {error!r}") from error
