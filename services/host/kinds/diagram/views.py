"""Boards, changes and verdicts as agents see them: short ids, colour names, and nothing hidden."""

from collections.abc import Iterable
from typing import Any

from practonaut.kinds.diagram.board.items import Item, board_of
from practonaut.services.host.kinds.diagram.model.indexed import REFERENCES
from practonaut.services.host.kinds.diagram.model.predict import ItemChanges
from practonaut.services.host.session import Session
from practonaut.v1.board_pb2 import Arrow, Board, BoardDiff
from practonaut.v1.verdict_pb2 import Mistake, Verdict


def change_view(session: Session, ids: Iterable[str], before: ItemChanges) -> BoardDiff:
    """How these items stand now. An arrow that only followed its step is left out."""
    items, short = session.state.items, session.aliases.short
    put, removed = [], []
    for id in sorted(ids, key=lambda id: listing_order(short[id])):
        if (item := items.get(id)) is None:
            removed.append(short[id])
        elif session.origin.routes_matter or not _only_rerouted(before.get(id), item):
            put.append(item)
    return BoardDiff(put=board_view(session, put, points=False), removed=removed)


def verdict_view(session: Session, verdict: Verdict) -> Verdict:
    if session.info.settings.hide_conditions:
        return Verdict(passed=verdict.passed, revision=verdict.revision)
    view = Verdict()
    view.CopyFrom(verdict)
    for error in view.errors:
        error.ids[:] = [session.aliases.short.get(id, id) for id in error.ids]
    if session.origin.world.blind_checks:
        del view.errors[:]
        kinds = {error.condition: error.kind for error in reversed(verdict.errors)}
        view.errors.extend(
            Mistake(kind=kinds.get(one.id, ""), text=one.text, condition=one.id)
            for one in view.conditions
            if not one.met
        )
    return view


def board_view(session: Session, items: Iterable[Item], points: bool) -> Board:
    board, short = board_of(items), session.aliases.short
    item: Any
    for item in (*board.steps, *board.arrows, *board.frames, *board.scenery):
        for name in ("id", *REFERENCES[type(item)]):
            setattr(item, name, short.get(getattr(item, name), ""))
        if groups := getattr(item, "groups", None):
            groups[:] = [short[group] for group in groups]
        for role in ("stroke", "fill"):
            if colour := getattr(item, role, ""):
                palette = session.origin.traits.palette
                setattr(
                    item,
                    role,
                    next((c.name for c in palette if getattr(c, role) == colour), colour),
                )
    for arrow in board.arrows:
        if not (points or session.origin.routes_matter):
            del arrow.points[:]
        if arrow.heads == "start":
            _turn_round(arrow)
    return board


def _turn_round(arrow: Arrow) -> None:
    arrow.source, arrow.target, arrow.heads = arrow.target, arrow.source, "end"
    backwards = zip(arrow.points[-2::-2], arrow.points[::-2], strict=True)
    arrow.points[:] = [number for point in backwards for number in point]


def _only_rerouted(before: Item | None, after: Item) -> bool:
    if not (isinstance(before, Arrow) and isinstance(after, Arrow)):
        return False
    names = (name for name in Arrow.DESCRIPTOR.fields_by_name if name != "points")
    return all(getattr(before, name) == getattr(after, name) for name in names)


def listing_order(short_id: str) -> tuple[str, int]:
    return short_id[0], int(short_id[1:])
