"""What the runner asks of an agent: a script, a model, a preset or a command template."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from practonaut.bench.cost import Tokens
from practonaut.client.owner import Owner
from practonaut.report.format import Isolation, Status, Usage
from practonaut.report.transcript import Turn
from practonaut.v1.host_pb2 import SessionInfo
from practonaut.worlds.instances import Instance


class Interrupted(Exception):
    """The bench was told to stop. Unless its agent catches this, the run was never made."""


@dataclass(frozen=True)
class RunContext:
    """All that an agent is given for one run."""

    owner: Owner
    instance: Instance
    session: SessionInfo
    repeat: int
    # A temporary folder for this run. The agent works in `folder / "work"`.
    folder: Path
    # On the file interface: the file to edit.
    document_file: Path | None
    stop: threading.Event

    @property
    def answer_file(self) -> Path:
        """On the url interface: where the agent writes its answer, if the task asks for one."""
        return self.folder / "answer.txt"


@dataclass
class AgentResult:
    """How the agent's part of a run ended, and what it used. The verdict comes later."""

    status: Status = "completed"
    cause: str = ""
    usage: Usage = field(default_factory=Usage)
    stdout: bytes = b""
    stderr: bytes = b""
    # Its last output was on stderr.
    wrote_errors_last: bool = False
    # It may have seen an answer, so not even a finished attempt is scored.
    is_void: bool = False
    # Used to work out a cost, if the usage has none.
    tokens: list[Tokens] = field(default_factory=list)
    # For the transcript, as far as they are known: the prompt that it got, its model's messages,
    # and the host of that model's server.
    prompt: str = ""
    turns: list[Turn] = field(default_factory=list)
    server: str = ""


class Agent(Protocol):
    """What a bench scores. One object serves all its runs, several at a time."""

    isolation: Isolation
    # The environment variables that it does not get.
    withheld: list[str]
    # The versions of the programs that it runs, where they are known.
    versions: dict[str, str]

    def run(self, context: RunContext) -> AgentResult:
        """Works on the task until it is done, fails or runs out of time."""

    def check_cost_cap(self) -> None:
        """Raises `BadInput` if it is clear beforehand that `--max-cost` could not hold."""
