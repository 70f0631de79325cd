"""A tab's mouse and keyboard."""

import re
import string
from dataclasses import dataclass
from typing import Protocol

from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.runtime.browser.devtools import Command, Json

# For `Emulation.setDeviceMetricsOverride`.
SCREEN = {"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT, "deviceScaleFactor": 1, "mobile": False}
# What a tab is sent before it takes input.
INPUT_SETUP: list[Command] = [
    ("Page.enable", {}),
    ("Inspector.enable", {}),
    ("Page.setInterceptFileChooserDialog", {"enabled": True}),
    ("Input.setInterceptDrags", {"enabled": True}),
    ("Emulation.setFocusEmulationEnabled", {"enabled": True}),
]

_MODIFIER_BITS = {"Alt": 1, "Control": 2, "Shift": 8}
_BUTTON_BITS = {"none": 0, "left": 1, "right": 2, "middle": 4}
# That of a real mouse while a button is down.
_PRESSURE = 0.5


@dataclass(frozen=True)
class _Key:
    code: str
    key_code: int
    text: str = ""


# A US keyboard. Each key that types has its two characters.
_TYPING_KEYS = {
    **{
        letter + letter.upper(): (f"Key{letter.upper()}", ord(letter.upper()))
        for letter in string.ascii_lowercase
    },
    **{
        digit + sign: (f"Digit{digit}", ord(digit))
        for digit, sign in zip(string.digits, ")!@#$%^&*(", strict=True)
    },
    ";:": ("Semicolon", 186),
    "=+": ("Equal", 187),
    ",<": ("Comma", 188),
    "-_": ("Minus", 189),
    ".>": ("Period", 190),
    "/?": ("Slash", 191),
    "`~": ("Backquote", 192),
    "[{": ("BracketLeft", 219),
    "\\|": ("Backslash", 220),
    "]}": ("BracketRight", 221),
    "'\"": ("Quote", 222),
}
_KEY_CODES = {
    "Backspace": 8,
    "Tab": 9,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Insert": 45,
    "Delete": 46,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}
_KEYS = {
    **{one: _Key(*key, one) for both, key in _TYPING_KEYS.items() for one in both},
    **{name: _Key(name, key_code) for name, key_code in _KEY_CODES.items()},
    " ": _Key("Space", 32, " "),
    "Enter": _Key("Enter", 13, "\r"),
    "Shift": _Key("ShiftLeft", 16),
    "Control": _Key("ControlLeft", 17),
    "Alt": _Key("AltLeft", 18),
}
_SHIFTED = {both[0]: both[1] for both in _TYPING_KEYS}
_OTHER_NAMES = {"Space": " ", "\n": "Enter"}
# A Mac's browser has no keys for these but its own.
_EDITING = {"a": "selectAll", "c": "copy", "x": "cut", "z": "undo", "y": "redo", "Z": "redo"}


class InputTarget(Protocol):
    """The tab that the devices belong to."""

    @property
    def keyboard(self) -> "Keyboard": ...

    async def send_all(self, commands: list[Command]) -> Json:
        """Sends them without waiting in between, and returns the answer to the last."""

    async def next_frame(self) -> None: ...


class Keyboard:
    """Keys have the names of `KeyboardEvent.key`."""

    def __init__(self, tab: InputTarget) -> None:
        self.held: set[str] = set()
        self._tab = tab

    @property
    def modifiers(self) -> int:
        return sum(_MODIFIER_BITS.get(key, 0) for key in self.held)

    async def down(self, key: str) -> None:
        await self._tab.send_all([self._down(key)])

    async def up(self, key: str) -> None:
        await self._tab.send_all([self._up(key)])

    async def press(self, key: str) -> None:
        """Such as "Control+z"."""
        keys = re.split(r"(?<=[^+])\+", key)
        try:
            for one in keys:
                await self.down(one)
            await self._tab.send_all([self._up(one) for one in reversed(keys)])
        finally:
            self.held.difference_update(keys)

    async def type(self, text: str) -> None:
        for character in text.replace("\r\n", "\n"):
            if character in _KEYS or character == "\n":
                await self.press(character)
            else:
                await self.insert(character)

    async def insert(self, text: str) -> None:
        """All at once, and with no key events."""
        await self._tab.send_all([("Input.insertText", {"text": text})])

    def _down(self, key: str) -> Command:
        if key in _MODIFIER_BITS:
            self.held.add(key)
        event = self._event(key)
        text = "" if self.held - {"Shift"} else _KEYS[event["key"]].text
        if "Control" in self.held and event["key"] in _EDITING:
            event["commands"] = [_EDITING[event["key"]]]
        return "Input.dispatchKeyEvent", event | {
            "type": "keyDown" if text else "rawKeyDown",
            "text": text,
        }

    def _up(self, key: str) -> Command:
        self.held.discard(key)
        return "Input.dispatchKeyEvent", self._event(key) | {"type": "keyUp"}

    def _event(self, name: str) -> Json:
        name = _OTHER_NAMES.get(name, name)
        if "Shift" in self.held:
            name = _SHIFTED.get(name, name)
        key = _KEYS[name]
        return {
            "key": name,
            "code": key.code,
            "windowsVirtualKeyCode": key.key_code,
            "modifiers": self.modifiers,
        }


class Mouse:
    """The browser leaves HTML drag and drop to us, and sets `dragged` when one starts."""

    def __init__(self, tab: InputTarget) -> None:
        self.dragged: Json | None = None
        self._tab = tab
        self._x = 0.0
        self._y = 0.0
        self._button = "none"

    async def click(self, x: float, y: float, button: str = "left", click_count: int = 1) -> None:
        self._x = x
        self._y = y
        self._button = "none"
        commands = [self._event("mouseMoved")]
        for count in range(1, click_count + 1):
            commands += self._press_and_release(button, count)
        await self._tab.send_all(commands)

    async def click_again(self, count: int) -> None:
        """The second or third click of a double or triple click."""
        await self._tab.send_all(self._press_and_release("left", count))

    async def move(self, x: float, y: float, steps: int = 1) -> None:
        for steps_left in range(steps, 0, -1):
            self._x += (x - self._x) / steps_left
            self._y += (y - self._y) / steps_left
            if self.dragged:
                await self._drag("dragOver")
                continue
            await self._tab.send_all([self._event("mouseMoved")])
            if self._button != "none":
                # By the next frame, the browser has told us if this move began a drag.
                await self._tab.next_frame()
                if self.dragged:
                    await self._drag("dragEnter")

    async def down(self) -> None:
        self.dragged = None
        self._button = "left"
        await self._tab.send_all([self._event("mousePressed", clickCount=1)])

    async def up(self) -> None:
        self._button = "none"
        if self.dragged:
            # A page accepts a drop in its answer to the move before.
            await self._drag("dragOver")
            await self._drag("drop")
            self.dragged = None
        else:
            await self._tab.send_all([self._event("mouseReleased", button="left", clickCount=1)])

    async def wheel(self, delta_x: float, delta_y: float) -> None:
        await self._tab.send_all([self._event("mouseWheel", deltaX=delta_x, deltaY=delta_y)])
        # Another thread scrolls, and the page hears of it a frame later.
        await self._tab.next_frame()

    def _press_and_release(self, button: str, count: int) -> list[Command]:
        self._button = button
        press = self._event("mousePressed", clickCount=count)
        self._button = "none"
        return [press, self._event("mouseReleased", button=button, clickCount=count)]

    def _event(self, kind: str, **more: object) -> Command:
        return "Input.dispatchMouseEvent", {
            "type": kind,
            "x": self._x,
            "y": self._y,
            "button": self._button,
            "buttons": _BUTTON_BITS[self._button],
            "force": 0 if self._button == "none" else _PRESSURE,
            "modifiers": self._tab.keyboard.modifiers,
            **more,
        }

    async def _drag(self, kind: str) -> None:
        event = {"type": kind, "x": self._x, "y": self._y, "data": self.dragged}
        modifiers = {"modifiers": self._tab.keyboard.modifiers}
        await self._tab.send_all([("Input.dispatchDragEvent", event | modifiers)])
