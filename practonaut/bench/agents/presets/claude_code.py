"""Claude Code, as of 2.1."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from practonaut.bench.agents import AgentResult, RunContext
from practonaut.bench.agents.presets.messages import Messages
from practonaut.bench.agents.presets.preset import Event, Failure, Preset, last
from practonaut.bench.cost import Tokens, usage_of
from practonaut.report.format import Usage

# The part of .claude.json that belongs to a login. The rest is the user's projects and servers.
_ACCOUNT = ("oauthAccount", "primaryApiKey", "userID", "hasCompletedOnboarding")
_MODEL_FAILURES = frozenset(
    {
        *("prompt_too_long", "blocking_limit", "rapid_refill_breaker", "max_turns"),
        *("malformed_tool_use_exhausted", "max_output_tokens", "refusal"),
        "model_context_window_exceeded",
    }
)
_MOST_TOKENS_OF_A_REPLY = 100_000
_TOOL_PREFIX = "mcp__practonaut__"
_STREAM_EVENT = b'{"type":"stream_event"'


class ClaudeCode(Preset):
    program = "claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    home_place = ".claude"
    credentials = (".claude/.credentials.json",)

    def arguments(self, values: Mapping[str, str], folder: Path) -> list[str]:
        with suppress(OSError, ValueError):
            state = json.loads(self.users_file(".claude.json").read_bytes())
            account = {key: state[key] for key in _ACCOUNT if key in state}
            (folder / "home/.claude.json").write_text(json.dumps(account))
        return [
            *(self._command, *self._model_option, "-p", "--output-format", "stream-json"),
            *("--verbose", "--include-partial-messages"),
            *("--tools", "", "--allowedTools", f"{_TOOL_PREFIX}*"),
            *("--strict-mcp-config", "--mcp-config", values["mcp_config"], "--setting-sources", ""),
            *("--no-session-persistence", "--disable-slash-commands", "--no-chrome"),
        ]

    def environment(self, context: RunContext) -> dict[str, str]:
        limit = {"MAX_MCP_OUTPUT_TOKENS": str(_MOST_TOKENS_OF_A_REPLY)}
        return super().environment(context) | limit

    def check_cost_cap(self) -> None:
        """It reports its cost, whatever the model."""

    def read_usage(self, events: list[Event], result: AgentResult, home: Path) -> None:
        # The pieces of each message serve only to count, and would drown the rest.
        lines = result.stdout.splitlines(keepends=True)
        result.stdout = b"".join(line for line in lines if not line.startswith(_STREAM_EVENT))
        if summary := last(events, "result"):
            total = _tokens(None, summary.get("usage") or {})
            result.usage = Usage(
                input_tokens=total.input,
                output_tokens=total.output,
                turns=summary.get("num_turns"),
                cost=summary.get("total_cost_usd"),
            )
        else:
            result.tokens = _streamed(events)
            result.usage = usage_of(result.tokens)

    def read_messages(self, events: list[Event], messages: Messages) -> None:
        for event in events:
            if event.get("type") == "user":
                messages.end_turn()
            # It words its own errors as messages of the model.
            elif event.get("type") == "assistant" and not event.get("error"):
                for block in event.get("message", {}).get("content", ()):
                    _read_block(block, messages)

    def failure(self, events: list[Event], result: AgentResult) -> Failure | None:
        summary = last(events, "result")
        if summary.get("is_error"):
            reasons = {summary.get("terminal_reason"), summary.get("stop_reason")}
            reasons.add(last(events, "assistant").get("error"))
            return Failure(str(summary.get("result")), by_model=bool(reasons & _MODEL_FAILURES))
        if events and events[-1].get("subtype") == "api_retry":
            return Failure(str(events[-1].get("error")))
        return None


def _read_block(block: Event, messages: Messages) -> None:
    match block:
        case {"type": "text", "text": str(text)}:
            messages.add_words(text=text)
        case {"type": "thinking", "thinking": str(reasoning)}:
            messages.add_words(reasoning=reasoning)
        case {"type": "tool_use", "name": str(name), "input": arguments}:
            messages.add_call(name.removeprefix(_TOOL_PREFIX), arguments)


def _streamed(events: list[Event]) -> list[Tokens]:
    """A message starts with the count of its input, and ends with that of its output."""
    messages: list[Event] = []
    for piece in (event["event"] for event in events if event.get("type") == "stream_event"):
        if piece["type"] == "message_start":
            messages.append(piece["message"])
        elif piece["type"] == "message_delta" and messages:
            messages[-1]["usage"]["output_tokens"] = piece["usage"]["output_tokens"]
    return [_tokens(message["model"], message["usage"]) for message in messages]


def _tokens(model: str | None, usage: Event) -> Tokens:
    read = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    fresh = usage.get("input_tokens") or 0
    output = usage.get("output_tokens") or 0
    return Tokens(model, fresh + read + written, output, read, written, requests=1)
