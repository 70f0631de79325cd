"""Plays a reference with `act`, and names only what an agent could have seen.

A reference may name an item by its id in the document, such as `#write-to-merge`. Agents see short
ids instead, and these runs are what models learn from.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from practonaut.client.owner import Owner
from practonaut.history.parts import parts_of
from practonaut.kinds.diagram.actions import parameters_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.aliases import Aliases
from practonaut.kinds.diagram.board.items import each
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.v1.action_pb2 import Param
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move

_NAMING = (Param.STEP, Param.ARROW, Param.FRAME, Param.GROUP, Param.STEP_OR_ARROW)


def play(
    moves: Sequence[Move],
    world: World,
    session: str,
    call_tool: Callable[..., dict[str, Any]],
    owner: Owner,
) -> None:
    short_ids = _ShortIds(world, session, owner)
    pages = _pages(call_tool)
    seen = _names_in(next(pages))
    made = {comparable(text) for move in moves for text in _new_labels(move)}
    wanted = {short_ids.seen_as(name) for move in moves for name in _names(move)}
    at_start = {comparable(name) for name in wanted if not name.startswith("#")} - made
    while not at_start <= seen and (page := next(pages, None)):
        seen |= _names_in(page)
    for move in moves:
        if any(short_ids.seen_as(name).startswith("#") for name in _names(move)):
            short_ids.catch_up()
        call_tool("act", name=move.name, params=_renamed(move, short_ids.seen_as))


class _ShortIds:
    """Works out the short ids from the session's history, as the host gave them out."""

    def __init__(self, world: World, session: str, owner: Owner) -> None:
        self._app = world.app
        self._session = session
        self._owner = owner
        self._aliases: Aliases | None = None

    def seen_as(self, name: str) -> str:
        """A label stays as it is, and so does the id of an item that is not known yet."""
        if not name.startswith("#"):
            return name
        aliases = self._aliases or self.catch_up()
        return aliases.short.get(name.removeprefix("#"), name)

    def catch_up(self) -> Aliases:
        history = self._owner.record(self._session).history
        self._aliases = Aliases(each(app_named(self._app).read(parts_of(history.start.parts))))
        for entry in history.entries:
            self._aliases.learn(each(entry.diff.put))
        return self._aliases


def _pages(call_tool: Callable[..., dict[str, Any]]) -> Iterator[dict[str, Any]]:
    first = call_tool("observe")
    yield first
    for number in range(2, first.get("pages", 1) + 1):
        yield call_tool("observe", page=number)


def _names_in(page: dict[str, Any]) -> set[str]:
    return {
        comparable(name)
        for items in page.get("board", {}).values()
        for item in items
        for name in (item["id"], item.get("label") or item.get("name", ""), *item.get("groups", ()))
    }


def _naming_keys(move: Move) -> list[str]:
    parameters = parameters_of(move.name).values()
    return [one.name for one in parameters if one.kind in _NAMING and move.params.get(one.name)]


def _names(move: Move) -> list[str]:
    values = [move.params[key] for key in _naming_keys(move)]
    return [name for value in values for name in (value if isinstance(value, list) else [value])]


def _new_labels(move: Move) -> list[str]:
    texts = (one.name for one in parameters_of(move.name).values() if one.kind == Param.TEXT)
    return [str(move.params[key]) for key in texts if key in move.params]


def _renamed(move: Move, rename: Callable[[str], str]) -> dict[str, Any]:
    params = dict(move.params)
    for key in _naming_keys(move):
        value = params[key]
        params[key] = [*map(rename, value)] if isinstance(value, list) else rename(value)
    return params
