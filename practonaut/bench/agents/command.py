"""Agents that are programs. Each run starts one, sealed if it can be."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from practonaut.bench.agents import AgentResult, RunContext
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
from practonaut.v1.host_pb2 import FILE, URL, Interface

PROVIDER_FAILED = 75
LONGEST_CAUSE = 300

_GATEWAY = "127.0.0.1"
# So much of the end of stderr is read for what went wrong.
_LAST_ERRORS = 8192
_THROWN = re.compile(r"\w*Error\b.*:")


class Command:
    """What presets and templates share. A subclass gives `arguments`, and may refine `result`."""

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

    def environment(self, context: RunContext) -> dict[str, str]:
        hidden = {"PRACTONAUT_HOME", "OLDPWD", *self.withheld}
        kept = {name: value for name, value in os.environ.items() if name not in hidden}
        kept |= self._needs.environment | _without_proxy() | {"PWD": f"{context.folder}/work"}
        return self._seal.environment(kept) if self._seal else kept

    def login(self) -> dict[str, Path]:
        """The user's files that it may write to, by their place in its home."""
        return {}

    def standard_input(self, prompt: str) -> str:
        return ""

    def refine(self, result: AgentResult, folder: Path) -> None:
        """Fills in the usage, and tells a provider's failure from the agent's."""

    def check_cost_cap(self) -> None:
        """Only its runs can show whether it tells its cost."""

    def run(self, context: RunContext) -> AgentResult:
        folder = context.folder
        values = _values(context)
        (folder / "home").mkdir()
        if self._needs.node_modules:
            # npx looks for the project's packages above the working folder.
            (folder / "node_modules").symlink_to(self._needs.node_modules)
        command = self.arguments(values, folder)
        text = self.standard_input(values["prompt"])
        if self._seal:
            result = self._run_sealed(self._seal, command, text, context)
        else:
            result = self._run(command, text, context)
            self.refine(result, folder)
        result.prompt = values["prompt"]
        return result

    def _run_sealed(
        self, seal: Seal, command: list[str], text: str, context: RunContext
    ) -> AgentResult:
        covered = seal.view.answers_in_mounts()
        with TemporaryFile() as status:
            prefix = seal.command(context.folder, covered, self.login(), status.fileno())
            result = self._run([*prefix, *command], text, context, [status.fileno()])
            status.seek(0)
            if result.status != "timeout" and not has_started(status.read()):
                result.status = "infra_error"
                result.cause = f"The seal failed to start. {_error_line(result.stderr)}"
                return result
        errors = result.stderr[-_LAST_ERRORS:].decode(errors="replace")
        missed = missed_path(errors, self._needs, seal.view)
        has_failed = result.status in ("agent_failed", "infra_error")
        if missed and result.status == "agent_failed" and not is_answer(missed):
            result.status = "infra_error"
        self.refine(result, context.folder)
        if missed or has_failed:
            result.cause += f" {hint_for(errors, missed)}"
        if seen := seal.view.answers_in_mounts() - covered:
            result.status = "infra_error"
            result.is_void = True
            result.cause = f"{min(seen)} came into the agent's sight, and could hold an answer."
        return result

    def _run(
        self, command: list[str], text: str, context: RunContext, descriptors: Sequence[int] = ()
    ) -> AgentResult:
        budget = context.session.settings.budget
        seconds = budget.seconds if budget.HasField("seconds") else None
        work = context.folder / "work"
        environment = self.environment(context)
        code, stdout, stderr, wrote_errors_last = run_to_the_end(
            command, work, environment, text, seconds, context.stop, descriptors
        )
        secrets = context.session.agent_token, context.session.app_url
        result = AgentResult(stdout=scrubbed(stdout, *secrets), stderr=scrubbed(stderr, *secrets))
        result.wrote_errors_last = wrote_errors_last
        if code is None:
            result.status = "timeout"
            result.cause = f"The agent was stopped after {seconds} s."
        elif code == PROVIDER_FAILED:
            result.status = "infra_error"
            result.cause = f"The agent's provider failed. {_error_line(result.stderr)}"
        elif code:
            result.status = "agent_failed"
            result.cause = f"The agent exited with {code}. {_error_line(result.stderr)}"
        return result


def _error_line(stderr: bytes) -> str:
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


def _values(context: RunContext) -> dict[str, str]:
    folder = context.folder
    session = context.session
    url = mcp_url(context.owner.home, session.agent_token)
    servers = {"mcpServers": {"practonaut": {"type": "http", "url": url}}}
    (folder / "mcp.json").write_text(json.dumps(servers))
    values = {
        "mcp_config": str(folder / "mcp.json"),
        "mcp_url": url,
        "board": str(context.document_file or ""),
        "app_url": session.app_url,
        "answer_file": str(context.answer_file),
        "usage_file": str(folder / "usage.json"),
    }
    prompt = context.instance.world.prompt
    if session.settings.interface in (FILE, URL):
        # It may have no MCP client to ask with.
        conditions = context.owner.as_agent(session).observe(page=0).conditions
        prompt = "\n".join([prompt, *(f"- {condition.text}" for condition in conditions)])
    interface = Interface.Name(session.settings.interface).lower()
    return values | {"prompt": brief(session.app, prompt, interface, **values)}
