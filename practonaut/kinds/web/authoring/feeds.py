"""Finds activity feeds: tables that only tell of changes to other records, of any kind.

The records say what is so now, so a feed is allowed as a whole. A table with room for content of
its own, such as comments, is left to `histories`, which goes row by row.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.histories import VERBS, is_history
from practonaut.kinds.web.authoring.leeway import FREE
from practonaut.kinds.web.authoring.logs import typed_only_for
from practonaut.kinds.web.authoring.merging import Finding, linked_by
from practonaut.kinds.web.authoring.noise import is_bookkeeping
from practonaut.kinds.web.authoring.references import is_table_of, type_column, type_named
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.language import WILDCARD
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import table_of

_FEED = re.compile(r"(activit(y|ies)|feed|timeline)(_?(items?|entry|entries))?$", re.IGNORECASE)
_VERB_COLUMNS = (
    *("verb", "action", "event", "event_type", "eventType", "activity_type", "change_type"),
    "operation",
)
# These say what happened only in a table that is named like a feed.
_VAGUE_VERB_COLUMNS = ("key", "kind", "type")
_ROOM_FOR_CONTENT = re.compile(
    r"comments?|notes?|reason|remarks?|body|text|content|(new|to|after)?_?(value|val|text)|new",
    re.IGNORECASE,
)
_ACTOR = re.compile(r"user|actor|author|causer|owner|creator|member|account", re.IGNORECASE)
# The verbs of a remark, by what a table of such remarks would be called.
_REMARKS = {"comment": ("comment", "commented"), "note": ("note", "noted")}
# So that "archived" is found in `archived_at`, and "deletion" in "delete".
_STEM = 5


class Feeds:
    def __init__(
        self,
        findings: Sequence[Finding],
        takes: Sequence[Take],
        columns_of: Callable[[str], set[str]],
    ) -> None:
        self._findings = findings
        self._takes = takes
        self._start = takes[0].start
        self._columns = {
            table: columns_of(table).union(*(one.columns for one in self._rows_in(table)))
            for table in dict.fromkeys(one.table for one in findings)
        }
        named = [table for table in self._columns if self._looks_like_a_feed(table)]
        self._records = [
            one
            for one in findings
            if one.table not in named
            and not is_bookkeeping(one.table)
            and (one.kind != "changed" or not all(map(is_stamp, one.columns)))
        ]
        # A remark for which the app has no table may be kept in the feed alone.
        self._remarks = [
            verb
            for kind, verbs in _REMARKS.items()
            if not any(is_table_of(kind, table) for table in self._start.tables)
            for verb in verbs
        ]
        self.tables = [one for one in named if self._records and self._only_tells(one)]

    def allowances(self) -> list[dict[str, Any]]:
        allowed = []
        for table in self.tables:
            values: dict[str, Any] = {WILDCARD: FREE}
            if self._remarks and (column := self._verb_column(table)):
                values[column] = {"lacks": self._remarks, "ignore_case": True}
            allowed.append({"added": table, "values": values})
        return allowed

    def _looks_like_a_feed(self, table: str) -> bool:
        columns = self._columns[table]
        if is_bookkeeping(table) or any(map(_ROOM_FOR_CONTENT.fullmatch, columns)):
            return False
        has_verb = bool(self._verb_column(table))
        if self._subject_columns(table):
            return has_verb or bool(_FEED.search(table))
        # The history of one kind of record is where an app keeps remarks and decisions too.
        others = (c for c in columns if c in self._start.table(table).links or c.endswith("_id"))
        return has_verb and _is_named_so(table) and all(map(_ACTOR.search, others))

    def _only_tells(self, table: str) -> bool:
        rows = self._rows_in(table)
        linked = linked_by(one for one in self._findings if one.table != table)
        column = self._verb_column(table)
        earlier = (row for id, row in self._start.rows.items() if table_of(id) == table)
        verbs = [*(text_of(row.get(column)) for row in earlier), *map(self._verb, rows)]
        return not any(one in verb.lower() for verb in verbs for one in self._remarks) and all(
            row.kind == "added"
            and row.id not in linked
            and not self._is_all_a_button_wrote(row)
            and not typed_only_for(row, row.columns, self._records, self._takes)
            and (self._names_a_change(row) or self._is_the_news_of_a_change(row))
            for row in rows
        )

    def _is_all_a_button_wrote(self, row: Finding) -> bool:
        return any(
            row.row in effect.rows
            and not effect.is_on_the_way
            and all(
                table == row.table or is_bookkeeping(table) for table in map(table_of, effect.rows)
            )
            for effect in self._takes[next(iter(row.values))].effects
        )

    def _names_a_change(self, row: Finding) -> bool:
        """A verb such as "emailed" may be all that shows a part of the job."""
        changed = (
            f"{column} {value}"
            for one in self._records
            for values in one.values.values()
            for column, value in values.items()
            if not isinstance(value, RowLink) and not is_stamp(column)
        )
        known = _stems(" ".join([*VERBS, "add destroy insert upload save", *changed]))
        return not known.isdisjoint(_stems(self._verb(row)))

    def _is_the_news_of_a_change(self, row: Finding) -> bool:
        """Whatever its verb: it is its take's only row about a record that has changed."""
        number = next(iter(row.values))
        rows = [one for one in self._rows_in(row.table) if number in one.values]
        if not _is_named_so(row.table):
            return False
        if not self._subject_columns(row.table):
            return len(rows) == 1
        subjects = self._subjects(row)
        is_alone = all(one is row or subjects.isdisjoint(self._subjects(one)) for one in rows)
        return is_alone and any(
            is_table_of(kind, one.table) and one.row == f"{one.table}[{id}]"
            for kind, id in subjects
            for one in self._records
        )

    def _subjects(self, row: Finding) -> set[tuple[str, str]]:
        stored = self._takes[next(iter(row.values))].end.rows[row.row]
        return {
            (type_named(self._start, row.table, stored, column), text_of(stored[column]))
            for column in self._subject_columns(row.table)
            if column in stored
        }

    def _subject_columns(self, table: str) -> list[str]:
        columns = self._columns[table]
        return [one for one in columns if type_column(one, columns) and not _ACTOR.search(one)]

    def _verb_column(self, table: str) -> str:
        names = (*_VERB_COLUMNS, *(_VAGUE_VERB_COLUMNS if _FEED.search(table) else ()))
        return next((one for one in names if one in self._columns[table]), "")

    def _verb(self, row: Finding) -> str:
        return str(next(iter(row.values.values())).get(self._verb_column(row.table), ""))

    def _rows_in(self, table: str) -> list[Finding]:
        return [one for one in self._findings if one.table == table]


def _is_named_so(table: str) -> bool:
    return is_history(table) or _FEED.search(table) is not None


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"[^\W\d_]{3,}", text.lower())}
