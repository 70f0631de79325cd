"""Finds the tables that list each rise and fall of a record's amount, such as stock movements.

If other records are the job, and the amount itself is judged, such rows tell only of the route.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from practonaut.kinds.web.authoring.edits import RowLink, Value
from practonaut.kinds.web.authoring.logs import typed_only_for
from practonaut.kinds.web.authoring.merging import Finding, linked_by
from practonaut.kinds.web.authoring.takes import Take

_LEDGER = re.compile(
    r"(stock|inventory)_?(movements?|moves?|ledger|changes|transactions|entries)$", re.IGNORECASE
)


def ledgers_in(findings: Sequence[Finding], takes: Sequence[Take]) -> set[str]:
    shown = [one for one in findings if 0 in one.values]
    linked = linked_by(shown)
    found = set()
    for table in filter(_LEDGER.search, {one.table for one in shown}):
        rows = [one for one in shown if one.table == table]
        records = [one for one in shown if one.table != table]
        if (
            any(one.kind != "changed" for one in records)
            and all(one.kind == "added" and one.id not in linked for one in rows)
            and not any(typed_only_for(one, one.columns, records, takes) for one in rows)
            and any(_adds_up(column, rows, records, takes[0]) for column in rows[0].columns)
        ):
            found.add(table)
    return found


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
