"""A person's mouse moves between inputs. They are not recorded, so this keeps what matters."""

from practonaut.kinds.web.browser import pointing
from practonaut.kinds.web.browser.window import Window
from practonaut.v1.web_pb2 import Target


class Hovering:
    """Notes which controls appeared because the mouse was on something, and on what."""

    def __init__(self) -> None:
        self._revealed: set[str] = set()
        self._under_mouse: Target | None = None

    async def move(self, window: Window, x: float, y: float) -> str:
        """Returns the CSS cursor there."""
        before = {control.id for control in (await window.read("changed")).controls}
        await window.tab.mouse.move(x, y)
        finder = await window.finder("now")
        shown = {control.id for control in finder.reading.controls}
        self._revealed = (self._revealed & shown) | (shown - before)
        hit = await pointing.control_at(finder.reading, x, y)
        if shown - before:
            self._under_mouse = None
        if self._revealed and not self._under_mouse and hit and hit.id not in self._revealed:
            self._under_mouse = await finder.target_of(hit)
        return str(await window.tab.call("cursorAt", x, y))

    def cause_of(self, control_id: str) -> Target | None:
        """What the mouse has to be on for this control to show, if anything."""
        return self._under_mouse if control_id in self._revealed else None
