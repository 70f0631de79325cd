"""The three boards of a run: its start, its final board, and a target that would have passed."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from practonaut.base.errors import PractonautError
from practonaut.client.owner import Owner
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.items import Items, after, board_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.schematic import full_size_schematic
from practonaut.kinds.diagram.reports import close_ups, marks
from practonaut.kinds.diagram.reports.names import NamedBoard, StartNames
from practonaut.kinds.diagram.reports.narrator import BoardNarrator
from practonaut.kinds.diagram.traits import traits_of
from practonaut.report.pages.errors import Error
from practonaut.report.pages.gallery import Area, Gallery, Picture
from practonaut.report.pages.pictures import FinalState, Mark, MarkedPicture, RunPictures
from practonaut.v1.host_pb2 import File
from practonaut.validation.scratch import scratch_session
from practonaut.worlds.instances import Instance


@dataclass(frozen=True)
class _Target:
    """The board after the task's reference."""

    items: Items
    picture: Picture
    marks: list[Mark]


class BoardPresenter:
    """The `Presenter` of diagrams. Each part is made when it is first needed."""

    def __init__(self, instance: Instance, owner: Owner, gallery: Gallery) -> None:
        self._instance = instance
        self._world = instance.world
        self._owner = owner
        self._gallery = gallery
        self._palette = Palette(traits_of(self._world.app))
        self._start_key = ("start", instance.hash)

    def narrator(self) -> BoardNarrator:
        return BoardNarrator(NamedBoard(self._start), self._palette)

    def is_drawn(self, final: FinalState) -> bool:
        return self._start_key in self._gallery and self._key_of(final) in self._gallery

    def outcome(self, final: FinalState, errors: Sequence[Error]) -> RunPictures:
        start_items = self._start.items
        final_items = after(start_items, (entry.diff for entry in final.entries))
        final_picture = self._final_picture(final, final_items)
        target = self._target
        start_picture = self._start_picture()

        target_items = target.items if target else start_items
        on_start = marks.on_start(errors, start_items, final_items)
        on_final = marks.on_final(errors, start_items, final_items, target_items, self._world.goal)
        areas = [start_picture.area, final_picture.area]
        if target:
            areas.append(target.picture.area)
        whole = Rect.around(Rect(*area) for area in areas)
        close_up = close_ups.around(on_final or (target.marks if target else []), whole)

        def marked(picture: Picture, own_marks: list[Mark]) -> MarkedPicture:
            view = close_ups.fitted(close_up, Rect(*picture.area))
            return MarkedPicture(picture, own_marks, Area(*view))

        return RunPictures(
            start=marked(start_picture, on_start),
            final=MarkedPicture(final_picture, on_final, Area(*close_up)),
            target=marked(target.picture, target.marks) if target else None,
            whole=Area(*Rect.around([whole, close_up])),
        )

    @cached_property
    def _start(self) -> StartNames:
        return StartNames(items_of(self._world.app, self._world.document))

    @cached_property
    def _target(self) -> _Target | None:
        start = self._start.items
        with suppress(PractonautError):
            reference = self._instance.required_oracle().reference
            with scratch_session(self._owner, self._world, reference) as client:
                entries = self._owner.record(client.id).history.entries
                items = after(start, (entry.diff for entry in entries))
                draw = partial(self._owner.export, client.id, "webp")
                picture = self._picture(("target", self._instance.hash), draw, items)
            return _Target(items, picture, marks.on_target(start, items))
        return None

    def _key_of(self, final: FinalState) -> Hashable:
        return ("final", final.digest) if final.entries else self._start_key

    def _start_picture(self) -> Picture:
        draw = partial(self._draw, self._world.document)
        return self._picture(self._start_key, draw, self._start.items)

    def _final_picture(self, final: FinalState, items: Items) -> Picture:
        if not final.entries:
            return self._start_picture()
        # A model-only run has no export, and so gets a schematic.
        return self._picture(self._key_of(final), lambda: self._draw(final.read_export()), items)

    def _draw(self, document: bytes) -> File:
        return self._owner.convert(self._world.app, document, "webp")

    def _picture(self, key: Hashable, draw: Callable[[], File], items: Items) -> Picture:
        """The real app's picture or, if `draw` cannot get one, a schematic of the items."""
        if key in self._gallery:
            return self._gallery[key]
        with suppress(PractonautError):
            file = draw()
            return self._gallery.add(key, file.data, file.media_type, Area(*Rect.of(file.area)))
        canvas, area = full_size_schematic(board_of(items.values()))
        svg = canvas.svg().encode()
        return self._gallery.add(key, svg, "image/svg+xml", Area(*area), is_schematic=True)
