"""Allows in a goal what logging in again changes, since an agent may do that before any job."""

from collections.abc import Sequence
from typing import Any

from practonaut.kinds.web.authoring.edits import Edit, RowLink, edits_of
from practonaut.kinds.web.authoring.leeway import FREE
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import is_current_time
from practonaut.kinds.web.authoring.subjects import Subjects, plain
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.language import WILDCARD
from practonaut.kinds.web.rows.model import Row, Snapshot


class LoginTraces:
    def __init__(self, login: Take | None) -> None:
        """`login` logs in twice, so the rows that it adds show what each such row holds."""
        edits = edits_of(login) if login else []
        self._changed = {one.id: list(one.values) for one in edits if one.kind == "changed"}
        self._removed = [one.id for one in edits if one.kind == "removed"]
        tables = sorted({one.table for one in edits if one.kind == "added"})
        self._added = {table: _shared_values(edits, table, login.time) for table in tables if login}

    def changes(self, finding: Finding, column: str) -> bool:
        return finding.kind == "changed" and column in self._changed.get(finding.row, ())

    def explains(self, finding: Finding) -> bool:
        """Whether a take added or removed this row only by logging in."""
        if finding.kind == "removed":
            return finding.row in self._removed
        shared = self._added.get(finding.table)
        if finding.kind != "added" or not shared:
            return False
        return all(
            values.get(column) == value
            for values in finding.values.values()
            for column, value in shared.items()
        )

    def allowances(
        self, start: Snapshot, conditions: Sequence[dict[str, Any]]
    ) -> list[dict[str, Any]]:
        subjects = Subjects(start)

        def about(kind: str, id: str) -> dict[str, Any]:
            subject, where = subjects.of(id)
            return {kind: subject, "where": where} if where else {kind: subject}

        changed = [
            about("changed", id) | {"values": dict.fromkeys(columns, FREE)}
            for id, columns in self._changed.items()
            if id in start.rows
        ]
        removed = [about("removed", id) for id in self._removed if id in start.rows]
        # To allow just any row there would let one that is asked for be added twice.
        asked = {one.get("added") for one in conditions}
        added = [
            {"added": table, "values": {c: plain(v) for c, v in shared.items()} | {WILDCARD: FREE}}
            for table, shared in self._added.items()
            if shared or table not in asked
        ]
        return [*changed, *removed, *added]


def _shared_values(edits: Sequence[Edit], table: str, time: float) -> Row:
    """Such as `kind = "login"`, which tells a login's row from the table's other rows."""
    added = (one for one in edits if one.kind == "added" and one.table == table)
    first, *others = (one.values for one in added)
    return {
        column: value
        for column, value in first.items()
        if others
        and not isinstance(value, RowLink)
        and all(other.get(column) == value for other in others)
        and not is_current_time(value, time)
    }
