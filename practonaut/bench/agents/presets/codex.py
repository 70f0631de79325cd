"""Codex, as of 0.177."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from practonaut.base.errors import Unavailable
from practonaut.bench.agents import AgentResult, RunContext
from practonaut.bench.agents.presets.messages import Messages
from practonaut.bench.agents.presets.preset import Event, Failure, Preset, events_of, last
from practonaut.bench.cost import Tokens, usage_of
from practonaut.report.format import Setup

_TOOLS = (
    *("apps", "browser_use", "computer_use", "goals", "hooks", "image_generation", "multi_agent"),
    *("plugins", "shell_tool", "sleep_tool", "tool_suggest", "unified_exec", "view_image"),
)
# Its events have no code for a failure, only these words.
_MODEL_FAILURES = re.compile(
    r"ran out of room in the model's context window|context_length_exceeded"
    r"|Incomplete response returned, reason: (max_output_tokens|content_filter)"
)
_MOST_TOKENS_OF_A_REPLY = 100_000


class Codex(Preset):
    program = "codex"
    home_variable = "CODEX_HOME"
    home_place = ".codex"
    credentials = (".codex/auth.json",)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # No setting turns apply_patch off. A model has it if its entry in the catalogue says so.
        try:
            models = json.loads(self.ask("debug", "models"))["models"]
        except (ValueError, KeyError):
            raise Unavailable("`codex debug models` lists no models. Update Codex.") from None
        without_files = [model | {"apply_patch_tool_type": None} for model in models]
        self._catalogue = json.dumps({"models": without_files})

    def arguments(self, values: Mapping[str, str], folder: Path) -> list[str]:
        (folder / "home/.codex").mkdir()
        (folder / "models.json").write_text(self._catalogue)
        settings = {
            "mcp_servers.practonaut.url": values["mcp_url"].rpartition("/")[0],
            "mcp_servers.practonaut.bearer_token_env_var": "PRACTONAUT_TOKEN",
            "mcp_servers.practonaut.required": True,
            "mcp_servers.practonaut.default_tools_approval_mode": "approve",
            "model_catalog_json": str(folder / "models.json"),
            "tool_output_token_limit": _MOST_TOKENS_OF_A_REPLY,
            "agents.enabled": False,
            "skills.include_instructions": False,
            "web_search": "disabled",
            **{f"features.{name}": False for name in _TOOLS},
        }
        if base_url := os.environ.get("OPENAI_BASE_URL"):
            settings["openai_base_url"] = base_url
        return [
            *(self._command, "exec", *self._model_option, "--json", "--skip-git-repo-check"),
            *("--ignore-user-config", "--sandbox", "read-only"),
            *(f"--config={key}={json.dumps(value)}" for key, value in settings.items()),
            "-",
        ]

    def environment(self, context: RunContext) -> dict[str, str]:
        token = {"PRACTONAUT_TOKEN": context.session.agent_token}
        return super().environment(context) | self.moved_home(context.folder / "home") | token

    def read_usage(self, events: list[Event], result: AgentResult, home: Path) -> None:
        """From its log, since it prints its usage only when all went well."""
        log = events_of(home.glob(".codex/sessions/**/*.jsonl"))
        records = [line["payload"] for line in log if line.get("type") == "token_usage_record"]
        result.tokens = [_tokens(one["model"], one["usage"], requests=1) for one in records]
        if not records and (total := last(events, "turn.completed").get("usage")):
            result.tokens = [_tokens(self._model, total, requests=None)]
        result.usage = usage_of(result.tokens)

    def read_messages(self, events: list[Event], messages: Messages) -> None:
        for event in events:
            match event.get("type"), event.get("item"):
                case "item.completed", {"type": "agent_message", "text": str(text)}:
                    messages.add_words(text=text)
                case "item.completed", {"type": "reasoning", "text": str(reasoning)}:
                    messages.add_words(reasoning=reasoning)
                case "item.started", {"type": "mcp_tool_call", "tool": str(name), **call}:
                    messages.add_call(name, call.get("arguments"))
                case "item.completed", {"type": "mcp_tool_call"}:
                    messages.end_turn()

    def failure(self, events: list[Event], result: AgentResult) -> Failure | None:
        if failed := last(events, "turn.failed"):
            message = str(failed.get("error", {}).get("message"))
        elif events and events[-1].get("type") == "error":
            message = str(events[-1].get("message"))
        else:
            return None
        return Failure(message, by_model=bool(_MODEL_FAILURES.search(message)))


def _tokens(model: str | None, usage: Event, requests: int | None) -> Tokens:
    return Tokens(
        model,
        usage["input_tokens"],
        usage["output_tokens"],
        cache_read=usage.get("cached_input_tokens", 0),
        cache_write=usage.get("cache_write_input_tokens", 0),
        requests=requests,
    )
