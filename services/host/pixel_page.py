"""A pixel session's page, which outlives any one browser tab.

A tab holds more than the drawing: a tool, a selection, an open menu, half a label, a clipboard and
an undo stack. So the host keeps every input, and a new tab is given them all again.
"""

import struct
from collections.abc import Mapping
from copy import deepcopy
from hashlib import sha256

from practonaut.base.errors import BadInput, Outage, Refusal
from practonaut.history.parts import changes_of, patch_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.items import index
from practonaut.services.host.engines import Copy, Engines
from practonaut.services.host.kinds.diagram.state import swap
from practonaut.v1.engine_pb2 import Job, Result

_LOST = (
    "The editor was lost, and has been opened again. The drawing is kept. The tool, the selection, "
    "the view, the clipboard, the undo stack and any text that was being typed are not. "
    "This call cost nothing. Take a screenshot, and go on from what it shows."
)


class PixelPage:
    def __init__(self, session: str, app: str) -> None:
        self._copy = Copy(session, app, pixels=True)
        # The document that the page opened with, and the one that it shows now.
        self._opened_with: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        # The view and the selection after the last job. None until the page has opened.
        self._last: Result | None = None
        # The agent has lost its page, and does not know yet.
        self._loss_untold = False

    @property
    def has_had_input(self) -> bool:
        return bool(self._copy.earlier)

    def mark_lost(self) -> None:
        self._loss_untold = True

    def tell_of_loss(self) -> None:
        """Refuses one call after a loss. As an outage it is free, and fails no run of a bench."""
        if self._loss_untold:
            self._loss_untold = False
            raise Outage(_LOST)

    def continue_from(self, other: "PixelPage") -> None:
        self._copy.earlier = list(other._copy.earlier)
        self._opened_with = other._opened_with
        self._shown = dict(other._shown)
        self._last = other._last
        self._loss_untold = other._loss_untold

    def close(self, engines: Engines) -> None:
        """The next job opens a new page, on the document as it is then."""
        engines.drop(self._copy)
        self._copy.earlier = []
        self._last = None

    async def run(self, asked: Job, parts: Mapping[str, str], engines: Engines) -> Result | None:
        """Runs a job on the session's `parts`. None if the page was lost for good."""
        if self._last is None:
            self._opened_with = dict(parts)
            self._shown = dict(parts)
        edit = {key: part for key, part in parts.items() if self._shown.get(key) != part}
        removed = dict.fromkeys(self._shown.keys() - parts.keys())
        record = deepcopy(asked)
        if edit or removed:
            record.edit.CopyFrom(patch_of(removed | edit))
        # This one gets the whole document too, if the page has to be opened.
        job = deepcopy(record)
        try:
            result = await engines.run(job, self._copy, self._opened_with)
        except Outage:
            # The earlier inputs may be what breaks the page, and then no try would ever work.
            self._give_up(engines)
            raise
        if job.earlier and not self._is_restored(result):
            self._give_up(engines)
            return None
        self._note(record, result)
        if result.HasField("refused"):
            # The app takes any input, so one is refused only if it makes no sense.
            raise Refusal("invalid_argument", result.refused)
        return result

    def _note(self, job: Job, result: Result) -> None:
        changes = changes_of(job.edit) | changes_of(result.patch)
        swap(self._shown, changes)
        self._last = Result(view=result.view, selected=result.selected)
        if changes or job.settle or job.input.WhichOneof("kind"):
            self._copy.earlier.append(job)

    def _give_up(self, engines: Engines) -> None:
        self._loss_untold |= self.has_had_input
        self.close(engines)

    def _is_restored(self, result: Result) -> bool:
        """Boards are compared, since the parts also hold the times of their changes."""
        replayed = result.replayed
        if Result(view=replayed.view, selected=replayed.selected) != self._last:
            return False
        parts = dict(self._opened_with)
        swap(parts, changes_of(replayed.patch))
        read = app_named(self._copy.app).read
        try:
            return index(read(parts)) == index(read(self._shown))
        except (BadInput, ValueError, LookupError, TypeError, AttributeError):
            return False


def seed_for(board_hash: str, attempts: int) -> tuple[int, ...]:
    """Differs for each input of a session, so that the ids that the app draws never repeat."""
    return struct.unpack_from("<4I", sha256(f"{board_hash} {attempts}".encode()).digest())
