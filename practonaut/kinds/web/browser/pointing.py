"""Where a control is on the screen, and which control is at a point."""

from typing import Any

from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.kinds.web.browser.reading import Control, Frame, Reading
from practonaut.kinds.web.browser.tab import PageRefusal, Tab
from practonaut.kinds.web.browser.words import refusal
from practonaut.kinds.web.date_fields import DATE_TYPES
from practonaut.runtime.browser.devtools import Json
from practonaut.v1.input_pb2 import Scroll
from practonaut.v1.web_pb2 import Location

Point = tuple[float, float]


async def call_on(tab: Tab, control: Control, function: str, *arguments: object) -> Any:
    """Calls a function of our script that takes an element first."""
    try:
        return await tab.call(function, control.id, *arguments, frame=control.document)
    except PageRefusal as refused:
        raise refusal(refused.key, control=control, detail=refused.detail) from None


async def aim(tab: Tab, control: Control) -> Point:
    """A point at which the mouse hits the control, which is scrolled into view if need be."""
    # A frame of another origin cannot tell whether it is in view itself.
    point = await call_on(tab, control, "aim", control.frame is not None)
    return await _on_screen(tab, control.frame, point)


async def locate(reading: Reading, control: Control) -> Location:
    tab = reading.tab
    found = await call_on(tab, control, "locate")
    x, y = await _on_screen(tab, control.frame, found)
    wheel = None
    if turn := found["wheel"]:
        at = await _on_screen(tab, control.frame, turn)
        wheel = Scroll(x=at[0], y=at[1], dx=turn["dx"], dy=turn["dy"])
    elif not 0 <= y < SCREEN_HEIGHT:
        wheel = Scroll(x=SCREEN_WIDTH / 2, y=SCREEN_HEIGHT / 2, dy=y - SCREEN_HEIGHT / 2)
    focused = await focused_control(reading)
    return Location(
        ref=control.ref,
        x=x,
        y=y,
        reachable=wheel is None,
        wheel=wheel,
        checked="checked" in control.states or "selected" in control.states,
        focused=focused is not None and focused.id == control.id,
        value=control.value,
        date_type=next((one for one in control.states if one in DATE_TYPES), ""),
    )


async def control_at(
    reading: Reading, x: float, y: float, frame: Frame | None = None
) -> Control | None:
    left, top = await _on_screen(reading.tab, frame, {"x": 0, "y": 0})
    document = frame.document if frame else ""
    found = await reading.tab.call("controlAt", x - left, y - top, frame=document)
    if inner := _frame_in(reading, found):
        return await control_at(reading, x, y, inner)
    return Control(**found, frame=frame) if found else None


async def focused_control(reading: Reading, frame: Frame | None = None) -> Control | None:
    found = await reading.tab.call("focusedControl", frame=frame.document if frame else "")
    if inner := _frame_in(reading, found):
        return await focused_control(reading, inner)
    return Control(**found, frame=frame) if found else None


def _frame_in(reading: Reading, found: Json | None) -> Frame | None:
    return next((one for one in reading.frames if found and one.element.id == found["id"]), None)


async def _on_screen(tab: Tab, frame: Frame | None, point: Json) -> Point:
    x, y = point["x"], point["y"]
    while frame:
        corner = await call_on(tab, frame.element, "cornerOf")
        x += corner["x"]
        y += corner["y"]
        frame = frame.element.frame
    return x, y
