"""Finds the counters that rise if a run makes a record by mistake, and removes it again."""

from collections.abc import Iterator

from practonaut.kinds.web.authoring.evidence import Evidence
from practonaut.kinds.web.authoring.matches import Fields
from practonaut.kinds.web.authoring.numbering import REFERENCE, SEQUENCE
from practonaut.kinds.web.goals.serials import serial_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import table_of


def idle_counters(known: Evidence) -> Iterator[Fields]:
    """Those that the takes left alone, and that stand at the last number of some kind of record."""
    touched = {one.row for one in known.findings}
    cells = [
        (id, column, int(text_of(value)))
        for table in known.rows_by_table
        if SEQUENCE.search(table)
        for id, row in known.start.rows.items()
        if table_of(id) == table and id not in touched
        for column, value in row.items()
        if text_of(value).isdecimal() and _is_plain_column(table, column, known)
    ]
    given = _highest_numbers(known) if cells else set()
    for id, column, number in cells:
        if not given.isdisjoint((number, number - 1)):
            subject, where = known.subjects.of(id)
            fields = {"changed": subject, "where": where} if where else {"changed": subject}
            yield fields | {"values": {column: {"serial": str(number)}}}


def _is_plain_column(table: str, column: str, known: Evidence) -> bool:
    """A table that links to others holds records, such as a meter's readings."""
    facts = known.start.table(table)
    return not facts.links and column not in (*facts.key, *facts.generated)


def _highest_numbers(known: Evidence) -> set[int]:
    """Of each column that is named like a record's number."""
    return {
        max(numbers)
        for table, rows in known.rows_by_table.items()
        if not SEQUENCE.search(table)
        for column in filter(REFERENCE.fullmatch, set().union(*rows))
        if (numbers := [one.number for row in rows if (one := serial_in(text_of(row.get(column))))])
    }
