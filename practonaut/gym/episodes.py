"""Sessions as episodes with a reward, for any trainer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, Literal

from practonaut.api.sessions import Session, open_session, world_of
from practonaut.base.errors import BadInput, Unavailable
from practonaut.base.messages import plain
from practonaut.base.sent_values import FORM, unstringed
from practonaut.client.arguments import one_of, whole
from practonaut.client.replies import Json
from practonaut.client.tools import Reply, Unreadable
from practonaut.v1.world_pb2 import Budget, World
from practonaut.worlds.budget import DEFAULT_ACTIONS, budget_for, most_steps
from practonaut.worlds.library import select

Reward = Literal["pass", "score"]
LiveInterface = Literal["actions", "pixels"]
Tasks = str | Path | Sequence[str | Path]


def require_interactive(interface: str) -> None:
    """On `file` an agent needs tools of its own, which no trainer here gives it."""
    one_of("interface", interface, "actions", "pixels")


def selected(tasks: Tasks) -> list[str]:
    """The names of the tasks that one or several choices stand for, as in `bench --tasks`."""
    choices = [tasks] if isinstance(tasks, str | Path) else tasks
    names = list(dict.fromkeys(name for choice in choices for name in select(str(choice))))
    if not names:
        raise BadInput("Name at least one task.")
    return names


@dataclass(frozen=True)
class EpisodeSettings:
    """What all the episodes of one environment share."""

    tasks: Tasks
    language: str | None = None
    interface: LiveInterface = "actions"
    # Pay each change in progress, in place of 1 for a pass at the end.
    dense: bool = False
    max_actions: int | None = None
    hide_conditions: bool = False
    # With "score", the graded score is paid in place of the pass, or of the progress.
    reward: Reward = "pass"

    def __post_init__(self) -> None:
        require_interactive(self.interface)
        one_of("reward", self.reward, "pass", "score")
        if self.max_actions is not None:
            whole("max_actions", self.max_actions, least=1)

    @cached_property
    def task_names(self) -> list[str]:
        return selected(self.tasks)

    def task_for(self, seed: int) -> str:
        """Taking them in turn would give each task only some of its variants."""
        return Random(seed).choice(self.task_names)


def episode_budget(world: World, interface: str) -> dict[str, int]:
    """The task's own budget, without its time limit."""
    limited = World(budget=Budget(actions=DEFAULT_ACTIONS))
    limited.budget.MergeFrom(world.budget)
    limited.budget.ClearField("seconds")
    return plain(budget_for(limited, interface))


def open_episode_session(settings: EpisodeSettings, task: str, seed: int) -> Session:
    """It has no time limit, so that the same steps always give the same observations."""
    budget = episode_budget(world_of(task, seed, settings.language), settings.interface)
    budget["actions"] = int(settings.max_actions or budget["actions"])
    return open_session(
        task,
        seed=seed,
        lang=settings.language,
        interface=settings.interface,
        hide_conditions=settings.hide_conditions,
        budget=budget,
    )


class Episode:
    """One session, taken step by step, with a reward for each step."""

    def __init__(self, settings: EpisodeSettings, seed: int, task: str | None = None) -> None:
        """Without a `task`, the seed picks one of the settings'."""
        self.task = task or settings.task_for(seed)
        self.session = open_episode_session(settings, self.task, seed)
        try:
            self.observation = self._reply("observe").data
        except BaseException:
            self.session.close()
            raise
        self.steps = 0
        self.passed: bool | None = None
        self._settings = settings
        self._most_steps = most_steps(Budget(actions=self.observation["budget"]["actions"]))
        self._earned = 0.0

    @property
    def done(self) -> bool:
        return self.passed is not None

    def step(self, action: object) -> tuple[Reply, float]:
        """`action` is {"name", "params"}, or that as JSON, and names an action or a tool."""
        if self.done:
            raise BadInput("The episode is over. Reset to start another.")
        reply = self._take(unstringed(action))
        self.steps += 1
        self.observation = self._reply("observe").data
        spent = self.observation["budget"]["actions"] == 0 or self.steps >= self._most_steps
        if spent or self.observation.get("ended"):
            self.passed = self._reply("finish").data["passed"]
        before = self._earned
        self._earned = self._earned_so_far()
        return reply, self._earned - before

    def _earned_so_far(self) -> float:
        if self._settings.reward == "score":
            return self.session.score() if self._settings.dense or self.done else 0.0
        if self._settings.dense:
            return self.session.progress()
        return 1.0 if self.passed else 0.0

    def _take(self, action: object) -> Reply:
        tools = self.session.tools
        fault = f"An action is {FORM}, as a dict or as JSON text."
        if isinstance(action, Mapping) and isinstance(name := action.get("name"), str):
            if name in tools:
                return self._reply(name, action.get("params"))
            if "act" in tools:
                return self._reply("act", {"name": name, "params": action.get("params", {})})
            fault = f"The name must be one of {', '.join(tools)}."
        # What cannot be read is refused, and counted, as any bad action is.
        return self._reply("act" if "act" in tools else "click", Unreadable(fault))

    def _reply(self, tool: str, arguments: Any = None) -> Reply:
        """An outage of ours must not be paid out as a reward of 0."""
        reply = self.session.call(tool, arguments)
        error: Json = reply.data.get("error", {})
        # An ended session can still be observed, so this code means that it was deleted.
        is_deleted = tool == "observe" and error.get("code") == "session_ended"
        if reply.is_outage or is_deleted:
            raise Unavailable(error["message"])
        return reply
