"""All that a page shows of each run, read from the bench's folder as far as that is at hand."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from practonaut.base.errors import BadInput, PractonautError
from practonaut.client.owner import Owner
from practonaut.kinds.diagram.board.items import after
from practonaut.report.folder import CALLS, HISTORY, BenchFolder, screenshot_name
from practonaut.report.format import Run
from practonaut.report.pages.boards import Boards, Setting
from practonaut.report.pages.calls import CallLog, Row, changes_behind
from practonaut.report.pages.errors import Error, errors_of, may_be_cut, take_causes
from practonaut.report.pages.names import NamedBoard
from practonaut.report.pages.pictures import Gallery
from practonaut.v1.history_pb2 import History

# A page lists so many calls, and so many of one run. Calls at fault are listed in any case.
MOST_CALLS = 10_000
MOST_CALLS_A_RUN = 200
MOST_SCREENSHOTS_A_RUN = 30
# What is of less interest gets new pictures only while the page has used this share of its room.
_ROOM_FOR_EXTRAS = 0.25
_STDERR_BYTES = 2_000


@dataclass
class RunView:
    run: Run
    errors: list[Error]
    prompt: str = ""
    boards: Boards | None = None
    rows: list[Row] = field(default_factory=list)
    call_count: int = 0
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
        self.has_folder = (folder.root / "instances").is_dir()
        self._folder = folder
        self._owner = owner
        self._gallery = gallery
        self._settings: dict[str, Setting] = {}
        self._calls_left = MOST_CALLS

    def view(self, run: Run) -> RunView:
        view = RunView(run, errors_of(run.verdict or {}))
        if self.has_folder:
            for read in self._read_evidence, self._read_stderr:
                try:
                    read(view)
                except BadInput as error:
                    view.unreadable.append(str(error).replace(f"{self._folder.root}/", ""))
        return view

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
        if run.instance not in self._settings:
            instance = self._folder.instance(run.instance)
            self._settings[run.instance] = Setting(instance, self._owner, self._gallery)
        setting = self._settings[run.instance]
        view.prompt = setting.world.prompt
        if HISTORY not in run.files:
            return
        history = self._folder.record(run).history
        if any(error.since is None for error in view.errors):
            self._trace(view, setting, history)
        self._add_boards(view, setting, history)
        if CALLS in run.files:
            self._add_rows(view, setting, CallLog(self._folder.calls(run), history.entries))
            self._add_screenshots(view)

    def _trace(self, view: RunView, setting: Setting, history: History) -> None:
        """Verdicts of 0.1.0 name no causes, so today's checker is asked for them."""
        name = _final_name(setting)
        with suppress(PractonautError):
            export = self._folder.file(view.run, name) if name in view.run.files else None
            take_causes(view.errors, self._owner.check_history(setting.world, history, export))

    def _add_boards(self, view: RunView, setting: Setting, history: History) -> None:
        run, name = view.run, _final_name(setting)
        if not history.entries:
            source = setting.start_source
        else:
            source = "final", run.files.get(name, history.entries[-1].hash)
        room = 1 if run.passed is False else _ROOM_FOR_EXTRAS
        is_drawn = self._gallery.has(source) and self._gallery.has(setting.start_source)
        if not is_drawn and self._gallery.share_used >= room:
            view.lacks_pictures = True
            return
        final = after(setting.start.items, (entry.diff for entry in history.entries))
        if history.entries:
            # A model-only run has no document, and so gets a schematic.
            picture = self._gallery.board(
                source, lambda: setting.draw(self._folder.file(run, name)), final
            )
        else:
            picture = setting.start_picture()
        view.boards = setting.boards(picture, final, view.errors)

    def _add_rows(self, view: RunView, setting: Setting, log: CallLog) -> None:
        numbers = {error.number: log.number_of(error.since) for error in view.errors if error.since}
        at_fault = {number for number in numbers.values() if number}
        chosen = log.chosen(at_fault, MOST_CALLS_A_RUN if self._calls_left else 0)
        view.call_count = len(log.calls)
        view.lacks_calls = not self._calls_left and len(chosen) < len(log.calls)
        view.rows = log.rows(chosen, NamedBoard(setting.start), setting.palette)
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
            source = run.files[name], shrink
            has_room = self._gallery.has(source) or self._gallery.share_used < _ROOM_FOR_EXTRAS
            if not row.errors and not (has_room and row.number in latest):
                row.no_screenshot = "left out"
                continue
            try:
                read = partial(self._folder.file, run, name)
                row.screenshot = self._gallery.screenshot(source, read, shrink)
            except BadInput:
                row.no_screenshot = "missing or damaged"


def _final_name(setting: Setting) -> str:
    return f"final{setting.traits.extension}"
