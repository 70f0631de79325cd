"""How a run left a web app: its last screen, and the rows that differ from the start."""

from collections.abc import Sequence
from functools import cached_property

from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.reports.narrator import RowNarrator
from practonaut.kinds.web.reports.rows import RowHistory
from practonaut.kinds.web.rows.model import Row, Snapshot
from practonaut.kinds.web.rows.values import as_text
from practonaut.report.pages.differences import Cell, DifferingRow, RunDifferences
from practonaut.report.pages.errors import Error
from practonaut.report.pages.pictures import FinalState


class RowPresenter:
    """The `Presenter` of web apps. It needs only the bench's folder, and never the app."""

    def __init__(self, start: Snapshot) -> None:
        self._start = start

    def narrator(self) -> RowNarrator:
        return RowNarrator(RowHistory(self._start.rows), self._wording)

    def is_drawn(self, final: FinalState) -> bool:
        """It draws nothing: the page adds the run's own screenshots, as far as it has room."""
        return True

    def outcome(self, final: FinalState, errors: Sequence[Error]) -> RunDifferences:
        history = RowHistory(self._start.rows)
        for entry in final.entries:
            history.apply(entry)
        return RunDifferences(
            [
                _differing(id, before, after, [one.number for one in errors if id in one.ids])
                for id, before, after in history.differences()
            ]
        )

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._start, "en")


def _differing(id: str, before: Row | None, after: Row | None, errors: list[int]) -> DifferingRow:
    old = before or {}
    new = after or {}
    cells = [
        Cell(column, as_text(old.get(column)), as_text(new.get(column)))
        for column in sorted(old | new)
        if old.get(column) != new.get(column)
    ]
    if before is None:
        return DifferingRow(id, "added", cells, errors)
    return DifferingRow(id, "removed" if after is None else "changed", cells, errors)
