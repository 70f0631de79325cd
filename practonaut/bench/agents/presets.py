"""The agent CLIs that need no template. Each gets our tools alone, and no key to bill."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from practonaut.bench.agents import Assignment, Ending
from practonaut.bench.agents.command import Command
from practonaut.errors import BadInput, Unavailable
from practonaut.report.format import Setup, Usage

Event = dict[str, Any]

# With one of these a CLI would switch, without a word, from the user's login to another account.
_BILLING = re.compile(
    r".*_(API_KEY|AUTH_TOKEN|ACCESS_TOKEN|IDENTITY_TOKEN(_FILE)?|GATEWAY_TOKEN)|CLAUDE_CODE_USE_.*"
    r"|AWS_BEARER_TOKEN_BEDROCK|ANTHROPIC_(PROFILE|CUSTOM_HEADERS|FEDERATION_.*)"
    r"|GOOGLE_GENAI_USE_.*|GOOGLE_APPLICATION_CREDENTIALS"
)
_CODEX_TOOLS = (
    *("apps", "browser_use", "computer_use", "goals", "hooks", "image_generation", "multi_agent"),
    *("plugins", "sleep_tool", "tool_suggest", "unified_exec", "view_image"),
)


class Preset(Command):
    program: str

    def __init__(self, setup: Setup) -> None:
        super().__init__(unsealed="tools-only")
        if setup.interface == "file":
            raise BadInput("A preset has only our tools, so it cannot edit a file. Use a template.")
        if not (found := shutil.which(self.program)):
            raise Unavailable(f"`{self.program}` is not installed, or not on the PATH.")
        self._command = [found]
        self._model = [f"--model={setup.model}"] if setup.model else []
        self.withheld = sorted({n for n in os.environ if _BILLING.fullmatch(n)} - {*setup.keep_env})
        version = subprocess.run([found, "--version"], capture_output=True, text=True, check=False)
        self.versions = {self.program: version.stdout.strip()[:80]}

    def standard_input(self, prompt: str) -> str:
        return prompt

    def account(self, events: list[Event]) -> tuple[Usage, str | None]:
        """What the run used, and what the provider said if it failed."""
        raise NotImplementedError

    def refine(self, ending: Ending, values: Mapping[str, str]) -> None:
        events = []
        for line in ending.stdout.splitlines():
            with suppress(ValueError):
                events += [event] if isinstance(event := json.loads(line), dict) else []
        ending.usage, failure = self.account(events)
        if failure is None and ending.status == "agent_failed":
            # The model cannot make the CLI exit, so the CLI or its provider is at fault.
            failure = ending.cause
        if failure is not None:
            advice = f"Check that `{self.program}` is logged in, and has quota left."
            if self.withheld:
                advice += f" Withheld from it: {', '.join(self.withheld)} (see --keep-env)."
            ending.status = "infra_error"
            ending.cause = f"{self.program} failed: {failure[:300].strip()} {advice}"


class ClaudeCode(Preset):
    program = "claude"

    def arguments(self, values: Mapping[str, str], work: Path) -> list[str]:
        return [
            *(*self._command, *self._model, "-p", "--output-format", "stream-json", "--verbose"),
            *("--tools", "", "--allowedTools", "mcp__practonaut__*"),
            *("--strict-mcp-config", "--mcp-config", values["mcp_config"], "--setting-sources", ""),
            *("--no-session-persistence", "--disable-slash-commands", "--no-chrome"),
        ]

    def account(self, events: list[Event]) -> tuple[Usage, str | None]:
        result = _last(events, "result")
        tokens = result.get("usage") or {}
        read = [tokens[key] for key in tokens if key.endswith("input_tokens")]
        usage = Usage(
            input_tokens=sum(read) if read else None,
            output_tokens=tokens.get("output_tokens"),
            turns=result.get("num_turns"),
            cost=result.get("total_cost_usd"),
        )
        return usage, str(result.get("result")) if result.get("is_error") else _retrying(events)


class Codex(Preset):
    program = "codex"

    def arguments(self, values: Mapping[str, str], work: Path) -> list[str]:
        server = {
            "url": values["mcp_url"].rpartition("/")[0],
            "bearer_token_env_var": "PRACTONAUT_TOKEN",
            "required": True,
            "default_tools_approval_mode": "approve",
        }
        settings = {f"mcp_servers.practonaut.{key}": value for key, value in server.items()}
        settings |= {"web_search": "disabled"} | {
            f"features.{name}": False for name in _CODEX_TOOLS
        }
        if base_url := os.environ.get("OPENAI_BASE_URL"):
            settings["openai_base_url"] = base_url
        return [
            *(
                *self._command,
                "exec",
                *self._model,
                "--json",
                "--ephemeral",
                "--skip-git-repo-check",
            ),
            *("--ignore-user-config", "-s", "read-only", "--disable", "shell_tool"),
            *(
                word
                for key, value in settings.items()
                for word in ("-c", f"{key}={json.dumps(value)}")
            ),
            "-",
        ]

    def environment(self, assignment: Assignment) -> dict[str, str]:
        return super().environment(assignment) | {
            "PRACTONAUT_TOKEN": assignment.session.agent_token
        }

    def account(self, events: list[Event]) -> tuple[Usage, str | None]:
        tokens = _last(events, "turn.completed").get("usage") or {}
        usage = Usage(
            input_tokens=tokens.get("input_tokens"), output_tokens=tokens.get("output_tokens")
        )
        if failed := _last(events, "turn.failed"):
            return usage, str(failed.get("error", {}).get("message"))
        return usage, _retrying(events)


class Gemini(Preset):
    program = "gemini"

    def arguments(self, values: Mapping[str, str], work: Path) -> list[str]:
        settings = {
            "mcpServers": {"practonaut": {"httpUrl": values["mcp_url"], "trust": True}},
            "mcp": {"allowed": ["practonaut"]},
            "tools": {"core": ["mcp_practonaut_*"]},
        }
        (work / ".gemini").mkdir()
        (work / ".gemini" / "settings.json").write_text(json.dumps(settings))
        return [*self._command, *self._model, "-o", "stream-json", "-e", "none", "-p", ""]

    def environment(self, assignment: Assignment) -> dict[str, str]:
        return super().environment(assignment) | {"GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def account(self, events: list[Event]) -> tuple[Usage, str | None]:
        result = _last(events, "result")
        stats = result.get("stats") or {}
        usage = Usage(
            input_tokens=stats.get("input_tokens"), output_tokens=stats.get("output_tokens")
        )
        error = result.get("error") or _last(events, "error")
        return usage, str(error.get("message")) if result.get("status") == "error" else None


def _last(events: list[Event], kind: str) -> Event:
    return next((event for event in reversed(events) if event.get("type") == kind), {})


def _retrying(events: list[Event]) -> str | None:
    """The CLI was still waiting out its provider's errors when its time ran out."""
    last = events[-1] if events else {}
    if last.get("subtype") == "api_retry" or last.get("type") == "error":
        return str(last.get("message") or last.get("error"))
    return None


PRESETS: dict[str, type[Preset]] = {"claude-code": ClaudeCode, "codex": Codex, "gemini": Gemini}
