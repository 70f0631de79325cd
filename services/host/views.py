"""Boards, changes and verdicts as agents see them: short ids, colour names, and nothing hidden."""

from collections.abc import Iterable
from typing import Any

from practonaut.board.items import Item, board_of, of_kind
from practonaut.board.labels import comparable
from practonaut.board.rects import Rect
from practonaut.errors import Refusal
from practonaut.services.host.model.indexed import REFERENCES
from practonaut.services.host.model.predict import ItemChanges
from practonaut.services.host.session import Session
from practonaut.v1.board_pb2 import Arrow, Board, BoardDiff, Step
from practonaut.v1.host_pb2 import ObserveRequest
from practonaut.v1.verdict_pb2 import Mistake, Verdict

_PAGE_SIZE = 150
_NEAR = 250


def board_view(session: Session, request: ObserveRequest) -> tuple[Board, int]:
    """The part of the board that was asked for, and how many pages that has."""
    items, short = session.state.items, session.aliases.short
    narrowed = request.ids or request.label or request.near
    chosen = _chosen(session, request) if narrowed else list(items.values())
    ids = {item.id for item in chosen}
    # A bound arrow is listed with its steps. All else is paged.
    paged = [
        item
        for item in chosen
        if not isinstance(item, Arrow) or ids.isdisjoint((item.source, item.target))
    ]
    paged.sort(key=lambda item: _order(short[item.id]))
    pages = max(1, -(-len(paged) // _PAGE_SIZE))
    if request.page > pages:
        raise Refusal("invalid_argument", f"There is no page {request.page}; the last is {pages}.")
    if request.page:
        paged = paged[(request.page - 1) * _PAGE_SIZE : request.page * _PAGE_SIZE]
    shown = {item.id: item for item in paged}
    arrows = [a for a in of_kind(items, Arrow) if a.source in shown or a.target in shown]
    frames = [items[item.frame] for item in paged if isinstance(item, Step) and item.frame]
    shown |= {item.id: item for item in (*arrows, *frames)}
    ordered = sorted(shown.values(), key=lambda item: _order(short[item.id]))
    return _shown(session, ordered, request.points), pages if request.page else 1


def change_view(session: Session, ids: Iterable[str], before: ItemChanges) -> BoardDiff:
    """How these items stand now. An arrow that only followed its step is left out."""
    items, short = session.state.items, session.aliases.short
    put, removed = [], []
    for id in sorted(ids, key=lambda id: _order(short[id])):
        if (item := items.get(id)) is None:
            removed.append(short[id])
        elif session.origin.routes_matter or not _only_rerouted(before.get(id), item):
            put.append(item)
    return BoardDiff(put=_shown(session, put, points=False), removed=removed)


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


def _chosen(session: Session, request: ObserveRequest) -> list[Item]:
    names, items = session.names, session.state.items
    chosen = {item.id: item for item in (names.find(id, *REFERENCES) for id in request.ids)}
    if wanted := comparable(request.label).casefold():
        for item in items.values():
            if isinstance(item, Step | Arrow) and wanted in comparable(item.label).casefold():
                chosen[item.id] = item
    if request.near:
        centre = names.find(request.near, Step)
        ends = [(arrow.source, arrow.target) for arrow in of_kind(items, Arrow)]
        neighbours = {id for pair in ends if centre.id in pair for id in pair}
        around = Rect.of(centre)
        for item in items.values():
            if item.id in neighbours or around.touches(Rect.of(item), _NEAR):
                chosen[item.id] = item
    return list(chosen.values())


def _shown(session: Session, items: Iterable[Item], points: bool) -> Board:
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


def _order(short_id: str) -> tuple[str, int]:
    return short_id[0], int(short_id[1:])
