"""Tells the rows that an app logs by itself from content in a table that is named like a log."""

from collections import Counter
from collections.abc import Mapping, Sequence

from practonaut.kinds.web.authoring.edits import RowLink, Value
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import is_bookkeeping
from practonaut.kinds.web.authoring.takes import Take


def log_rows(findings: Sequence[Finding], takes: Sequence[Take]) -> set[str]:
    """The ids of those findings."""
    records = [one for one in findings if not is_bookkeeping(one.table)]
    return {
        one.id
        for one in findings
        if one.kind == "added"
        and is_bookkeeping(one.table)
        and not typed_only_for(one, one.columns, records, takes)
    }


def typed_only_for(
    row: Finding, columns: Sequence[str], records: Sequence[Finding], takes: Sequence[Take]
) -> bool:
    """Whether text was typed for these columns. A log may quote what went into a record too."""
    in_records = Counter(text for one in records for text in one.surely_entered(takes))
    in_records.update(_chosen_for_links(records, takes))
    texts = (text for column in columns for text in row.surely_entered_in(takes, column))
    return any(take.fields_given(text) > in_records[text] for text in texts for take in takes)


def _chosen_for_links(records: Sequence[Finding], takes: Sequence[Take]) -> set[str]:
    """The options that went into a record as a link, such as the name of an owner."""
    values = (value for one in records for row in one.values.values() for value in row.values())
    ids = {value.id for value in values if isinstance(value, RowLink)}
    rows: list[Mapping[str, Value]] = [
        *(takes[0].start.rows.get(id, {}) for id in ids),
        *(row for one in records if one.id in ids for row in one.values.values()),
    ]
    options = (move.params.get("option") for take in takes for move in take.moves)
    texts = (one for one in options if isinstance(one, str))
    return {text for text in texts if any(text in row.values() for row in rows)}
