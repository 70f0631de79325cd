"""What our script reads from a page: lines of text, and the controls in them."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from practonaut.kinds.web.browser.tab import PageRefusal, Tab
from practonaut.kinds.web.page_text import quoted
from practonaut.runtime.browser.devtools import CommandFailed, Json

When = Literal["settled", "now", "changed"]

_MOST_FRAMES = 10


@dataclass(frozen=True)
class Frame:
    """A frame of another origin, which the script around it cannot look into."""

    element: "Control"
    # The browser's handle for its document.
    document: str


@dataclass(eq=False)
class Control:
    """An element that can be acted on."""

    # The script's name for the element.
    id: str
    role: str
    name: str
    states: list[str]
    value: str = ""
    # Of a native select.
    options: list[str] | None = None
    chosen: list[str] | None = None
    # Of a native option: the id of its select.
    select: str = ""
    href: str = ""
    editable: bool = False
    # Its value is all that there is to it, unlike an editor's or a password's.
    is_plain_field: bool = False
    # Texts around it, if other controls have the same role and name.
    context: list[str] | None = None
    frame: Frame | None = None
    # The agent's name for it. A plain text has none.
    ref: str = ""

    def __str__(self) -> str:
        words = [f"[{self.ref}]" if self.ref else "", self.role, self.name and quoted(self.name)]
        return " ".join(filter(None, words))

    @property
    def document(self) -> str:
        """For `Tab.call`."""
        return self.frame.document if self.frame else ""


@dataclass
class Line:
    depth: int
    pieces: list[str | Control]


@dataclass
class Reading:
    tab: Tab
    title: str = ""
    lines: list[Line] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    is_cut: bool = False
    # The fields for which the browser would not send a form, each with `name` and `message`.
    invalid: list[Json] = field(default_factory=list)


async def read(tab: Tab, when: When) -> Reading | None:
    """With "changed", None if the page is as it was last read."""
    if when == "settled":
        found = await tab.settle("read", when)
    else:
        found = await tab.call("read", when)
    if found is None:
        return None
    # We may hear of a new tab too late for the event of its first navigation.
    tab.url = tab.url or found["url"]
    reading = Reading(tab, title=found["title"])
    await _add(reading, found, None, 0, when)
    return reading


async def _add(reading: Reading, found: Json, frame: Frame | None, depth: int, when: When) -> None:
    controls = [Control(**one, frame=frame) for one in found["controls"]]
    reading.controls += controls
    reading.is_cut |= found["is_cut"]
    reading.invalid += found["invalid"]
    if copied := found.get("copied"):
        reading.tab.keyboard.clipboard.clear()
        reading.tab.keyboard.clipboard.update(copied)
    for line in found["lines"]:
        pieces = [controls[one] if isinstance(one, int) else one for one in line["pieces"]]
        reading.lines.append(Line(depth + line["depth"], pieces))
        for piece in pieces:
            if isinstance(piece, Control) and piece.role == "frame":
                # A frame that is being replaced, or that runs no scripts, stays empty.
                with suppress(CommandFailed, PageRefusal, KeyError):
                    await _add_frame(reading, piece, depth + line["depth"] + 1, when)


async def _add_frame(reading: Reading, element: Control, depth: int, when: When) -> None:
    if len(reading.frames) >= _MOST_FRAMES:
        return
    tab = reading.tab
    handle = await tab.handle_of(element.id, frame=element.document)
    node = (await tab.send("DOM.describeNode", objectId=handle))["node"]
    frame = Frame(element, await tab.handle_of_node(node["contentDocument"]["backendNodeId"]))
    found: Any = await tab.call("read", "now" if when == "changed" else when, frame=frame.document)
    reading.frames.append(frame)
    await _add(reading, found, frame, depth, when)
