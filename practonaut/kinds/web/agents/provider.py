"""What web apps provide for the scripted agents."""

from contextlib import AbstractContextManager
from random import Random
from typing import TYPE_CHECKING, Any

from practonaut.kinds.web.agents import by_actions, by_pixels, random_moves

if TYPE_CHECKING:
    from practonaut.kinds.web.agents.own_browser import Visit


class WebAgents:
    """The `KindAgents` of web apps, and `visiting`, for the interface that only they have."""

    play_on_actions = staticmethod(by_actions.play_on_actions)
    play_on_pixels = staticmethod(by_pixels.play_on_pixels)
    random_input = staticmethod(random_moves.random_input)

    def random_action(self, app: str, observation: dict[str, Any], rng: Random) -> dict[str, Any]:
        return random_moves.random_action(observation.get("page", ""), rng)

    def visiting(self, app_url: str) -> AbstractContextManager["Visit"]:
        """Starts a browser of the agent's own."""
        from practonaut.kinds.web.agents.own_browser import visiting

        return visiting(app_url)
