"""Mouse and keyboard input on a window, with the keys that a browser itself would take."""

from contextlib import suppress

from practonaut.base.errors import Refusal
from practonaut.kinds.web.browser.window import Window
from practonaut.runtime.browser.devices import Keyboard, Mouse
from practonaut.runtime.browser.inputs import perform
from practonaut.v1.input_pb2 import Input

_HISTORY_STEPS = {"Alt+ArrowLeft": -1, "Alt+ArrowRight": 1}
_TAB_STEPS = {"Control+Tab": 1, "Control+Shift+Tab": -1}
_TAB_NUMBERS = {f"Control+{number}": number for number in range(1, 9)}


async def use_devices(window: Window, input: Input) -> None:
    """Raises `Refusal` before it has done anything, if the input makes no sense."""
    if input.click.continues:
        await window.tab.mouse.click_again(input.click.count)
    else:
        await perform(input, _Devices(window))


class _Devices:
    def __init__(self, window: Window) -> None:
        self.mouse: Mouse = window.tab.mouse
        self.keyboard = _BrowserKeyboard(window)


class _BrowserKeyboard:
    """A headless browser has no address bar and no tabs to click, so it has their keys."""

    def __init__(self, window: Window) -> None:
        keyboard: Keyboard = window.tab.keyboard
        self.down = keyboard.down
        self.up = keyboard.up
        self.type = keyboard.type
        self._window = window

    async def press(self, key: str) -> None:
        # As in a browser, a shortcut that has nothing to act on does nothing.
        with suppress(Refusal):
            if self._window.dialog or not await self._take(key):
                await self._window.tab.keyboard.press(key)

    async def _take(self, key: str) -> bool:
        window = self._window
        tabs = window.context.tabs
        tab = window.context.current
        if key in _HISTORY_STEPS:
            await window.go_by(_HISTORY_STEPS[key])
        elif key in _TAB_STEPS:
            window.switch_tab((tabs.index(tab) + _TAB_STEPS[key]) % len(tabs) + 1)
        elif key in _TAB_NUMBERS and len(tabs) > 1:
            window.switch_tab(_TAB_NUMBERS[key])
        elif key == "Control+w":
            window.switch_tab(tabs.index(tab) + 1, close=True)
        elif key in ("F5", "Control+r"):
            tab.traffic.expect_navigation()
            await tab.send("Page.reload")
        elif key == "Control+l":
            await window.open_dialog("address", tab, suggestion=window.path_of(tab.url))
        else:
            return False
        return True
