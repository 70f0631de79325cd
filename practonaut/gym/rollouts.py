"""What the adapters for trainers of language models share: the prompts, and one rollout."""

import weakref
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import orjson
from PIL import Image

from practonaut.api.sessions import world_of
from practonaut.base.errors import Unavailable
from practonaut.client.briefs import brief
from practonaut.client.toolset import Tool, tools_for
from practonaut.gym.episodes import (
    EpisodeSettings,
    LiveInterface,
    Reward,
    Tasks,
    open_episode_session,
    selected,
)
from practonaut.report.transcript import ToolDescription
from practonaut.v1.host_pb2 import Interface
from practonaut.worlds.instances import Instance, instance_of


def distinct_instances(
    tasks: Tasks, seeds: int, first_seed: int, lang: str | None
) -> Iterator[tuple[str, Instance]]:
    """Each with its task's name. Seeds that give the same instance count once."""
    seen = set()
    for name in selected(tasks):
        for seed in range(first_seed, first_seed + seeds):
            instance = instance_of(name, seed, lang)
            if instance.hash not in seen:
                seen.add(instance.hash)
                yield name, instance


def dataset_rows(
    tasks: Tasks, *, seeds: int = 1, first_seed: int = 0, lang: str | None = None
) -> list[dict[str, Any]]:
    """A row for each instance, with its `prompt` as messages, and what opens a `Rollout` of it."""
    return [
        {
            "prompt": [{"role": "user", "content": brief(one.world.app, one.world.prompt)}],
            "app": one.world.app,
            "task": name,
            "seed": one.seed,
            "lang": one.world.language,
        }
        for name, one in distinct_instances(tasks, seeds, first_seed, lang)
    ]


def rollout_tools(app: str, interface: str) -> list[Tool]:
    """On actions there is no `look`, since a trainer of a text model fails on a picture."""
    offered = tools_for(app, Interface.Value(interface.upper()))
    return [tool for tool in offered.values() if tool.name != "look"]


class Rollout:
    """One attempt, in which a trainer makes a model's tool calls and then asks for the reward.

    Its session is deleted by `reward`, by `close`, or at the latest when the program ends.
    """

    def __init__(
        self,
        task: str,
        seed: int = 0,
        lang: str | None = None,
        *,
        interface: LiveInterface = "actions",
        hide_conditions: bool = False,
        max_actions: int | None = None,
        reward: Reward = "pass",
    ) -> None:
        settings = EpisodeSettings(
            task,
            lang,
            interface,
            max_actions=max_actions,
            hide_conditions=hide_conditions,
            reward=reward,
        )
        self._session = open_episode_session(settings, task, seed)
        self._app = world_of(task, seed, lang).app
        self._interface = interface
        self._pays_score = reward == "score"
        self._outage = ""
        self.close = weakref.finalize(self, self._session.close)

    @property
    def tool_schemas(self) -> list[dict[str, Any]]:
        """As OpenAI's functions, which is what chat templates take."""
        tools = rollout_tools(self._app, self._interface)
        return [ToolDescription.of(tool).as_openai_function() for tool in tools]

    def call(self, tool: str, arguments: Any) -> tuple[str, Image.Image | None]:
        """The whole reply, and on pixels its screenshot. A refusal is a reply like any other."""
        reply = self._session.call(tool, arguments)
        if reply.is_outage:
            # Trainers catch what a tool raises and carry on, so `reward` raises it.
            self._outage = reply.data["error"]["message"]
        text = orjson.dumps(reply.data).decode()
        if reply.picture and self._interface == "pixels":
            return text, Image.open(BytesIO(reply.picture.data)).convert("RGB")
        return text, None

    def reward(self) -> float:
        """Ends the attempt: 1 if it passes, else 0, or its score. An outage of ours raises."""
        try:
            self.call("finish", {})
            if self._outage:
                raise Unavailable(self._outage)
            passed = self._session.finish().passed
            return self._session.score() if self._pays_score else float(passed)
        finally:
            self.close()
