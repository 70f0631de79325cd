"""Plays a task's reference with the tool `act`, as an agent that reads the page would."""

import re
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
    reader = _Reader(call_tool)
    for move in moves:
        params = dict(move.params)
        for name in _ELEMENT_PARAMETERS:
            if isinstance(target := params.get(name), dict):
                params[name] = owner.locate(session, target, move.name).ref
            if params.get(name):
                reader.read_as_far_as(params[name])
        reader.take(call_tool("act", name=move.name, params=params))


class _Reader:
    """What the replies have shown of the page. Models learn from these runs, and cannot guess."""

    def __init__(self, call_tool: Callable[..., Any]) -> None:
        self._call_tool = call_tool
        self._shown = ""
        first = call_tool("observe")
        self.take(first)
        # The pages of `observe` that have been read since the last action, and how many there are.
        self._pages_read = 1
        self._pages = first.get("pages", 1)

    def take(self, reply: dict[str, Any]) -> None:
        if "page" in reply:
            self._shown = reply["page"]
        self._shown += f"\n{reply.get('changes', '')}"
        self._pages_read = 0
        self._pages = 1

    def read_as_far_as(self, ref: str) -> None:
        """A long page comes in parts, and an action's reply has only the first."""
        whole_ref = re.compile(rf"(?<!\w){re.escape(ref)}(?!\w)", re.I)
        while not whole_ref.search(self._shown) and self._pages_read < self._pages:
            self._pages_read += 1
            asked = {"page": self._pages_read} if self._pages_read > 1 else {}
            reply = self._call_tool("observe", **asked)
            self._pages = reply.get("pages", 1)
            self._shown += f"\n{reply.get('page', '')}"
