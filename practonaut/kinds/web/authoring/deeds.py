"""Finds the rows of a log that are all that shows a part of the job, such as a mail that is sent.

A deed is asked for like any record. The other rows of its log stay allowed.
"""

from collections.abc import Sequence
from typing import Any

from practonaut.kinds.web.authoring.leeway import FREE
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import OF_A_VISIT, OF_EVERY_SAVE, is_current_time
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import LONG_WORD, Effect, Take, holds
from practonaut.kinds.web.goals.language import WILDCARD
from practonaut.kinds.web.goals.outputs import OUTPUTS


class Deeds:
    def __init__(
        self, findings: Sequence[Finding], logged: set[str], take: Take, prompt: str
    ) -> None:
        """`logged` are the ids of the findings that are rows of a log."""
        self._take = take
        own = [one for one in findings if 0 in one.values]
        self._logs = [one for one in own if one.id in logged]
        records = [one for one in own if one.id not in logged]
        stamped = [c for c in records if c.kind == "changed" and all(map(is_stamp, c.columns))]
        free = {one.row for one in (*self._logs, *stamped)}
        logs = [one for one in self._logs if not OF_A_VISIT.search(one.table)]
        saved = names_in(records)
        self._rows = [one for one in logs if is_asked_output(one.table, prompt, saved)]
        for effect in take.effects:
            if effect.rows <= free and not effect.is_on_the_way:
                self._rows += self._shown_by(effect, logs)
        self.ids = {one.id for one in self._rows}
        self.tables = {one.table for one in self._rows}

    def allowances(self) -> list[dict[str, Any]]:
        """Another route may write to a general log, even if the take wrote only its deed there."""
        tables = sorted(filter(OF_EVERY_SAVE.search, self.tables))
        return [{"added": table, "values": self.beside(table)} for table in tables]

    def beside(self, table: str) -> dict[str, Any]:
        """The values of the other rows that may be added to a log: they tell of no such deed."""
        marks: dict[str, list[str]] = {}
        for deed in self._rows:
            if deed.table == table and (mark := self._mark_of(deed)):
                marks.setdefault(mark[0], []).append(mark[1])
        return {column: {"lacks": words} for column, words in marks.items()} | {WILDCARD: FREE}

    def is_unmarked(self, finding: Finding) -> bool:
        """Whether a second such deed would pass for one of the log's other rows."""
        if finding.id not in self.ids:
            return False
        is_shared = self._others(finding) or OF_EVERY_SAVE.search(finding.table)
        return bool(is_shared) and not self._mark_of(finding)

    def _shown_by(self, effect: Effect, logs: Sequence[Finding]) -> list[Finding]:
        rows = [one for one in logs if one.row in effect.rows]
        if any(one in self._rows for one in rows):
            return []
        # A log of its own says more than one that every save writes to.
        own = [
            one
            for one in rows
            if not OF_EVERY_SAVE.search(one.table) and all(o in rows for o in self._others(one))
        ]
        return own or rows

    def _others(self, deed: Finding) -> list[Finding]:
        return [
            one
            for one in self._logs
            if one.table == deed.table and one is not deed and one not in self._rows
        ]

    def _mark_of(self, deed: Finding) -> tuple[str, str] | None:
        """A column, and a word in it that the log's other rows do not have."""
        for column, value in deed.values[0].items():
            if isinstance(value, str) and not is_current_time(value, self._take.time):
                others = [str(one.values[0].get(column)) for one in self._others(deed)]
                # A path ends in what was done.
                words = value.split("/")[::-1] if value.startswith("/") else value.split()
                for word in () if deed.varies(column) else words:
                    if LONG_WORD.search(word) and not any(holds(text, word) for text in others):
                        return column, word
        return None


def names_in(findings: Sequence[Finding]) -> str:
    """Of their tables and columns."""
    return " ".join(name for one in findings for name in (one.table, *one.columns))


def is_asked_output(table: str, prompt: str, saved: str) -> bool:
    """As `email_log` is for "email the quote", unless the job is to save an email address."""
    return any(
        word in table.lower() and word in prompt.lower() and word not in saved.lower()
        for word in OUTPUTS
    )
