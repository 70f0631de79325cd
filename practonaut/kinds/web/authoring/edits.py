"""What a take did to each row, without the ids that the app made up along the way."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from practonaut.kinds.web.authoring.references import is_table_of, type_named
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.row_index import RowIndex
from practonaut.kinds.web.goals.values import is_blank, text_of
from practonaut.kinds.web.rows.model import (
    AFTER,
    PARENT,
    POSITION,
    Link,
    Row,
    Scalar,
    row_json,
    table_of,
)
from practonaut.kinds.web.rows.profile import columns_of

# The keys of tables whose rows are a whole file or storage key, and not one record.
_CONTAINERS = (("path",), ("key",))

Kind = Literal["added", "changed", "removed"]


@dataclass(frozen=True)
class RowLink:
    """A value that stands for a row, by that row's id in the take."""

    id: str
    is_new: bool
    # The link that the profile should declare, if it was only guessed from the column's name.
    guessed: Link | None = None


Value = Scalar | RowLink


@dataclass(frozen=True)
class Edit:
    kind: Kind
    id: str
    # Of an added row, those that are filled in. Of a changed one, those that differ.
    values: Mapping[str, Value]

    @property
    def table(self) -> str:
        return table_of(self.id)


def edits_of(take: Take) -> list[Edit]:
    return _Reader(take).edits()


class _Reader:
    def __init__(self, take: Take) -> None:
        self._start = take.start
        self._end = take.end.rows
        self._index = RowIndex(self._end)
        self._gone = {id: take.start.rows[id] for id in take.changes if id in take.start.rows}
        self._come = {id: row for id, row in take.changes.items() if row is not None}
        # For a row that is as it was, but for its id: the id that it had.
        self._former = self._cancel_rows_made_anew()
        self._new = [id for id in self._come if id not in self._gone]

    def edits(self) -> list[Edit]:
        added = [Edit("added", id, self._filled_in(id)) for id in self._new]
        changed = [
            Edit("changed", id, self._differing(id)) for id in self._come if id in self._gone
        ]
        removed = [Edit("removed", id, {}) for id in self._gone if id not in self._come]
        return [*added, *(edit for edit in changed if edit.values), *removed]

    def _cancel_rows_made_anew(self) -> dict[str, str]:
        """Apps rewrite a record's tags on each save, and a list's items shift."""
        by_content = defaultdict(list)
        for id, row in self._gone.items():
            if id not in self._come or POSITION in row:
                by_content[self._content(id, row)].append(id)
        former = {}
        for id, row in self._come.items():
            alike = by_content[self._content(id, row)]
            if alike and (id not in self._gone or POSITION in row):
                former[id] = alike.pop(0)
        for id, old in former.items():
            del self._come[id], self._gone[old]
        return former

    def _content(self, id: str, row: Row) -> tuple[str, str]:
        incidental = (*self._start.table(table_of(id)).generated, POSITION, AFTER)
        return table_of(id), row_json({c: v for c, v in row.items() if c not in incidental})

    def _filled_in(self, id: str) -> dict[str, Value]:
        table = table_of(id)
        row = self._end[id]
        profile = self._start.profile
        defaults = {c: profile.defaults[n] for n, c in columns_of(table, profile.defaults).items()}
        left_out = (*self._start.table(table).generated, POSITION, AFTER)
        values = {
            column: self._value(table, column, row)
            for column, value in row.items()
            if column not in left_out
            and not is_blank(value)
            and value != defaults.get(column)
            and not profile.is_derived(table, column)
        }
        if self._is_part_of_a_record(row) and self._has_neighbours(id):
            values[AFTER] = self._value(table, AFTER, row)
        return values

    def _is_part_of_a_record(self, row: Row) -> bool:
        """A paragraph's place on its page is chosen. A new record goes where the app puts it."""
        return (
            PARENT in row and self._start.table(table_of(str(row[PARENT]))).key not in _CONTAINERS
        )

    def _has_neighbours(self, id: str) -> bool:
        return AFTER in self._end[id] or bool(self._index.alike(table_of(id), AFTER, id))

    def _differing(self, id: str) -> dict[str, Value]:
        table = table_of(id)
        old = self._gone[id]
        new = self._end[id]
        left_out = {*self._start.table(table).generated, POSITION}
        if not self._has_moved(old, new):
            left_out.add(AFTER)
        return {
            column: self._value(table, column, new)
            for column in {**new, **old}
            if column not in left_out and text_of(old.get(column)) != text_of(new.get(column))
        }

    def _has_moved(self, old: Row, new: Row) -> bool:
        """In its list, apart from the items that have come or gone."""
        before = old.get(AFTER)
        while before is not None and before not in self._end:
            before = self._start.rows[str(before)].get(AFTER)
        now = new.get(AFTER)
        while now is not None and now not in self._start.rows:
            now = self._end[str(now)].get(AFTER)
        return before != now

    def _value(self, table: str, column: str, row: Row) -> Value:
        value = row.get(column)
        if value is None:
            return None
        declared = self._start.table(table).links.get(column)
        kind = type_named(self._start, table, row, column)
        stem = column.casefold().removesuffix("id").rstrip("_")
        guessed = self._guessed_link(table, stem)
        link = declared or guessed or self._guessed_link(table, kind)
        if link is None:
            return value
        for id in self._index.alike(link.table, link.column, value):
            is_new = id in self._new
            if text_of(self._index.value(id, link.column)) == text_of(value) and (
                declared or is_new
            ):
                return RowLink(self._former.get(id, id), is_new, None if declared else guessed)
        return value

    def _guessed_link(self, table: str, kind: str) -> Link | None:
        """Such as from "ticket" to a table of tickets that has a new row."""
        for other in dict.fromkeys(map(table_of, self._new)):
            facts = self._start.table(other)
            is_made_up = len(facts.key) == 1 and facts.key[0] in facts.generated
            if other != table and is_made_up and is_table_of(kind, other):
                return Link(table=other, column=facts.key[0])
        return None
