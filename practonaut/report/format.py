"""`report.json`."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal, get_args

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from practonaut.base.jsonfiles import Format
from practonaut.report.model_options import ModelOptions
from practonaut.report.wording import percent, score_text

Status = Literal["completed", "timeout", "agent_failed", "infra_error"]
Isolation = Literal["built-in", "sealed", "tools-only", "open"]
InterfaceName = Literal["actions", "pixels", "file", "url"]
# Format 2 is that of files about web apps.
FormatVersion = Literal[1, 2]
CostUnit = Literal["dollars", "tokens", "seconds", "actions"]
COST_UNITS: tuple[CostUnit, ...] = get_args(CostUnit)


class Setup(Format):
    """The choices that can change a score. A budget of null is each task's own."""

    agent: str
    agent_kind: Literal["built-in", "model", "preset", "template"]
    model: str | None = None
    model_options: ModelOptions | None = None
    seeds: int = 1
    first_seed: int = 0
    repeats: int = Field(default=1, ge=1)
    language: str | None = None
    interface: InterfaceName = "actions"
    hide_conditions: bool = False
    max_actions: int | None = None
    max_checks: int | None = None
    timeout: int | None = None
    keep_env: list[str] = []
    share: list[str] = Field(default=[], description="What `--share` showed to the agent.")


class Usage(Format):
    """The client's own word."""

    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    turns: NonNegativeInt | None = None
    cost: NonNegativeFloat | None = Field(default=None, description="In US dollars.")


class CostCap(Format):
    """The `--max-cost` that the bench was last run with."""

    dollars: NonNegativeFloat
    held: bool = Field(description="False if a run's cost was unknown, and so was not counted.")


class PlannedInstance(Format):
    hash: str = Field(pattern="^[0-9a-f]{64}$", description="SHA-256 of the world.")
    task: str
    seeds: list[int] = Field(
        min_length=1, description="Seeds that give one world are repeats of one instance."
    )
    reference_actions: int | None
    oracle: str | None = Field(description="SHA-256 of the oracle.")
    unprepared: str = Field(
        default="",
        description="The task's name or path, if its app could not be installed, started or "
        "logged in to. It then has no world, and `--resume` tries again.",
    )


class Run(Format):
    task: str
    seed: int
    repeat: int
    instance: str
    status: Status
    passed: bool | None
    actions: int = Field(
        default=0, description="Every attempt to change the app, refused ones too."
    )
    checks: int = 0
    folder: str
    cause: str = Field(default="", description="Why it did not complete.")
    calls: int = Field(default=0, description="The runner's word.")
    seconds: float = Field(default=0, description="The runner's word.")
    usage: Usage = Field(default=Usage(), description="With that of unscored tries before it.")
    usage_is_partial: bool = Field(
        default=False, description="Whether one of its tries is missing from `usage`."
    )
    cost_source: Literal["reported", "priced"] | None = Field(
        default=None, description="Whether the agent gave the cost, or its tokens were priced."
    )
    earlier_tries: list[str] = Field(
        default=[], description="The cause of each unscored try that `--resume` replaced."
    )
    verdict: dict[str, Any] | None = None
    files: dict[str, str] = Field(default={}, description="SHA-256 of each file in its folder.")

    @property
    def name(self) -> str:
        return f"{self.task} seed {self.seed} repeat {self.repeat}"

    @property
    def has_begun(self) -> bool:
        """Whether its agent did anything, and so may have spent something."""
        usage = self.usage
        has_spent = bool(usage.input_tokens or usage.cost) or self.usage_is_partial
        return self.passed is not None or self.calls > 0 or has_spent

    @property
    def score(self) -> float | None:
        """From 0 to 1. None if the run is unscored, or from a version that did not grade."""
        score = (self.verdict or {}).get("score")
        is_graded = self.passed is not None and isinstance(score, int | float) and 0 <= score <= 1
        return score if is_graded else None


class Rate(Format):
    """A fraction with its 95% Wilson interval. The unit is the instance."""

    value: float
    low: float
    high: float
    n: int

    def __str__(self) -> str:
        interval = f"{percent(self.low)} to {percent(self.high)}"
        return f"{percent(self.value)} (95%: {interval}, n={self.n})"

    def as_score(self) -> str:
        interval = f"{score_text(self.low)} to {score_text(self.high)}"
        return f"{score_text(self.value)} (95%: {interval}, n={self.n})"


class Estimate(Format):
    """An amount with its 95% interval, which needs two instances or more."""

    value: float | None = Field(default=None, description="Null unless it is known of every run.")
    low: float | None = Field(
        default=None, description="If `value` is null, what the known runs alone amount to."
    )
    high: float | None = None


class Cost(Format):
    """All that the runs spent in one unit, failed and unscored ones too."""

    runs: int = Field(description="Without those whose agent never began.")
    unknown_runs: int
    per_run: Estimate = Field(description="Divided by `runs`.")
    per_pass: Estimate | None = Field(description="Divided by the passed runs. Null if none did.")


class Summary(Format):
    runs: int
    scored: int
    passed: int
    planned: int
    pass_at_1: Rate | None = Field(description="Of the scored runs alone.")
    pass_at_1_range: tuple[float, float] | None = Field(
        default=None,
        description="Of all planned runs: if those without a score had failed, and had passed.",
    )
    pass_hat_k: dict[int, Rate] = Field(description="Only where every instance has k scored runs.")
    mean_score: float | None = Field(
        default=None, description="Over instances. A planned run that has no score counts as 0."
    )
    mean_score_interval: tuple[float, float] | None = Field(default=None, description="95%.")
    mean_actions: float | None
    efficiency: float | None = Field(description="Reference over actions, in passing runs.")
    usage: Usage
    costs: dict[CostUnit, Cost] | None = None


class Report(Format):
    newest_format: ClassVar[int] = 2

    format: FormatVersion
    id: str
    mode: Literal["real-engine", "model-only"]
    isolation: Isolation
    setup: Setup
    versions: dict[str, str]
    withheld: list[str] = Field(
        default=[], description="Variables that a preset's agent did not get."
    )
    agent_files: list[str] = Field(
        default=[], description="The relative paths of files in the agent's command."
    )
    exposed_apps: list[str] = Field(
        default=[], description="Web apps whose servers could not be isolated from the agent."
    )
    cost_cap: CostCap | None = None
    summary: Summary
    instances: list[PlannedInstance] = Field(min_length=1)
    runs: list[Run]

    @property
    def agent_name(self) -> str:
        """Built-in agents are scripts, and must not pass for a model."""
        setup = self.setup
        if setup.agent_kind == "built-in":
            return f"{setup.agent} (scripted)"
        if setup.agent_kind == "model" and setup.model:
            return setup.model
        return f"{setup.agent} · {setup.model}" if setup.model else setup.agent

    @property
    def isolation_name(self) -> str:
        """A seal does not keep an agent from a server that any local program can reach."""
        return f"{self.isolation}, app exposed" if self.exposed_apps else self.isolation

    @property
    def exposure(self) -> str:
        """A warning, or nothing."""
        if not self.exposed_apps:
            return ""
        return (
            f"The server of {' and '.join(self.exposed_apps)} was not isolated, because bubblewrap "
            "does not work there. An agent could have reached it without the tools."
        )

    @property
    def terms(self) -> dict[str, object]:
        """What two benches must share for their rates to be comparable."""
        names = {"interface", "max_actions", "max_checks", "timeout", "hide_conditions"}
        return {"mode": self.mode} | self.setup.model_dump(include=names)

    def planned_runs(self) -> Iterator[tuple[PlannedInstance, int, int]]:
        """The instance, seed and repeat of each run, made or not."""
        for one in self.instances:
            for repeat in range(len(one.seeds) * self.setup.repeats):
                yield one, one.seeds[repeat // self.setup.repeats], repeat

    @property
    def has_candidates(self) -> bool:
        return any(one.task.startswith("challenge/") for one in self.instances)
