"""The tests of a row that depend on the other rows: its place in a list, and whether it is used."""

from collections.abc import Iterator, Mapping, Sequence

from practonaut.kinds.web.goals.language import Match
from practonaut.kinds.web.goals.row_index import RowIndex
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Row, Scalar, table_of
from practonaut.services.checker.kinds.web.rubric import Rubric


class Surroundings:
    """`index` has the rows that are touched. All others are as they were at the start."""

    def __init__(self, rubric: Rubric, changes: Mapping[str, Row | None], index: RowIndex) -> None:
        self._rubric = rubric
        self._changes = changes
        self._index = index

    def has_rank(self, id: str, column: str, match: Match) -> bool:
        """Two rows with one number are in no order, so neither has a rank."""
        number = self._index.rows[id].get(column)
        if not isinstance(number, int | float):
            return False
        values = (row.get(column) for row in self._others_like(id, match.among))
        numbers = [one for one in values if isinstance(one, int | float)]
        place, first = sum(one < number for one in numbers) + 1, match.rank or 0
        return number not in numbers and first <= place <= (match.up_to or first)

    def is_unused(self, id: str, columns: Sequence[str]) -> bool:
        """It is new, nothing links to it, and no other row has its values in these columns."""
        index = self._index
        is_linked = any(
            index.alike(table, column, index.value(id, link.column))
            for table in index.tables
            for column, link in self._rubric.table(table).links.items()
            if link.table in ("", table_of(id))
        )
        is_doubled = next(self._others_like(id, columns), None) is not None
        return id not in self._rubric.start.rows and not is_linked and not is_doubled

    def _others_like(self, id: str, columns: Sequence[str]) -> Iterator[Row]:
        table, row = table_of(id), self._index.rows[id]
        wanted: dict[str, Scalar] = {column: row.get(column) for column in columns}
        for index in self._index, self._rubric.resolved.index:
            alike = (index.alike(table, column, value) for column, value in wanted.items())
            for other in min(alike, key=len, default=index.in_table(table)):
                is_touched = other in self._changes or other in self._index.rows
                if other == id or (is_touched and index is not self._index):
                    continue
                found = index.rows[other]
                if all(text_of(found.get(c)) == text_of(value) for c, value in wanted.items()):
                    yield found
