"""Agents that are programs. Each run starts one, sealed if it can be."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from practonaut.bench.agents import Assignment, Ending
from practonaut.bench.processes import run_to_the_end
from practonaut.bench.seal import Seal, can_seal, has_started
from practonaut.bench.seal.answers import is_answer
from practonaut.bench.seal.hints import hint_for, missed_path
from practonaut.bench.seal.needs import Needs
from practonaut.bench.secrecy import scrubbed
from practonaut.client.briefs import brief
from practonaut.client.links import mcp_url
from practonaut.report.format import Isolation, Setup
from practonaut.runtime.home import Home

PROVIDER_FAILED = 75
LONGEST_CAUSE = 300

_GATEWAY = "127.0.0.1"
# So much of the end of stderr is read for what went wrong.
_LAST_ERRORS = 8192
_THROWN = re.compile(r"\w*Error\b.*:")


class Command:
    """What presets and templates share. A subclass gives `arguments`, and may refine `ending`."""

    isolation: Isolation

    def __init__(self, needs: Needs, setup: Setup, unsealed: Isolation) -> None:
        self._needs = needs
        self._seal = Seal(needs, setup.share, Home.default()) if can_seal() else None
        self.isolation = "sealed" if self._seal else unsealed
        self.withheld: list[str] = []
        self.versions: dict[str, str] = {}

    def arguments(self, values: Mapping[str, str], folder: Path) -> list[str]:
        """`folder` is the run's, with the agent's `work` and `home` in it."""
        raise NotImplementedError

    def environment(self, assignment: Assignment) -> dict[str, str]:
        hidden = {"PRACTONAUT_HOME", "OLDPWD", *self.withheld}
        kept = {name: value for name, value in os.environ.items() if name not in hidden}
        kept |= self._needs.environment | _without_proxy() | {"PWD": f"{assignment.folder}/work"}
        return self._seal.environment(kept) if self._seal else kept

    def login(self) -> dict[str, Path]:
        """The user's files that it may write to, by their place in its home."""
        return {}

    def standard_input(self, prompt: str) -> str:
        return ""

    def refine(self, ending: Ending, folder: Path) -> None:
        """Fills in the usage, and tells a provider's failure from the agent's."""

    def check_cost_cap(self) -> None:
        """Only its runs can show whether it tells its cost."""

    def work(self, assignment: Assignment) -> Ending:
        folder, values = assignment.folder, _values(assignment)
        (folder / "home").mkdir()
        if self._needs.node_modules:
            # npx looks for the project's packages above the working folder.
            (folder / "node_modules").symlink_to(self._needs.node_modules)
        command, text = self.arguments(values, folder), self.standard_input(values["prompt"])
        if self._seal:
            return self._run_sealed(self._seal, command, text, assignment)
        ending = self._run(command, text, assignment)
        self.refine(ending, folder)
        return ending

    def _run_sealed(
        self, seal: Seal, command: list[str], text: str, assignment: Assignment
    ) -> Ending:
        covered = seal.view.answers_in_mounts()
        with TemporaryFile() as status:
            walls = seal.command(assignment.folder, covered, self.login(), status.fileno())
            ending = self._run([*walls, *command], text, assignment, [status.fileno()])
            status.seek(0)
            if ending.status != "timeout" and not has_started(status.read()):
                ending.status = "infra_error"
                ending.cause = f"The seal failed to start. {_last_words(ending.stderr)}"
                return ending
        errors = ending.stderr[-_LAST_ERRORS:].decode(errors="replace")
        missed = missed_path(errors, self._needs, seal.view)
        has_failed = ending.status in ("agent_failed", "infra_error")
        if missed and ending.status == "agent_failed" and not is_answer(missed):
            ending.status = "infra_error"
        self.refine(ending, assignment.folder)
        if missed or has_failed:
            ending.cause += f" {hint_for(errors, missed)}"
        if seen := seal.view.answers_in_mounts() - covered:
            ending.status, ending.is_void = "infra_error", True
            ending.cause = f"{min(seen)} came into the agent's sight, and could hold an answer."
        return ending

    def _run(
        self, command: list[str], text: str, assignment: Assignment, descriptors: Sequence[int] = ()
    ) -> Ending:
        budget = assignment.session.settings.budget
        seconds = budget.seconds if budget.HasField("seconds") else None
        work, environment = assignment.folder / "work", self.environment(assignment)
        code, stdout, stderr, wrote_errors_last = run_to_the_end(
            command, work, environment, text, seconds, assignment.stop, descriptors
        )
        token = assignment.session.agent_token
        ending = Ending(stdout=scrubbed(stdout, token), stderr=scrubbed(stderr, token))
        ending.wrote_errors_last = wrote_errors_last
        if code is None:
            ending.status = "timeout"
            ending.cause = f"The agent was stopped after {seconds} s."
        elif code == PROVIDER_FAILED:
            ending.status = "infra_error"
            ending.cause = f"The agent's provider failed. {_last_words(ending.stderr)}"
        elif code:
            ending.status = "agent_failed"
            ending.cause = f"The agent exited with {code}. {_last_words(ending.stderr)}"
        return ending


def _last_words(stderr: bytes) -> str:
    """The line that says what went wrong. Python draws a frame round a group of exceptions."""
    text = stderr[-_LAST_ERRORS:].decode(errors="replace")
    lines = [line.strip(" |") for line in text.splitlines() if any(map(str.isalpha, line))]
    if lines and lines[-1].startswith("Node.js v"):
        lines = [line for line in lines if _THROWN.match(line)] or lines
    return lines[-1][:LONGEST_CAUSE] if lines else ""


def _without_proxy() -> dict[str, str]:
    """A proxy would get the session's token. Clients differ in which spelling they read."""
    names = ("no_proxy", "NO_PROXY")
    hosts = [host for name in names for host in os.environ.get(name, "").split(",") if host]
    # Most clients take the star for every host only where it stands alone.
    direct = "*" if "*" in hosts else ",".join(dict.fromkeys([*hosts, _GATEWAY]))
    return dict.fromkeys(names, direct)


def _values(assignment: Assignment) -> dict[str, str]:
    folder, board = assignment.folder, str(assignment.board or "")
    url = mcp_url(assignment.owner.home, assignment.session.agent_token)
    servers = {"mcpServers": {"practonaut": {"type": "http", "url": url}}}
    (folder / "mcp.json").write_text(json.dumps(servers))
    prompt = assignment.instance.world.prompt
    if board:
        # It may have no MCP client to ask with.
        conditions = assignment.owner.as_agent(assignment.session).observe(page=0).conditions
        prompt = "\n".join([prompt, *(f"- {condition.text}" for condition in conditions)])
    return {
        "mcp_config": str(folder / "mcp.json"),
        "mcp_url": url,
        "prompt": brief(prompt, board=board),
        "board": board,
        "usage_file": str(folder / "usage.json"),
    }
