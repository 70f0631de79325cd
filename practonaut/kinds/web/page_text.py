"""A page as text, as `PageView.page` holds it. A control reads `[e12] textbox "Summary"`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import orjson

REF = re.compile(r"e[1-9]\d*")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_CONTROL = re.compile(rf"(?<!\\)\[({REF.pattern})\] (\w+)(?: ({_QUOTED}))?")
# In JSON, a character takes at most this many bytes.
_WIDEST_CHARACTER = 6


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


def parts_of(text: str, size: int) -> list[str]:
    """Cuts a text between lines where it can, into parts of at most `size` bytes in JSON."""
    parts = [""]
    room = size
    for piece in _pieces(text, size):
        needed = _bytes_in_json(piece)
        if needed > room:
            parts.append("")
            room = size
        parts[-1] += piece
        room -= needed
    return parts


def _pieces(text: str, size: int) -> Iterator[str]:
    for line in text.splitlines(keepends=True):
        step = len(line) if _bytes_in_json(line) <= size else max(1, size // _WIDEST_CHARACTER)
        yield from (line[start : start + step] for start in range(0, len(line), step))


def _bytes_in_json(text: str) -> int:
    return len(orjson.dumps(text)) - len('""')
