"""The real app's rendering as an oracle for the checker.

The ink of a mark is what the picture loses when the mark is taken out. A board may pass only if
each mark keeps its ink, and has it where the board says. No geometry of the checker's is used.
"""

from io import BytesIO
from typing import NamedTuple, Protocol

import numpy as np
from PIL import Image, ImageChops

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.board.rects import Rect
from tests.kinds.diagram.checker.judged import verdict_on_file

# In any channel, out of 255.
VISIBLE_DIFFERENCE = 12
# A thin, dotted line has about a tenth of the ink of a plain one.
LEAST_SHARE_OF_INK = 0.05
# A mark with fewer pixels in the right answer was never to be seen.
LEAST_INK = 30
SHARE_IN_PLACE = 0.8


class Mark(NamedTuple):
    """An item's line and fill, or its label, with where the board says that it is."""

    id: str
    is_label: bool
    within: Rect
    # The boxes that its ink must reach, such as the steps at an arrow's ends.
    reaches: tuple[Rect, ...] = ()


class Camera(Protocol):
    """What the oracle needs of an app that exports a PNG."""

    # The part of the board that each picture shows.
    view: Rect

    def png(self, document: bytes) -> bytes: ...

    def marks(self, document: bytes) -> list[Mark]: ...

    def without(self, document: bytes, mark: Mark) -> bytes: ...


class Oracle:
    def __init__(self, camera, right):
        self._camera = camera
        self._right = right
        self._picture = self._shoot(right)
        self._marks = {mark[:2]: mark for mark in camera.marks(right)}
        self._inks = {}

    def flaws(self, document):
        """What has vanished from the right answer's picture, or is not where the board says."""
        picture = self._shoot(document)
        if picture.size != self._picture.size:
            return ["something is drawn far outside the drawing"]
        changed = _differing(picture, self._picture)
        found = []
        for mark in self._camera.marks(document):
            before = self._marks.get(mark[:2])
            if before is None or not changed[self._pixels(before.within)].any():
                continue
            was = self._ink_when_right(before)
            # Only a mark whose own pixels have changed is worth another picture.
            if was.sum() < LEAST_INK or (changed & was).sum() < was.sum() / 4:
                continue
            ink = self._ink(document, picture, mark)
            name = f"the label of {mark.id}" if mark.is_label else mark.id
            if ink.sum() < LEAST_SHARE_OF_INK * was.sum():
                found.append(f"{name} has vanished")
            elif self._is_in_place(was, before) and not self._is_in_place(ink, mark):
                found.append(f"{name} is drawn elsewhere")
        return found

    def _ink_when_right(self, mark):
        if mark not in self._inks:
            self._inks[mark] = self._ink(self._right, self._picture, mark)
        return self._inks[mark]

    def _ink(self, document, picture, mark):
        return _differing(picture, self._shoot(self._camera.without(document, mark)))

    def _is_in_place(self, ink, mark):
        is_within = ink[self._pixels(mark.within)].sum() >= SHARE_IN_PLACE * ink.sum()
        return is_within and all(ink[self._pixels(box)].any() for box in mark.reaches)

    def _pixels(self, box):
        view = self._camera.view
        scale = self._picture.width / view.width
        left, right = (max(0, round((x - view.left) * scale)) for x in (box.left, box.right))
        top, bottom = (max(0, round((y - view.top) * scale)) for y in (box.top, box.bottom))
        return slice(top, bottom + 1), slice(left, right + 1)

    def _shoot(self, document):
        image = Image.open(BytesIO(self._camera.png(document))).convert("RGBA")
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
        return on_white.convert("RGB")


def passes(world, document):
    """A file that is refused as damaged does not pass either."""
    try:
        return verdict_on_file(world, document).passed
    except BadInput:
        return False


def _differing(one, other):
    red, green, blue = ImageChops.difference(one, other).split()
    return np.asarray(ImageChops.lighter(ImageChops.lighter(red, green), blue)) > VISIBLE_DIFFERENCE
