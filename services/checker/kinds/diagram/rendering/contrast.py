"""How well an ink shows at some points of a rendering, with all that lies under and over it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from practonaut.kinds.diagram.board.colours import BLACK, WHITE, Rgba, contrast, laid_over
from practonaut.kinds.diagram.board.polylines import Point, box_around, encloses, turned
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering, Stack, paint
from practonaut.services.checker.kinds.diagram.rendering.painter import Drawn, Label

# Where more than so many things lie near a mark, each point is looked up by itself.
_CROWD = 16
_OPAQUE = 0.98
# The contrast of a dark ground with black.
_DARK = 4
# The share of the font's size that a line leaves blank above and below most of its letters.
_BLANK_MARGIN = 0.25


class Mark(NamedTuple):
    """Something that an item paints: its line, its fill, a head or its letters."""

    owner: str
    points: Sequence[Point]
    layer: float
    # Without a colour, it counts as showing on any ground, unless it is faded or covered.
    colour: str | None
    opacity: float
    # Only letters lie on their owner's fill.
    is_text: bool = False


def contrasts(mark: Mark, rendering: Rendering, is_exempt: Callable[[str], bool]) -> list[float]:
    """For each point, the contrast ratio of the rendering with the mark to the rendering without.

    Where the fill of an excused item lies over or under the mark, the mark counts as showing.
    """
    own = rendering.drawn(mark.owner)
    if (near := _near(mark, rendering.fills)) is not None:
        near.sort(key=lambda id: -rendering.drawn(id).layer)
    ratios = []
    known: dict[tuple[str, ...], float] = {}
    for point in mark.points:
        is_in_hole = own.hole and not mark.is_text and own.hole.has(point)
        if is_in_hole or (own.clip and not own.clip.has(point)):
            ratios.append(1.0)
            continue
        ids = _at(point, rendering.fills) if near is None else near
        fills = tuple(_fills_at(point, ids, mark, rendering))
        if fills not in known:
            blamed = [rendering.drawn(id) for id in fills if not is_exempt(id)]
            judged = mark if len(blamed) == len(fills) else mark._replace(colour=None)
            known[fills] = _contrast(judged, blamed, rendering.canvas)
        ratios.append(known[fills])
    return ratios


def labels_over(mark: Mark, rendering: Rendering) -> list[Iterable[str]]:
    """For each point, the other items whose labels are written there too."""
    near = _near(mark, rendering.labels)

    def written_at(point: Point) -> Iterable[str]:
        for id in _at(point, rendering.labels) if near is None else near:
            label = rendering.drawn(id).label
            if id != mark.owner and label and _is_written_at(label, point):
                yield id

    return [written_at(point) for point in mark.points] if near != [mark.owner] else []


def _near(mark: Mark, stack: Stack) -> list[str] | None:
    """None in a crowd."""
    ids = list(islice(stack.touching(box_around(mark.points)), _CROWD + 1))
    return ids if len(ids) <= _CROWD else None


def _at(point: Point, stack: Stack) -> Iterable[str]:
    return stack.top_first(Rect(*point, *point))


def _fills_at(point: Point, ids: Iterable[str], mark: Mark, rendering: Rendering) -> Iterable[str]:
    """From the top down to the first that nothing shows through."""
    for id in ids:
        drawn = rendering.drawn(id)
        is_clipped = drawn.clip and not drawn.clip.has(point)
        if (mark.is_text or id != mark.owner) and not is_clipped and encloses(drawn.line, point):
            yield id
            if _fill(drawn).alpha >= _OPAQUE:
                return


def _contrast(mark: Mark, top_first: list[Drawn], canvas: Rgba) -> float:
    under = [drawn for drawn in top_first if drawn.layer <= mark.layer]
    if mark.colour is None or any(drawn.is_image for drawn in under):
        is_clear = mark.colour is not None and not paint(mark.colour).alpha
        ground = WHITE
        ink = BLACK._replace(alpha=0 if is_clear else mark.opacity)
    else:
        ground = canvas
        ink = paint(mark.colour, mark.opacity)
        for drawn in reversed(under):
            ground = laid_over(_fill(drawn), ground)
    marked = laid_over(ink, ground)
    for drawn in reversed(top_first[: len(top_first) - len(under)]):
        marked = laid_over(_fill(drawn), marked)
        ground = laid_over(_fill(drawn), ground)
    ratio = contrast(marked, ground)
    # The ratio flatters two dark colours: letters need three times as much there.
    is_dark = mark.is_text and contrast(ground, BLACK) < _DARK
    return 1 + (ratio - 1) / 3 if is_dark else ratio


def _fill(drawn: Drawn) -> Rgba:
    if drawn.is_image:
        return WHITE._replace(alpha=drawn.opacity)
    return paint(drawn.fill, drawn.opacity * drawn.density)


def _is_written_at(label: Label, point: Point) -> bool:
    [unturned] = turned([point], label.rect.centre, -label.angle)
    margin = _BLANK_MARGIN * label.font_size
    letters = label.rect._replace(top=label.rect.top + margin, bottom=label.rect.bottom - margin)
    return letters.has(unturned) and paint(label.ink, label.opacity).alpha > 0
