"""Plays a reference with mouse and keyboard.

The script cannot read a screenshot, so it asks the host for the board, as the session's owner.
"""

from collections.abc import Callable, Sequence
from typing import Any

from practonaut.client.owner import Owner
from practonaut.kinds.diagram.actions import name_and_params
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.apps.bpmn import gestures as bpmn
from practonaut.kinds.diagram.apps.driver import InputDriver
from practonaut.kinds.diagram.apps.excalidraw import gestures as excalidraw
from practonaut.kinds.diagram.board.items import Item, Items, after, altered
from practonaut.v1.board_pb2 import Arrow
from practonaut.v1.host_pb2 import Screen
from practonaut.v1.world_pb2 import World
from practonaut.validation.scratch import scratch_session
from practonaut.worlds.formats import Move

# For each app: the gesture that does each action, and the part of the screen that is canvas.
_APPS = {
    "excalidraw": (excalidraw.GESTURES, excalidraw.VIEWPORT),
    "bpmn": (bpmn.GESTURES, bpmn.VIEWPORT),
}


class _SessionReader:
    """Reads the session's state when it is asked for, and at most once after each input."""

    def __init__(self, owner: Owner, session: str, start: Items) -> None:
        self._owner = owner
        self._session = session
        self._start = start
        self._screen: Screen | None = None
        # Each holds one entry, under the revision that it was read at.
        self._board: dict[int, Items] = {}
        self._document: dict[int, bytes] = {}

    def invalidate(self) -> None:
        self._screen = None

    def screen(self) -> Screen:
        if self._screen is None:
            self._screen = self._owner.as_person(self._session).send()
        return self._screen

    def board(self) -> Items:
        if (revision := self.screen().revision) not in self._board:
            entries = self._owner.record(self._session).history.entries
            self._board = {revision: after(self._start, (entry.diff for entry in entries))}
        return self._board[revision]

    def document(self) -> bytes:
        if (revision := self.screen().revision) not in self._document:
            self._document = {revision: self._owner.export(self._session).data}
        return self._document[revision]


def do_by_hand(
    moves: Sequence[Move], world: World, session: str, send: Callable[..., object], owner: Owner
) -> None:
    """`send` calls a tool of the session's pixels interface."""
    gestures, viewport = _APPS[world.app]
    expected = items_of(world.app, world.document)
    reader = _SessionReader(owner, session, expected)

    def send_input(tool: str, **arguments: Any) -> None:
        send(tool, **arguments)
        reader.invalidate()

    driver = InputDriver(send_input, reader, viewport)
    with scratch_session(owner, world, moves) as client:
        entries = owner.record(client.id).history.entries
    # The editor gives what is drawn other ids than the scratch session did.
    ids: dict[str, str] = {}
    for entry in entries:
        name, params = name_and_params(entry.action)
        expected = after(expected, [entry.diff])
        id = entry.created or params.get("id", "")
        before = reader.board()
        item = None if entry.created else before.get(ids.get(id, id))
        like = _with_ids(expected[id], ids) if id in expected else None
        if drawn := gestures[name](driver, item, like, **_params_with_ids(params, ids)):
            ids[id] = drawn.id
        for group in _groups_of(reader.board()) - _groups_of(before):
            ids[id] = group


def _with_ids(item: Item, ids: dict[str, str]) -> Item:
    if isinstance(item, Arrow):
        source, target = (ids.get(end, end) for end in (item.source, item.target))
        return altered(item, source=source, target=target)
    return item


def _params_with_ids(params: dict[str, Any], ids: dict[str, str]) -> dict[str, Any]:
    one = {key: ids.get(params[key], params[key]) for key in ("id", "flow") if key in params}
    return params | one | {"ids": [ids.get(id, id) for id in params.get("ids", ())]}


def _groups_of(items: Items) -> set[str]:
    return {group for item in items.values() for group in getattr(item, "groups", ())}
