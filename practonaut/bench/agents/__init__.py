"""What the runner asks of an agent, whether it is built in, a preset or a command template."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from practonaut.bench.cost import Tokens
from practonaut.client.owner import Owner
from practonaut.report.format import Isolation, Status, Usage
from practonaut.v1.host_pb2 import SessionInfo
from practonaut.worlds.instances import Instance


class Interrupted(Exception):
    """The bench was told to stop. The run counts as never made."""


@dataclass(frozen=True)
class RunContext:
    owner: Owner
    instance: Instance
    session: SessionInfo
    repeat: int
    # The run's own. The agent works in `folder / "work"`.
    folder: Path
    # On the file interface: the file to edit.
    answer_file: Path | None
    stop: threading.Event


@dataclass
class AgentResult:
    status: Status = "completed"
    cause: str = ""
    usage: Usage = field(default_factory=Usage)
    stdout: bytes = b""
    stderr: bytes = b""
    # Its last output was on stderr.
    wrote_errors_last: bool = False
    # It may have seen an answer, so not even a finished attempt is scored.
    is_void: bool = False
    # To price, if the usage has no cost.
    tokens: list[Tokens] = field(default_factory=list)


class Agent(Protocol):
    isolation: Isolation
    # The variables that it does not get.
    withheld: list[str]
    # Of what it runs, where that is known.
    versions: dict[str, str]

    def run(self, context: RunContext) -> AgentResult: ...

    def check_cost_cap(self) -> None:
        """Raises `BadInput` if it is clear beforehand that `--max-cost` could not hold."""
