"""What diagrams provide for the scripted agents."""

from random import Random
from typing import Any

from practonaut.kinds.diagram.agents import by_actions, by_gestures, random_moves
from practonaut.kinds.diagram.traits import traits_of


class DiagramAgents:
    """The `KindAgents` of diagrams."""

    play_on_actions = staticmethod(by_actions.play)
    play_on_pixels = staticmethod(by_gestures.do_by_hand)
    random_input = staticmethod(random_moves.random_input)

    def random_action(self, app: str, observation: dict[str, Any], rng: Random) -> dict[str, Any]:
        return random_moves.random_move(observation["board"], traits_of(app), rng)
