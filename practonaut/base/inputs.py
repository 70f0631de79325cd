"""The screen of the `pixels` interface, and how mouse and keyboard input is counted."""

import re

from practonaut.v1.input_pb2 import Input

SCREEN_WIDTH = 1280
SCREEN_HEIGHT = 720


def chords_in(keys: str) -> list[str]:
    """Each press, such as "Control+z". Spaces separate presses, except beside a plus."""
    return re.sub(r"\s*\+\s*", "+", keys).split()


def cost_of(input: Input) -> int:
    """In actions: one for each key press, and one for a click, a drag, a scroll or a whole text."""
    return max(1, len(chords_in(input.key)))
