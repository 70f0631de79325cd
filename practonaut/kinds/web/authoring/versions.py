"""Finds the tables in which an app keeps a copy of each version of its records.

They record the route that was taken, so a goal that asked for them would fail other right routes.
"""

import re
from collections.abc import Sequence

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take

_VERSION_WORDS = re.compile(r"historical|_?(versions?|history|revisions?|audit)$", re.IGNORECASE)


def version_tables(findings: Sequence[Finding], takes: Sequence[Take]) -> set[str]:
    """With the tables that only they link to, such as one that numbers the app's commits."""
    columns: dict[str, set[str]] = {}
    for finding in findings:
        take = takes[next(iter(finding.values))]
        row = (take.start if finding.kind == "removed" else take.end).rows[finding.row]
        columns.setdefault(finding.table, set()).update(row)
    # A name is not enough: a package's versions are records of their own.
    copies = {
        table
        for table in columns
        if (original := _VERSION_WORDS.sub("", table)) != table
        and original in columns
        and columns[original] <= columns[table]
    }
    originals = {_VERSION_WORDS.sub("", table) for table in copies}
    linking: dict[str, set[str]] = {}
    tables = {finding.id: finding.table for finding in findings}
    for finding in findings:
        for value in (value for row in finding.values.values() for value in row.values()):
            if isinstance(value, RowLink) and value.is_new:
                linking.setdefault(tables[value.id], set()).add(finding.table)
    linked = {table for table, sources in linking.items() if sources <= copies} - originals
    return copies | (linked - {one.table for one in findings if one.has_entered_text(takes)})
