"""Lays several takes of one job side by side, to show what they have in common."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from practonaut.kinds.web.authoring.edits import Edit, Kind, RowLink, Value, edits_of
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.rows.model import table_of

_SHORT_OR_A_TIME = re.compile(r".{1,2}|[\d.,]{1,6}|\d{1,4}([-/.: T]\d{1,4})+")
_ID_COLUMN = re.compile(r"(^|[._])(id|pk)$|[a-z]I[dD]$")


@dataclass
class Finding:
    """One edit, as each take made it."""

    # Of the condition that it may become.
    id: str
    kind: Kind
    # The row's id, in the first take that has it.
    row: str
    # By the take's number, from 0. A link to a new row holds the id of that row's finding.
    values: dict[int, dict[str, Value]] = field(default_factory=dict)

    @property
    def table(self) -> str:
        return table_of(self.row)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for values in self.values.values() for column in values))

    def varies(self, column: str) -> bool:
        """From one take to another."""
        first, *others = (values.get(column) for values in self.values.values())
        return not all(is_same(first, other) for other in others)

    def entered(self, takes: Sequence[Take], column: str) -> list[str]:
        """What was typed or chosen in any take, and is now in this column."""
        texts = [
            text
            for number, values in self.values.items()
            if not isinstance(value := values.get(column), RowLink)
            for text in takes[number].entered_in(value)
        ]
        return list(dict.fromkeys(texts))

    def surely_entered(self, takes: Sequence[Take]) -> list[str]:
        """A text is listed once for each column that holds it."""
        return [text for column in self.columns for text in self.surely_entered_in(takes, column)]

    def surely_entered_in(self, takes: Sequence[Take], column: str) -> list[str]:
        """Without chance matches, and without a text that is only part of a longer one."""
        texts = [one for one in self.entered(takes, column) if not self._may_be_chance(one, column)]
        return [
            text
            for text in texts
            if not any(len(other) > len(text) and holds(other, text) for other in texts)
        ]

    def has_entered_text(self, takes: Sequence[Take]) -> bool:
        return bool(self.surely_entered(takes))

    def _may_be_chance(self, text: str, column: str) -> bool:
        """A typed 1 is also in "line 1" and in an id, and today's date in each of today's times."""
        if not _SHORT_OR_A_TIME.fullmatch(text):
            return False
        is_whole = any(is_same(values.get(column), text) for values in self.values.values())
        return not is_whole or _ID_COLUMN.search(column) is not None

    def in_words(self, takes: Sequence[Take], words: Wording) -> str:
        """As the first take that has it made it."""
        take = takes[next(iter(self.values))]
        before = None if self.kind == "added" else take.start.rows[self.row]
        after = None if self.kind == "removed" else take.end.rows[self.row]
        return words.change(self.row, before, after)


def findings_of(takes: Sequence[Take]) -> list[Finding]:
    findings: list[Finding] = []
    for number, take in enumerate(takes):
        edits = edits_of(take)
        paired = _paired(edits, findings)
        for edit in edits:
            if edit.id not in paired:
                paired[edit.id] = Finding(f"c{len(findings) + 1}", edit.kind, edit.id)
                findings.append(paired[edit.id])
        for edit in edits:
            paired[edit.id].values[number] = {
                column: _by_finding(value, paired) for column, value in edit.values.items()
            }
    return findings


def linked_by(findings: Iterable[Finding]) -> set[str]:
    """The ids of the findings whose new rows these link to."""
    return {id for one in findings for values in one.values.values() for id in _targets(values)}


def _paired(edits: Sequence[Edit], findings: Sequence[Finding]) -> dict[str, Finding]:
    """By the edit's row. New rows have other ids in each take, so the most alike are paired."""
    by_row = {(one.kind, one.row): one for one in findings}
    of_start_rows = [(edit.kind, edit.id) for edit in edits if edit.kind != "added"]
    paired = {id: by_row[kind, id] for kind, id in by_row.keys() & of_start_rows}
    waiting = {edit.id: edit for edit in edits if edit.kind == "added"}
    free = {one.id: one for one in findings if one.kind == "added"}
    while waiting:
        # A link can be compared only once its target is paired. Links may form a circle.
        ready = [one for one in waiting.values() if not _targets(one.values) & waiting.keys()]
        ready = ready or list(waiting.values())
        pairs = [(edit, one) for edit in ready for one in free.values() if edit.table == one.table]
        parts = _shared_parts(edits, findings, paired)
        pairs.sort(key=lambda p: (-_likeness(p[0], p[1], paired), -parts[p[0].id, p[1].id]))
        for edit, one in pairs:
            if edit.id not in paired and one.id in free:
                paired[edit.id] = free.pop(one.id)
        for edit in ready:
            del waiting[edit.id]
    return paired


def _targets(values: Mapping[str, Value]) -> set[str]:
    """The new rows that they link to."""
    return {value.id for value in values.values() if isinstance(value, RowLink) and value.is_new}


def _shared_parts(
    edits: Sequence[Edit], findings: Sequence[Finding], paired: dict[str, Finding]
) -> Counter[tuple[str, str]]:
    """By a new row and a finding: how alike the rows are that link to them. It breaks ties."""
    shared: Counter[tuple[str, str]] = Counter()
    for edit in (one for one in edits if _targets(one.values)):
        for one in (one for one in findings if one.table == edit.table):
            for pair in product(_targets(edit.values), _targets(next(iter(one.values.values())))):
                shared[pair] = max(shared[pair], _likeness(edit, one, paired))
    return shared


def _likeness(edit: Edit, finding: Finding, paired: dict[str, Finding]) -> int:
    """How many values they share."""
    theirs = next(iter(finding.values.values()))
    return sum(
        is_same(_by_finding(value, paired), theirs.get(column))
        for column, value in edit.values.items()
    )


def is_same(first: Value, second: Value) -> bool:
    if isinstance(first, RowLink) or isinstance(second, RowLink):
        return first == second
    return text_of(first) == text_of(second)


def _by_finding(value: Value, paired: dict[str, Finding]) -> Value:
    if isinstance(value, RowLink) and value.is_new and value.id in paired:
        return RowLink(paired[value.id].id, is_new=True, guessed=value.guessed)
    return value
