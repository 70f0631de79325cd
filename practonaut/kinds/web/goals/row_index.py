"""Finds rows by a column's value, without reading all the others each time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from practonaut.kinds.web.goals.values import lookup_key
from practonaut.kinds.web.rows.model import ROW_ID, Row, Scalar, table_of


class RowIndex:
    """Some rows by their ids. A column is indexed when it is first asked for."""

    def __init__(self, rows: Mapping[str, Row]) -> None:
        self.rows = rows
        self.tables: dict[str, list[str]] = {}
        for id in rows:
            self.tables.setdefault(table_of(id), []).append(id)
        self._columns: dict[tuple[str, str], dict[object, list[str]]] = {}

    def in_table(self, table: str) -> Sequence[str]:
        return self.tables.get(table, ())

    def alike(self, table: str, column: str, value: Scalar) -> Sequence[str]:
        """The rows that have the value, and those that have it in another case or spelling."""
        if column == ROW_ID:
            return [value] if isinstance(value, str) and value in self.rows else []
        if (table, column) not in self._columns:
            by_key = defaultdict(list)
            for id in self.in_table(table):
                by_key[lookup_key(self.rows[id].get(column))].append(id)
            self._columns[table, column] = dict(by_key.items())
        return self._columns[table, column].get(lookup_key(value), ())

    def value(self, id: str, column: str) -> Scalar:
        return id if column == ROW_ID else self.rows[id].get(column)
