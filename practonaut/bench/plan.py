"""Sets up a bench's folder, or takes up one that is there."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from practonaut import CHECKER_VERSION, __version__
from practonaut.bench.agents import Agent
from practonaut.bench.agents.choice import agent_for, kind_of
from practonaut.bench.agents.command import files_named_in
from practonaut.bench.run import Slot
from practonaut.bench.secrecy import without_secrets
from practonaut.client.owner import Owner
from practonaut.client.replies import MODES
from practonaut.errors import BadInput
from practonaut.files import blaming
from practonaut.report.folder import BenchFolder
from practonaut.report.format import PlannedInstance, Report, Run, Setup
from practonaut.report.metrics import summary_of, total_usage
from practonaut.traits import traits_of
from practonaut.worlds.formats import oracle_digest
from practonaut.worlds.instances import Instance, instance_of

_MOST_RUNS = 1_000_000


@dataclass
class Plan:
    folder: BenchFolder
    report: Report
    # As it was typed, secrets and all.
    command: str
    agent: Agent
    runs: dict[tuple[str, int], Run]

    @classmethod
    def new(
        cls,
        command: str,
        tasks: Sequence[str],
        choices: Mapping[str, Any],
        owner: Owner,
        *,
        oracle: Path | None = None,
        out: Path | None = None,
    ) -> Self:
        """`choices` are fields of `Setup`."""
        setup = Setup(agent=without_secrets(command), agent_kind=kind_of(command), **choices)
        id = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        folder = BenchFolder(out or owner.home.folder("bench") / id)
        folder.require_unused()
        agent, found = agent_for(command, setup), _instances(tasks, setup, oracle)
        instances = [same[0] for same in found.values()]
        for instance in instances:
            owner.require_able(instance.world.app, real=setup.interface != "actions")
            if command == "oracle":
                instance.required_oracle()
        owner.group.ensure("mcp", engines=int(MODES[owner.mode] == "real-engine"))
        for instance in instances:
            with blaming(instance.world.task):
                owner.check_world(instance.world)
        planned = [_planned(same) for same in found.values()]
        report = Report(
            format=1,
            id=id,
            setup=setup,
            withheld=agent.withheld,
            agent_files=files_named_in(setup.agent),
            instances=planned,
            runs=[],
            summary=summary_of([], planned, setup),
            **_circumstances(agent, instances, owner),
        )
        folder.lock()
        folder.require_unused()
        for instance in instances:
            folder.write_instance(instance)
        folder.write_report(report)
        owner.home.remember(folder.root)
        return cls(folder, report, command, agent, {})

    @classmethod
    def resumed(
        cls,
        path: Path,
        command: str | None,
        tasks: Sequence[str],
        choices: Mapping[str, Any],
        owner: Owner,
    ) -> Self:
        """Whatever is given must be as it was."""
        folder = BenchFolder.of(path)
        report = folder.report()
        folder.lock()
        if lost := [name for name in report.agent_files if not Path(name).is_file()]:
            message = "Resume from the folder that the bench was started in."
            raise BadInput(f"The agent's command names {lost[0]}, which is not here. {message}")
        setup, command = report.setup, command or report.setup.agent
        if "[hidden]" in command:
            raise BadInput("The report does not hold the agent's secrets. Give --agent again.")
        _require_same(setup, {**choices, "agent": without_secrets(command)})
        agent = agent_for(command, setup)
        instances = [folder.instance(one.hash) for one in report.instances]
        _require_same(report, _circumstances(agent, instances, owner))
        hashes = [one.hash for one in report.instances]
        if hashes != [one.hash for one in instances] or (
            tasks and hashes != [*_instances(tasks, setup)]
        ):
            raise BadInput("The tasks are not those that the bench began with. Start a new one.")
        plan = cls(folder, report, command, agent, {})
        plan.take_stock()
        return plan

    def take_stock(self) -> None:
        self.runs = {(run.instance, run.repeat): run for run in self.folder.stored_runs()}

    def slots(self) -> list[Slot]:
        planned = self.report.planned_runs()
        return [Slot(self.folder.instance(one.hash), seed, repeat) for one, seed, repeat in planned]

    def keep(self, run: Run, files: Mapping[str, bytes]) -> None:
        """A retry replaces an unscored run, but what that one cost is still spent."""
        if earlier := self.runs.get((run.instance, run.repeat)):
            run = run.model_copy(update={"usage": total_usage([earlier.usage, run.usage])})
        self.folder.write_run(run, files)
        self.runs[run.instance, run.repeat] = run

    def is_scored(self, slot: Slot) -> bool:
        return slot.key in self.runs and self.runs[slot.key].passed is not None

    def write_report(self) -> Report:
        runs = [self.runs[slot.key] for slot in self.slots() if slot.key in self.runs]
        summary = summary_of(runs, self.report.instances, self.report.setup)
        self.report = self.report.model_copy(update={"runs": runs, "summary": summary})
        self.folder.write_report(self.report)
        return self.report


def _instances(
    tasks: Sequence[str], setup: Setup, oracle: Path | None = None
) -> dict[str, list[Instance]]:
    if len(tasks) * setup.seeds * setup.repeats > _MOST_RUNS:
        raise BadInput(f"A bench holds at most {_MOST_RUNS:,} runs.")
    found: dict[str, list[Instance]] = {}
    for task in tasks:
        for seed in range(setup.first_seed, setup.first_seed + setup.seeds):
            instance = instance_of(task, seed, setup.language, oracle)
            found.setdefault(instance.hash, []).append(instance)
    return found


def _planned(same: list[Instance]) -> PlannedInstance:
    first = same[0]
    return PlannedInstance(
        hash=first.hash,
        task=first.world.task,
        seeds=[instance.seed for instance in same],
        reference_actions=len(first.oracle.reference) if first.oracle else None,
        oracle=oracle_digest(first.oracle),
    )


def _circumstances(agent: Agent, instances: Sequence[Instance], owner: Owner) -> dict[str, Any]:
    versions = {"practonaut": __version__, "checker": str(CHECKER_VERSION)}
    versions |= {one.world.app: traits_of(one.world.app).version for one in instances}
    return {
        "mode": MODES[owner.mode],
        "isolation": agent.isolation,
        "versions": versions | agent.versions,
    }


def _require_same(stored: object, now: Mapping[str, Any]) -> None:
    for name, value in now.items():
        if (was := getattr(stored, name)) != value:
            raise BadInput(
                f"The bench began with {name} {was!r}, and cannot resume with {value!r}."
            )
