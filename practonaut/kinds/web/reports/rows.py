"""Follows an app's rows through a history, and says how they differ from the start."""

from collections.abc import Iterator, Mapping

from practonaut.history.parts import changes_of
from practonaut.kinds.web.rows.model import Row, row_from_json
from practonaut.v1.history_pb2 import Entry


class RowHistory:
    """It holds only the rows that were touched, so the start can be large."""

    def __init__(self, start: Mapping[str, Row]) -> None:
        self._start = start
        self._touched: dict[str, Row | None] = {}

    def apply(self, entry: Entry) -> None:
        for id, text in changes_of(entry.patch).items():
            self._touched[id] = None if text is None else row_from_json(text)

    def now(self, id: str) -> Row | None:
        return self._touched.get(id, self._start.get(id))

    def differences(self) -> Iterator[tuple[str, Row | None, Row | None]]:
        """Each row's id, and the row at the start and now. None is a row that is not there."""
        for id, row in self._touched.items():
            if row != self._start.get(id):
                yield id, self._start.get(id), row
