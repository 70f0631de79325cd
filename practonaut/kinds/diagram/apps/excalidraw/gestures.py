"""Each action by mouse and keys, as a person does it.

`item` is what the action is on, and `like` how that should come out, or what it should create.
"""

import cmath
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import shapely

from practonaut.kinds.diagram.apps.excalidraw.selecting import (
    drawing_in,
    select,
    select_with_groups,
)
from practonaut.kinds.diagram.apps.excalidraw.style_panel import set_colour, set_heads
from practonaut.kinds.diagram.apps.hands import CLOSE_ZOOM, Hands, Viewport, cannot, nearest_in
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import altered, of_kind
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Step

VIEWPORT = Viewport(clear=Rect(230, 100, 1250, 640), least_zoom=0.1)

_TOOLS = {"rectangle": "r", "ellipse": "o", "diamond": "d"}
# In pixels of the screen.
_HANDLE_OFFSET = 6
_SHORTEST_ARROW = 12
# In pixels of the board.
_CLOSE_ENOUGH = 0.5
_ROOM_FOR_ENDS = 60


def add_step(hands: Hands, item: None, like: Step, **_: Any) -> Step:
    step = _write_text(hands, like) if like.shape == "text" else _draw_shape(hands, like)
    # What is new gets the colours that were picked last.
    _paint(hands, step, like)
    if like.label and like.shape != "text":
        _write_label(hands, like.label)
    _move(hands, step.id, like)
    return step


def rename_step(hands: Hands, item: Step | Arrow, like: Step | Arrow, **_: Any) -> None:
    select(hands, item.id)
    if not item.label and item.stroke != "transparent":
        # A new label gets the colour that was picked last.
        set_colour(hands, "stroke", item.stroke)
    _write_label(hands, like.label)


def move_step(hands: Hands, item: Step, like: Step, **_: Any) -> None:
    _move(hands, item.id, like)


def resize_step(hands: Hands, item: Step, like: Step, **_: Any) -> None:
    select(hands, item.id)
    hands.come_close()
    corner = _corner(item, item, 0)
    hands.show(corner, _corner(item, like, 0))
    beside = _HANDLE_OFFSET / hands.zoom
    # Shift frees a picture's proportions, and fixes those of a shape.
    held = ["Shift"] if item.shape == "image" else []
    hands.drag(_corner(item, item, beside), _corner(item, like, beside), modifiers=held)
    _move(hands, item.id, like)


def set_style(hands: Hands, item: Step | Arrow, like: Any, **_: Any) -> Step | None:
    select(hands, item.id)
    if isinstance(item, Step) and item.shape != like.shape:
        return _redraw(hands, item, like)
    _paint(hands, item, like)
    return None


def delete(hands: Hands, item: Step | Arrow | Frame, like: None, **_: Any) -> None:
    select(hands, item.id)
    hands.press("Delete")


def connect(hands: Hands, item: None, like: Arrow, **_: Any) -> Arrow:
    with _reachable(hands, like.source, like.target):
        start = _end_on(hands, like.source, _tip(like, "start"))
        end = _end_on(hands, like.target, _tip(like, "end"), away_from=start)
        hands.press("a")
        if hands.fits(start, end, hands.zoom):
            hands.drag(start, end)
        else:
            # Between two clicks the view can scroll.
            hands.click(start)
            hands.click(end)
            hands.press("Enter")
        arrow: Arrow = _just_drawn(hands)
        _paint(hands, arrow, like)
        if like.label:
            _write_label(hands, like.label)
    return arrow


def reconnect_end(hands: Hands, item: Arrow, like: Arrow, end: str, **_: Any) -> None:
    other_end = "end" if end == "start" else "start"
    kept = _bound_at(_now(hands, item.id), other_end)
    _drag_end(hands, item, like, end)
    # The app also binds the other end afresh, to whatever lies on top there.
    if kept and _bound_at(_now(hands, item.id), other_end) != kept:
        _drag_end(hands, item, like, other_end)


def add_frame(hands: Hands, item: None, like: Frame, **_: Any) -> Frame:
    box = Rect.of(like)
    hands.press("f")
    hands.drag((box.left, box.top), (box.right, box.bottom))
    frame: Frame = _just_drawn(hands)
    rename_frame(hands, frame, like)
    return frame


def rename_frame(hands: Hands, item: Frame, like: Frame, **_: Any) -> None:
    select(hands, item.id)
    hands.scroll_to((item.x, item.y))
    hands.press("Enter")
    hands.type(like.name)
    hands.press("Enter")


def group_steps(hands: Hands, item: None, like: None, ids: list[str], **_: Any) -> None:
    select_with_groups(hands, ids)
    hands.press("Control+g")


def ungroup(hands: Hands, item: None, like: None, id: str, **_: Any) -> None:
    members = [one.id for one in hands.sight.board().values() if id in getattr(one, "groups", ())]
    drawing = drawing_in(hands)
    member = _now(hands, max(members, key=lambda one: drawing.where_clicks_hit(one).area))
    select_with_groups(hands, [member.id])
    # Each double click goes one group further in.
    for _outer in member.groups[list(member.groups).index(id) + 1 :]:
        spot = drawing_in(hands).where_clicks_hit(member.id).representative_point()
        hands.click((spot.x, spot.y), count=2)
    hands.press("Control+Shift+g")


# Each gives the item that it has drawn, if it has drawn one.
GESTURES: dict[str, Callable[..., Any]] = {
    "add_step": add_step,
    "rename_step": rename_step,
    "move_step": move_step,
    "resize_step": resize_step,
    "set_style": set_style,
    "delete_step": delete,
    "connect": connect,
    "disconnect": delete,
    "label_arrow": rename_step,
    "reconnect_end": reconnect_end,
    "add_frame": add_frame,
    "rename_frame": rename_frame,
    "delete_frame": delete,
    "set_frame": move_step,
    "group_steps": group_steps,
    "ungroup": ungroup,
}


def _now(hands: Hands, id: str) -> Any:
    return hands.sight.board()[id]


def _just_drawn(hands: Hands) -> Any:
    if len(hands.selected) != 1 or not hands.selected <= hands.sight.board().keys():
        raise cannot("draw there")
    return _now(hands, hands.selected.pop())


def _draw_shape(hands: Hands, like: Step) -> Step:
    box = Rect.of(like)
    hands.press(_TOOLS[like.shape])
    # With Alt it grows from its centre, and so joins the frame that its centre is in.
    hands.drag(box.centre, (box.right, box.bottom), modifiers=["Alt"])
    step: Step = _just_drawn(hands)
    return step


def _write_text(hands: Hands, like: Step) -> Step:
    """In empty space, since over an element the tool would edit that one's text."""
    clearance = _SHORTEST_ARROW / hands.zoom
    spot = nearest_in(drawing_in(hands).empty_space(clearance), (like.x, like.y))
    hands.press("t")
    hands.click(spot)
    hands.type(like.label)
    hands.press("Escape")
    step: Step = _just_drawn(hands)
    return step


def _write_label(hands: Hands, text: str) -> None:
    [id] = hands.selected
    # The browser would shift the page to show a field that is off the screen.
    hands.scroll_to(Rect.of(_now(hands, id)).centre)
    hands.press("Enter")
    hands.type(text)
    hands.press("Escape")


def _paint(hands: Hands, item: Step | Arrow, like: Any) -> None:
    if item.stroke != like.stroke:
        set_colour(hands, "stroke", like.stroke)
    if isinstance(item, Arrow):
        set_heads(hands, item, like.heads)
    elif item.fill != like.fill:
        set_colour(hands, "fill", like.fill)


def _move(hands: Hands, id: str, like: Step) -> None:
    """By its centre if that is free, since a step joins the frame under the pointer."""
    step = _now(hands, id)
    if math.dist((step.x, step.y), (like.x, like.y)) < _CLOSE_ENOUGH:
        return
    select(hands, id)
    x, y = Rect.of(step).centre
    if not (region := drawing_in(hands).where_to_grab(id)).is_empty:
        x, y = nearest_in(region, (x, y))
    for start, end in hands.legs((x, y), (x + like.x - step.x, y + like.y - step.y)):
        hands.drag(start, end)


def _redraw(hands: Hands, item: Step, like: Step) -> Step:
    """This version of the app cannot change a shape. A new one gets its style and its arrows."""
    arrows = of_kind(hands.sight.board(), Arrow)
    hands.press("Control+Alt+c Delete")
    step = _draw_shape(hands, like)
    if like.label:
        _write_label(hands, like.label)
    hands.press("Control+Alt+v")
    _paint(hands, _now(hands, step.id), like)
    for arrow in arrows:
        for end, field in ("start", "source"), ("end", "target"):
            if getattr(arrow, field) == item.id:
                reconnect_end(hands, arrow, altered(arrow, **{field: step.id}), end)
    return step


def _drag_end(hands: Hands, item: Arrow, like: Arrow, end: str) -> None:
    target = _bound_at(like, end)
    with _reachable(hands, target):
        select(hands, item.id)
        drop = _end_on(hands, target, _tip(like, end))
        tip = _tip(_now(hands, item.id), end)
        if not hands.fits(tip, drop, CLOSE_ZOOM):
            # From afar an end binds too widely, so it first comes near. Control keeps it loose.
            for leg in hands.legs(tip, drop):
                hands.drag(_tip(_now(hands, item.id), end), leg[1], modifiers=["Control"])
            hands.come_close()
            tip = _tip(_now(hands, item.id), end)
        hands.show(tip, drop)
        hands.drag(tip, _end_on(hands, target, drop))


@contextmanager
def _reachable(hands: Hands, *ids: str) -> Iterator[None]:
    """Meanwhile an arrow can be bound to each. One that is covered is moved out, and back."""
    hands.come_close()
    with ExitStack() as afterwards:
        for id in ids:
            drawing, step = drawing_in(hands), _now(hands, id)
            if drawing.where_ends_bind(id).is_empty:
                box = Rect.of(step)
                room = drawing.empty_space(max(box.width, box.height) + _ROOM_FOR_ENDS)
                x, y = nearest_in(room, box.centre)
                _move(hands, id, altered(step, x=x - box.width / 2, y=y - box.height / 2))
                hands.come_close()
                afterwards.callback(_move, hands, id, step)
        yield


def _end_on(hands: Hands, id: str, wanted: Point, away_from: Point | None = None) -> Point:
    """The nearest point to the wanted one at which an arrow binds to that step."""
    region = drawing_in(hands).where_ends_bind(id)
    if away_from:
        region -= shapely.Point(away_from).buffer(_SHORTEST_ARROW / hands.zoom)
    if region.is_empty:
        raise cannot(f"bind an arrow to {id}")
    return nearest_in(region, wanted)


def _corner(item: Step, size: Step, beside: float) -> Point:
    """Where the item's bottom right corner is at that size, as the item is turned."""
    from_centre = complex(size.width - item.width / 2, size.height - item.height / 2)
    turned = (from_centre + complex(beside, beside)) * cmath.rect(1, item.angle)
    x, y = Rect.of(item).centre
    return x + turned.real, y + turned.imag


def _bound_at(arrow: Arrow, end: str) -> str:
    return arrow.source if end == "start" else arrow.target


def _tip(arrow: Arrow, end: str) -> Point:
    x, y = arrow.points[:2] if end == "start" else arrow.points[-2:]
    return x, y
