"""A page as text, as `PageView.page` holds it. A control reads `[e12] textbox "Summary"`."""

import re
from typing import NamedTuple

import orjson

REF = re.compile(r"e[1-9]\d*")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_CONTROL = re.compile(rf"(?<!\\)\[({REF.pattern})\] (\w+)(?: ({_QUOTED}))?")


class ShownControl(NamedTuple):
    ref: str
    role: str
    name: str


def quoted(text: str) -> str:
    """As JSON, with a bracket escaped where it would look like the start of a ref."""
    return re.sub(rf"\[(?={REF.pattern}\])", r"\\u005b", orjson.dumps(text).decode())


def unquoted(text: str) -> str:
    """A page's own text, which must not pass for a control."""
    return re.sub(rf"\[(?={REF.pattern}\])", r"\\[", text)


def controls_in(text: str) -> list[ShownControl]:
    return [
        ShownControl(ref, role, orjson.loads(name or '""'))
        for ref, role, name in _CONTROL.findall(text)
    ]
