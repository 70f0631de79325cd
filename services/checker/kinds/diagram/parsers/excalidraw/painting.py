"""What Excalidraw paints for an item."""

import math
from typing import NamedTuple, cast

from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.polylines import (
    Point,
    box_around,
    corners,
    middle_of,
    spline,
    turned,
)
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.parsers.excalidraw import lettering
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.elements import (
    ENDS,
    INK,
    WITH_POINTS,
    Element,
    angle_of,
    fill_of,
    is_rounded,
    opacity_of,
    rect_of,
    stroke_of,
)
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.fields import PAINTING
from practonaut.services.checker.kinds.diagram.parsers.numbers import bounded
from practonaut.services.checker.kinds.diagram.rendering.painter import (
    LAYER,
    RECOLOURED,
    TOP,
    Drawn,
    Label,
)
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

EMBEDS = ("embeddable", "iframe")

_FRAME_INK = "#bbbbbb"
_DENSITY = {"solid": 1, "cross-hatch": 0.25, "zigzag": 0.25}
_HACHURE_DENSITY = 0.125
_LINE_DENSITY = {"dashed": 0.75, "dotted": 0.5}
# A line whose ends are so close is a loop, and is filled.
_LOOP_GAP = 8
# A label is painted straight after its container.
_LABEL_LAYER = 0.5
_WIDEST_ARROW_LABEL = 220
# A label's box clears its arrow's line. Up to this margin around the letters, that is meant.
_LABEL_MARGIN = 40
_HEAD_SHARE = 0.5
_USUAL_WIDTH = 2


class Painting(NamedTuple):
    """What a document says about an item's rendering. Actions may have changed the item since."""

    item: Item | None = None
    opacity: float = 1
    density: float = 1
    line_density: float = 1
    is_curved: bool = False
    is_elbowed: bool = False
    has_open_heads: bool = True
    has_pointing_heads: bool = True
    # The most that a head shows of the length of the stretch that it sits on.
    head_share: float = _HEAD_SHARE
    # Of an arrow or scenery.
    angle: float = 0
    clip: Rect | None = None
    # Of scenery, whose points and colours are not on the board.
    line: tuple[Point, ...] = ()
    ink: str = INK
    fill: str = "transparent"
    # Of its label.
    letters: lettering.Lettering | None = None
    label_box: Rect | None = None
    label_ink: str = INK
    label_opacity: float = 1
    label_angle: float = 0
    breaks_a_word: bool = False
    # Setting a stroke colours the label too, even if the colour is "transparent".
    is_recoloured: bool = False


def painting_of(
    item: Item, element: Element, label: Element | None, frame: Element | None
) -> Painting:
    kind = element["type"]
    painting = Painting(
        item,
        opacity=_alpha(element, frame),
        density=_DENSITY.get(str(element.get("fillStyle") or "solid"), _HACHURE_DENSITY),
        line_density=_LINE_DENSITY.get(str(element.get("strokeStyle")), 1),
        is_curved=kind in ("arrow", "line") and is_rounded(element) and not element.get("elbowed"),
        is_elbowed=bool(element.get("elbowed")),
        has_open_heads=all(element.get(f"{end}Arrowhead") in (None, "arrow") for end in ENDS),
        has_pointing_heads=not _has_head(element, "circle", "dot", "diamond"),
        head_share=_head_share(element),
        angle=angle_of(element),
        clip=_clip(element, rect_of(frame)) if frame else None,
    )
    if isinstance(item, Scenery):
        points = element["points"] if kind in WITH_POINTS else ()
        line = tuple((element["x"] + x, element["y"] + y) for x, y, *_ in points)
        painting = painting._replace(line=line, ink=stroke_of(element), fill=fill_of(element))
    if label is None:
        return painting
    return painting._replace(
        letters=lettering.lettering_of(label),
        label_box=Rect(*map(bounded, rect_of(label))),
        label_ink=stroke_of(label),
        label_opacity=_alpha(label, frame),
        label_angle=angle_of(label),
        breaks_a_word=lettering.breaks_a_word(label, element),
    )


def _has_head(element: Element, *names: str) -> bool:
    """Filled or as an outline."""
    return any(str(element.get(f"{end}Arrowhead")).startswith(names) for end in ENDS)


def _head_share(element: Element) -> float:
    """The app draws a diamond half as long as other heads, and a wide line swallows a head."""
    share = _HEAD_SHARE / 2 if _has_head(element, "diamond") else _HEAD_SHARE
    width = element.get("strokeWidth")
    if isinstance(width, int | float) and width > _USUAL_WIDTH:
        return share * _USUAL_WIDTH / bounded(width)
    return share


def draw(item: Item, looks: Looks) -> Drawn:
    painting = cast(Painting, looks.get(PAINTING, Painting()))
    layer = cast(float, looks.get(LAYER, TOP))
    if RECOLOURED in looks:
        painting = painting._replace(is_recoloured=True)
    match item:
        case Step():
            return _step(item, painting, layer)
        case Arrow():
            return _arrow(item, painting, layer)
        case Scenery():
            return _scenery(item, painting, layer)
        case Frame():
            return Drawn(corners("", Rect.of(item)), True, layer, _FRAME_INK)


def _step(step: Step, painting: Painting, layer: float) -> Drawn:
    rect = Rect.of(step)
    label = None
    if step.label.strip():
        label = _label(step, painting, layer, rect.centre, rect.width)
    return Drawn(
        corners(step.shape, rect, step.angle),
        True,
        layer,
        ink="transparent" if step.shape in ("text", "image") else step.stroke or INK,
        fill=step.fill or "transparent",
        opacity=painting.opacity,
        density=painting.density,
        binds_inside=bool(step.fill) and painting.density == 1,
        is_image=step.shape == "image",
        label=label,
        clip=painting.clip if step == painting.item else None,
    )


def _arrow(arrow: Arrow, painting: Painting, layer: float) -> Drawn:
    points = list(zip(arrow.points[0::2], arrow.points[1::2], strict=True))
    line = _route(points, painting)
    label = hole = None
    if arrow.label or painting.label_box:
        # On the middle point, or halfway between the two middle ones.
        pieces = (len(line) - 1) // (len(points) - 1)
        first = (len(points) - 1) // 2
        last = len(points) // 2
        middle = middle_of(line[first * pieces : last * pieces + 1])
        if arrow.label.strip():
            label = _label(arrow, painting, layer, middle, _WIDEST_ARROW_LABEL)
        hole = _hole(painting, middle) if arrow == painting.item else None
    return Drawn(
        line,
        False,
        layer,
        ink=arrow.stroke or INK,
        opacity=painting.opacity,
        line_density=painting.line_density,
        is_plain=painting.has_open_heads
        and painting.line_density == 1
        and painting.head_share == _HEAD_SHARE,
        has_pointing_heads=painting.has_pointing_heads,
        label=label,
        clip=painting.clip if arrow == painting.item else None,
        hole=hole,
        is_routed_by_app=painting.is_elbowed,
        head_sizes=(
            math.dist(*points[:2]) * painting.head_share,
            math.dist(*points[-2:]) * painting.head_share,
        ),
    )


def _scenery(scenery: Scenery, painting: Painting, layer: float) -> Drawn:
    if painting.line:
        line = _route(list(painting.line), painting)
        is_closed = len(line) > 2 and math.dist(line[0], line[-1]) <= _LOOP_GAP
    else:
        line = corners("", Rect.of(scenery), painting.angle)
        is_closed = True
    return Drawn(
        line,
        is_closed,
        layer,
        ink=painting.ink,
        fill=painting.fill if is_closed else "transparent",
        opacity=painting.opacity,
        density=painting.density,
        is_image=scenery.kind in EMBEDS,
        clip=painting.clip,
    )


def _route(points: list[Point], painting: Painting) -> list[Point]:
    line = spline(points) if painting.is_curved else points
    return turned(line, box_around(line).centre, painting.angle) if painting.angle else line


def _label(
    item: Step | Arrow, painting: Painting, layer: float, middle: Point, room: float
) -> Label:
    """As the document has it, or else as the actions since then have left it."""
    read = cast(Step | Arrow | None, painting.item)
    letters = painting.letters
    box = painting.label_box
    # A new label takes its container's colour, unless that has no outline.
    has_no_outline = item.stroke == "transparent" and not painting.is_recoloured
    ink = INK if has_no_outline else item.stroke or INK
    if read and letters:
        ink = painting.label_ink if item.stroke == read.stroke else item.stroke or INK
    size = letters.font_size if letters else lettering.FONT_SIZE
    if read and letters and box and _fits_alike(read, item):
        anchor = box.centre if isinstance(item, Arrow) else Rect.of(read).centre
        # The app turns a text around the centre of its box, which may be wider than its letters.
        [(x, y)] = turned([letters.rect.centre], box.centre, painting.label_angle)
        centre = x + middle[0] - anchor[0], y + middle[1] - anchor[1]
        rect = _centred(centre, letters.rect.width, letters.rect.height)
        uncut = letters.uncut
        breaks_a_word = painting.breaks_a_word
        widths = letters.widths
    else:
        width, height = lettering.estimated_size(item.label, size, room)
        block = _centred(
            middle, width, min(height, item.height) if isinstance(item, Step) else height
        )
        rect = lettering.without_blank_lines(block, item.label.split("\n"))
        uncut = 1
        breaks_a_word = False
        widths = None
    return Label(
        rect,
        ink,
        size,
        layer + _LABEL_LAYER,
        angle=painting.label_angle if letters else getattr(item, "angle", 0),
        opacity=painting.label_opacity,
        reach=0 if isinstance(item, Step) else math.inf,
        uncut=uncut,
        breaks_a_word=breaks_a_word,
        widths=widths,
    )


def _fits_alike(read: Step | Arrow, item: Step | Arrow) -> bool:
    return all(
        getattr(read, name, 0) == getattr(item, name, 0) for name in ("label", "width", "height")
    )


def _hole(painting: Painting, middle: Point) -> Rect | None:
    if not (painting.letters and painting.label_box):
        return None
    box = painting.label_box
    letters = painting.letters.rect
    is_blank = not cast(Arrow, painting.item).label.strip()
    margin = max(box.width - 2 * letters.width, box.height - letters.height)
    return _centred(middle, box.width, box.height) if is_blank or margin > _LABEL_MARGIN else None


def _centred(centre: Point, width: float, height: float) -> Rect:
    return Rect.at(centre[0] - width / 2, centre[1] - height / 2, width, height)


def _alpha(element: Element, frame: Element | None) -> float:
    """A canvas ignores an opacity that is out of range."""
    alpha = opacity_of(element) / 100 * (opacity_of(frame) / 100 if frame else 1)
    return alpha if 0 <= alpha <= 1 else 1


def _clip(element: Element, frame: Rect) -> Rect | None:
    """A frame clips a member that crosses its edge. One wholly outside only if it is in a group."""
    box = box_around(corners("", rect_of(element), angle_of(element)))
    return frame if not frame.holds(box) and (frame.meets(box) or element.get("groupIds")) else None
