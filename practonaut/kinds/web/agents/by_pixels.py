"""Plays a task's reference with mouse and keyboard alone. The owner says where things are."""

import time
from collections.abc import Callable, Sequence

from practonaut.base.errors import Refusal
from practonaut.base.inputs import SCREEN_HEIGHT
from practonaut.client.owner import Owner
from practonaut.kinds.web import actions
from practonaut.kinds.web.actions import Ref, Target
from practonaut.kinds.web.date_fields import strokes_for
from practonaut.v1.web_pb2 import Location
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move

# An element can lie in a list that scrolls, in a panel that scrolls, on a page that scrolls.
_MOST_SCROLLS = 8
_TO_THE_END = 100 * SCREEN_HEIGHT
_ACTIVATING_KEYS = ("Enter", "Space")


def play_on_pixels(
    moves: Sequence[Move],
    world: World,
    session: str,
    call_tool: Callable[..., object],
    owner: Owner,
) -> None:
    user = _User(session, call_tool, owner)
    for move in moves:
        action = actions.read_action(move.name, move.params)
        _GESTURES[move.name](user, **vars(actions.params_of(action)))


class _User:
    """Does each action as a person would. Its methods take the actions' parameters."""

    def __init__(self, session: str, call_tool: Callable[..., object], owner: Owner) -> None:
        self._session = session
        self._call = call_tool
        self._owner = owner

    def click(self, ref: Ref, **options: object) -> None:
        self._call("click", **_point(self._reach(ref, "click")), **options)

    def fill(self, ref: Ref, text: str) -> None:
        place = self._reach(ref, "fill")
        self._call("click", **_point(place))
        if place.date_type:
            strokes = strokes_for(place.date_type, text)
        else:
            strokes = [(["Control+a"] if text else ["Control+a", "Backspace"], text)]
        for keys, typed in strokes:
            self._call("key", keys=" ".join(keys))
            if typed:
                self._call("type", text=typed)

    def select(self, ref: Ref, option: str | list[str]) -> None:
        self._call("click", **_point(self._reach(ref, "select")))
        for number, name in enumerate([option] if isinstance(option, str) else option):
            self.click(Target(role="option", name=name), modifiers=["Control"] if number else [])

    def check(self, ref: Ref, on: bool) -> None:
        if self._locate(ref, "check").checked != on:
            self._call("click", **_point(self._reach(ref, "check")))

    def press(self, keys: str, ref: Ref | None) -> None:
        if ref and keys in _ACTIVATING_KEYS and not self._locate(ref, "press").HasField("value"):
            # The click that focuses a button also presses it.
            self.click(ref)
            return
        self._focus(ref, "press")
        self._call("key", keys=keys)

    def type(self, text: str, ref: Ref | None) -> None:
        self._focus(ref, "type")
        self._call("type", text=text)

    def goto(self, path: str) -> None:
        self._call("key", keys="Control+l")
        self._call("type", text=path)
        self._call("key", keys="Enter")

    def back(self) -> None:
        self._call("key", keys="Alt+ArrowLeft")

    def hover(self, ref: Ref) -> None:
        # This tool moves the pointer, and by default does not turn the wheel.
        self._call("scroll", **_point(self._reach(ref, "hover")))

    def drag(self, ref: Ref, to: Ref) -> None:
        self._reach(to, "drag")
        start = self._reach(ref, "drag")
        end = self._locate(to, "drag")
        if not end.reachable:
            raise Refusal("precondition_failed", "The two ends of a drag do not fit on one screen.")
        self._call("drag", path=[_point(start), _point(end)])

    def scroll(self, ref: Ref | None) -> None:
        if ref:
            self._reach(ref, "scroll")
        else:
            self._call("scroll", dy=_TO_THE_END)

    def upload(self, ref: Ref | None, name: str, text: str, base64: bytes) -> None:
        if base64:
            raise Refusal("precondition_failed", "Only a text file can be typed into the dialog.")
        if ref:
            self._call("click", **_point(self._reach(ref, "upload")))
        self.fill(Target(role="textbox", name="File name"), name)
        self.fill(Target(role="textbox", name="Content"), text)
        self.click(Target(role="button", name="OK"))

    def dialog(self, accept: bool, text: str | None) -> None:
        if text is not None:
            self.fill(Target(role="textbox"), text)
        self.click(Target(role="button", name="OK" if accept else "Cancel"))

    def tab(self, number: int, close: bool) -> None:
        self._call("key", keys=f"Control+{number}")
        if close:
            self._call("key", keys="Control+w")

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)
        self._call("screenshot")

    def _focus(self, ref: Ref | None, action: str) -> None:
        if ref is None or self._locate(ref, action).focused:
            return
        place = self._reach(ref, action)
        self._call("click", **_point(place))
        if place.value:
            self._call("key", keys="Control+End")

    def _reach(self, ref: Ref, action: str) -> Location:
        """Turns the wheel until a click can hit the element."""
        for _ in range(_MOST_SCROLLS):
            place = self._locate(ref, action)
            if place.reachable:
                return place
            if not place.HasField("wheel"):
                break
            wheel = place.wheel
            self._call("scroll", x=wheel.x, y=wheel.y, dx=wheel.dx, dy=wheel.dy)
        raise Refusal("precondition_failed", f"The mouse cannot reach {ref!r}.")

    def _locate(self, ref: Ref, action: str) -> Location:
        sent = ref if isinstance(ref, str) else ref.model_dump()
        return self._owner.locate(self._session, sent, action)


def _point(place: Location) -> dict[str, int]:
    return {"x": round(place.x), "y": round(place.y)}


_GESTURES: dict[str, Callable[..., None]] = {
    "click": _User.click,
    "fill": _User.fill,
    "select": _User.select,
    "check": _User.check,
    "press": _User.press,
    "type": _User.type,
    "goto": _User.goto,
    "back": _User.back,
    "hover": _User.hover,
    "drag": _User.drag,
    "scroll": _User.scroll,
    "upload": _User.upload,
    "dialog": _User.dialog,
    "tab": _User.tab,
    "wait": _User.wait,
}
