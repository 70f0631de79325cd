"""Each action by mouse and keys, as a person does it.

`item` is what the action is on. `like` is that item as it should be afterwards, or the new one.
"""

import cmath
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import shapely

from practonaut.kinds.diagram.apps.driver import (
    CLOSE_ZOOM,
    InputDriver,
    Viewport,
    cannot,
    nearest_in,
)
from practonaut.kinds.diagram.apps.excalidraw.selecting import (
    drawing_in,
    select,
    select_with_groups,
)
from practonaut.kinds.diagram.apps.excalidraw.style_panel import set_colour, set_heads
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import altered, of_kind
from practonaut.kinds.diagram.board.polylines import points_of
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
_DEEP_INSIDE = 20


def add_step(driver: InputDriver, item: None, like: Step, **_: Any) -> Step:
    step = _write_text(driver, like) if like.shape == "text" else _draw_shape(driver, like)
    # What is new gets the colours that were picked last.
    _paint(driver, step, like)
    if like.label and like.shape != "text":
        _write_label(driver, like.label)
    _move(driver, step.id, like)
    return step


def rename_step(driver: InputDriver, item: Step | Arrow, like: Step | Arrow, **_: Any) -> None:
    select(driver, item.id)
    if not item.label and item.stroke != "transparent":
        # A new label gets the colour that was picked last.
        set_colour(driver, "stroke", item.stroke)
    _write_label(driver, like.label)


def move_step(driver: InputDriver, item: Step, like: Step, **_: Any) -> None:
    sunk_before = _sunken_ends(driver, item.id)
    _move(driver, item.id, like)
    # Dragged across the step at its arrow's other end, it leaves that end in the middle of it.
    for id, end in sorted(_sunken_ends(driver, item.id) - sunk_before):
        reconnect_end(driver, _now(driver, id), _now(driver, id), end)


def _sunken_ends(driver: InputDriver, step: str) -> set[tuple[str, str]]:
    """The ends of its arrows that lie deep inside their steps, each with its arrow's id."""
    board = driver.observer.board()
    arrows = (one for one in of_kind(board, Arrow) if step in (one.source, one.target))
    return {
        (arrow.id, end)
        for arrow in arrows
        for end in ("start", "end")
        if (bound := board.get(_bound_at(arrow, end)))
        and Rect.of(bound).grown(-_DEEP_INSIDE).has(_tip(arrow, end))
    }


def resize_step(driver: InputDriver, item: Step, like: Step, **_: Any) -> None:
    select(driver, item.id)
    driver.zoom_in()
    corner = _corner(item, item, 0)
    driver.show(corner, _corner(item, like, 0))
    beside = _HANDLE_OFFSET / driver.zoom
    # Shift frees a picture's proportions, and fixes those of a shape.
    held = ["Shift"] if item.shape == "image" else []
    driver.drag(_corner(item, item, beside), _corner(item, like, beside), modifiers=held)
    _move(driver, item.id, like)


def set_style(driver: InputDriver, item: Step | Arrow, like: Any, **_: Any) -> Step | None:
    select(driver, item.id)
    if isinstance(item, Step) and item.shape != like.shape:
        return _redraw(driver, item, like)
    _paint(driver, item, like)
    return None


def delete(driver: InputDriver, item: Step | Arrow | Frame, like: None, **_: Any) -> None:
    select(driver, item.id)
    driver.press("Delete")


def connect(driver: InputDriver, item: None, like: Arrow, **_: Any) -> Arrow:
    if bends := points_of(like)[1:-1]:
        return _connect_by_way_of(driver, like, bends)
    with (
        _reachable(driver, like.source, _centre_of(driver, like.target)),
        _reachable(driver, like.target, _centre_of(driver, like.source)),
    ):
        start = _end_on(driver, like.source, _centre_of(driver, like.target))
        end = _end_on(driver, like.target, start)
        driver.press("a")
        if driver.fits(start, end, driver.zoom):
            driver.drag(start, end)
        else:
            # Between two clicks the view can scroll.
            driver.click(start)
            driver.click(end)
            driver.press("Enter")
        return _finish_arrow(driver, like)


def _connect_by_way_of(driver: InputDriver, like: Arrow, bends: list[Point]) -> Arrow:
    with _reachable(driver, like.source, bends[0]), _reachable(driver, like.target, bends[-1]):
        start, end = _end_on(driver, like.source, bends[0]), _end_on(driver, like.target, bends[-1])
        # The tool's key goes on from curved arrows to elbows, to sharp corners, and round again.
        driver.press("a a a")
        for point in start, *bends, end:
            driver.click(point)
        driver.press("Enter")
        arrow = _finish_arrow(driver, like)
        driver.press("a a v")
    return arrow


def _finish_arrow(driver: InputDriver, like: Arrow) -> Arrow:
    arrow: Arrow = _just_drawn(driver)
    _paint(driver, arrow, like)
    if like.label:
        _write_label(driver, like.label)
    return arrow


def reconnect_end(
    driver: InputDriver, item: Arrow, like: Arrow, end: str, **_: Any
) -> Arrow | None:
    bends = points_of(like)[1:-1]
    is_led_round = bends and bends != points_of(item)[1:-1]
    if is_led_round and like.source and like.target and not drawing_in(driver).is_elbowed(item.id):
        delete(driver, item, None)
        return _connect_by_way_of(driver, like, bends)
    _move_end(driver, item, like, end)
    return None


def _move_end(driver: InputDriver, item: Arrow, like: Arrow, end: str) -> None:
    other_end = "end" if end == "start" else "start"
    kept = _bound_at(_now(driver, item.id), other_end)
    _drag_end(driver, item, like, end)
    # An elbow arrow that gains or loses a bend during the drag keeps its old binding.
    if _bound_at(_now(driver, item.id), end) != _bound_at(like, end):
        _drop_end_again(driver, _now(driver, item.id), end)
    # The app also binds the other end afresh, to whatever lies on top there.
    now = _now(driver, item.id)
    if kept and (_bound_at(now, other_end) != kept or _is_on_far_side(driver, now, other_end)):
        _drag_end(driver, item, like, other_end)


def add_frame(driver: InputDriver, item: None, like: Frame, **_: Any) -> Frame:
    box = Rect.of(like)
    driver.press("f")
    driver.drag((box.left, box.top), (box.right, box.bottom))
    frame: Frame = _just_drawn(driver)
    rename_frame(driver, frame, like)
    return frame


def rename_frame(driver: InputDriver, item: Frame, like: Frame, **_: Any) -> None:
    select(driver, item.id)
    driver.scroll_to((item.x, item.y))
    driver.press("Enter")
    driver.type(like.name)
    driver.press("Enter")


def group_steps(driver: InputDriver, item: None, like: None, ids: list[str], **_: Any) -> None:
    select_with_groups(driver, ids)
    driver.press("Control+g")


def ungroup(driver: InputDriver, item: None, like: None, id: str, **_: Any) -> None:
    members = [
        one.id for one in driver.observer.board().values() if id in getattr(one, "groups", ())
    ]
    drawing = drawing_in(driver)
    member = _now(driver, max(members, key=lambda one: drawing.where_clicks_hit(one).area))
    select_with_groups(driver, [member.id])
    # Each double click goes one group further in.
    for _outer in member.groups[list(member.groups).index(id) + 1 :]:
        spot = drawing_in(driver).where_clicks_hit(member.id).representative_point()
        driver.click((spot.x, spot.y), count=2)
    driver.press("Control+Shift+g")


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


def _centre_of(driver: InputDriver, id: str) -> Point:
    return Rect.of(_now(driver, id)).centre


def _now(driver: InputDriver, id: str) -> Any:
    return driver.observer.board()[id]


def _just_drawn(driver: InputDriver) -> Any:
    if len(driver.selected) != 1 or not driver.selected <= driver.observer.board().keys():
        raise cannot("draw there")
    return _now(driver, driver.selected.pop())


def _draw_shape(driver: InputDriver, like: Step) -> Step:
    box = Rect.of(like)
    driver.press(_TOOLS[like.shape])
    # With Alt it grows from its centre, and so joins the frame that its centre is in.
    driver.drag(box.centre, (box.right, box.bottom), modifiers=["Alt"])
    step: Step = _just_drawn(driver)
    return step


def _write_text(driver: InputDriver, like: Step) -> Step:
    """In empty space, since over an element the tool would edit that one's text."""
    clearance = _SHORTEST_ARROW / driver.zoom
    spot = nearest_in(drawing_in(driver).empty_space(clearance), (like.x, like.y))
    driver.press("t")
    driver.click(spot)
    driver.type(like.label)
    driver.press("Escape")
    step: Step = _just_drawn(driver)
    return step


def _write_label(driver: InputDriver, text: str) -> None:
    [id] = driver.selected
    # The browser would shift the page to show a field that is off the screen.
    driver.scroll_to(_centre_of(driver, id))
    driver.press("Enter")
    driver.type(text)
    driver.press("Escape")


def _paint(driver: InputDriver, item: Step | Arrow, like: Any) -> None:
    if item.stroke != like.stroke:
        set_colour(driver, "stroke", like.stroke)
    if isinstance(item, Arrow):
        set_heads(driver, item, like.heads)
    elif item.fill != like.fill:
        set_colour(driver, "fill", like.fill)


def _move(driver: InputDriver, id: str, like: Step) -> None:
    """By its centre if that is free, since a step joins the frame under the pointer."""
    step = _now(driver, id)
    if math.dist((step.x, step.y), (like.x, like.y)) < _CLOSE_ENOUGH:
        return
    select(driver, id)
    x, y = Rect.of(step).centre
    if not (region := drawing_in(driver).where_to_grab(id)).is_empty:
        x, y = nearest_in(region, (x, y))
    for start, end in driver.legs((x, y), (x + like.x - step.x, y + like.y - step.y)):
        driver.drag(start, end)


def _redraw(driver: InputDriver, item: Step, like: Step) -> Step:
    """This version of the app cannot change a shape. A new one gets its style and its arrows."""
    arrows = of_kind(driver.observer.board(), Arrow)
    lying_on_it = drawing_in(driver).lying_on(item.id) - {arrow.id for arrow in arrows}
    driver.press("Control+Alt+c Delete")
    step = _draw_shape(driver, like)
    if like.label:
        _write_label(driver, like.label)
    driver.press("Control+Alt+v")
    _paint(driver, _now(driver, step.id), like)
    driver.press(*["Control+["] * drawing_in(driver).layers_down_to(step.id, lying_on_it))
    for arrow in arrows:
        for end, field in ("start", "source"), ("end", "target"):
            if _bound_at(arrow, end) == item.id:
                _move_end(driver, arrow, altered(arrow, **{field: step.id}), end)
    return step


def _drag_end(driver: InputDriver, item: Arrow, like: Arrow, end: str) -> None:
    target = _bound_at(like, end)
    # An elbow arrow gets a new route. Any other keeps its bends.
    is_elbowed = drawing_in(driver).is_elbowed(item.id)
    coming_from = _point_before(like if is_elbowed else _now(driver, item.id), end)
    with _reachable(driver, target, coming_from):
        select(driver, item.id)
        drop = _end_on(driver, target, coming_from)
        tip = _tip(_now(driver, item.id), end)
        if not driver.fits(tip, drop, CLOSE_ZOOM):
            # From afar an end binds too widely, so it first comes near. Control keeps it loose.
            for leg in driver.legs(tip, drop):
                driver.drag(_tip(_now(driver, item.id), end), leg[1], modifiers=["Control"])
            driver.zoom_in()
            tip = _tip(_now(driver, item.id), end)
        driver.show(tip, drop)
        driver.drag(tip, _end_on(driver, target, coming_from))


def _is_on_far_side(driver: InputDriver, arrow: Arrow, end: str) -> bool:
    last_stretch = _point_before(arrow, end), _tip(arrow, end)
    return drawing_in(driver).is_run_through(_bound_at(arrow, end), *last_stretch)


def _drop_end_again(driver: InputDriver, arrow: Arrow, end: str) -> None:
    """Grabs the end just beyond its tip, clear of the handle in the middle of the last segment."""
    tip = complex(*_tip(arrow, end))
    bend = complex(*_point_before(arrow, end))
    grab = tip + cmath.rect(_HANDLE_OFFSET / driver.zoom, cmath.phase(tip - bend))
    # The driver takes so short a drag away and back.
    driver.drag((grab.real, grab.imag), (grab.real, grab.imag))


@contextmanager
def _reachable(driver: InputDriver, id: str, coming_from: Point) -> Iterator[None]:
    """Meanwhile an arrow can be bound to it. If its near side is covered, it is moved and back."""
    driver.zoom_in()
    drawing = drawing_in(driver)
    step = _now(driver, id)
    if not drawing.where_ends_bind(id, coming_from).is_empty:
        yield
        return
    box = Rect.of(step)
    room = drawing.empty_space(max(box.width, box.height) + _ROOM_FOR_ENDS)
    x, y = nearest_in(room, box.centre)
    _move(driver, id, altered(step, x=x - box.width / 2, y=y - box.height / 2))
    driver.zoom_in()
    yield
    _move(driver, id, step)


def _end_on(driver: InputDriver, id: str, coming_from: Point) -> Point:
    """Of the points at which an arrow binds to that step, the one that meets it most squarely."""
    drawing = drawing_in(driver)
    region = drawing.where_ends_bind(id, coming_from)
    region -= shapely.Point(coming_from).buffer(_SHORTEST_ARROW / driver.zoom)
    if region.is_empty:
        raise cannot(f"bind an arrow to {id}")
    return nearest_in(region, drawing.head_on(id, coming_from))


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


def _point_before(arrow: Arrow, end: str) -> Point:
    """The bend next to that end, or else the other end."""
    x, y = arrow.points[2:4] if end == "start" else arrow.points[-4:-2]
    return x, y
