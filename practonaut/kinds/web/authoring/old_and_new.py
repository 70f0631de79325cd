"""Finds the tables that keep a value's old and new state, such as a history of prices.

The record itself says what the value is now. So such rows tell only of the route that was taken.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.leeway import FREE
from practonaut.kinds.web.authoring.logs import chosen_for_links, typed_only_for
from practonaut.kinds.web.authoring.merging import Finding, is_same, linked_by
from practonaut.kinds.web.authoring.noise import is_current_time
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.steps import Steps, keeps_steps, pairs_for
from practonaut.kinds.web.authoring.subjects import Subjects, plain
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.values import text_of

_OLD = re.compile(r"(?<![a-z])(old|previous|prev|before)")
_TIME = re.compile(r"(^|_)(at|on|ts|when|created|date|time|timestamp)$|[a-z]At$")
_NEW = ("new", "after")
# A shorter value, such as 1, may be in a row by chance.
_SHORTEST_EVIDENCE = 3


class OldAndNew:
    def __init__(
        self,
        findings: Sequence[Finding],
        takes: Sequence[Take],
        columns_of: Callable[[str], set[str]],
        prompt: str,
    ) -> None:
        self._prompt = prompt
        self._findings = findings
        self._takes = takes
        self._start = takes[0].start
        self._columns_of = columns_of
        self._steps = Steps(findings, takes, columns_of, prompt)
        linked = linked_by(findings)
        rows = [one for one in findings if one.kind == "added" and one.id not in linked]
        rows = [one for one in rows if not self._steps.is_asked(one)]
        found: dict[str, dict[str, Any]] = {}
        for row in rows:
            if (free := self._telling_columns(row)) and (values := self._allowed_like(row, free)):
                # A take that went wrong first has such rows with other values, too.
                filled = free.intersection(row.columns)
                full = (one for one in rows if one.table == row.table and filled <= {*one.columns})
                found |= {one.id: values for one in full if self._allowed_like(one, free) == values}
        # What is asked for must not also be allowed.
        asked = {one.table for one in findings if one.kind == "added" and one.id not in found}
        self._allowed = {
            one.id: {"added": one.table, "values": found[one.id]}
            for one in findings
            if one.id in found and one.table not in asked
        }

    def explains(self, finding: Finding) -> bool:
        return finding.id in self._allowed

    def allowances(self) -> list[dict[str, Any]]:
        return [*self._allowed.values(), *self._in_unwritten_tables()]

    def _telling_columns(self, row: Finding) -> set[str]:
        """Those that hold a change to a record. None do if something was typed just for the row."""
        number = next(iter(row.values))
        if telling := self._telling_of_a_new_record(row, number) or self._steps.telling(row):
            return telling
        records = [one for one in self._findings if one.kind == "changed" and number in one.values]
        in_that_take = replace(row, values={number: row.values[number]})
        if typed_only_for(in_that_take, row.columns, records, self._takes):
            return set()
        return {column for one in records for column in self._telling_of(one, row, number)}

    def _allowed_like(self, row: Finding, telling: set[str]) -> dict[str, Any] | None:
        """The values of any such row, if this one says no more than its `telling` columns do."""
        number, values = next(iter(row.values.items()))
        take = self._takes[number]
        free = telling | _named_pairs(self._columns_of(row.table))
        allowed: dict[str, Any] = dict.fromkeys(sorted(free), FREE)
        for column, value in values.items():
            if column in free:
                continue
            if isinstance(value, RowLink):
                if value.is_new:
                    return None
                allowed[column] = Subjects(self._start).link_to(value.id)
            elif is_current_time(value, take.time) or row.varies(column):
                allowed[column] = FREE
            elif isinstance(value, str):
                allowed[column] = plain(value)
            else:
                # Such as the amount of a payment, beside the balance before and after.
                return None
        return allowed

    def _telling_of(self, record: Finding, row: Finding, number: int) -> list[str]:
        """The row's columns that link to the record, and hold a value's old and new state."""
        values = row.values[number]
        links = [c for c, value in values.items() if value == RowLink(record.row, is_new=False)]
        named = _named_pairs(values)
        for column, new in record.values[number].items():
            old = self._start.rows[record.row].get(column)
            if not links or isinstance(new, RowLink) or is_stamp(column):
                continue
            olds, news = ([c for c in values if is_same(values[c], one)] for one in (old, new))
            is_long = min(len(text_of(old)), len(text_of(new))) >= _SHORTEST_EVIDENCE
            if olds and news and (is_long or named >= {*olds, *news}):
                return [*links, *olds, *news]
        return []

    def _telling_of_a_new_record(self, row: Finding, number: int) -> set[str]:
        """The start has no old value of such a record, so names must show the change."""
        if not keeps_steps(row.table):
            return set()
        own = [one for one in self._findings if number in one.values]
        records = [one for one in own if one.table != row.table]
        values = row.values[number]
        for record in records:
            link = RowLink(record.id, is_new=True)
            links = [c for c, value in values.items() if value == link]
            steps = [c for c in own if c.table == row.table and link in c.values[number].values()]
            # Several steps may be the job, and the record shows just the last one.
            pair = self._change_to(record, row, number) if links and len(steps) == 1 else []
            if pair and self._keep_all_entered(records, row, number, pair[0]):
                return {*links, *pair}
        return set()

    def _keep_all_entered(
        self, records: Sequence[Finding], row: Finding, number: int, old: str
    ) -> bool:
        """What they lack may be the `old` value in another spelling, as 1000 cents are for 10."""
        kept = {
            text for one in records for c in one.columns for text in one.entered(self._takes, c)
        }
        kept |= chosen_for_links(records, self._takes)
        in_that_take = replace(row, values={number: row.values[number]})
        may_hide_one = old in row.values[number] and not kept >= {*self._takes[number].entered}
        return not (may_hide_one or typed_only_for(in_that_take, row.columns, records, self._takes))

    def _change_to(self, record: Finding, row: Finding, number: int) -> list[str]:
        """The row's columns that lead to a value of the record, from one that is not asked for."""
        values = row.values[number]
        for column, new in record.values[number].items():
            for pair in pairs_for(column, {*values, *self._columns_of(row.table)}):
                old, then = map(values.get, pair)
                if isinstance(old, RowLink) or record.varies(column):
                    continue
                is_change = is_same(then, new) and not is_same(old, new)
                if is_change and (old is None or not holds(self._prompt, text_of(old))):
                    return pair
        return []

    def _in_unwritten_tables(self) -> list[dict[str, Any]]:
        """Only a corrected mistake writes to these, so only names can show them."""
        written = {one.table for one in self._findings}
        allowed = []
        for table, facts in self._start.tables.items():
            if table in written or not facts.links or not keeps_steps(table):
                continue
            columns = self._columns_of(table)
            is_read = not self._start.profile.ignores_table(table)
            pairs = _named_pairs(columns).union(*self._steps.pairs_in(table))
            if is_read and pairs:
                times = (one for one in columns if is_stamp(one) or _TIME.search(one))
                free = sorted({*pairs, *facts.links, *times})
                allowed.append({"added": table, "values": dict.fromkeys(free, FREE)})
        return allowed


def _named_pairs(columns: Iterable[str]) -> set[str]:
    """Such as `old_cents` and `new_cents`."""
    names = set(columns)
    pairs = ({one, _OLD.sub(new, one)} for one in names for new in _NEW)
    return {column for pair in pairs if len(pair & names) == 2 for column in pair}
