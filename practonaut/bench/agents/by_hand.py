"""Does a reference by real gestures. It reads the board as the owner, in place of seeing it."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from practonaut.actions import name_and_params
from practonaut.apps import items_of
from practonaut.apps.hands import Hands
from practonaut.authoring.rehearsal import rehearsal
from practonaut.board.items import Items, after
from practonaut.board.rects import Rect
from practonaut.client.owner import Owner
from practonaut.errors import Refusal
from practonaut.v1.board_pb2 import Arrow
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move

# An action's name and parameters, the id that it creates, and the board after it.
_Step = tuple[str, dict[str, Any], str, Items]

_MOST_ZOOMS = 9


def do_by_hand(
    moves: Sequence[Move], world: World, session: str, send: Callable[..., object], owner: Owner
) -> None:
    """`send` calls a tool of the session's pixels interface."""
    gestures = import_module(f"practonaut.apps.{world.app}.gestures")
    start, onlooker = items_of(world.app, world.document), owner.as_person(session)

    def board() -> Items:
        return after(start, (entry.diff for entry in owner.record(session).history.entries))

    view = onlooker.send().view
    hands, steps = Hands(send, board, lambda: view), _rehearsed(moves, world, start, owner)
    needed = Rect.around([Rect.of(item) for *_, items in steps for item in items.values()])
    for _ in range(_MOST_ZOOMS):
        corners = [(spot["x"], spot["y"]) for spot in hands.on_screen(needed[:2], needed[2:])]
        if gestures.CLEAR.holds(Rect(*corners[0], *corners[1])):
            break
        hands.press(gestures.ZOOM_OUT)
        view = onlooker.send().view
    # The editor gives what is drawn other ids than the rehearsal did.
    ids: dict[str, str] = {}
    for name, params, created, outcome in (
        steps if hasattr(gestures, "reconnect_end") else _redrawing(steps)
    ):
        gestures.rest(hands)
        before = board()
        id: str = params.get("id", created)
        here = {old: before.get(ids.get(old, old)) for old in (*outcome, id)}
        ends = {
            "source": here.get(params.get("from", "")),
            "target": here.get(params.get("to", "")),
        }
        members = {"ids": [ids.get(one, one) for one in params.get("ids", ())]}
        getattr(gestures, name)(hands, here[id], outcome.get(id), **params | members | ends)
        if id in outcome:
            kind, now = type(outcome[id]), board()
            for new in now.keys() - before.keys():
                if type(now[new]) is kind:
                    ids[id] = new
            if ids.get(id, id) not in now:
                raise Refusal("app_refused", f"The gesture for {name} had no effect.")


def _rehearsed(moves: Sequence[Move], world: World, start: Items, owner: Owner) -> list[_Step]:
    with rehearsal(owner, world, moves) as seat:
        entries = owner.record(seat.id).history.entries
    steps: list[_Step] = []
    items = start
    for entry in entries:
        items = after(items, [entry.diff])
        steps.append((*name_and_params(entry.action), entry.created, items))
    return steps


def _redrawing(steps: list[_Step]) -> list[_Step]:
    """Each arrow that is reconnected is deleted at the outset, and drawn again in its turn."""
    first: list[_Step] = []
    then: list[_Step] = []
    for name, params, created, items in steps:
        arrow = items.get(params.get("id", ""))
        if name == "reconnect_end" and isinstance(arrow, Arrow):
            first.append(("disconnect", {"id": arrow.id}, "", {}))
            then.append(("connect", {"from": arrow.source, "to": arrow.target}, arrow.id, items))
        else:
            then.append((name, params, created, items))
    return first + then
