"""Finds the tables that list each rise and fall of a record's amount, such as stock movements.

If other records are the job, and the amount itself is judged, such rows tell only of the route.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from practonaut.kinds.web.authoring.edits import RowLink, Value
from practonaut.kinds.web.authoring.logs import typed_only_for
from practonaut.kinds.web.authoring.merging import Finding, linked_by
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.rows.model import Snapshot

_LEDGER = re.compile(
    r"(stock|inventory)_?(movements?|moves?|ledger|changes|transactions|entries)$", re.IGNORECASE
)
_STOCK = re.compile(r"stock|qty|quantity|on_?hand|bestand", re.IGNORECASE)


def ledgers_in(findings: Sequence[Finding], takes: Sequence[Take]) -> set[str]:
    shown = [one for one in findings if 0 in one.values]
    linked = linked_by(shown)
    found = set()
    for table in filter(_LEDGER.search, {one.table for one in shown}):
        rows = [one for one in shown if one.table == table]
        records = [one for one in shown if one.table != table]
        stocks = {v.id for one in rows for v in one.values[0].values() if isinstance(v, RowLink)}
        others = {one.row for one in records if one.row not in stocks}
        saves = [set(save) for save in takes[0].saves if any(one.row in save for one in rows)]
        comes_with_an_edit = bool(saves) and all(save & others for save in saves)
        if (
            (comes_with_an_edit or any(one.kind != "changed" for one in records))
            and all(one.kind == "added" and one.id not in linked for one in rows)
            and not any(typed_only_for(one, one.columns, records, takes) for one in rows)
            and any(_adds_up(column, rows, records, takes[0]) for column in rows[0].columns)
        ):
            found.add(table)
    return found


def unwritten_ledgers(
    findings: Sequence[Finding], start: Snapshot, columns_of: Callable[[str], set[str]]
) -> set[str]:
    """An idle save or a corrected mistake writes rows there that cancel out."""
    return {
        table
        for table in filter(_LEDGER.search, start.tables.keys() - {one.table for one in findings})
        for link in start.table(table).links.values()
        if any(map(_STOCK.search, columns_of(link.table)))
        and not start.profile.ignores_table(table)
    }


def _adds_up(column: str, rows: Sequence[Finding], records: Sequence[Finding], take: Take) -> bool:
    """Whether each row's amount is part of a change to a record that it links to."""
    changed = {one.row: one for one in records if one.kind == "changed"}
    by_record = defaultdict(list)
    for row in rows:
        for value in row.values[0].values():
            if isinstance(value, RowLink) and value.id in changed:
                by_record[value.id].append(row)
    explained = set()
    for id, own in by_record.items():
        total = sum(_amount(one.values[0].get(column)) for one in own)
        before = take.start.rows[id]
        changes = (
            _amount(new) - _amount(before.get(c)) for c, new in changed[id].values[0].items()
        )
        if total and any(math.isclose(abs(total), abs(change)) for change in changes):
            explained |= {one.id for one in own}
    return len(explained) == len(rows)


def _amount(value: Value) -> float:
    return value if isinstance(value, int | float) else 0
