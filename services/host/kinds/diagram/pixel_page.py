"""A pixel session's page, which outlives any one browser tab.

A tab holds more than the document: a tool, a selection, an open menu, half a label, a clipboard and
an undo stack. So the host keeps every input, and a new tab is given them all again.
"""

import struct
from collections.abc import Mapping
from copy import deepcopy
from hashlib import sha256

from practonaut.base.errors import Outage, Refusal
from practonaut.history.parts import apply_changes, changes_of, patch_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.items import index
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram.state import READING_ERRORS
from practonaut.services.host.replica import Replica
from practonaut.v1.engine_pb2 import Job, Result

_LOST = (
    "The editor was lost, and has been opened again. The drawing is kept. The tool, the selection, "
    "the view, the clipboard, the undo stack and any text that was being typed are not. "
    "This call cost nothing. Take a screenshot, and go on from what it shows."
)


class PixelPage:
    """The visible editor of one session, and all that is needed to open it again."""

    def __init__(self, session: str, app: str) -> None:
        self._replica = Replica(app, session, pixels=True)
        # The jobs that the page has had. A new tab is given them again.
        self._jobs: list[Job] = []
        # The document that the page opened with, and the one that it shows now.
        self._opened_with: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        # The view and the selection after the last job. None until the page has opened.
        self._last: Result | None = None
        # The agent has lost its page, and does not know yet.
        self._has_unreported_loss = False

    @property
    def has_had_input(self) -> bool:
        return bool(self._jobs)

    def mark_lost(self) -> None:
        self._has_unreported_loss = True

    def report_loss(self) -> None:
        """Raises once after a loss. An outage costs the agent nothing, and fails no bench run."""
        if self._has_unreported_loss:
            self._has_unreported_loss = False
            raise Outage(_LOST)

    def continue_from(self, other: "PixelPage") -> None:
        self._jobs = list(other._jobs)
        self._opened_with = other._opened_with
        self._shown = dict(other._shown)
        self._last = other._last
        self._has_unreported_loss = other._has_unreported_loss

    def suspend(self, engines: Engines, *, has_ended: bool) -> None:
        """Closes the tab. Unless the session has ended, the next job rebuilds it as it was."""
        if has_ended:
            self.close(engines)
        else:
            engines.drop(self._replica)

    def close(self, engines: Engines) -> None:
        """The next job opens a new page, on the document as it is then."""
        engines.drop(self._replica)
        self._jobs = []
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
            result = await engines.run(job, self._replica, self._opened_with, self._jobs)
        except Outage:
            # The earlier inputs may be what breaks the page, and then no try would ever work.
            self._give_up(engines)
            raise
        if job.earlier and not self._is_restored(result):
            self._give_up(engines)
            return None
        self._record(record, result)
        if result.HasField("refused"):
            # The app takes any input, so one is refused only if it makes no sense.
            raise Refusal("invalid_argument", result.refused)
        return result

    def _record(self, job: Job, result: Result) -> None:
        changes = changes_of(job.edit) | changes_of(result.patch)
        apply_changes(self._shown, changes)
        self._last = Result(view=result.view, selected=result.selected)
        if changes or job.settle or job.input.WhichOneof("kind"):
            self._jobs.append(job)

    def _give_up(self, engines: Engines) -> None:
        if self.has_had_input:
            self.mark_lost()
        self.close(engines)

    def _is_restored(self, result: Result) -> bool:
        """Whether a new tab, given the old jobs, stands just as the lost one did."""
        replayed = result.replayed
        if Result(view=replayed.view, selected=replayed.selected) != self._last:
            return False
        parts = dict(self._opened_with)
        apply_changes(parts, changes_of(replayed.patch))
        # The parts themselves differ, since they also hold the times of their changes.
        read = app_named(self._replica.app).read
        try:
            return index(read(parts)) == index(read(self._shown))
        except READING_ERRORS:
            return False


def seed_for(state_hash: str, attempts: int) -> tuple[int, ...]:
    """Differs for each input of a session, so that the app's random ids never repeat."""
    return struct.unpack_from("<4I", sha256(f"{state_hash} {attempts}".encode()).digest())
