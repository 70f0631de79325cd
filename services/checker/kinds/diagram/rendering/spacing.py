"""The whitespace in a label. Labels compare without it, but the apps draw it."""

import re
from typing import NamedTuple, Self

# As shares of the font's size. Excalidraw draws a tab as eight spaces.
_WIDTHS = {" ": 0.3, "\N{NO-BREAK SPACE}": 0.3, "\t": 2.4}
_WIDEST_SPACE = 1
# Other whitespace may be drawn as a box, as a dash, or as nothing at all.
_ODD_SPACE = re.compile(
    r"[^\S \t\r\n\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}]"
)


class Spacing(NamedTuple):
    """How far whitespace pushes a label's words. The defaults are the most that is ordinary."""

    blank_lines: int = 2
    # As a multiple of the font's size.
    widest_gap: float = 3
    odd_spaces: int = 0

    @classmethod
    def of(cls, text: str) -> Self:
        lines = re.split("\r\n?|\n", text)
        gaps = (gap for line in lines for gap in re.findall(r"\s+", line))
        widths = (sum(_WIDTHS.get(space, _WIDEST_SPACE) for space in gap) for gap in gaps)
        blank_lines = sum(not line.strip() for line in lines)
        return cls(blank_lines, max(widths, default=0), len(_ODD_SPACE.findall(text)))

    def exceeds(self, ordinary: "Spacing", *allowed: "Spacing") -> bool:
        """Whether it has more of something than each of those has."""
        return any(own > max(most) for own, *most in zip(self, ordinary, *allowed, strict=True))
