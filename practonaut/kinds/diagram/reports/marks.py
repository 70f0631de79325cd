"""What a page draws over the pictures of a board, in the board's own coordinates."""

from collections import Counter
from collections.abc import Iterable, Iterator

from practonaut.kinds.diagram.board.items import Item, Items, altered
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.polylines import box_around, corners, points_of
from practonaut.kinds.diagram.board.rects import Rect, on_outline
from practonaut.kinds.diagram.reports.names import label_of
from practonaut.report.pages.errors import Error
from practonaut.report.pages.pictures import Mark, MarkStyle
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.goal_pb2 import Goal

# Between an item and the outline around it.
_GAP = 7


def on_start(errors: Iterable[Error], start: Items, final: Items) -> list[Mark]:
    """What the run removed or changed, and should not have."""
    return [
        _mark("wrong", start[id], error.number)
        for error in errors
        for id in _at_fault(error, start)
        if error.since and error.aspect and start[id] != final.get(id)
    ]


def on_final(
    errors: Iterable[Error], start: Items, final: Items, target: Items, goal: Goal
) -> list[Mark]:
    never_added = _never_added(start, final, target)
    marks: list[Mark] = []
    for error in errors:
        if error.ids:
            marks += _marks_of(error, start, final)
        elif (item := _asked_for(error, goal, never_added)) is not None:
            never_added.remove(item)
            marks.append(_mark("missing", item, error.number))
    return marks


def on_target(start: Items, target: Items) -> list[Mark]:
    """An arrow that only follows its step is not marked. What was removed leaves an outline."""
    changed = (
        item for id, item in target.items() if _without_route(item) != _without_route(start.get(id))
    )
    removed = (item for id, item in start.items() if id not in target)
    return [
        *(_mark("wanted", item) for item in changed),
        *(_mark("removed", item) for item in removed),
    ]


def _marks_of(error: Error, start: Items, final: Items) -> Iterator[Mark]:
    items = {**start, **final}
    at_fault = [items[id] for id in _at_fault(error, items)]
    if error.kind == "missing_arrow" and len(at_fault) == 2:
        source, target = at_fault
        tips = (
            on_outline(source, Rect.of(target).centre),
            on_outline(target, Rect.of(source).centre),
        )
        yield Mark("missing", tips, is_line=True, error_number=error.number)
        return
    for item in at_fault:
        yield _mark("wrong" if item.id in final else "missing", item, error.number)
        if error.aspect == "place" and item.id in start and item.id in final:
            yield _mark("missing", start[item.id], error.number)


def _at_fault(error: Error, items: Items) -> list[str]:
    """An error about an arrow also names the steps at its ends, which are not at fault."""
    named = {id: items[id] for id in error.ids if id in items}
    arrows = [item for item in named.values() if isinstance(item, Arrow)]
    ends = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    return [id for id in named if id not in ends]


def _never_added(start: Items, final: Items, target: Items) -> list[Item]:
    """The reference's new steps and frames, except those whose label the run added too."""

    def added(items: Items) -> list[Item]:
        return [one for id, one in items.items() if id not in start and not isinstance(one, Arrow)]

    spare = Counter(map(_label_and_shape, added(final)))
    lacking = []
    for item in added(target):
        spare[_label_and_shape(item)] -= 1
        if spare[_label_and_shape(item)] < 0:
            lacking.append(item)
    return lacking


def _label_and_shape(item: Item) -> tuple[str, str]:
    return comparable(label_of(item)), item.shape if isinstance(item, Step) else ""


def _asked_for(error: Error, goal: Goal, candidates: list[Item]) -> Item | None:
    """The reference's item for the new step or frame that an error says is missing."""
    for condition in goal.conditions:
        is_new = condition.HasField("exists") or condition.HasField("frame_named")
        if condition.id == error.condition and is_new:
            label = comparable(condition.exists.label or condition.frame_named.name)
            return next((one for one in candidates if comparable(label_of(one)) == label), None)
    return None


def _without_route(item: Item | None) -> Item | None:
    if isinstance(item, Arrow):
        return altered(item, points=())
    return item


def _mark(style: MarkStyle, item: Item, number: int | None = None) -> Mark:
    if isinstance(item, Arrow) and len(item.points) >= 4:
        points = tuple(points_of(item))
        return Mark(
            style,
            points[::-1] if item.heads == "start" else points,
            is_line=True,
            error_number=number,
        )
    box = box_around(corners("rectangle", Rect.of(item).grown(_GAP), getattr(item, "angle", 0)))
    return Mark(style, tuple(corners("rectangle", box)), is_line=False, error_number=number)
