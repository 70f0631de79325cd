"""One run: a session, an agent's attempt, the verdict, and the files to keep."""

import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from practonaut.base.errors import Outage, PractonautError, Refusal
from practonaut.bench.agents import Agent, AgentResult, Interrupted, RunContext
from practonaut.bench.cost import price
from practonaut.bench.handing_in import hand_in
from practonaut.bench.instances import Unprepared
from practonaut.bench.secrecy import scrub_record
from practonaut.bench.transcribing import transcript_files
from practonaut.client.owner import Owner
from practonaut.kinds import kind_of
from practonaut.report.folder import LAST_SCREEN, digest, record_files
from practonaut.report.format import Run, Setup
from practonaut.report.terms import settings_for
from practonaut.report.withholding import reported_verdict
from practonaut.runtime.exchange_log import ExchangeLog
from practonaut.v1.host_pb2 import FILE, URL, Record, SessionInfo
from practonaut.worlds.instances import Instance

# A run's entry in the report, and its files by name.
Outcome = tuple[Run, dict[str, bytes]]

INTERRUPTED = "The bench was interrupted."

_LONGEST_FOLDER_NAME = 60


@dataclass(frozen=True)
class PlannedRun:
    """One repeat of one instance, which may not have been run yet."""

    instance: Instance
    seed: int
    repeat: int

    @property
    def key(self) -> tuple[str, int]:
        return self.instance.hash, self.repeat

    def as_run(self, result: AgentResult, files: dict[str, bytes], **fields: object) -> Run:
        task = self.instance.world.task
        hash = self.instance.hash
        name = re.sub(r"[^\w-]+", "-", task)[:_LONGEST_FOLDER_NAME]
        place = {"folder": f"runs/{name}-{hash[:8]}-{self.repeat}", "instance": hash, "task": task}
        how = {"status": result.status, "cause": result.cause.strip(), "usage": result.usage}
        plan = {"seed": self.seed, "repeat": self.repeat, "passed": None}
        digests = {name: digest(data) for name, data in files.items()}
        return Run.model_validate(place | how | plan | fields | {"files": digests})

    def unscored(self, cause: str) -> Outcome:
        """The outcome of a run whose agent never started."""
        return self.as_run(AgentResult("infra_error", cause), {}), {}

    def lost(self, cause: str) -> Outcome:
        """The outcome of a run of which nothing is known, not even what it spent."""
        return self.as_run(AgentResult("infra_error", cause), {}, usage_is_partial=True), {}


def execute_run(
    planned: PlannedRun, setup: Setup, agent: Agent, owner: Owner, stop: threading.Event
) -> Outcome:
    """Any failure of ours is an unscored run.

    So is one that `stop` cuts short, or else `Interrupted` is raised, if it has spent nothing.
    """
    if isinstance(planned.instance, Unprepared):
        return planned.unscored(planned.instance.cause)
    world = planned.instance.world
    result = AgentResult()
    started = time.monotonic()
    extension = kind_of(world.app).facts(world.app).extension
    settings = settings_for(setup, world)
    settings.seed = planned.seed
    try:
        owner.group.ensure("mcp")
        session = owner.open(world, settings)
        gateway = owner.group.incarnation("mcp")
        with (
            TemporaryDirectory(
                prefix="run-", dir=owner.home.runtime, ignore_cleanup_errors=True
            ) as name,
            ExchangeLog(owner.home, session.agent_token).kept() as log,
        ):
            (work := Path(name) / "work").mkdir()
            document_file = work / f"board{extension}" if setup.interface == "file" else None
            if document_file:
                document_file.write_bytes(world.document)
            context = RunContext(
                owner, planned.instance, session, planned.repeat, Path(name), document_file, stop
            )
            result = _attempt(agent, context)
            exchanges = log.read()
            notes = hand_in(context, result)
        # This restarts a gateway that has died, which then shows as another incarnation.
        owner.group.ensure("mcp")
        last_screen = _last_screen(session, owner)
        owner.as_person(session.id).finish()
        record = owner.record(session.id)
    except PractonautError as error:
        result.status = "infra_error"
        result.cause = str(error)
        files = _output(result)
        return planned.as_run(result, files, cost_source=_settle_cost(result, calls=0)), files
    _attribute_failure(
        record, result, setup, gateway_restarted=gateway != owner.group.incarnation("mcp")
    )
    scrub_record(record, session.agent_token)
    info = record.info
    calls = len(record.calls)
    info.verdict.notes.extend(notes)
    files = record_files(record) | last_screen | _output(result)
    files |= transcript_files(world, session, setup, result, exchanges, stored=files)
    scored = result.status != "infra_error"
    cost_source = _settle_cost(result, calls)
    run = planned.as_run(
        result,
        files,
        passed=info.verdict.passed if scored else None,
        verdict=reported_verdict(info.verdict, world) if scored else None,
        actions=info.attempts,
        checks=info.checks,
        calls=calls,
        cost_source=cost_source,
        seconds=round(time.monotonic() - started, 3),
    )
    return run, files


def _attempt(agent: Agent, context: RunContext) -> AgentResult:
    if context.stop.is_set():
        raise Interrupted
    result = agent.run(context)
    # However it seems to have ended: Ctrl+C also reaches the programs that a script has started.
    if context.stop.is_set() and not result.is_void:
        result.status = "infra_error"
        result.cause = INTERRUPTED
    return result


def _last_screen(session: SessionInfo, owner: Owner) -> dict[str, bytes]:
    """Of an app that cannot be drawn afterwards, unless the agent's `finish` has logged one."""
    if kind_of(session.app).facts(session.app).has_files or session.settings.interface == URL:
        return {}
    with suppress(Outage, Refusal):
        if not owner.info(session.id).ended:
            return {LAST_SCREEN: owner.as_person(session.id).look().data}
    return {}


def _attribute_failure(
    record: Record, result: AgentResult, setup: Setup, *, gateway_restarted: bool
) -> None:
    """A failure that is not the agent's must not count against it, nor undo a finished run."""
    is_over = _is_over(record)
    if result.status == "infra_error":
        if result.is_void or not is_over:
            return
        result.status = "completed"
        result.cause = f"Its verdict stands, since this came after it had finished: {result.cause}"
    outage = next((c for c in record.calls if c.code in (Outage.code, "internal")), None)
    needs_tools = setup.interface in ("actions", "pixels")
    if not record.info.agent and needs_tools:
        result.status = "infra_error"
        result.cause = f"The agent never saw the tools. {result.cause}"
    elif outage and not record.info.verdict.passed:
        result.status = "infra_error"
        result.cause = outage.message
    elif (
        gateway_restarted
        and (needs_tools or record.info.agent)
        and not (is_over or record.info.verdict.passed)
    ):
        result.status = "infra_error"
        result.cause = "The MCP gateway restarted during the run."


def _is_over(record: Record) -> bool:
    """Whether the agent had finished, or had no action left, so that its answer was final."""
    info = record.info
    budget = info.settings.budget
    # On a file, the only attempt is the bench's own handing in.
    can_run_out = budget.HasField("actions") and info.settings.interface != FILE
    if can_run_out and info.attempts >= budget.actions:
        return True
    return any(call.tool == "finish" and not call.code for call in record.calls)


def _settle_cost(result: AgentResult, calls: int) -> Literal["reported", "priced"] | None:
    """Prices the tokens where the agent gave no cost, and says where the cost is from."""
    if result.usage.cost is not None:
        return "reported"
    # A model is asked once for each call, and once more for its last words.
    cost = price(result.tokens, requests=calls + 1)
    result.usage = result.usage.model_copy(update={"cost": cost})
    return None if cost is None else "priced"


def _output(result: AgentResult) -> dict[str, bytes]:
    return {"agent.stdout": result.stdout, "agent.stderr": result.stderr}
