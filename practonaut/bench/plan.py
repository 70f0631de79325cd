"""Sets up a bench's folder, or resumes one that is there."""

import secrets
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from practonaut import CHECKER_VERSION, __version__
from practonaut.base.errors import BadInput, Refusal
from practonaut.base.files import blaming, read_file
from practonaut.bench.agents import Agent
from practonaut.bench.agents.choice import agent_for, agent_kind
from practonaut.bench.agents.template import files_named_in
from practonaut.bench.cost import is_partial_sum, is_uncounted
from practonaut.bench.instances import Unprepared, as_planned, instances_of, prepared
from practonaut.bench.run import PlannedRun
from practonaut.bench.secrecy import without_secrets
from practonaut.client.owner import Owner
from practonaut.client.replies import MODES
from practonaut.client.toolset import tools_for
from practonaut.kinds import kind_of
from practonaut.report.folder import BenchFolder
from practonaut.report.format import CostCap, Report, Run, Setup
from practonaut.report.metrics import summary_of, total_usage
from practonaut.report.model_options import ModelOptions
from practonaut.v1.host_pb2 import Interface
from practonaut.worlds.instances import Instance
from practonaut.worlds.own_families import own_family


@dataclass
class Plan:
    """A bench under way: its folder, its agent, and the runs that are planned and made."""

    folder: BenchFolder
    report: Report
    # `--agent` as it was typed, with any secrets in it.
    command: str
    agent: Agent
    runs: dict[tuple[str, int], Run]
    max_cost: float | None
    # By hash. An `Unprepared` one is nowhere in the folder.
    instances: dict[str, Instance]
    # Ends the runs under way on this machine, and lets no more start.
    stop: threading.Event = field(default_factory=threading.Event)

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
        max_cost: float | None = None,
    ) -> Self:
        """`choices` are fields of `Setup`."""
        setup = Setup(agent=without_secrets(command), agent_kind=agent_kind(command), **choices)
        id = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        folder = BenchFolder(out or owner.home.folder("bench") / id)
        folder.require_unused()
        agent = agent_for(command, setup)
        found = instances_of(tasks, setup, oracle)
        if max_cost is not None:
            agent.check_cost_cap()
        instances = prepared(found)
        _require_runnable(instances, setup, owner)
        _require_no_answer_shared(setup, instances, owner)
        planned = [as_planned(same) for same in found.values()]
        report = Report(
            id=id,
            setup=setup,
            withheld=agent.withheld,
            agent_files=files_named_in(setup.agent),
            instances=planned,
            runs=[],
            summary=summary_of([], planned, setup),
            **_environment(agent, instances, owner),
        )
        folder.lock()
        folder.require_unused()
        for instance in instances:
            folder.write_instance(instance)
        folder.write_report(report)
        owner.home.remember(folder.root)
        first = {hash: same[0] for hash, same in found.items()}
        return cls(folder, report, command, agent, {}, max_cost, first)

    @classmethod
    def resumed(
        cls,
        path: Path,
        command: str | None,
        tasks: Sequence[str],
        choices: Mapping[str, Any],
        owner: Owner,
        max_cost: float | None = None,
    ) -> Self:
        """Raises `BadInput` if an option that is given differs from the stored one."""
        folder = BenchFolder.of(path)
        report = folder.report()
        folder.lock()
        if lost := [name for name in report.agent_files if not Path(name).exists()]:
            message = "Resume from the folder that the bench was started in."
            raise BadInput(f"The agent's command names {lost[0]}, which is not here. {message}")
        setup = report.setup
        command = command or report.setup.agent
        if "[hidden]" in command:
            raise BadInput("The report does not hold the agent's secrets. Give --agent again.")
        given = {**choices, "agent": without_secrets(command)}
        if options := given.pop("model_options", None):
            _require_same(
                setup.model_options or ModelOptions(), options.model_dump(exclude_unset=True)
            )
        _require_same(setup, given)
        agent = agent_for(command, setup)
        stored = {
            one.hash: folder.instance(one.hash) for one in report.instances if not one.unprepared
        }
        if max_cost is not None:
            agent.check_cost_cap()
        plan = cls(folder, report, command, agent, {}, max_cost, stored)
        plan.load_runs()
        plan._prepare_again(tasks, owner)
        hashes = [one.hash for one in plan.report.instances]
        if any(hash != instance.hash for hash, instance in stored.items()) or (
            tasks and hashes != [*instances_of(tasks, setup)]
        ):
            raise BadInput("The tasks are not those that the bench began with. Start a new one.")
        instances = [one for one in plan.instances.values() if not isinstance(one, Unprepared)]
        plan._resume_under(_environment(agent, instances, owner))
        _require_no_answer_shared(setup, instances, owner)
        return plan

    def _prepare_again(self, named: Sequence[str], owner: Owner) -> None:
        """Each task whose app could not be prepared gets its real instances, if it now can be."""
        sources = [one.unprepared for one in self.report.instances if one.unprepared]
        if not sources:
            return
        # A report may come from anyone, so it never gets a function run.
        for source in sources:
            if own_family(source) and source not in named:
                raise BadInput(f"The bench is of the family {source}. Give --tasks again.")
        found = instances_of(sources, self.report.setup)
        _require_runnable(prepared(found), self.report.setup, owner)
        for instance in prepared(found):
            self.folder.write_instance(instance)
        self.instances |= {hash: same[0] for hash, same in found.items()}
        renewed = [as_planned(same) for same in found.values()]
        planned = []
        for one in self.report.instances:
            planned += [new for new in renewed if new.task == one.task] if one.unprepared else [one]
        self.report = self.report.model_copy(update={"instances": planned})
        for key, run in list(self.runs.items()):
            if run.instance not in self.instances:
                self.folder.remove_run(self.runs.pop(key))

    def _resume_under(self, environment: dict[str, Any]) -> None:
        """One report never mixes the verdicts of two versions."""
        now = environment["versions"]
        planned_runs = self.planned_runs()
        judged = {one.instance.world.app for one in planned_runs if self.is_scored(one)}
        # An app with no scored run may have been mended, or only now been prepared.
        unjudged = {one.instance.world.app for one in planned_runs} - judged
        was = now | {
            name: old for name, old in self.report.versions.items() if name not in unjudged
        }
        exposed = sorted({*self.report.exposed_apps, *environment["exposed_apps"]})
        update = {"versions": was, "exposed_apps": exposed, "format": environment["format"]}
        self.report = self.report.model_copy(update=update)
        _require_same(self.report, {name: environment[name] for name in ("mode", "isolation")})
        scored = sum(map(self.is_scored, planned_runs))
        if scored == 0:
            self.report = self.report.model_copy(update={"versions": now})
        elif scored < len(planned_runs) and was != now:
            changed = [name for name in was | now if was.get(name) != now.get(name)]
            then = ", ".join(f"{name} {was.get(name)}" for name in changed)
            today = ", ".join(f"{name} {now.get(name)}" for name in changed)
            raise BadInput(
                f"The bench began with {then}, and cannot resume with {today}: its verdicts would "
                "not be comparable. Start a new bench, or finish this one with the versions that "
                "it began with. `practonaut report` still opens it."
            )

    def load_runs(self) -> None:
        self.runs = {(run.instance, run.repeat): run for run in self.folder.stored_runs()}

    def planned_runs(self) -> list[PlannedRun]:
        planned = self.report.planned_runs()
        return [PlannedRun(self.instances[one.hash], seed, repeat) for one, seed, repeat in planned]

    def store(self, run: Run, files: Mapping[str, bytes]) -> None:
        """A retry replaces an unscored run, but its cause is kept and its cost is still spent."""
        if run.passed is not None and (app := self._edited_app(run)):
            cause = f"{app} was edited during the bench. Undo that and resume, or start a new one."
            unscored = {"status": "infra_error", "cause": cause, "passed": None, "verdict": None}
            run = run.model_copy(update=unscored)
            self.stop.set()
        if earlier := self.runs.get((run.instance, run.repeat)):
            sources = earlier.cost_source, run.cost_source
            source = "priced" if "priced" in sources else run.cost_source or earlier.cost_source
            usage = total_usage([earlier.usage, run.usage])
            tries = [*earlier.earlier_tries, earlier.cause]
            kept = {
                "usage": usage,
                "cost_source": source,
                "earlier_tries": tries,
                "usage_is_partial": is_partial_sum(earlier, run),
            }
            run = run.model_copy(update=kept)
        self.folder.write_run(run, files)
        self.runs[run.instance, run.repeat] = run

    def _edited_app(self, run: Run) -> str | None:
        app = self.instances[run.instance].world.app
        # An app that has been removed gets no further scores anyway.
        with suppress(BadInput):
            if kind_of(app).version(app) != self.report.versions[app]:
                return app
        return None

    def is_scored(self, planned: PlannedRun) -> bool:
        return planned.key in self.runs and self.runs[planned.key].passed is not None

    def cost_cap(self) -> CostCap | None:
        if self.max_cost is None:
            return None
        is_free = self.report.setup.agent_kind == "built-in"
        held = is_free or not any(map(is_uncounted, self.runs.values()))
        return CostCap(dollars=self.max_cost, held=held)

    def write_report(self) -> Report:
        runs = [
            self.runs[planned.key] for planned in self.planned_runs() if planned.key in self.runs
        ]
        summary = summary_of(runs, self.report.instances, self.report.setup)
        update = {"runs": runs, "summary": summary, "cost_cap": self.cost_cap()}
        self.report = self.report.model_copy(update=update)
        self.folder.write_report(self.report)
        return self.report


def _require_runnable(instances: Sequence[Instance], setup: Setup, owner: Owner) -> None:
    for instance in instances:
        owner.require_able(instance.world.app, setup.interface)
        _require_chosen_tools(setup, instance.world.app)
        if setup.agent == "oracle":
            instance.required_oracle()
    if instances:
        owner.group.expect(instances[0].world.app)
    owner.group.ensure("mcp", engines=int(MODES[owner.mode] == "real-engine"))
    for instance in instances:
        with blaming(instance.world.task):
            owner.check_world(instance.world)


def _require_chosen_tools(setup: Setup, app: str) -> None:
    if not (setup.model_options and setup.model_options.tools):
        return
    offered = tools_for(app, Interface.Value(setup.interface.upper()))
    for name in setup.model_options.tools:
        if name not in offered:
            raise BadInput(f'{app} has no tool "{name}". Its tools are: {", ".join(offered)}.')


def _require_no_answer_shared(setup: Setup, instances: Sequence[Instance], owner: Owner) -> None:
    """A file that is shared by its own name is shown to the agent, so it must solve no task."""
    for file in filter(Path.is_file, map(Path, setup.share)):
        for instance in instances:
            if _solves(file, instance, owner):
                raise BadInput(f"--share {file} solves {instance.world.task}, and stays hidden.")


def _solves(file: Path, instance: Instance, owner: Owner) -> bool:
    app = instance.world.app
    if not kind_of(app).facts(app).has_files:
        return False
    try:
        document = kind_of(app).tasks.read_document(app, read_file(file))
        return owner.check_file(instance.world, document).passed
    except (BadInput, Refusal):
        return False


def _environment(agent: Agent, instances: Sequence[Instance], owner: Owner) -> dict[str, Any]:
    versions = {"practonaut": __version__, "checker": str(CHECKER_VERSION)}
    apps = dict.fromkeys(instance.world.app for instance in instances)
    versions |= {app: kind_of(app).version(app) for app in apps}
    return {
        "format": max((kind_of(app).tasks.file_format for app in apps), default=1),
        "exposed_apps": sorted(app for app in apps if kind_of(app).is_exposed(app)),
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
