"""A board as the app paints it. Only what differs from the start is worked out anew."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import merge
from itertools import chain

from practonaut.kinds.diagram.board.box_index import BoxIndex
from practonaut.kinds.diagram.board.colours import BLACK, WHITE, Rgba, laid_over, parsed
from practonaut.kinds.diagram.board.graph import UNDRAWN, Edge, Looks
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.polylines import Point, box_around, corners
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.rendering.painter import LAYER, Drawn, Label, Painter
from practonaut.v1.board_pb2 import Step

# A line so close to an outline may merge with it.
_BESIDE = 5


class Rendering:
    """Draws each item when it is first asked for. `start` is the rendering of the start board."""

    def __init__(
        self,
        painter: Painter,
        items: Items,
        looks: Mapping[str, Looks],
        start: "Rendering | None" = None,
    ) -> None:
        self.items = items
        self.canvas = laid_over(paint(str(looks.get(UNDRAWN, {}).get("canvas", "#ffffff"))), WHITE)
        self._painter = painter
        self._looks = looks
        self._start = start
        self._drawn: dict[str, Drawn] = {}

    def drawn(self, id: str) -> Drawn:
        if id not in self._drawn:
            self._drawn[id] = self._painter.draw(self.items[id], self._looks.get(id, {}))
        return self._drawn[id]

    def route(self, edge: Edge) -> Sequence[Point]:
        """From its source to its target."""
        line = self.drawn(edge.id).line
        return line[::-1] if self._runs_backwards(edge) else line

    def head_sizes(self, edge: Edge) -> tuple[float, float]:
        """At its source and at its target."""
        sizes = self.drawn(edge.id).head_sizes
        return sizes[::-1] if self._runs_backwards(edge) else sizes

    @cached_property
    def alike(self) -> set[str]:
        """The items that are as they were at the start, apart from their place in the stack."""
        start = self._start
        return {id for id in start.items if self._is_as_in(start, id)} if start else set()

    @cached_property
    def unchanged(self) -> set[str]:
        """The items that are as they were at the start, and in the same order among themselves."""
        start = self._start
        if start is None or start.canvas != self.canvas:
            return set()
        bottom_first = [id for id in start._bottom_first if id in self.alike]
        return set(_longest_rising(bottom_first, self._stated_layer))

    @cached_property
    def changed(self) -> list[str]:
        return [id for id in self.items if id not in self.unchanged]

    @cached_property
    def affected(self) -> set[str]:
        """The changed items, and those at which a step, a fill or a label has come or gone."""
        found = set(self.changed)
        if self._start and self.unchanged:
            gone = (id for id in self._start.items if id not in self.unchanged)
            for box in {*self._covers(self.changed), *self._start._covers(gone)}:
                found.update(self._start.everything.touching(box.grown(_BESIDE)))
        return found

    @cached_property
    def everything(self) -> "Stack":
        return Stack(self, self._box, self._start.everything if self._start else None)

    @cached_property
    def fills(self) -> "Stack":
        return Stack(self, self._fill_box, self._start.fills if self._start else None)

    @cached_property
    def labels(self) -> "Stack":
        return Stack(self, self._label_box, self._start.labels if self._start else None)

    @cached_property
    def _bottom_first(self) -> list[str]:
        return sorted(self.items, key=self._stated_layer)

    def _runs_backwards(self, edge: Edge) -> bool:
        return getattr(self.items[edge.id], "heads", "") == "start"

    def _stated_layer(self, id: str) -> float:
        layer = self._looks.get(id, {}).get(LAYER)
        return layer if isinstance(layer, int | float) else self.drawn(id).layer

    def _is_as_in(self, start: "Rendering", id: str) -> bool:
        if self.items.get(id) != start.items[id]:
            return False
        now = self._looks.get(id, {})
        before = start._looks.get(id, {})
        return now == before or {**now, LAYER: None} == {**before, LAYER: None}

    def _covers(self, ids: Iterable[str]) -> Iterator[Rect]:
        for id in ids:
            yield from filter(None, (self._fill_box(id), self._label_box(id)))
            if isinstance(self.items[id], Step):
                yield box_around(self.drawn(id).line)

    def _box(self, id: str) -> Rect:
        line = box_around(self.drawn(id).line)
        label = self._label_box(id)
        return Rect.around((line, label)) if label else line

    def _fill_box(self, id: str) -> Rect | None:
        drawn = self.drawn(id)
        return box_around(drawn.line) if drawn.is_image or paint(drawn.fill).alpha else None

    def _label_box(self, id: str) -> Rect | None:
        label = self.drawn(id).label
        return box_of(label) if label else None


class Stack:
    """Finds by place the items of a rendering that have a box of some kind."""

    def __init__(
        self, rendering: Rendering, box_for: Callable[[str], Rect | None], start: "Stack | None"
    ) -> None:
        self._rendering = rendering
        self._start = start
        top_first = sorted(rendering.changed, key=self._depth)
        self._index = BoxIndex((box, id) for id in top_first if (box := box_for(id)))

    def touching(self, box: Rect) -> Iterator[str]:
        older = self._start.touching(box) if self._start else ()
        return chain(self._index.touching(box), self._still_there(older))

    def is_too_deep_at(self, box: Rect) -> bool:
        """Whether `touching` may miss some items there."""
        is_in_old_pile = self._start is not None and self._start.is_too_deep_at(box)
        return is_in_old_pile or self._index.may_miss_some_at(box)

    def top_first(self, box: Rect) -> Iterable[str]:
        own = self._index.touching_in_order(box)
        if self._start is None:
            return own
        return merge(own, self._still_there(self._start.top_first(box)), key=self._depth)

    def _still_there(self, ids: Iterable[str]) -> Iterator[str]:
        return (id for id in ids if id in self._rendering.unchanged)

    def _depth(self, id: str) -> float:
        return -self._rendering.drawn(id).layer


def paint(css: str, opacity: float = 1) -> Rgba:
    """A canvas stays at its first colour, black, when it is given one that it does not know."""
    colour = parsed(css) or BLACK
    return colour if opacity == 1 else colour._replace(alpha=colour.alpha * opacity)


def box_of(label: Label) -> Rect:
    return box_around(corners("", label.rect, label.angle)) if label.angle else label.rect


def _longest_rising(ids: list[str], value_of: Callable[[str], float]) -> Iterable[str]:
    """The most of them whose values rise, in the order given."""
    values = [value_of(id) for id in ids]
    if values == sorted(values):
        return ids
    # For each length, the run of that length that ends lowest.
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for at, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        previous[at] = ends[length - 1] if length else None
        ends[length : length + 1] = [at]
    run = []
    last: int | None = ends[-1]
    while last is not None:
        run.append(ids[last])
        last = previous[last]
    return run
