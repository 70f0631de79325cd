"""The Gymnasium environment."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import gymnasium
import numpy as np
import orjson
from numpy.typing import NDArray
from PIL import Image

from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.client.arguments import one_of
from practonaut.gym.episodes import Episode, EpisodeSettings, LiveInterface, Reward, Tasks
from practonaut.gym.text_space import AnyText
from practonaut.v1.host_pb2 import File
from practonaut.worlds.library import FIRST_TEST_SEED

Pixels = NDArray[np.uint8]

_SCREEN = SCREEN_WIDTH, SCREEN_HEIGHT


class PractonautEnv(gymnasium.Env[Any, Any]):
    """An observation is what `observe` gives, as JSON text, or on `pixels` the screenshot.

    An action is `{"name": ..., "params": ...}`, or that as JSON text.
    Its reply is `info["result"]`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 2}

    def __init__(
        self,
        task: Tasks,
        *,
        lang: str | None = None,
        interface: LiveInterface = "actions",
        dense: bool = False,
        max_actions: int | None = None,
        hide_conditions: bool = False,
        reward: Reward = "pass",
        render_mode: str | None = None,
    ) -> None:
        screen = gymnasium.spaces.Box(0, 255, (SCREEN_HEIGHT, SCREEN_WIDTH, 3), np.uint8)
        self.observation_space = screen if interface == "pixels" else AnyText()
        self.action_space = AnyText()
        self.render_mode = render_mode
        self._settings = EpisodeSettings(
            task, lang, interface, dense, max_actions, hide_conditions, reward
        )
        self._episode: Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """A seed picks the task and its variant. Without one, it draws one for training.

        The options "task" and "lang" hold for this episode and the later ones.
        """
        settings = _with_options(self._settings, options or {})
        super().reset(seed=seed)
        self.close()
        chosen = int(self.np_random.integers(FIRST_TEST_SEED)) if seed is None else seed
        self._episode = Episode(settings, chosen)
        self._settings = settings
        prompt = self._episode.observation["task"]["prompt"]
        return self._observed(None), {"prompt": prompt, "task": self._episode.task}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self._current()
        reply, reward = episode.step(action)
        info = {"result": orjson.dumps(reply.data).decode(), "passed": bool(episode.passed)}
        # The budget is part of the task, so running out of it ends the episode for good.
        return self._observed(reply.picture), reward, episode.done, False, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        is_on_screen = self._settings.interface == "pixels"
        return self._observed(None) if is_on_screen else _pixels(self._current().session.look())

    def close(self) -> None:
        if self._episode:
            self._episode.session.close()
        self._episode = None

    def _current(self) -> Episode:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("Call reset first.")
        return self._episode

    def _observed(self, screenshot: File | None) -> str | Pixels:
        if self._settings.interface == "pixels":
            return _pixels(screenshot or self._current().session.send().screenshot)
        return orjson.dumps(self._current().observation).decode()


def _with_options(settings: EpisodeSettings, options: dict[str, Any]) -> EpisodeSettings:
    for name in options:
        one_of("An option of reset", name, "task", "lang")
    if not options:
        return settings
    tasks = options.get("task", settings.tasks)
    return replace(settings, tasks=tasks, language=options.get("lang", settings.language))


def _pixels(picture: File) -> Pixels:
    """Always of the screen's size, as a video needs."""
    image = Image.open(BytesIO(picture.data)).convert("RGB")
    page = Image.new("RGB", _SCREEN, "white")
    image.thumbnail(_SCREEN)
    page.paste(image, ((page.width - image.width) // 2, (page.height - image.height) // 2))
    return np.array(page)
