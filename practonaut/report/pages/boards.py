"""The three boards of a run: its start, its final board, and a target that would have passed."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from practonaut.base.errors import PractonautError
from practonaut.client.owner import Owner
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.items import Items, after
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.traits import traits_of
from practonaut.report.pages import marks
from practonaut.report.pages.errors import Error
from practonaut.report.pages.marks import Mark
from practonaut.report.pages.names import StartNames
from practonaut.report.pages.pictures import Gallery, Picture
from practonaut.v1.host_pb2 import File
from practonaut.validation.scratch import scratch_session
from practonaut.worlds.instances import Instance

_WIDE = 3
_LEAST_SHARE = 0.3
# As page.css lays pictures out.
_PICTURE_PIXELS = 420, 380
_WIDE_PICTURE_PIXELS = 880, 200


@dataclass(frozen=True)
class MarkedPicture:
    picture: Picture
    marks: list[Mark]

    @property
    def badges(self) -> dict[Point, list[int]]:
        return marks.numbers_by_place(self.marks)


@dataclass(frozen=True)
class Boards:
    start: MarkedPicture
    final: MarkedPicture
    # None if the task has no reference, or that cannot be played here.
    target: MarkedPicture | None
    # What is shown at first, and when a picture is enlarged.
    close_up: Rect
    whole: Rect

    @property
    def is_wide(self) -> bool:
        """Then its pictures go below each other, and not side by side."""
        return self.close_up.width > _WIDE * self.close_up.height

    def view_of(self, marked: MarkedPicture) -> Rect:
        """The close-up, unless the final board sprawls so far that the others would be tiny."""
        area = marked.picture.area
        if marked is self.final or not area.touches(self.close_up):
            return self.close_up
        part = marks.common_part(area, self.close_up)
        share = part.width * part.height / (self.close_up.width * self.close_up.height)
        return part if share < _LEAST_SHARE else self.close_up

    def pixel_size(self, view: Rect) -> float:
        """About how much of the board one pixel of a desktop screen shows."""
        width, height = _WIDE_PICTURE_PIXELS if self.is_wide else _PICTURE_PIXELS
        return max(view.width / width, view.height / height)


class Setting:
    """What all runs of an instance share. Each part is made when it is first needed."""

    def __init__(self, instance: Instance, owner: Owner, gallery: Gallery) -> None:
        self.world = instance.world
        self.traits = traits_of(self.world.app)
        self.palette = Palette(self.traits)
        self._instance = instance
        self._owner = owner
        self._gallery = gallery

    @cached_property
    def start(self) -> StartNames:
        return StartNames(items_of(self.world.app, self.world.document))

    def draw(self, document: bytes) -> File:
        return self._owner.convert(self.world.app, document, "webp")

    @property
    def start_source(self) -> tuple[str, str]:
        """What the gallery knows the start's picture by."""
        return "start", self._instance.hash

    def start_picture(self) -> Picture:
        draw = partial(self.draw, self.world.document)
        return self._gallery.board(self.start_source, draw, self.start.items)

    def boards(self, picture: Picture, final: Items, errors: list[Error]) -> Boards:
        """`picture` shows the final board."""
        start = self.start.items
        target_items, target = self._target
        on_final = marks.marks_on_final(errors, start, final, target_items, self.world.goal)
        shown = [
            MarkedPicture(self.start_picture(), marks.marks_on_start(errors, start, final)),
            MarkedPicture(picture, on_final),
            *([target] if target else []),
        ]
        whole = Rect.around(one.picture.area for one in shown)
        close_up = marks.close_up(on_final or (target.marks if target else []), whole)
        return Boards(shown[0], shown[1], target, close_up, Rect.around([whole, close_up]))

    @cached_property
    def _target(self) -> tuple[Items, MarkedPicture | None]:
        owner, start = self._owner, self.start.items
        with suppress(PractonautError):
            reference = self._instance.required_oracle().reference
            with scratch_session(owner, self.world, reference) as client:
                entries = owner.record(client.id).history.entries
                items = after(start, (entry.diff for entry in entries))
                draw = partial(owner.export, client.id, "webp")
                picture = self._gallery.board(("target", self._instance.hash), draw, items)
            return items, MarkedPicture(picture, marks.marks_on_target(start, items))
        return start, None
