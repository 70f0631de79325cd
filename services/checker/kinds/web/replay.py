"""Rebuilds a web session's rows from its history."""

from collections.abc import Mapping
from dataclasses import dataclass

from practonaut.base.errors import NoVerdict
from practonaut.history.parts import changes_of
from practonaut.kinds.web.rows.model import Row, rehash, row_from_json, row_json
from practonaut.services.checker.kinds.web.reading import rows_of_export
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.v1.history_pb2 import Entry, Start

_MILLISECONDS = 1000


@dataclass(frozen=True)
class RowEdit:
    """What one entry did to one row. None stands for a row that is not there."""

    revision: int
    id: str
    before: Row | None
    after: Row | None


class RowReplay:
    """It holds only what differs from the start, which all sessions of a world share."""

    def __init__(self, rubric: Rubric, start: Start) -> None:
        if start.hash != rubric.start_hash:
            raise NoVerdict("The session did not begin with the rows of its world.")
        self.rubric = rubric
        self.hash = start.hash
        self.revision = 0
        self.changes: dict[str, Row | None] = {}
        self.edits: list[RowEdit] = []
        # Of the first and the latest entry that changed a row, in seconds since 1970.
        self.times: list[float] = []
        # As JSON, with the revision that gave it.
        self.answer: str | None = None
        self.answered = 0

    @property
    def size(self) -> int:
        return len(self.edits)

    def apply(self, entry: Entry) -> None:
        self.revision = entry.revision
        come = changes_of(entry.patch)
        gone: dict[str, str | None] = {}
        try:
            for id, text in come.items():
                before = self._row(id)
                gone[id] = None if before is None else row_json(before)
                self._edit(RowEdit(entry.revision, id, before, _row_from(text)))
        except ValueError:
            raise NoVerdict(f"Entry {entry.revision} cannot be read.") from None
        if come:
            self.times[1:] = [entry.time / _MILLISECONDS]
        if entry.web.HasField("answer"):
            self.answer = entry.web.answer
            self.answered = entry.revision
        self.hash = rehash(self.hash, gone=gone, come=come)
        if self.hash != entry.hash:
            raise NoVerdict(f"After entry {entry.revision}, the rows do not have its hash.")

    def catch_up(self) -> None:
        """`apply` puts nothing off."""

    def confirm(self, export: bytes | None) -> None:
        if export is None:
            return
        rows = rows_of_export(export, self.rubric.start)
        stored = differences(self.rubric.start.rows, rows)
        if stored != self.changes:
            id = min(id for id in {**stored, **self.changes} if rows.get(id) != self._row(id))
            raise NoVerdict(f"The app's stores and the history disagree about {id}.")

    def changes_at(self, revision: int) -> dict[str, Row | None]:
        rows = {edit.id: edit.after for edit in self.edits if edit.revision <= revision}
        return {id: row for id, row in rows.items() if row != self.rubric.start.rows.get(id)}

    def _row(self, id: str) -> Row | None:
        return self.changes[id] if id in self.changes else self.rubric.start.rows.get(id)

    def _edit(self, edit: RowEdit) -> None:
        self.edits.append(edit)
        if edit.after == self.rubric.start.rows.get(edit.id):
            self.changes.pop(edit.id, None)
        else:
            self.changes[edit.id] = edit.after


def differences(start: Mapping[str, Row], end: Mapping[str, Row]) -> dict[str, Row | None]:
    return {id: end.get(id) for id in {**start, **end} if start.get(id) != end.get(id)}


def _row_from(text: str | None) -> Row | None:
    if text is None:
        return None
    row = row_from_json(text)
    if not isinstance(row, dict) or any(isinstance(value, dict | list) for value in row.values()):
        raise ValueError("A row is an object of plain values.")
    return row
