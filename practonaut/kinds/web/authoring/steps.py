"""Finds a record's steps from state to state by their columns' names, such as `from_stage`.

Values cannot show them all: a record may pass through a state, and even end where it began.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.histories import is_history
from practonaut.kinds.web.authoring.logs import typed_only_for
from practonaut.kinds.web.authoring.merging import Finding, is_same
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.outputs import is_sent
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import table_of

# What a column of a history is called beside the record's, as `from_stage` is beside `stage`.
_SIDES = (("from", "to"), ("old", "new"), ("previous", "new"), ("before", "after"))
_MOVES = re.compile(r"(^|_)(moves?|movements?|transitions?)$", re.IGNORECASE)


@dataclass(frozen=True)
class _Step:
    take: Take
    # A row of the start, and its column that changed.
    record: str
    column: str
    # The columns of the step's own row.
    link: str
    old: str
    new: str


class Steps:
    def __init__(
        self,
        findings: Sequence[Finding],
        takes: Sequence[Take],
        columns_of: Callable[[str], set[str]],
        prompt: str,
    ) -> None:
        self._records = [one for one in findings if not keeps_steps(one.table)]
        self._takes = takes
        self._columns_of = columns_of
        self._prompt = prompt

    def telling(self, row: Finding) -> set[str]:
        """The columns that tell of a step. None do if something else was typed just for the row."""
        found = {one for step in self._in(row) for one in (step.link, step.old, step.new)}
        others = [column for column in row.columns if column not in found]
        return set() if typed_only_for(row, others, self._records, self._takes) else found

    def is_asked(self, row: Finding) -> bool:
        """Whether the job is to pass through its state."""
        return any(not self._records or self._is_asked(row, step) for step in self._in(row))

    def pairs_in(self, table: str) -> list[list[str]]:
        """For the columns of all records that the table links to."""
        linked = {link.table for link in self._takes[0].start.table(table).links.values()}
        columns = sorted({column for other in linked for column in self._columns_of(other)})
        return [pair for one in columns for pair in pairs_for(one, self._columns_of(table))]

    def _in(self, row: Finding) -> Iterator[_Step]:
        if not keeps_steps(row.table):
            return
        number, values = next(iter(row.values.items()))
        take = self._takes[number]
        own = {*values, *self._columns_of(row.table)}
        for link, value in values.items():
            if isinstance(value, RowLink) and value.id in take.end.rows:
                for column in sorted(self._columns_of(table_of(value.id))):
                    for old, new in pairs_for(column, own):
                        yield _Step(take, value.id, column, link, old, new)

    def _is_asked(self, row: Finding, step: _Step) -> bool:
        """It came with no other record, and the prompt names its state or its button."""
        rows = step.take.end.rows
        state = rows[row.row].get(step.new)
        effect = next((one for one in step.take.effects if row.row in one.rows), None)
        others = {one.row for one in self._records} - {step.record}
        if is_same(state, rows[step.record].get(step.column)) or (effect and effect.rows & others):
            return False
        entered = next(iter(row.values.values())).get(step.new)
        if isinstance(entered, RowLink):
            names = [one for one in rows.get(entered.id, {}).values() if isinstance(one, str)]
        else:
            names = [text_of(state).replace("_", " ")]
            if effect and not effect.is_on_the_way:
                names += effect.label.split()[:1]
        return any(holds(self._prompt, name) for name in names)


def keeps_steps(table: str) -> bool:
    """Going by its name."""
    return (is_history(table) or _MOVES.search(table) is not None) and not is_sent(table)


def pairs_for(column: str, columns: set[str]) -> list[list[str]]:
    """Those of a history's `columns` that hold the old and the new value of a record's."""
    forms = product(_SIDES, ("{0}_{1}", "{1}_{0}"))
    pairs = ([form.format(side, column) for side in sides] for sides, form in forms)
    return [] if is_stamp(column) else [pair for pair in pairs if columns.issuperset(pair)]
