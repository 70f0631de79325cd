"""What `observe` gives: the task, and the part of the board that was asked for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.board.items import Item, of_kind
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.host import budgets
from practonaut.services.host.kinds.diagram.model.indexed import REFERENCES
from practonaut.services.host.kinds.diagram.paging import Page, pages_of
from practonaut.services.host.kinds.diagram.views import board_view, listing_order
from practonaut.services.host.session import Session
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.host_pb2 import PIXELS, Observation, ObserveRequest

_NEAR = 250


def observe(session: Session, request: ObserveRequest, *, is_agent: bool) -> Observation:
    info = session.info
    world = session.origin.world
    has_board = not (is_agent and info.settings.interface == PIXELS)
    conditions = [] if is_agent and info.settings.hide_conditions else session.origin.conditions
    is_narrowed = bool(request.ids or request.label or request.near)
    chosen: Sequence[Item] = []
    if has_board:
        chosen = _chosen(session, request) if is_narrowed else list(session.state.items.values())
    bundles = _bundles(session, chosen)
    if request.page:
        points = request.points or session.origin.routes_matter
        pages = pages_of(world.prompt, conditions, bundles, points=points)
    else:
        items = {item.id: item for bundle in bundles for item in bundle}
        pages = [Page(world.prompt, list(conditions), items)]
    if request.page > len(pages):
        message = f"There is no page {request.page}; the last is {len(pages)}."
        raise Refusal("invalid_argument", message)
    page = pages[max(request.page, 1) - 1]
    observation = Observation(
        task=world.task,
        prompt=page.prompt,
        conditions=page.conditions,
        revision=info.revision,
        mode=info.settings.mode,
        budget=budgets.left(info),
        pages=len(pages),
        ended=info.ended,
    )
    if has_board:
        listed = _in_order(session, list(page.items.values()))
        observation.board.CopyFrom(board_view(session, listed, request.points))
    if is_agent and has_board and len(pages) == 1 and not is_narrowed:
        session.unseen.clear()
    return observation


def _bundles(session: Session, chosen: Sequence[Item]) -> Iterator[list[Item]]:
    """Each item with its frame and its arrows, so that a page can be read by itself."""
    items = session.state.items
    ids = {item.id for item in chosen}
    arrows_at: dict[str, list[Item]] = defaultdict(list)
    for arrow in of_kind(items, Arrow):
        for end in ids.intersection((arrow.source, arrow.target)):
            arrows_at[end].append(arrow)
    for item in _in_order(session, chosen):
        if isinstance(item, Arrow) and not ids.isdisjoint((item.source, item.target)):
            continue
        frames = [items[item.frame]] if isinstance(item, Step) and item.frame else []
        yield [item, *frames, *_in_order(session, arrows_at[item.id])]


def _in_order(session: Session, items: Sequence[Item]) -> list[Item]:
    short = session.aliases.short
    return sorted(items, key=lambda item: listing_order(short[item.id]))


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
