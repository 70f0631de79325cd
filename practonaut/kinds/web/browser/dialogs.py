"""The browser's dialogs, shown as a page in a tab of their own.

A headless browser draws none, and the page under a confirm dialog is frozen. As a page, a dialog is
read, clicked and photographed as anything else is.
"""

from base64 import b64encode
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import orjson

from practonaut.kinds.web.browser.tab import Tab
from practonaut.kinds.web.browser.words import say

Kind = Literal["confirm", "prompt", "file", "address"]


@dataclass(frozen=True)
class Answer:
    accepted: bool
    # The text of each field.
    values: list[str]


@dataclass(frozen=True)
class _Field:
    label: str
    value: str = ""
    has_lines: bool = False


@cache
def _address() -> str:
    html = (Path(__file__).parent / "dialog.html").read_bytes()
    return f"data:text/html;base64,{b64encode(html).decode()}"


@dataclass
class OpenDialog:
    kind: Kind
    # The tab that asks, and the tab that shows the dialog.
    owner: Tab
    tab: Tab
    message: str = ""
    suggestion: str = ""
    # Once it has been answered.
    given: Answer | None = None

    async def show(self, background: str) -> None:
        """`background` is the latest picture of the page, in base64."""
        content = {
            "title": say(f"dialog.{self.kind}"),
            "message": self.message,
            "fields": [asdict(field) for field in self._fields()],
            "accept": say("dialog.accept"),
            "dismiss": say("dialog.dismiss"),
            "background": background,
        }
        await self.tab.load(_address())
        await self.tab.settle("read", "settled")
        await self.tab.send(
            "Runtime.evaluate", expression=f"show({orjson.dumps(content).decode()})"
        )

    async def answer(self) -> Answer | None:
        """What was chosen on its page, if anything has been."""
        found = await self.tab.send(
            "Runtime.evaluate", expression="window.answer", returnByValue=True
        )
        given = found["result"].get("value")
        return Answer(**given) if given else None

    def _fields(self) -> list[_Field]:
        match self.kind:
            case "confirm":
                return []
            case "prompt":
                return [_Field(say("dialog.answer"), self.suggestion)]
            case "address":
                return [_Field(say("dialog.path"), self.suggestion)]
            case "file":
                content = _Field(say("dialog.content"), has_lines=True)
                return [_Field(say("dialog.file_name")), content]
