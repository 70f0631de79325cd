"""Checks an agent's input, and makes it with a page's mouse and keyboard."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Protocol

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH, chords_in
from practonaut.runtime.browser.devices import Mouse
from practonaut.v1.input_pb2 import Input

_MOST_POINTS = 200
_MOST_CLICKS = 3
# Enough for the browser to begin a drag, in any direction.
_NUDGE_PIXELS = 8
_BUTTONS = ("left", "right", "middle")
# The browser's name for each key, with the names that computer-use models send for it.
_KEYS = {
    "Control": "ctrl ctl control_l control_r cmd command meta super super_l win windows",
    "Shift": "shift_l shift_r",
    "Alt": "option opt alt_l alt_r",
    "Enter": "return kp_enter",
    "Escape": "esc",
    "Backspace": "back_space",
    "Delete": "del",
    "Tab": "",
    "Space": "spacebar",
    "Home": "",
    "End": "",
    "Insert": "",
    "PageUp": "page_up pgup prior",
    "PageDown": "page_down pgdn next",
    "+": "plus",
    "-": "minus",
    "=": "equal equals",
    ",": "comma",
    ".": "period",
    "/": "slash",
    "[": "bracketleft",
    "]": "bracketright",
    **{f"Arrow{way}": f"{way} arrow_{way}".lower() for way in ("Up", "Down", "Left", "Right")},
    **{f"F{number}": "" for number in range(1, 13)},
}
_BY_NAME = {name: key for key, more in _KEYS.items() for name in (key.lower(), *more.split())}


class Devices(Protocol):
    """A page's mouse, and its keyboard or something with the same methods."""

    @property
    def mouse(self) -> Mouse: ...

    @property
    def keyboard(self) -> Any: ...


async def perform(input: Input, page: Devices) -> None:
    """Raises `Refusal` before it has done anything, if the input makes no sense."""
    held = [_key(name) for name in input.modifiers[: limits.KEY_PRESSES]]
    calls = _device_calls(input, page)
    for key in held:
        await page.keyboard.down(key)
    for method, arguments in calls:
        await method(**arguments)
    for key in reversed(held):
        await page.keyboard.up(key)


def _device_calls(input: Input, page: Devices) -> Sequence[tuple[Any, dict[str, Any]]]:
    """The methods that make up the input, each with its arguments."""
    mouse = page.mouse
    keyboard = page.keyboard
    match input.WhichOneof("kind"):
        case "click":
            button = input.click.button or "left"
            count = input.click.count or 1
            if button not in _BUTTONS or count > _MOST_CLICKS:
                buttons = ", ".join(_BUTTONS)
                raise _invalid(f"button is one of {buttons}, and count 1 to {_MOST_CLICKS}.")
            return [
                (mouse.click, _position(input.click) | {"button": button, "click_count": count})
            ]
        case "drag":
            if not 2 <= len(input.drag.path) <= _MOST_POINTS:
                raise _invalid(f"A path has 2 to {_MOST_POINTS} points.")
            path = [_position(point) for point in input.drag.path]
            # Editors take a press and one jump for a click, so each leg has a point in between.
            legs = [(mouse.move, end | {"steps": 2}) for _, end in pairwise(path)]
            press = [(mouse.move, path[0]), (mouse.down, {}), (mouse.move, _nudged(*path[:2]))]
            return [*press, *legs, (mouse.up, {})]
        case "scroll":
            wheel = {"delta_x": input.scroll.dx, "delta_y": input.scroll.dy}
            if not all(abs(delta) <= limits.COORDINATE for delta in wheel.values()):
                raise _invalid(f"dx and dy are at most ±{limits.COORDINATE:,}.")
            return [(mouse.move, _position(input.scroll)), (mouse.wheel, wheel)]
        case "type":
            if len(input.type) > limits.LABEL_CHARACTERS:
                raise _invalid(f"A text has at most {limits.LABEL_CHARACTERS:,} characters.")
            return [(keyboard.type, {"text": input.type})]
        case "key":
            chords = chords_in(input.key)
            if not 1 <= len(chords) <= limits.KEY_PRESSES:
                raise _invalid(f'Give 1 to {limits.KEY_PRESSES} keys, such as "Control+z".')
            return [(keyboard.press, {"key": _chord(chord)}) for chord in chords]
    return []


def _position(point: Any) -> dict[str, Any]:
    x, y = point.x, point.y
    if not (math.isfinite(x + y) and 0 <= x < SCREEN_WIDTH and 0 <= y < SCREEN_HEIGHT):
        size = f"{SCREEN_WIDTH} x {SCREEN_HEIGHT}"
        raise _invalid(f"({x:g}, {y:g}) is outside the screen, which is {size}.")
    return {"x": x, "y": y}


def _nudged(start: dict[str, Any], end: dict[str, Any]) -> dict[str, Any]:
    """A drag out of a palette has to begin while the pointer is still on it, as a hand's does."""
    length = math.hypot(end["x"] - start["x"], end["y"] - start["y"])
    share = _NUDGE_PIXELS / max(length, 2 * _NUDGE_PIXELS)
    return {axis: start[axis] + (end[axis] - start[axis]) * share for axis in "xy"}


def _chord(text: str) -> str:
    *held, last = map(_key, re.split(r"(?<=[^+])\+", text))
    # "Ctrl+Z" means the key, and not the capital.
    if held and len(last) == 1:
        last = last.upper() if "Shift" in held else last.lower()
    return "+".join([*held, last])


def _key(name: str) -> str:
    if len(name) == 1 and name.isascii() and name.isprintable():
        return name
    if name.lower() not in _BY_NAME:
        raise _invalid(f'There is no key "{name[:40]}". Use `type` for text.')
    return _BY_NAME[name.lower()]


def _invalid(message: str) -> Refusal:
    return Refusal("invalid_argument", message)
