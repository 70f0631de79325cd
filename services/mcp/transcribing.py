"""Notes each tool call as it arrived, and its result as it left, for a bench's transcript."""

import time
from collections.abc import Callable
from typing import Any

from mcp import MCPError
from pydantic import ValidationError

from practonaut.runtime.exchange_log import ExchangeLog
from practonaut.services.mcp.server import Context


def transcriber(log_of: Callable[[Context], ExchangeLog]) -> Any:
    """A middleware for the MCP server, which runs before the SDK has checked the request."""

    async def transcribe(ctx: Context, call_next: Any) -> Any:
        if ctx.method != "tools/call":
            return await call_next(ctx)
        params = ctx.params or {}
        call = {
            "name": str(params.get("name")),
            "arguments": params.get("arguments"),
            "time": round(time.time() * 1000),
        }
        try:
            result = await call_next(ctx)
        except (MCPError, ValidationError):
            log_of(ctx).append(call | {"content": [], "is_error": True})
            raise
        outcome = {"content": result["content"], "is_error": result.get("isError", False)}
        log_of(ctx).append(call | outcome)
        return result

    return transcribe
