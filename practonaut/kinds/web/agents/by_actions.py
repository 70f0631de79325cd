"""Plays a task's reference with the tool `act`, as an agent that reads the page would."""

from collections.abc import Callable, Sequence
from typing import Any

from practonaut.client.owner import Owner
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move

_ELEMENT_PARAMETERS = ("ref", "to")


def play_on_actions(
    moves: Sequence[Move],
    world: World,
    session: str,
    call_tool: Callable[..., Any],
    owner: Owner,
) -> None:
    """A reference names an element by role and name. The call gets its id on the page instead."""
    call_tool("observe")
    for move in moves:
        params = dict(move.params)
        for name in _ELEMENT_PARAMETERS:
            if isinstance(target := params.get(name), dict):
                params[name] = owner.locate(session, target, move.name).ref
        call_tool("act", name=move.name, params=params)
