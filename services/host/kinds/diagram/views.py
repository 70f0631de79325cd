"""Boards and their changes as agents see them: with short ids and the names of colours."""

from collections.abc import Collection, Iterable
from typing import Any

from practonaut.kinds.diagram.board.items import Item, board_of
from practonaut.services.host.kinds.diagram.model.indexed import REFERENCES
from practonaut.services.host.kinds.diagram.model.predict import ItemChanges
from practonaut.services.host.kinds.diagram.state import BoardState
from practonaut.services.host.state import Delta
from practonaut.v1.board_pb2 import Arrow, Board, BoardDiff, Frame
from practonaut.v1.host_pb2 import Change


def view_change(
    state: BoardState, before: Delta[Item], unseen: Collection[str], *, is_batch: bool
) -> Change:
    """An arrow that only followed its step is left out, but for one action on a task about routes.

    A batch there moves nearly every arrow, and `observe` gives them all.
    """
    shows_rerouted = state.instance.routes_matter and not is_batch
    return Change(
        changed=_diff_view(state, before.items, {} if shows_rerouted else before.items),
        others=_diff_view(state, unseen, {}) if unseen else None,
    )


def board_view(state: BoardState, items: Iterable[Item], *, points: bool) -> Board:
    """Arrows keep their routes only with `points`, or if the task is about routes."""
    board = board_of(items)
    short = state.aliases.short
    palette = state.instance.traits.palette
    item: Any
    for item in (*board.steps, *board.arrows, *board.frames, *board.scenery):
        for field in ("id", *REFERENCES[type(item)]):
            setattr(item, field, short.get(getattr(item, field), ""))
        if not isinstance(item, Frame) and item.groups:
            item.groups[:] = [short[group] for group in item.groups]
    for item in (*board.steps, *board.arrows):
        if stroke := item.stroke:
            item.stroke = next((one.name for one in palette if one.stroke == stroke), stroke)
    for step in board.steps:
        if fill := step.fill:
            step.fill = next((one.name for one in palette if one.fill == fill), fill)
    for arrow in board.arrows:
        if not (points or state.instance.routes_matter):
            del arrow.points[:]
        if arrow.heads == "start":
            _turn_round(arrow)
    return board


def _diff_view(state: BoardState, ids: Iterable[str], before: ItemChanges) -> BoardDiff:
    """How these items stand now. An arrow that differs from `before` only in route is left out."""
    short = state.aliases.short
    put = []
    removed = []
    for id in sorted(ids, key=lambda id: listing_order(short[id])):
        if (item := state.items.get(id)) is None:
            removed.append(short[id])
        elif not _only_rerouted(before.get(id), item):
            put.append(item)
    return BoardDiff(put=board_view(state, put, points=False), removed=removed)


def _turn_round(arrow: Arrow) -> None:
    arrow.source, arrow.target = arrow.target, arrow.source
    arrow.heads = "end"
    backwards = zip(arrow.points[-2::-2], arrow.points[::-2], strict=True)
    arrow.points[:] = [number for point in backwards for number in point]


def _only_rerouted(before: Item | None, after: Item) -> bool:
    if not (isinstance(before, Arrow) and isinstance(after, Arrow)):
        return False
    names = (name for name in Arrow.DESCRIPTOR.fields_by_name if name != "points")
    return all(getattr(before, name) == getattr(after, name) for name in names)


def listing_order(short_id: str) -> tuple[str, int]:
    """By letter and then by number, so that s2 comes before s10."""
    return short_id[0], int(short_id[1:])
