"""What the presets share: a fresh home with the user's login, and who caused a failure."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from practonaut.base.errors import BadInput, Unavailable
from practonaut.bench.agents import AgentResult, RunContext
from practonaut.bench.agents.command import LONGEST_CAUSE, Command
from practonaut.bench.agents.presets.messages import Messages
from practonaut.bench.cost import has_price
from practonaut.bench.seal.needs import Needs
from practonaut.report.format import Setup

Event = dict[str, Any]

# With one of these a CLI would switch, without a word, from the user's login to another account.
_BILLING = re.compile(
    r".*_(API_KEY|AUTH_TOKEN|ACCESS_TOKEN|IDENTITY_TOKEN(_FILE)?|GATEWAY_TOKEN)|CLAUDE_CODE_USE_.*"
    r"|AWS_BEARER_TOKEN_BEDROCK|ANTHROPIC_(PROFILE|CUSTOM_HEADERS|FEDERATION_.*)"
    r"|GOOGLE_GENAI_USE_.*|GOOGLE_APPLICATION_CREDENTIALS"
)
_LONGEST_VERSION = 80


@dataclass(frozen=True)
class Failure:
    """Why a CLI gave up."""

    message: str
    # Such as an overflowing context or a malformed call. Any other failure is not scored.
    by_model: bool = False


class Preset(Command):
    """An agent CLI that Practonaut knows how to start, and whose output it can read."""

    program: str
    # The variable that moves its settings, and the place in a home that the variable stands for.
    home_variable: str
    home_place: str
    # By their place in a home.
    credentials: tuple[str, ...]

    def __init__(self, setup: Setup) -> None:
        if setup.interface == "file":
            raise BadInput("A preset has only our tools, so it cannot edit a file. Use a template.")
        if setup.interface == "url":
            raise BadInput("A preset has only our tools, and so no browser. Use a template.")
        if not (found := shutil.which(self.program)):
            raise Unavailable(f"`{self.program}` is not installed, or not on the PATH.")
        self._command = str(Path(found).absolute())
        needs = Needs([self._command])
        # A variable that is kept may name the file of a key.
        needs.paths |= {Path(os.environ[name]) for name in setup.keep_env if name in os.environ}
        super().__init__(needs, setup, unsealed="tools-only")
        self._model = setup.model
        self._model_option = [f"--model={setup.model}"] if setup.model else []
        self.withheld = sorted({n for n in os.environ if _BILLING.fullmatch(n)} - {*setup.keep_env})
        self.versions = {self.program: self.ask("--version").strip()[:_LONGEST_VERSION]}

    def failure(self, events: list[Event], result: AgentResult) -> Failure | None:
        """Why the CLI gave up, or was still waiting for its provider when its time ran out."""
        raise NotImplementedError

    def read_usage(self, events: list[Event], result: AgentResult, home: Path) -> None:
        """Fills in the usage and the tokens, also of a run that was cut short."""
        raise NotImplementedError

    def read_messages(self, events: list[Event], messages: Messages) -> None:
        """Gives it what the model said, and its calls."""
        raise NotImplementedError

    def ask(self, *arguments: str) -> str:
        """What the CLI prints, outside the seal."""
        kept = {name: value for name, value in os.environ.items() if name not in self.withheld}
        command = [self._command, *arguments]
        return subprocess.run(command, env=kept, capture_output=True, text=True, check=False).stdout

    def users_file(self, place: str) -> Path:
        """The user's own file for that place in a home."""
        if moved := os.environ.get(self.home_variable):
            return Path(moved, place.removeprefix(f"{self.home_place}/")).absolute()
        return Path.home() / place

    def login(self) -> dict[str, Path]:
        files = {place: self.users_file(place) for place in self.credentials}
        return {place: file for place, file in files.items() if file.is_file()}

    def environment(self, context: RunContext) -> dict[str, str]:
        environment = super().environment(context)
        if self.isolation == "sealed":
            environment.pop(self.home_variable, None)
        return environment

    def moved_home(self, home: Path) -> dict[str, str]:
        """Keeps the user's instructions and keys from it where no seal does. Gives its variable."""
        if self.isolation == "sealed":
            return {}
        for place, file in self.login().items():
            (home / place).symlink_to(file)
        return {self.home_variable: str(home / self.home_place)}

    def standard_input(self, prompt: str) -> str:
        return prompt

    def check_cost_cap(self) -> None:
        if not has_price(self._model):
            lacking = f'"{self._model}" has no known price' if self._model else "no model is named"
            raise BadInput(
                f"--max-cost could not hold: `{self.program}` reports no cost, and {lacking}. "
                "Give a --model that genai-prices knows, or leave --max-cost out."
            )

    def refine(self, result: AgentResult, folder: Path) -> None:
        events = events_in(result.stdout)
        self.read_usage(events, result, folder / "home")
        messages = Messages()
        self.read_messages(events, messages)
        result.turns = messages.turns
        failure = self.failure(events, result)
        if failure is None and result.status in ("agent_failed", "infra_error"):
            # The CLI names every failure that its model can cause, so this one is not the model's.
            failure = Failure(result.cause)
        if failure is None:
            return
        said = failure.message[:LONGEST_CAUSE].strip()
        if failure.by_model:
            result.status = "agent_failed"
            result.cause = f"The model could not go on: {said}"
            return
        advice = f"Check that `{self.program}` is logged in, and has quota left."
        if self.withheld:
            advice += f" Withheld from it: {', '.join(self.withheld)} (see --keep-env)."
        result.status = "infra_error"
        result.cause = f"{self.program} failed: {said} {advice}"


def events_in(lines: bytes) -> list[Event]:
    events = []
    for line in lines.splitlines():
        with suppress(ValueError):
            if isinstance(event := json.loads(line), dict):
                events.append(event)
    return events


def events_of(files: Iterable[Path]) -> list[Event]:
    return [event for file in files for event in events_in(file.read_bytes())]


def last(events: list[Event], kind: str) -> Event:
    return next((event for event in reversed(events) if event.get("type") == kind), {})
