"""Where a text's letters are. Nothing is measured: a text's own box is trusted within bounds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.elements import (
    Element,
    rect_of,
)
from practonaut.services.checker.kinds.diagram.parsers.numbers import bounded

FONT_SIZE = 20
LINE_HEIGHT = 1.25
EXCALIFONT = 5
FONT_FAMILIES = {
    "Virgil": 1,
    "Helvetica": 2,
    "Cascadia": 3,
    "Excalifont": EXCALIFONT,
    "Nunito": 6,
    "Lilita One": 7,
    "Comic Shanns": 8,
    "Liberation Sans": 9,
}

# The width of a letter, as a share of the font's size.
_NARROWEST_LETTER = 0.25
# That of the others in ASCII, in any of the app's fonts.
_LEAST_OF_A_WIDE_LETTER = 0.48
_NARROW_LETTERS = frozenset(" !\"'()*,-./:;I[\\]`fijlrt{|}1J")
_LEAST_OF_AN_UNKNOWN_LETTER = 0.35
_USUAL_LETTER = 0.55
_WIDEST_LATIN_LETTER = 0.75
_WIDEST_LETTER = 1.3
_SHARE_LEFT_OF_LETTERS = {"center": 0.5, "right": 1}
# Of a container's width, less the padding.
_SHARE_FOR_A_LABEL = {"rectangle": 1, "ellipse": 0.7, "diamond": 0.5}
_PADDING = 10
# With less room for a line, the app cuts a word after every few letters.
_LEAST_ROOM = 45


class Lettering(NamedTuple):
    # The box around all of its lines, and that around its words.
    block: Rect
    rect: Rect
    font_size: float
    # The share of the letters that the editor paints: it cuts them off just outside the text's box.
    uncut: float
    # The width of the text's box, and the least that its longest line can need.
    widths: tuple[float, float]


def font_of(text: Element) -> tuple[float, object]:
    """Its size and family. Without a size, the app paints nothing."""
    if "font" not in text:
        return bounded(text.get("fontSize") or 0), text.get("fontFamily") or EXCALIFONT
    # Files of 2020 have one field for both, such as "20px Virgil".
    size, _, family = text["font"].partition(" ")
    return bounded(float(size.partition("px")[0])), FONT_FAMILIES.get(family, EXCALIFONT)


def lines_of(text: Element) -> list[str]:
    return re.split("\r\n?|\n", text["text"])


def line_height_of(text: Element) -> float:
    """Where a file does not give it, the loader works it out from the text's height."""
    size, _ = font_of(text)
    implied = size and text["height"] / len(lines_of(text)) / size
    return bounded(text.get("lineHeight") or implied or LINE_HEIGHT)


def lettering_of(text: Element) -> Lettering:
    box = Rect(*map(bounded, rect_of(text)))
    lines = lines_of(text)
    size = max(font_of(text)[0], 0)
    longest = size * max(map(len, lines))
    widest = _WIDEST_LATIN_LETTER if text["text"].isascii() else _WIDEST_LETTER
    least = size * max(map(_least_width, lines))
    width = min(max(box.width, least), longest * widest)
    # The lines run upwards from the box's top if their height is negative.
    depth = len(lines) * size * line_height_of(text)
    height = max(abs(depth), size)
    left = box.left + (box.width - width) * _SHARE_LEFT_OF_LETTERS.get(
        str(text.get("textAlign")), 0
    )
    letters = Rect.at(left, box.top + (depth - height) / 2, width, height)
    uncut = letters.within(box.grown(size / 2)).area / letters.area if letters.area else 0
    return Lettering(letters, without_blank_lines(letters, lines), size, uncut, (box.width, least))


def without_blank_lines(block: Rect, lines: Sequence[str]) -> Rect:
    """Of the box around all of a text's lines, the part from its first word to its last."""
    written = [at for at, line in enumerate(lines) if line.strip()]
    if not written:
        return block
    pitch = block.height / len(lines)
    return block._replace(
        top=block.top + written[0] * pitch, bottom=block.top + (written[-1] + 1) * pitch
    )


def _least_width(line: str) -> float:
    if not line.isascii():
        return len(line) * _LEAST_OF_AN_UNKNOWN_LETTER
    narrow = sum(letter in _NARROW_LETTERS for letter in line)
    return narrow * _NARROWEST_LETTER + (len(line) - narrow) * _LEAST_OF_A_WIDE_LETTER


def breaks_a_word(text: Element, container: Element) -> bool:
    """Whether a label's lines cut a word that surely fits, or its shape chops up short words."""
    share = _SHARE_FOR_A_LABEL.get(container["type"])
    if share is None or text is container:
        return False
    room = rect_of(container).width * share - _PADDING
    words = re.findall("[A-Za-z]+", str(text.get("originalText") or ""))
    whole = set(re.findall("[A-Za-z]+", text["text"]))
    cut = (word for word in words if word not in whole)
    return any(room < _LEAST_ROOM or len(word) * font_of(text)[0] <= room for word in cut)


def estimated_size(label: str, font_size: float, room: float) -> tuple[float, float]:
    """Of a label that no document holds yet, wrapped to a width."""
    widths = [len(line) * font_size * _USUAL_LETTER for line in label.split("\n")]
    rows = sum(width // max(room, font_size) + 1 for width in widths)
    return min(max(widths), room), rows * font_size * LINE_HEIGHT
