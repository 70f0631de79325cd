"""Names a row of the start by what it holds, so that a goal outlives a seed with other ids."""

import re
from typing import Any

from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.goals.dates import clock_in, date_in
from practonaut.kinds.web.goals.language import Match, spelling_of
from practonaut.kinds.web.goals.row_index import RowIndex
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.goals.wording import LABELS, is_secret
from practonaut.kinds.web.rows.model import AFTER, Scalar, Snapshot, table_of

# A longer text would make the goal hard to read.
_LONGEST_VALUE = 120
_MADE_UP = re.compile(r"(_at|time|_ts|stamp|uuid|guid|hash)$", re.IGNORECASE)


class Subjects:
    def __init__(self, start: Snapshot) -> None:
        self._start = start
        self._index = RowIndex(start.rows)

    def of(self, id: str, on_the_way: tuple[str, ...] = ()) -> tuple[str, dict[str, Any]]:
        """Its table and the `where` that only it fits, or else its id and no `where`."""
        table = table_of(id)
        facts = self._start.table(table)
        if facts.key and {*facts.generated, *facts.links}.isdisjoint(facts.key):
            return id, {}
        alike = list(self._index.in_table(table))
        where: dict[str, Any] = {}
        for column in self._telling_columns(id):
            fewer = self.sharing(id, column, alike)
            if len(fewer) < len(alike) or not where:
                where[column] = self.value_of(id, column, on_the_way)
                alike = fewer
            if len(alike) == 1:
                return table, where
        return id, {}

    def link_to(self, id: str, on_the_way: tuple[str, ...] = ()) -> dict[str, Any]:
        subject, where = (id, {}) if id in on_the_way else self.of(id, on_the_way)
        return {"row": subject, "where": where} if where else {"row": subject}

    def value_of(self, id: str, column: str, on_the_way: tuple[str, ...] = ()) -> Any:
        """A start row's value, as a goal spells it."""
        target = self.target_of(id, column)
        if target is None:
            return plain(self._start.rows[id][column])
        return self.link_to(target, (*on_the_way, id))

    def target_of(self, id: str, column: str) -> str | None:
        link = self._start.table(table_of(id)).links.get(column)
        value = self._start.rows[id].get(column)
        if link is None or value is None:
            return None
        rows = self._index.alike(link.table, link.column, value)
        exact = (r for r in rows if text_of(self._index.value(r, link.column)) == text_of(value))
        return next(exact, None)

    def sharing(self, id: str, column: str, among: list[str] | None = None) -> list[str]:
        """The rows of its table that have the same value in this column."""
        alike = self._index.alike(table_of(id), column, self._start.rows[id][column])
        return list(alike) if among is None else sorted(set(alike).intersection(among))

    def _telling_columns(self, id: str) -> list[str]:
        """Best first: a title, then links, then the rest. A time may be that of seeding."""
        row = self._start.rows[id]
        facts = self._start.table(table_of(id))
        dates_last = sorted(row, key=lambda column: date_in(row[column]) is not None)
        columns = dict.fromkeys([*LABELS, *facts.key, *facts.links, *dates_last])
        return [
            column
            for column in columns
            if column in row
            and column not in (*facts.generated, AFTER)
            and not is_secret(column)
            and not _may_vary_by_seeding(column, row[column])
            and len(text_of(row[column])) <= _LONGEST_VALUE
        ]


def _may_vary_by_seeding(column: str, value: Scalar) -> bool:
    return is_stamp(column) or bool(clock_in(value) or _MADE_UP.search(column))


def plain(value: Scalar) -> Any:
    """As a goal spells it, also if it looks like a new row's name."""
    return spelling_of(Match(one_of=[value]))
