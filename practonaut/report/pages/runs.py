"""All that a page shows of each run, read from the bench's folder as far as that is at hand."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from practonaut.base.errors import BadInput, PractonautError
from practonaut.client.owner import Owner
from practonaut.client.replies import Json, verdict_json
from practonaut.kinds import kind_of
from practonaut.kinds.contract.reports import Presenter
from practonaut.report.folder import (
    CALLS,
    HISTORY,
    LAST_SCREEN,
    BenchFolder,
    export_name,
    screenshot_name,
)
from practonaut.report.format import Run
from practonaut.report.pages.calls import CallLog, Row, changes_behind
from practonaut.report.pages.differences import RunDifferences
from practonaut.report.pages.errors import Error, errors_of, may_be_cut, take_causes
from practonaut.report.pages.gallery import Gallery, Picture
from practonaut.report.pages.pictures import FinalState, RunPictures
from practonaut.report.pages.transcripts import TranscriptReader, TranscriptView
from practonaut.v1.history_pb2 import History
from practonaut.v1.world_pb2 import World

# A page lists so many calls, and so many of one run. Calls at fault are listed in any case.
MOST_CALLS = 10_000
MOST_CALLS_A_RUN = 200
MOST_SCREENSHOTS_A_RUN = 30
# Runs that did not fail, and calls not at fault, get pictures only until the page is this full.
_ROOM_FOR_EXTRAS = 0.25
_STDERR_BYTES = 2_000


@dataclass
class RunView:
    """What the template of a run is filled with."""

    run: Run
    verdict: Json
    errors: list[Error]
    prompt: str = ""
    # Its kind shows how it ended in one of these two ways.
    pictures: RunPictures | None = None
    differences: RunDifferences | None = None
    last_screen: Picture | None = None
    rows: list[Row] = field(default_factory=list)
    call_count: int = 0
    transcript: TranscriptView | None = None
    stderr: str = ""
    stderr_is_cut: bool = False
    # Whether the page had no room for its pictures, or for all that it would list of its calls.
    lacks_pictures: bool = False
    lacks_calls: bool = False
    # What could not be read of its files.
    unreadable: list[str] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return anchor_of(self.run.instance, self.run.repeat)

    @property
    def causes(self) -> list[str]:
        """Why it did not pass: how it ended, if badly, and the classes of its errors."""
        if self.run.passed:
            return []
        ending = [] if self.run.status == "completed" else [self.run.status]
        return list(dict.fromkeys([*ending, *(error.kind for error in self.errors)]))

    @property
    def reason(self) -> str:
        """The one line that says most: a mistake that a call made comes before an omission."""
        if self.run.passed is None or not self.errors:
            return "" if self.run.passed else self.run.cause
        return next((error for error in self.errors if error.since), self.errors[0]).text

    @property
    def errors_may_be_cut(self) -> bool:
        return may_be_cut(self.errors)


def anchor_of(instance: str, repeat: int) -> str:
    return f"run-{instance[:12]}-{repeat}"


class RunReader:
    """Runs that are read first get the page's room for pictures and calls first."""

    def __init__(self, folder: BenchFolder, owner: Owner, gallery: Gallery) -> None:
        self.has_folder = any((folder.root / name).is_dir() for name in ("instances", "runs"))
        self._folder = folder
        self._owner = owner
        self._gallery = gallery
        self._presenters: dict[str, Presenter] = {}
        self._transcripts = TranscriptReader(folder, gallery)
        self._calls_left = MOST_CALLS

    def view(self, run: Run) -> RunView:
        view = RunView(run, run.verdict or {}, errors_of(run.verdict or {}))
        if self.has_folder:
            for read in self._read_evidence, self._read_transcript, self._read_stderr:
                try:
                    read(view)
                except BadInput as error:
                    view.unreadable.append(str(error).replace(f"{self._folder.root}/", ""))
        return view

    def _read_transcript(self, view: RunView) -> None:
        view.transcript = self._transcripts.view(view.run)

    def _read_stderr(self, view: RunView) -> None:
        if not view.run.passed and "agent.stderr" in view.run.files:
            output = self._folder.file(view.run, "agent.stderr")
            view.stderr = output[-_STDERR_BYTES:].decode(errors="replace")
            view.stderr_is_cut = len(output) > _STDERR_BYTES

    def _read_evidence(self, view: RunView) -> None:
        run = view.run
        if run.passed and not self._calls_left:
            view.lacks_calls = view.lacks_pictures = True
            return
        if not run.files:
            return
        instance = self._folder.instance(run.instance)
        view.prompt = instance.world.prompt
        if HISTORY not in run.files:
            return
        record = self._folder.record(run)
        history = record.history
        if run.verdict and instance.world.hide_conditions:
            # The report withholds its sentences.
            view.verdict = verdict_json(record.info.verdict)
            view.errors = errors_of(view.verdict)
        if any(error.since is None for error in view.errors):
            self._trace(view, instance.world, history)
        if run.instance not in self._presenters:
            reports = kind_of(instance.world.app).reports
            self._presenters[run.instance] = reports.presenter(instance, self._owner, self._gallery)
        presenter = self._presenters[run.instance]
        self._add_outcome(view, presenter, self._final_state(run, instance.world, history))
        if CALLS in run.files:
            self._add_rows(view, presenter, CallLog(self._folder.calls(run), history.entries))
            self._add_screenshots(view)
        if view.differences:
            self._add_last_screen(view)

    def _trace(self, view: RunView, world: World, history: History) -> None:
        """Verdicts of 0.1.0 name no causes, so today's checker is asked for them."""
        name = export_name(world.app)
        with suppress(PractonautError):
            export = self._folder.file(view.run, name) if name in view.run.files else None
            take_causes(view.errors, self._owner.check_history(world, history, export))

    def _final_state(self, run: Run, world: World, history: History) -> FinalState:
        name = export_name(world.app)
        digest = run.files.get(name, history.entries[-1].hash) if history.entries else ""
        return FinalState(history.entries, digest, partial(self._folder.file, run, name))

    def _has_room_for(self, run: Run) -> bool:
        return self._gallery.share_used < (1 if run.passed is False else _ROOM_FOR_EXTRAS)

    def _add_outcome(self, view: RunView, presenter: Presenter, final: FinalState) -> None:
        if not (presenter.is_drawn(final) or self._has_room_for(view.run)):
            view.lacks_pictures = True
            return
        match presenter.outcome(final, view.errors):
            case RunPictures() as pictures:
                view.pictures = pictures
            case RunDifferences() as differences:
                view.differences = differences

    def _add_last_screen(self, view: RunView) -> None:
        run = view.run
        names = (LAST_SCREEN, *map(screenshot_name, range(view.call_count, 0, -1)))
        name = next((name for name in names if name in run.files), None)
        at_fault = {run.files.get(screenshot_name(row.number)) for row in view.rows if row.errors}
        if name is None or run.files[name] in at_fault:
            return
        key = run.files[name], 1
        if key in self._gallery or self._has_room_for(run):
            read = partial(self._folder.file, run, name)
            view.last_screen = self._gallery.screenshot(key, read, shrink=1)
        else:
            view.lacks_pictures = True

    def _add_rows(self, view: RunView, presenter: Presenter, log: CallLog) -> None:
        numbers = {error.number: log.number_of(error.since) for error in view.errors if error.since}
        at_fault = {number for number in numbers.values() if number}
        chosen = log.chosen(at_fault, MOST_CALLS_A_RUN if self._calls_left else 0)
        view.call_count = len(log.calls)
        view.lacks_calls = not self._calls_left and len(chosen) < len(log.calls)
        view.rows = log.rows(chosen, presenter.narrator())
        self._calls_left = max(0, self._calls_left - len(view.rows))
        rows = {row.number: row for row in view.rows}
        for error in view.errors:
            if error.since and (number := numbers[error.number]):
                error.row = rows[number]
                error.changes = changes_behind(error.row, error.since, error.ids)
                error.row.errors.append(error.number)
                error.row.at_fault.update(error.changes)

    def _add_screenshots(self, view: RunView) -> None:
        run = view.run
        rows = [row for row in view.rows if screenshot_name(row.number) in run.files]
        latest = {row.number for row in rows[-MOST_SCREENSHOTS_A_RUN:]}
        for row in rows:
            name = screenshot_name(row.number)
            shrink = 1 if row.errors else 2
            key = run.files[name], shrink
            has_room = key in self._gallery or self._gallery.share_used < _ROOM_FOR_EXTRAS
            if not row.errors and not (has_room and row.number in latest):
                row.no_screenshot = "left out"
                continue
            try:
                read = partial(self._folder.file, run, name)
                row.screenshot = self._gallery.screenshot(key, read, shrink)
            except BadInput:
                row.no_screenshot = "missing or damaged"
