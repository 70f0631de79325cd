"""Sessions as episodes with a reward, for any trainer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from practonaut.api.sessions import open_session, world_of
from practonaut.base.errors import BadInput, Unavailable
from practonaut.base.messages import plain
from practonaut.base.sent_values import FORM, unstringed
from practonaut.client.arguments import one_of, whole
from practonaut.client.replies import Json
from practonaut.client.tools import Reply, Unreadable
from practonaut.v1.world_pb2 import Budget, World
from practonaut.worlds.budget import budget_for

# For a task that sets no limit, since an episode has to end.
_DEFAULT_ACTIONS = 50
# Looking costs no budget, so an episode also ends after so many steps for each action.
_STEPS_PER_ACTION = 4


def require_interactive(interface: str) -> None:
    """On `file` an agent needs tools of its own, which no trainer here gives it."""
    one_of("interface", interface, "actions", "pixels")


@dataclass(frozen=True)
class EpisodeSettings:
    """What all the episodes of one environment share."""

    task: str
    language: str | None = None
    interface: Literal["actions", "pixels"] = "actions"
    # Pay each change in progress, in place of 1 for a pass at the end.
    dense: bool = False
    max_actions: int | None = None
    hide_conditions: bool = False

    def __post_init__(self) -> None:
        require_interactive(self.interface)
        if self.max_actions is not None:
            whole("max_actions", self.max_actions, least=1)


def episode_budget(world: World, interface: str) -> dict[str, int]:
    """The task's own budget, without its time limit."""
    limited = World(budget=Budget(actions=_DEFAULT_ACTIONS))
    limited.budget.MergeFrom(world.budget)
    limited.budget.ClearField("seconds")
    return plain(budget_for(limited, interface))


class Episode:
    """One session, taken step by step, with a reward for each step.

    It has no time limit, so that the same steps always give the same observations.
    """

    def __init__(self, settings: EpisodeSettings, seed: int) -> None:
        budget = episode_budget(
            world_of(settings.task, seed, settings.language), settings.interface
        )
        budget["actions"] = int(settings.max_actions or budget["actions"])
        self.session = open_session(
            settings.task,
            seed=seed,
            lang=settings.language,
            interface=settings.interface,
            hide_conditions=settings.hide_conditions,
            budget=budget,
        )
        self.steps = 0
        self.passed: bool | None = None
        self.observation = self._reply("observe").data
        self._settings = settings
        self._most_steps = _STEPS_PER_ACTION * budget["actions"]
        self._progress = 0.0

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
            self.passed = self.session.finish().passed
        if not self._settings.dense:
            return reply, 1.0 if self.passed else 0.0
        before = self._progress
        self._progress = self.session.progress()
        return reply, self._progress - before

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
