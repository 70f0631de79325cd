"""Finds the rows in which an app tells of a change to a record, such as "title: A to B".

Such a table may hold comments too. So a row is judged by what it says that it is about.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from practonaut.kinds.web.authoring.leeway import FREE
from practonaut.kinds.web.authoring.logs import typed_only_for
from practonaut.kinds.web.authoring.merging import Finding, linked_by
from practonaut.kinds.web.authoring.noise import is_bookkeeping, is_current_time
from practonaut.kinds.web.authoring.references import is_table_of
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take

_HISTORY = re.compile(
    r"(histor(y|ies)|change(s|_?logs?)?|events?|activit(y|ies)|journals?|revisions?)"
    r"(_?(details?|items?|entry|entries))?$",
    re.IGNORECASE,
)
# The columns that may say what a row is about, the most telling first.
_TOPICS = (
    *("field", "field_name", "attribute", "prop_key", "column_name", "property", "action"),
    *("event", "event_type", "activity_type", "change_type", "verb", "kind", "type"),
)
_OLD_OR_NEW = re.compile(
    r"(old|new|from|to|before|after|previous)(_?(value|val|text|string))?|value", re.IGNORECASE
)
_REMARK = re.compile(r"comments?|notes?|reason", re.IGNORECASE)
VERBS = {
    *("create", "created", "update", "updated", "edit", "edited", "change", "changed"),
    *("added", "renamed", "delete", "deleted", "removed", "restore", "restored"),
}
# Without such a column in the record, the history alone says that it is closed or assigned.
_VERBS_BY_COLUMN = {
    "status|state|closed": {"close", "closed", "reopen", "reopened"},
    "owner|assign": {"assign", "assigned"},
}


class Histories:
    def __init__(
        self,
        findings: Sequence[Finding],
        takes: Sequence[Take],
        columns_of: Callable[[str], set[str]],
    ) -> None:
        self._takes = takes
        self._columns_of = columns_of
        rows = [one for one in findings if one.kind == "added" and is_history(one.table)]
        self._records = [
            one for one in findings if not is_history(one.table) and not is_bookkeeping(one.table)
        ]
        self._traces = [one for one in rows if self._tells_of_a_change(one)]
        # What is asked for must not also be allowed, and needs the rows that it links to.
        content = [one for one in findings if one not in self._traces]
        needed = linked_by(content)
        self._asked_topics = {(one.table, self._topic(one)) for one in rows if one in content}
        self._traces = [
            one
            for one in self._traces
            if one.id not in needed and (one.table, self._topic(one)) not in self._asked_topics
        ]
        # A row that groups the changes of one save, as `journals` does for `journal_details`.
        groups = linked_by(self._traces) - needed
        self._groups = [
            one for one in rows if one.id in groups and one in content and not self._topic(one)
        ]

    def explains(self, finding: Finding) -> bool:
        if finding in self._groups:
            return not finding.has_entered_text(self._takes)
        return finding in self._traces

    def allowances(self) -> list[dict[str, Any]]:
        """For what any other route to the same records would leave."""
        allowed = []
        for table in dict.fromkeys(one.table for one in self._traces):
            allowed += self._allowances_in(table)
        for group in self._groups:
            untyped = [c for c in group.columns if not group.surely_entered_in(self._takes, c)]
            allowed.append({"added": group.table, "values": dict.fromkeys(untyped, FREE)})
        return allowed

    def _allowances_in(self, table: str) -> list[dict[str, Any]]:
        traces = [one for one in self._traces if one.table == table]
        topic = _topic_column(traces[0])
        asked = {text for other, text in self._asked_topics if other == table}
        columns = {column for one in self._records for column in self._columns_of(one.table)}
        fields = {name for column in columns if not is_stamp(column) for name in _names_of(column)}
        topics = {name for name in fields if not _REMARK.fullmatch(name)}
        topics |= {self._topic(one) for one in traces}
        used = {column for one in traces for column in one.columns}
        values = set(filter(_OLD_OR_NEW.fullmatch, self._columns_of(table)))
        texts = {c for one in traces for c in one.columns if self._holds_text(one, c)}

        def allowance(about: set[str], free: set[str]) -> dict[str, Any]:
            match = {"one_of": sorted(about - asked), "ignore_case": True}
            return {"added": table, "values": dict.fromkeys(sorted(free), FREE) | {topic: match}}

        # A kind of row that no take has shown may be a remark, so it must hold no text.
        unseen = _verbs_for(columns) - topics
        return [allowance(topics, used | values), allowance(unseen, used - values - texts)]

    def _tells_of_a_change(self, row: Finding) -> bool:
        topic = self._topic(row)
        has_remark = any(_REMARK.fullmatch(c) and self._holds_text(row, c) for c in row.columns)
        if not topic or not self._records or has_remark:
            return False
        changed = [c for one in self._records for c in one.columns if not is_stamp(c)]
        fields = {name for column in changed for name in _names_of(column)}
        # A field's history may hold a chosen name for the record's id, or a typo that was fixed.
        columns = [c for c in row.columns if not (topic in fields and _OLD_OR_NEW.fullmatch(c))]
        if typed_only_for(row, columns, self._records, self._takes):
            return False
        tables = [one.table for one in self._records]
        known = {word for name in (*changed, *tables) for word in _words(name)}
        known |= {word.removesuffix("s") + end for word in known for end in ("", "ed")}
        known |= {word for word in _words(topic) if any(is_table_of(word, one) for one in tables)}
        return bool(_words(topic)) and _words(topic) <= known | _verbs_for(changed)

    def _topic(self, row: Finding) -> str:
        value = next(iter(row.values.values())).get(_topic_column(row))
        return value.lower() if isinstance(value, str) else ""

    def _holds_text(self, row: Finding, column: str) -> bool:
        number, values = next(iter(row.values.items()))
        value = values.get(column)
        return isinstance(value, str) and not is_current_time(value, self._takes[number].time)


def is_history(table: str) -> bool:
    """Going by its name."""
    return _HISTORY.search(table) is not None and not is_bookkeeping(table)


def _topic_column(row: Finding) -> str:
    return next((column for column in _TOPICS if column in row.columns), "")


def _verbs_for(columns: Collection[str]) -> set[str]:
    verbs = set(VERBS)
    for pattern, more in _VERBS_BY_COLUMN.items():
        if any(re.search(pattern, column, re.IGNORECASE) for column in columns):
            verbs |= more
    return verbs


def _names_of(column: str) -> set[str]:
    return {column.lower(), column.lower().removesuffix("_id")}


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.lower()))
