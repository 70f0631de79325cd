"""Recognises what an app writes by itself, and proposes entries for its profile."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from practonaut.kinds.web.goals.dates import moments_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Row, Scalar, Snapshot, row_from_json, table_of

_BOOKKEEPING = re.compile(
    r"(^|[._])(sessions?|logs?|audits?|caches?|visits?|access_?tokens?)([._]|$)|logentry|auditlog",
    re.IGNORECASE,
)
# These hold the state of a visit, which no job is about.
OF_A_VISIT = re.compile(r"session|cache|visit|token", re.IGNORECASE)
OF_EVERY_SAVE = re.compile(r"audit|logentry|activity|^logs?$", re.IGNORECASE)
# A time zone, and a take that was recorded yesterday evening, both fit into this.
_NEAR_SECONDS = 36 * 3600


@dataclass
class ProfileEntries:
    """Proposed for `[profile]`. Nothing is ever added to a manifest without its owner."""

    ignore_tables: set[str] = field(default_factory=set)
    ignore_columns: set[str] = field(default_factory=set)
    # Each is a table, a column and its value.
    ignore_rows: set[tuple[str, str, str]] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)

    def lines(self) -> list[str]:
        """As TOML."""
        filters = [
            f"{{ table = {_quoted(table)}, where = {{ {_quoted(column)} = {_quoted(value)} }} }}"
            for table, column, value in sorted(self.ignore_rows)
        ]
        lists = {
            "ignore_tables": [*map(_quoted, sorted(self.ignore_tables))],
            "ignore_columns": [*map(_quoted, sorted(self.ignore_columns))],
            "ignore_rows": filters,
        }
        lines = [f"{key} = [{', '.join(items)}]" for key, items in lists.items() if items]
        links = [f"{_quoted(source)} = {_quoted(target)}" for source, target in self.links.items()]
        return [*lines, f"links = {{ {', '.join(links)} }}"] if links else lines


def is_bookkeeping(table: str) -> bool:
    """Going by its name."""
    return _BOOKKEEPING.search(table) is not None


def is_current_time(value: Scalar, now: float) -> bool:
    """Such a value may be the same in each of today's takes, and still be another tomorrow."""
    return any(abs(moment - now) < _NEAR_SECONDS for moment in moments_in(text_of(value)))


def profile_for_idle_changes(start: Snapshot, changes: Mapping[str, str | None]) -> list[str]:
    """Lines of TOML that would hide these changes, which came from only looking at the app."""
    entries = ProfileEntries()
    for id, text in changes.items():
        table = table_of(id)
        old = start.rows.get(id, {})
        new = {} if text is None else row_from_json(text)
        if name := _naming_column(start, table, new or old):
            entries.ignore_rows.add((table, name, text_of((new or old)[name])))
        elif old and new and not is_bookkeeping(table):
            differing = (column for column in old | new if old.get(column) != new.get(column))
            entries.ignore_columns.update(f"{table}.{column}" for column in differing)
        else:
            entries.ignore_tables.add(table)
    return entries.lines()


def _naming_column(start: Snapshot, table: str, row: Row) -> str | None:
    """Of a table of files or settings, where one row may be noise and the next one content."""
    facts = start.table(table)
    is_named = len(facts.key) == 1 and facts.key[0] not in (*facts.generated, *facts.links)
    return facts.key[0] if is_named and facts.key[0] in row and not is_bookkeeping(table) else None


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
