"""Finds the columns in which an app counts the saves of a row, such as `lock_version`.

A product's version has such a name too. So one that the author entered or spoke of is content.
In a new row it may be a default, so a plain `version` needs a further sign.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding, findings_of
from practonaut.kinds.web.authoring.stamps import is_stamp_of_saving
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.rows.model import table_of

_COUNTER = re.compile(
    r"_*((lock|row|record|entity|object)_?)?(version|revision|rev)(_?(no|num|number|count))?"
    r"|(edit|save|update|change|mod|modification)_?count(er)?|__v",
    re.IGNORECASE,
)
_MAY_BE_CONTENT = re.compile(r"(version|revision|rev)(_?(no|num|number))?", re.IGNORECASE)

Column = tuple[str, str]


def changed_columns(findings: Sequence[Finding]) -> set[Column]:
    return {(one.table, c) for one in findings if one.kind == "changed" for c in one.columns}


def unproven_counters(findings: Sequence[Finding], counters: set[Column]) -> set[Column]:
    """Those that have a name which content has too, and that no take has raised."""
    return {
        (table, column)
        for table, column in counters - changed_columns(findings)
        if _MAY_BE_CONTENT.fullmatch(column.rpartition(".")[2])
    }


def is_for_locking(table: str, column: str, take: Take, declared: Iterable[str]) -> bool:
    """Whether the table's rows are edited in place, and no record has them in numbered versions."""
    rows = [row for id, row in take.end.rows.items() if table_of(id) == table]
    if not all(isinstance(row.get(column, 0), int) for row in rows):
        return False
    for link in take.start.table(table).links:
        versions = {(row.get(link), row.get(column)) for row in rows}
        if len({row.get(link) for row in rows}) < len(versions) == len(rows):
            return False
    return any(map(is_stamp_of_saving, set(declared).union(*rows)))


def unwritten_counters(
    findings: Sequence[Finding], takes: Sequence[Take], prompt: str, columns: Mapping[str, set[str]]
) -> set[Column]:
    """Those that no take wrote, and that a run raises if it saves a row as it is."""
    take = takes[0]
    # A form's field for a version shows that it is content.
    said = " ".join([prompt, *(label for one in takes for label in one.text_fields)])
    written = {(one.table, column) for one in findings for column in one.columns}
    return {
        (table, column)
        for table, names in columns.items()
        for column in filter(_COUNTER.fullmatch, names - set(take.start.table(table).key))
        if (table, column) not in written
        and column not in take.start.table(table).links
        and not _is_spoken_of(column, take, said)
        and (not _MAY_BE_CONTENT.fullmatch(column) or is_for_locking(table, column, take, names))
    }


def raised_by(again: Take, first: Take) -> set[Column]:
    """The columns of new rows that are higher in `again`, which saves once more than `first`."""
    return {
        (one.table, column)
        for one in findings_of([first, again])
        if one.kind == "added" and len(one.values) == 2
        for column, after in one.values[1].items()
        if isinstance(before := one.values[0].get(column, 0), int)
        and isinstance(after, int)
        and after > before
    }


def save_counters(findings: Sequence[Finding], takes: Sequence[Take], prompt: str) -> set[Column]:
    """Each is a table and a column, going by its name and by what was entered."""
    counters = set()
    content = set()
    for finding in findings:
        number = next(iter(finding.values))
        take = takes[number]
        # A new row's 0 is not among the finding's columns.
        columns = take.end.rows[finding.row] if finding.kind == "added" else finding.values[number]
        for column in columns:
            name = column.rpartition(".")[2]
            if not _COUNTER.fullmatch(name):
                continue
            is_meant = _is_spoken_of(name, take, prompt) or _is_entered(finding, column, takes)
            is_link = isinstance(finding.values[number].get(column), RowLink)
            if _is_raised(finding, column, take) and not is_meant and not is_link:
                counters.add((finding.table, column))
            else:
                content.add((finding.table, column))
    return counters - content


def _is_raised(finding: Finding, column: str, take: Take) -> bool:
    after = take.end.rows[finding.row].get(column)
    before = take.start.rows[finding.row].get(column, 0) if finding.kind == "changed" else 0
    if column in take.start.table(finding.table).key:
        return False
    return isinstance(before, int) and isinstance(after, int) and after >= before


def _is_spoken_of(name: str, take: Take, prompt: str) -> bool:
    """By the prompt, apart from the texts to type, or by an element such as "Raise version"."""
    for text in take.entered:
        if text.casefold() != name.casefold():
            prompt = prompt.replace(text, " ")
    labels = [str(move.params.get("ref", "")) for move in take.moves]
    return any(holds(text, name.replace("_", " ")) for text in (prompt, *labels))


def _is_entered(finding: Finding, column: str, takes: Sequence[Take]) -> bool:
    """A typed 2 that another column of the row has taken is here only by chance."""
    take = takes[next(iter(finding.values))]
    number = str(take.end.rows[finding.row].get(column))
    options = " ".join(str(move.params.get("option", "")) for move in take.moves)
    if number in re.findall(r"\d+", options):
        return True
    others = (one for one in finding.columns if one != column)
    elsewhere = sum(number in finding.surely_entered_in(takes, one) for one in others)
    return take.fields_given(number) > elsewhere
