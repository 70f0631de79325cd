"""Picks the start's rows by their values, for a job that is about every such row."""

from collections.abc import Sequence
from typing import Any

from practonaut.kinds.web.authoring.leeway import names
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.subjects import plain
from practonaut.kinds.web.goals.language import Match
from practonaut.kinds.web.goals.values import fits
from practonaut.kinds.web.rows.model import Snapshot, table_of

# A column's name and a text.
Pairs = Sequence[tuple[str, str]]


class RowPicker:
    """A row is picked if it has a value of `each` in each such column, and no text of `unless`."""

    def __init__(self, start: Snapshot, each: Pairs, unless: Pairs) -> None:
        self._start = start
        self._each = each
        self._unless = unless
        self.is_given = bool(each)

    def where_for(self, finding: Finding) -> dict[str, Any]:
        """The tests as a goal spells them, or nothing if they do not pick the finding's row."""
        if finding.kind == "added" or not self.is_given:
            return {}
        wanted = self._by_column(self._each, finding)
        unwanted = self._by_column(self._unless, finding)
        if wanted is None or unwanted is None:
            return {}
        where: dict[str, Any] = {c: {"lacks": texts} for c, texts in unwanted.items()}
        for column, values in wanted.items():
            where[column] = plain(values[0]) if len(values) == 1 else {"one_of": values}
        return where if self._fits(finding.row, where) else {}

    def rows_like(self, finding: Finding) -> set[str]:
        """All that are picked in its table."""
        where = self.where_for(finding)
        in_table = (id for id in self._start.rows if table_of(id) == finding.table)
        return {id for id in in_table if self._fits(id, where)}

    def _by_column(self, pairs: Pairs, finding: Finding) -> dict[str, list[str]] | None:
        """None if one of them names no column of the finding's table."""
        rows = (row for id, row in self._start.rows.items() if table_of(id) == finding.table)
        columns = sorted(set().union(*rows))
        texts: dict[str, list[str]] = {}
        for name, text in pairs:
            column = next((one for one in columns if names(name, finding, one)), None)
            if column is None:
                return None
            texts.setdefault(column, []).append(text)
        return texts

    def _fits(self, id: str, where: dict[str, Any]) -> bool:
        row = self._start.rows[id]
        return all(fits(Match.model_validate(test), row.get(c)) for c, test in where.items())
