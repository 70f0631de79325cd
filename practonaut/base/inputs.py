"""How mouse and keyboard input is counted."""

import re

from practonaut.v1.input_pb2 import Input


def chords_in(keys: str) -> list[str]:
    """Each press, such as "Control+z". Spaces separate presses, except beside a plus."""
    return re.sub(r"\s*\+\s*", "+", keys).split()


def cost_of(input: Input) -> int:
    """Each press of a key counts. So does a click, a drag, a scroll or a whole text, as one."""
    return max(1, len(chords_in(input.key)))
