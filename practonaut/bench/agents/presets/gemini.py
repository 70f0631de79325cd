"""Gemini CLI, as of 0.72."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from practonaut.bench.agents import AgentResult, RunContext
from practonaut.bench.agents.presets.messages import Messages
from practonaut.bench.agents.presets.preset import Event, Failure, Preset, events_of, last
from practonaut.bench.cost import Tokens, usage_of

# Its events have no code for a failure, only these words.
_MODEL_FAILURES = re.compile(
    r"input token count .* exceeds|[Cc]ontext window will overflow|exceeded the token limit"
    r"|malformed (function|tool) call|unexpected tool call|reasoning thoughts but no final"
    r"|returned an empty response|model response was blocked|Loop detected|session turns"
)
_BACKOFF = re.compile(r"^Attempt \d+ failed.*", re.M)
# Its settings may hold comments, so they are not JSON.
_KIND_OF_LOGIN = re.compile(r'^(?!\s*//).*"selectedType"\s*:\s*"([\w-]+)"', re.M)
_NO_LIMIT = 0
_TOOL_PREFIX = "mcp_practonaut_"


class Gemini(Preset):
    program = "gemini"
    home_variable = "GEMINI_CLI_HOME"
    home_place = "."
    credentials = (".gemini/oauth_creds.json", ".gemini/gemini-credentials.json")

    def arguments(self, values: Mapping[str, str], folder: Path) -> list[str]:
        settings = {
            "mcpServers": {"practonaut": {"httpUrl": values["mcp_url"], "trust": True}},
            "mcp": {"allowed": ["practonaut"]},
            "tools": {"core": [f"{_TOOL_PREFIX}*"], "truncateToolOutputThreshold": _NO_LIMIT},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": self._kind_of_login()},
        }
        (folder / "home/.gemini").mkdir()
        (folder / "home/.gemini/settings.json").write_text(json.dumps(settings))
        # It loads the first .env that it finds, from here upwards, and with it any withheld key.
        (folder / "work/.env").touch()
        return [self._command, *self._model_option, "-o", "stream-json", "-e", "none", "-p", ""]

    def environment(self, context: RunContext) -> dict[str, str]:
        trust = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return super().environment(context) | self.moved_home(context.folder / "home") | trust

    def read_usage(self, events: list[Event], result: AgentResult, home: Path) -> None:
        """Its thoughts are paid for as output, and show only in the total."""
        models = last(events, "result").get("stats", {}).get("models", {})
        result.tokens = [
            Tokens(name, read, used["total_tokens"] - read, used["cached"])
            for name, used in models.items()
            if (read := used["input_tokens"])
        ] or _logged_tokens(home)
        result.usage = usage_of(result.tokens)

    def read_messages(self, events: list[Event], messages: Messages) -> None:
        for event in events:
            match event:
                case {"type": "message", "role": "assistant", "content": str(text)}:
                    messages.add_words(text=text)
                case {"type": "tool_use", "tool_name": str(name), **call}:
                    messages.add_call(name.removeprefix(_TOOL_PREFIX), call.get("parameters"))
                case {"type": "tool_result"}:
                    messages.end_turn()

    def failure(self, events: list[Event], result: AgentResult) -> Failure | None:
        summary = last(events, "result")
        if summary.get("status") == "error":
            message = str((summary.get("error") or last(events, "error")).get("message"))
            return Failure(message, by_model=bool(_MODEL_FAILURES.search(message)))
        # It tells of a backoff on stderr alone.
        if result.status == "timeout" and result.wrote_errors_last:
            backoffs = _BACKOFF.findall(result.stderr.decode(errors="replace"))
            return Failure(backoffs[-1]) if backoffs else None
        return None

    def _kind_of_login(self) -> dict[str, str]:
        with suppress(OSError):
            text = self.users_file(".gemini/settings.json").read_text(errors="replace")
            if kind := _KIND_OF_LOGIN.search(text):
                return {"selectedType": kind[1]}
        return {}


def _logged_tokens(home: Path) -> list[Tokens]:
    """It writes a message to its log again each time that the message grows."""
    log = events_of(home.glob(".gemini/tmp/*/chats/*.jsonl"))
    replies = {line["id"]: line for line in log if line.get("tokens")}
    counts = [(reply["model"], reply["tokens"]) for reply in replies.values()]
    return [
        Tokens(model, used["input"], used["total"] - used["input"], used["cached"], requests=1)
        for model, used in counts
    ]
