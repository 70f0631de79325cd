"""Leaves out the rows that a run has added and then marked as deleted."""

from collections.abc import Sequence

from practonaut.kinds.web.goals.language import Match
from practonaut.kinds.web.goals.soft_deletes import marks_of, with_parts
from practonaut.kinds.web.goals.values import fits
from practonaut.kinds.web.rows.model import AFTER, Row, table_of
from practonaut.services.checker.kinds.web.difference import RowChanges
from practonaut.services.checker.kinds.web.replay import RowEdit
from practonaut.services.checker.kinds.web.rubric import Rubric


def without_discarded(
    rubric: Rubric, changes: RowChanges, edits: Sequence[RowEdit] = ()
) -> RowChanges:
    """A row that the `edits` show to be made with its mark stays: it may delete another record."""
    new = {id: row for id, row in changes.items() if row and id not in rubric.start.rows}
    marked = [id for id, row in new.items() if marks_of(row) and not _is_asked(rubric, id, row)]
    if not marked:
        return changes
    first = {edit.id: edit.after or {} for edit in edits if edit.before is None}
    discarded = (id for id in marked if not marks_of(first.get(id, {})))
    gone = with_parts(discarded, changes, rubric.start)
    left = {id: row for id, row in changes.items() if id not in gone}
    # An item of a list now follows the one before those that are gone.
    for id, row in left.items():
        for _ in gone:
            if row and (before := str(row.get(AFTER))) in gone:
                moved = row | {AFTER: new[before].get(AFTER)}
                left[id] = row = {c: value for c, value in moved.items() if value is not None}
    return left


def _is_asked(rubric: Rubric, id: str, row: Row) -> bool:
    return any(
        one.table == table_of(id)
        and one.is_required
        and one.pattern.asks_for_marks_of(row)
        and all(
            fits(test, row.get(column))
            for column, test in one.pattern.tests.items()
            if isinstance(test, Match) and not test.rank
        )
        for one in rubric.new_rows
    )
