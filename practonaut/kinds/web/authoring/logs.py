"""Tells the rows that an app logs by itself from content in a table that is named like a log."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from practonaut.kinds.web.authoring.edits import RowLink, Value
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import (
    OF_A_VISIT,
    OF_EVERY_SAVE,
    is_bookkeeping,
    is_current_time,
)
from practonaut.kinds.web.authoring.stamps import is_last_editor, is_stamp
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.outputs import OUTPUTS
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import table_of

_OF_THE_APP = re.compile(r"request|access|error|debug|system|login", re.IGNORECASE)
_OF_ANY_RECORD = re.compile(r"(^|[._])(change|event|action)s?_?logs?$", re.IGNORECASE)
_OF_THE_SENDER = re.compile(r"id$|user|actor|author|_by$|^(ip|path|url|level)$", re.IGNORECASE)
# The verb of an order, which a log may use too for what happened.
_COMMAND = re.compile(r"(?:^|[.,;:!]\s|\b(?:and|then|please)\s)(?=(\w+))", re.IGNORECASE)


def log_rows(findings: Sequence[Finding], takes: Sequence[Take], prompt: str) -> set[str]:
    """The ids of those findings."""
    records = [one for one in findings if not is_bookkeeping(one.table)]
    logs = [one for one in findings if one.kind == "added" and is_bookkeeping(one.table)]
    own = [one for one in logs if 0 in one.values and may_hold_records(one.table)]
    kept = [one for one in own if _holds_given_value(one, records, takes, prompt)]
    kept += _beside_only_times(own, records, takes[0])
    kept += [one for one in own if typed_only_for(one, one.columns, records, takes)]
    # A general log may quote those too.
    quoted = [*records, *(one for one in own if one in kept)]
    return {
        one.id
        for one in logs
        if one not in kept and not typed_only_for(one, one.columns, quoted, takes)
    }


def may_hold_records(table: str) -> bool:
    """Whether it is a log, but not one of those that apps keep. `Deeds` sees to what is sent."""
    names = (OF_A_VISIT, OF_EVERY_SAVE, _OF_THE_APP, _OF_ANY_RECORD)
    is_output = any(word in table.lower() for word in OUTPUTS)
    return is_bookkeeping(table) and not is_output and not any(one.search(table) for one in names)


def _holds_given_value(
    row: Finding, records: Sequence[Finding], takes: Sequence[Take], prompt: str
) -> bool:
    """One from a field or the prompt, which neither quotes a record nor says what was done."""
    take = takes[0]
    links = (one.id for one in row.values[0].values() if isinstance(one, RowLink))
    about = [*(one.row for one in records), *links]
    rows = [state.rows.get(id, {}) for id in about for state in (take.start, take.end)]
    quoted = {text_of(value).casefold() for one in rows for value in one.values()}
    names = [*map(table_of, about), *(column for one in rows for column in one)]
    quoted |= {form.casefold() for name in names for form in (name, name.removesuffix("s"))}
    deeds = " ".join([*_COMMAND.findall(prompt), *(one.label for one in take.effects)])
    texts = (
        text_of(value)
        for column, value in row.values[0].items()
        if not isinstance(value, RowLink)
        and not _OF_THE_SENDER.search(column)
        and not is_current_time(value, take.time)
    )
    fields = {text.casefold() for one in takes for text in one.in_fields}
    return any(
        text.casefold() in fields or (holds(prompt, text) and not holds(deeds, text))
        for text in texts
        if text.casefold() not in quoted
    )


def _beside_only_times(
    logs: Sequence[Finding], records: Sequence[Finding], take: Take
) -> list[Finding]:
    """A time such as `last_watered_at` says that something was done, and only the log says what."""
    changes = [(one, c, value) for one in records for c, value in one.values.get(0, {}).items()]
    times = [
        one.row
        for one, column, value in changes
        if not is_stamp(column)
        and not isinstance(value, RowLink)
        and is_current_time(value, take.time)
    ]
    others = sum(not is_stamp(c) and not is_last_editor(c) for _, c, _ in changes) - len(times)
    if others or any(one.kind != "changed" for one in records):
        return []
    saves = [save for save in take.saves or [take.changes] if any(id in save for id in times)]
    # A log that other steps write to as well is not about that time.
    general = {one.table for one in logs if not any(one.row in save for save in saves)}
    return [one for one in logs if one.table not in general]


def typed_only_for(
    row: Finding, columns: Sequence[str], records: Sequence[Finding], takes: Sequence[Take]
) -> bool:
    """Whether text was typed for these columns. A log may quote what went into a record too."""
    in_records = Counter(text for one in records for text in one.surely_entered(takes))
    in_records.update(chosen_for_links(records, takes))
    texts = (text for column in columns for text in row.surely_entered_in(takes, column))
    return any(take.fields_given(text) > in_records[text] for text in texts for take in takes)


def chosen_for_links(records: Sequence[Finding], takes: Sequence[Take]) -> set[str]:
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
