"""What a kind provides for the scripted agents, `oracle` and `random`."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from practonaut.client.owner import Owner
    from practonaut.v1.world_pb2 import World
    from practonaut.worlds.formats import Move


class KindAgents(Protocol):
    """The steps of a scripted agent that depend on the app."""

    def play_on_actions(
        self,
        moves: Sequence["Move"],
        world: "World",
        session: str,
        call_tool: Callable[..., dict[str, Any]],
        owner: "Owner",
    ) -> None:
        """Observes, and does the actions. It sends only ids and names that an agent could know."""

    def play_on_pixels(
        self,
        moves: Sequence["Move"],
        world: "World",
        session: str,
        call_tool: Callable[..., object],
        owner: "Owner",
    ) -> None:
        """Does the actions with mouse and keyboard, through the tools of the pixels interface."""

    def random_action(self, app: str, observation: dict[str, Any], rng: Random) -> dict[str, Any]:
        """The `name` and `params` of a well-formed action, given the reply to `observe`."""

    def random_input(self, rng: Random) -> tuple[str, dict[str, Any]]:
        """A tool of the pixels interface, and well-formed arguments for it."""
