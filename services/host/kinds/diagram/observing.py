"""What `observe` gives: the task, and the part of the board that was asked for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.board.items import Item, of_kind
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.host.kinds.diagram.model.indexed import REFERENCES
from practonaut.services.host.kinds.diagram.paging import Page, pages_of
from practonaut.services.host.kinds.diagram.state import BoardState
from practonaut.services.host.kinds.diagram.views import board_view, listing_order
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.host_pb2 import Observation, ObserveRequest
from practonaut.v1.verdict_pb2 import Finding

# How far around a step `near` looks.
_NEAR_PIXELS = 250


class View(NamedTuple):
    observation: Observation
    # It shows all of the board, and not one page or a selection.
    is_complete: bool


def observe(
    state: BoardState, request: ObserveRequest, conditions: Sequence[Finding], *, with_content: bool
) -> View:
    world = state.instance.world
    is_narrowed = bool(request.ids or request.label or request.near)
    chosen: Sequence[Item] = []
    if with_content:
        chosen = _chosen(state, request) if is_narrowed else list(state.items.values())
    bundles = _bundles(state, chosen)
    if request.page:
        points = request.points or state.instance.routes_matter
        pages = pages_of(world.prompt, conditions, bundles, points=points)
    else:
        items = {item.id: item for bundle in bundles for item in bundle}
        pages = [Page(world.prompt, list(conditions), items)]
    if request.page > len(pages):
        message = f"There is no page {request.page}; the last is {len(pages)}."
        raise Refusal("invalid_argument", message)
    page = pages[max(request.page, 1) - 1]
    observation = Observation(prompt=page.prompt, conditions=page.conditions, pages=len(pages))
    if with_content:
        listed = _in_order(state, list(page.items.values()))
        observation.board.CopyFrom(board_view(state, listed, points=request.points))
    return View(observation, is_complete=with_content and len(pages) == 1 and not is_narrowed)


def _bundles(state: BoardState, chosen: Sequence[Item]) -> Iterator[list[Item]]:
    """Each item with its frame and its arrows, so that a page can be read by itself."""
    items = state.items
    ids = {item.id for item in chosen}
    arrows_at: dict[str, list[Item]] = defaultdict(list)
    for arrow in of_kind(items, Arrow):
        for end in ids.intersection((arrow.source, arrow.target)):
            arrows_at[end].append(arrow)
    for item in _in_order(state, chosen):
        if isinstance(item, Arrow) and not ids.isdisjoint((item.source, item.target)):
            continue
        frames = [items[item.frame]] if isinstance(item, Step) and item.frame else []
        yield [item, *frames, *_in_order(state, arrows_at[item.id])]


def _in_order(state: BoardState, items: Sequence[Item]) -> list[Item]:
    short = state.aliases.short
    return sorted(items, key=lambda item: listing_order(short[item.id]))


def _chosen(state: BoardState, request: ObserveRequest) -> list[Item]:
    names = state.names
    items = state.items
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
            if item.id in neighbours or around.touches(Rect.of(item), _NEAR_PIXELS):
                chosen[item.id] = item
    return list(chosen.values())
