"""What diagrams provide for the scripted agents."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from practonaut.client.owner import Owner
from practonaut.kinds.diagram.agents import by_actions, random_moves
from practonaut.kinds.diagram.traits import traits_of
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move


class DiagramAgents:
    """The `KindAgents` of diagrams."""

    play_on_actions = staticmethod(by_actions.play)
    random_input = staticmethod(random_moves.random_input)

    def play_on_pixels(
        self,
        moves: Sequence[Move],
        world: World,
        session: str,
        call_tool: Callable[..., object],
        owner: Owner,
    ) -> None:
        # Only gestures need Shapely and NumPy, which are slow to import.
        from practonaut.kinds.diagram.agents.by_gestures import do_by_hand

        do_by_hand(moves, world, session, call_tool, owner)

    def random_action(self, app: str, observation: dict[str, Any], rng: Random) -> dict[str, Any]:
        return random_moves.random_move(observation["board"], traits_of(app), rng)
