"""Puts together the new rows over which an amount is split, such as two lines of one article."""

from collections import defaultdict

from practonaut.kinds.web.goals.language import Added
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Row, table_of
from practonaut.services.checker.kinds.web.difference import RowChanges
from practonaut.services.checker.kinds.web.rubric import Rubric

_DIGITS = 6


def with_amounts_summed(rubric: Rubric, changes: RowChanges) -> RowChanges:
    """The first of such rows has their sums, and the others are left out."""
    splitting = (one for one in rubric.goal.conditions if isinstance(one, Added) and one.split)
    for condition in {one.added: one for one in splitting}.values():
        summed = dict(changes)
        for rows in _parts(rubric, condition, changes):
            first, *others = rows
            summed[first] = rows[first] | {c: _sum_of(c, rows) for c in condition.split}
            for id in others:
                del summed[id]
        changes = summed
    return changes


def _parts(rubric: Rubric, condition: Added, changes: RowChanges) -> list[dict[str, Row]]:
    """Groups of new rows that differ only in their amounts, ids, times and places."""
    loose = {c for c, match in condition.values.items() if match.any or match.between or match.rank}
    loose |= {*condition.split, *rubric.table(condition.added).generated}
    groups: dict[frozenset[tuple[str, str]], dict[str, Row]] = defaultdict(dict)
    for id, row in changes.items():
        is_new = table_of(id) == condition.added and id not in rubric.start.rows
        if row and is_new and all(isinstance(row.get(c), int | float) for c in condition.split):
            groups[frozenset((c, text_of(row[c])) for c in row.keys() - loose)][id] = row
    return [rows for rows in groups.values() if len(rows) > 1]


def _sum_of(column: str, rows: dict[str, Row]) -> float:
    amounts = (row[column] for row in rows.values())
    return round(sum(one for one in amounts if isinstance(one, int | float)), _DIGITS)
