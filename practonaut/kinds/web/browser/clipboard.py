"""A keyboard that pastes from its session's own clipboard."""

from collections.abc import Awaitable, Callable

from practonaut.runtime.browser.devices import InputTarget, Keyboard


class PastingKeyboard(Keyboard):
    """The browser's own paste would read the clipboard that all sessions share.

    `offer` gives the page a paste event, and says whether the page left the pasting to us.
    """

    def __init__(
        self, tab: InputTarget, offer: Callable[[dict[str, str]], Awaitable[bool]]
    ) -> None:
        super().__init__(tab)
        # By media type. The tabs of a session share it.
        self.clipboard: dict[str, str] = {}
        self._offer = offer

    async def down(self, key: str) -> None:
        if not self._would_paste(key):
            await super().down(key)
        elif await self._offer(self.clipboard) and (text := self.clipboard.get("text/plain")):
            await self.insert(text)

    def _would_paste(self, key: str) -> bool:
        if key.lower() == "v":
            return "Control" in self.held
        return key == "Insert" and "Shift" in self.held
