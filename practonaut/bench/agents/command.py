"""Agents that are programs. Each run starts one, sealed if it can be."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from practonaut.bench.agents import Assignment, Ending
from practonaut.bench.processes import run_to_the_end
from practonaut.bench.seal import can_seal, sealed
from practonaut.bench.secrecy import scrubbed
from practonaut.client.briefs import brief
from practonaut.client.links import mcp_url
from practonaut.errors import BadInput
from practonaut.jsonfiles import load
from practonaut.report.format import Isolation, Setup, Usage
from practonaut.suggestions import did_you_mean

PROVIDER_FAILED = 75

_PLACEHOLDERS = ("mcp_config", "mcp_url", "prompt", "board", "usage_file")


class Command:
    """What presets and templates share. A subclass gives `arguments`, and may refine `ending`."""

    isolation: Isolation

    def __init__(self, unsealed: Isolation) -> None:
        self.isolation = "sealed" if can_seal() else unsealed
        self.withheld: list[str] = []
        self.versions: dict[str, str] = {}

    def arguments(self, values: Mapping[str, str], work: Path) -> list[str]:
        raise NotImplementedError

    def environment(self, assignment: Assignment) -> dict[str, str]:
        hidden = {"PRACTONAUT_HOME", "OLDPWD", *self.withheld}
        kept = {name: value for name, value in os.environ.items() if name not in hidden}
        return kept | {"PWD": str(assignment.folder / "work")}

    def standard_input(self, prompt: str) -> str:
        return ""

    def refine(self, ending: Ending, values: Mapping[str, str]) -> None:
        """Fills in the usage, and tells a provider's failure from the agent's."""

    def work(self, assignment: Assignment) -> Ending:
        values, work = _values(assignment), assignment.folder / "work"
        command = self.arguments(values, work)
        if self.isolation == "sealed":
            command = sealed(command, assignment.owner.home, assignment.folder)
        budget = assignment.session.settings.budget
        seconds = budget.seconds if budget.HasField("seconds") else None
        environment, text = self.environment(assignment), self.standard_input(values["prompt"])
        code, stdout, stderr = run_to_the_end(
            command, work, environment, text, seconds, assignment.stop
        )
        token = assignment.session.agent_token
        ending = Ending(stdout=scrubbed(stdout, token), stderr=scrubbed(stderr, token))
        last_words = "".join(ending.stderr.decode(errors="replace").strip().splitlines()[-1:])[:300]
        if code is None:
            ending.status, ending.cause = "timeout", f"The agent was stopped after {seconds} s."
        elif code == PROVIDER_FAILED:
            ending.status, ending.cause = (
                "infra_error",
                f"The agent's provider failed. {last_words}",
            )
        elif code:
            ending.status, ending.cause = (
                "agent_failed",
                f"The agent exited with {code}. {last_words}",
            )
        self.refine(ending, values)
        return ending


class Template(Command):
    def __init__(self, template: str, setup: Setup) -> None:
        super().__init__(unsealed="open")
        try:
            program, *rest = shlex.split(template)
        except ValueError as error:
            raise BadInput(f"--agent cannot be split into a command: {error}.") from None
        if not (found := shutil.which(Path(program).expanduser())):
            if Path(program).is_file():
                raise BadInput(f"{program} cannot be run. Put its interpreter before it.")
            known = ("oracle", "random", "nop", "claude-code", "codex", "gemini")
            raise BadInput(
                f'There is no agent or program "{program}".{did_you_mean(program, known)}'
            )
        # The agent starts in an empty folder, where a relative path would name nothing.
        self._words = [str(Path(found).absolute()), *map(_anchored, rest)]
        named = set(re.findall(r"\{(\w+)\}", template))
        needed = {"board", "prompt"} if setup.interface == "file" else {"mcp_config", "mcp_url"}
        if not named & needed:
            options = " or ".join(f"{{{name}}}" for name in sorted(needed))
            raise BadInput(f"The agent could not find its task: put {options} into --agent.")
        if "board" in named and setup.interface != "file":
            raise BadInput("{board} needs --interface file.")

    def arguments(self, values: Mapping[str, str], work: Path) -> list[str]:
        # In one pass, so that a prompt which holds a placeholder stays as it is.
        pattern = re.compile(rf"\{{({'|'.join(_PLACEHOLDERS)})\}}")
        return [pattern.sub(lambda found: values[found[1]], word) for word in self._words]

    def refine(self, ending: Ending, values: Mapping[str, str]) -> None:
        file = Path(values["usage_file"])
        if file.is_file() and not file.is_symlink():
            try:
                ending.usage = load(file, Usage, most_bytes=2**20)
            except BadInput as error:
                fault = str(error).replace(str(file), "{usage_file}")
                ending.cause = f"{ending.cause} Not all its usage was counted: {fault}".strip()
                with suppress(BadInput):
                    ending.usage = Usage(cost=load(file, _Cost, most_bytes=2**20).cost)


class _Cost(Usage):
    """What --max-cost needs, whatever else is wrong with a usage file."""

    model_config = ConfigDict(extra="ignore")

    input_tokens: Any = None
    output_tokens: Any = None
    turns: Any = None


def files_named_in(command: str) -> list[str]:
    """The arguments that name a file only from the current folder."""
    return [word for word in shlex.split(command)[1:] if _anchored(word) != word]


def _anchored(word: str) -> str:
    with suppress(OSError):
        if not word.startswith("-") and Path(word).is_file():
            return str(Path(word).absolute())
    return word


def _values(assignment: Assignment) -> dict[str, str]:
    folder, board = assignment.folder, str(assignment.board or "")
    url = mcp_url(assignment.owner.home, assignment.session.agent_token)
    servers = {"mcpServers": {"practonaut": {"type": "http", "url": url}}}
    (folder / "mcp.json").write_text(json.dumps(servers))
    prompt = assignment.instance.world.prompt
    if board:
        # It may have no MCP client to ask with.
        conditions = assignment.owner.as_agent(assignment.session).observe(page=1).conditions
        prompt = "\n".join([prompt, *(f"- {condition.text}" for condition in conditions)])
    return {
        "mcp_config": str(folder / "mcp.json"),
        "mcp_url": url,
        "prompt": brief(prompt, board=board),
        "board": board,
        "usage_file": str(folder / "usage.json"),
    }
