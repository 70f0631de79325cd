"""Each action by mouse and keys, as a person does it.

`item` is what the action is on. `like` is that item as it should be afterwards, or the new one.
"""

import math
from collections.abc import Callable
from typing import Any

from shapely.geometry.base import BaseGeometry

from practonaut.kinds.diagram.apps.bpmn.aiming import Diagram
from practonaut.kinds.diagram.apps.driver import (
    InputDriver,
    Viewport,
    area_of,
    cannot,
    nearest_in,
    spots_in,
)
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import Item, of_kind
from practonaut.kinds.diagram.board.polylines import between, points_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Step

VIEWPORT = Viewport(clear=Rect(130, 40, 1240, 650), least_zoom=0.2, wheel_factor=0.75)

# Places on the screen: the palette's entries, and the field for a flow's condition.
_PALETTE = {
    "start_event": (44, 146),
    "intermediate_throw_event": (90, 146),
    "intermediate_catch_event": (90, 146),
    "boundary_event": (90, 146),
    "end_event": (44, 192),
    "exclusive_gateway": (90, 192),
    "task": (44, 238),
}
_CONDITION_FIELD = {"x": 300, "y": 691}
# How far an arrow key moves a step while Shift is held.
_SHIFT_STRIDE = 10
_HANDLE_OFFSET = 4
_MOST_SEARCH_RESULTS = 5
# A flow is bent only if that uncovers more of it than a few crossings hide.
_WORTH_BENDING = 20
# A selected flow's menu opens below and to the right of its end, and may cover its middle.
_CLEAR_OF_THE_MENU = 4
# A drag at the middle of a level or upright stretch moves it. Near its end, a drag adds a bend.
_NEAR_THE_END = 1 / 8
# The app pulls a bend into line with its neighbours from so far.
_BEND_SNAP = 10
# During a drag, a step in a sub-process takes the pointer from outside its outline too.
_CLEAR_OF_A_STEP = 8


def add_step(driver: InputDriver, item: None, like: Step, **_: Any) -> Step:
    plain = "task" if like.shape.endswith("task") else "exclusive_gateway"
    x, y = _PALETTE.get(like.shape, _PALETTE[plain])
    driver.zoom_in()
    drop = _drop_for(driver, like)
    driver.scroll_to(drop)
    before = driver.observer.board()
    driver.send("click", x=x, y=y)
    driver.click(drop)
    step: Step = _just_drawn(driver, before, Step)
    # The app opens a new task's label at once.
    if step.shape == "task":
        _write(driver, like.label)
    elif like.label:
        rename(driver, step, like)
    set_style(driver, step, like)
    _nudge(driver, step.id, like)
    return step


def rename(driver: InputDriver, item: Item, like: Step | Arrow | Frame, **_: Any) -> None:
    _select(driver, item)
    driver.press("e Control+a")
    _write(driver, like.name if isinstance(like, Frame) else like.label)


def move_step(driver: InputDriver, item: Step, like: Step, **_: Any) -> None:
    driver.zoom_in()
    _deselect(driver)
    x, y = Rect.of(item).centre
    region = _diagram(driver).where_to_grab(item)
    if not region.is_empty:
        grab = nearest_in(region, (x, y))
        beside = grab[0] - x, grab[1] - y
        drop = _drop_for(driver, like, moving=item.id)
        for start, end in driver.legs(grab, (drop[0] + beside[0], drop[1] + beside[1])):
            driver.drag(start, end)
    _nudge(driver, item.id, like)


def resize_step(driver: InputDriver, item: Step, like: Step, **_: Any) -> None:
    _select(driver, item)
    now, wanted = (Rect.of(one).grown(_HANDLE_OFFSET) for one in (item, like))
    driver.drag((now.right, now.bottom), (wanted.right, wanted.bottom))


def set_style(driver: InputDriver, item: Step, like: Step, **_: Any) -> None:
    if (item.shape, item.event) == (like.shape, like.event):
        return
    _select(driver, item)
    # The menu of a start or an end event lists the other shapes only in their plain kind.
    if like.event and _family(item) != _family(like):
        _replace(driver, _family(like))
    _replace(driver, _menu_entry(like))


def delete_step(driver: InputDriver, item: Step, like: None, **_: Any) -> None:
    flows = [one for one in of_kind(driver.observer.board(), Arrow) if not one.locked]
    incoming = [flow for flow in flows if flow.target == item.id]
    # Otherwise the app would join the step's two neighbours.
    if len(incoming) == 1 and any(flow.source == item.id for flow in flows):
        delete(driver, incoming[0], None)
    delete(driver, item, None)


def delete(driver: InputDriver, item: Step | Arrow, like: None, **_: Any) -> None:
    _select(driver, item)
    driver.press("Delete")


def connect(driver: InputDriver, item: None, like: Arrow, **_: Any) -> Arrow:
    driver.zoom_in()
    before = driver.observer.board()
    _deselect(driver)
    start, end = (_middle_of(driver, before[id]) for id in (like.source, like.target))
    driver.scroll_to(start)
    driver.press("c")
    driver.click(start)
    driver.click(end)
    flow: Arrow = _just_drawn(driver, before, Arrow)
    flow = _bend(driver, flow.id, like)
    if like.label:
        rename(driver, flow, like)
    return flow


def reconnect_end(driver: InputDriver, item: Arrow, like: Arrow, end: str, **_: Any) -> None:
    x, y = item.points[:2] if end == "start" else item.points[-2:]
    target = driver.observer.board()[like.source if end == "start" else like.target]
    # Only a selected flow has its handles above the steps and the other flows.
    _select(driver, item)
    driver.drag((x, y), _middle_of(driver, target))
    # The app keeps a flow's old bends, wherever they now lead it.
    _bend(driver, item.id, like, least_gain=0 if len(points_of(item)) > 2 else _WORTH_BENDING)


def set_condition(driver: InputDriver, item: Arrow, like: Arrow, **_: Any) -> None:
    _select(driver, item)
    driver.send("click", **_CONDITION_FIELD)
    driver.press("Control+a")
    _write(driver, like.condition)


def set_default(driver: InputDriver, item: Step, like: Step, flow: str = "", **_: Any) -> None:
    flows = [one for one in of_kind(driver.observer.board(), Arrow) if one.source == item.id]
    chosen = next((one for one in flows if (one.id == flow if flow else one.is_default)), None)
    if chosen is None or chosen.is_default == bool(flow):
        return
    _select(driver, chosen)
    driver.press("r")
    # This menu has no search. The wanted entry is the first, unless one to drop a condition is.
    if chosen.condition and not item.shape.endswith("gateway"):
        driver.press("ArrowDown")
    driver.press("Enter")


# Each gives the item that it has drawn, if it has drawn one.
GESTURES: dict[str, Callable[..., Any]] = {
    "add_step": add_step,
    "rename_step": rename,
    "move_step": move_step,
    "resize_step": resize_step,
    "set_style": set_style,
    "delete_step": delete_step,
    "connect": connect,
    "disconnect": delete,
    "label_arrow": rename,
    "set_condition": set_condition,
    "set_default": set_default,
    "reconnect_end": reconnect_end,
    "rename_frame": rename,
    "set_frame": move_step,
}


def _diagram(driver: InputDriver) -> Diagram:
    return Diagram(driver.observer.board(), driver.observer.document())


def _just_drawn(driver: InputDriver, before: Any, kind: type[Step | Arrow]) -> Any:
    for item in driver.observer.board().values():
        if isinstance(item, kind) and item.id not in before:
            return item
    raise cannot("draw there")


def _select(driver: InputDriver, item: Item) -> None:
    if driver.selected == {item.id}:
        return
    driver.zoom_in()
    _deselect(driver)
    for spot in spots_in(_diagram(driver).where_pointer_is_on(item)):
        if driver.selected != {item.id}:
            driver.click(spot)
    # What is covered is found by the app's search.
    for skipped in range(_MOST_SEARCH_RESULTS):
        if driver.selected == {item.id}:
            return
        driver.press("Control+f")
        driver.type(item.id)
        driver.press("ArrowDown " * skipped + "Enter")
    raise cannot(f"select {item.id}")


def _deselect(driver: InputDriver) -> None:
    """Puts away the menu beside the selection, which may cover anything."""
    if not driver.selected:
        return
    diagram = _diagram(driver)
    ground = (
        area_of(driver.in_view) - diagram.taken() - diagram.menus_of(driver.selected, driver.zoom)
    )
    outside = ground - diagram.containers()
    if spot := next(spots_in(outside if outside.area else ground), None):
        driver.click(spot)


def _middle_of(driver: InputDriver, item: Item) -> Point:
    region = _diagram(driver).where_pointer_is_on(item)
    inner = region.buffer(-_CLEAR_OF_A_STEP)
    return _nearest(region if inner.is_empty else inner, item, f"point at {item.id}")


def _drop_for(driver: InputDriver, like: Step, moving: str = "") -> Point:
    """As near to its place as the app takes it, without splicing it into a flow."""
    region = _diagram(driver).where_to_drop(like, moving)
    return _nearest(region, like, "put a step there")


def _nearest(region: BaseGeometry, item: Item, purpose: str) -> Point:
    if region.is_empty:
        raise cannot(purpose)
    return nearest_in(region, Rect.of(item).centre)


def _bend(driver: InputDriver, id: str, like: Arrow, least_gain: float = _WORTH_BENDING) -> Arrow:
    """Gives a flow the bends of `like`, if the app has led it through a step or along a flow."""
    flow = _flow(driver, id)
    bends = points_of(like)[1:-1]
    diagram = _diagram(driver)
    gain = diagram.length_hidden(flow, id) - diagram.length_hidden(like, id)
    if not bends or gain < least_gain:
        return flow
    _select(driver, flow)
    start, *old_bends, end = points_of(flow)
    is_level_or_upright = start[0] == end[0] or start[1] == end[1]
    if is_level_or_upright and not old_bends and len(bends) == 2:
        middles = between(start, end, 1 / 2), between(bends[0], bends[1], 1 / 2)
        driver.drag(*((x - _CLEAR_OF_THE_MENU, y - _CLEAR_OF_THE_MENU) for x, y in middles))
    else:
        _drag_each_bend(driver, id, bends)
    return _flow(driver, id)


def _drag_each_bend(driver: InputDriver, id: str, bends: list[Point]) -> None:
    for index, bend in enumerate(bends, start=1):
        points = points_of(_flow(driver, id))
        if index >= len(points) - 1:
            driver.drag(between(points[-2], points[-1], _NEAR_THE_END), bend)
        elif math.dist(points[index], bend) > _BEND_SNAP:
            driver.drag(points[index], bend)
    # The app removes a bend that is dropped on its neighbour.
    for spare in points_of(_flow(driver, id))[len(bends) + 1 : -1]:
        driver.drag(spare, bends[-1])


def _flow(driver: InputDriver, id: str) -> Arrow:
    flow = driver.observer.board().get(id)
    if not isinstance(flow, Arrow):
        raise cannot(f"keep the flow {id}")
    return flow


def _nudge(driver: InputDriver, id: str, like: Step) -> None:
    """The arrow keys move a step exactly: it neither snaps, nor is spliced into a flow."""
    step: Any = driver.observer.board()[id]
    keys = [
        *_arrow_keys(like.x - step.x, "ArrowLeft", "ArrowRight"),
        *_arrow_keys(like.y - step.y, "ArrowUp", "ArrowDown"),
    ]
    if keys and like.shape != "boundary_event":
        _select(driver, step)
        driver.press(*keys)


def _arrow_keys(distance: float, back: str, forth: str) -> list[str]:
    strides = round(distance / _SHIFT_STRIDE)
    rest = round(distance - strides * _SHIFT_STRIDE)
    stride_key = f"Shift+{forth if strides > 0 else back}"
    return [stride_key] * abs(strides) + [forth if rest > 0 else back] * abs(rest)


def _write(driver: InputDriver, text: str) -> None:
    """Replaces the selected text, and ends the editing, as Enter does."""
    first, *others = text.split("\n")
    driver.type(first)
    for line in others:
        driver.press("Shift+Enter")
        driver.type(line)
    driver.press("Enter")


def _replace(driver: InputDriver, entry: str) -> None:
    driver.press("r")
    driver.type(entry)
    driver.press("Enter")


def _family(step: Step) -> str:
    """The plain event whose menu has the step's shape."""
    return step.shape.replace("catch", "throw").replace("_", " ")


def _menu_entry(step: Step) -> str:
    kind = step.event.removesuffix("_non_interrupting")
    ending = "" if kind == step.event else " (non-interrupting)"
    return f"{kind} {step.shape.replace('_', ' ')}{ending}".strip()
