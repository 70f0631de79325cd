"""Finds look-up tables such as tags, to which an app adds a row when a name is first used.

A corrected typo leaves its row there. A table in which a row was made for itself is content.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.rows.model import table_of

_SLUG = "slug"


@dataclass(frozen=True)
class Lookup:
    table: str
    # The column that holds the name.
    label: str
    # The columns that the app fills in for each name.
    made_up: tuple[str, ...]
    # A row that the take made there, which shows the defaults of the other columns.
    example: Finding | None


def lookups_in(findings: Sequence[Finding], take: Take) -> list[Lookup]:
    own = [one for one in findings if 0 in one.values]
    rows = {one.id: one.row for one in own}
    # By a row's id: the findings that link to it from another table.
    users: dict[str, list[Finding]] = {}
    for finding in own:
        for link in finding.values[0].values():
            if isinstance(link, RowLink):
                id = rows.get(link.id) if link.is_new else link.id
                if id and id in take.end.rows and table_of(id) != finding.table:
                    users.setdefault(id, []).append(finding)
    found = []
    for table in sorted(set(map(table_of, users))):
        edits = [one for one in own if one.table == table]
        if all(_is_side_effect(one, users.get(one.row, ()), take) for one in edits):
            ids = [one.row for one in edits] or [id for id in users if table_of(id) == table]
            lookups = (_lookup_of(id, next(iter(edits), None), take) for id in ids)
            found += [one for one in lookups if one][:1]
    return found


def _is_side_effect(finding: Finding, users: Sequence[Finding], take: Take) -> bool:
    """It came with a save of another record, and not with parts of its own, such as an owner."""
    save = next((ids for ids in take.saves if finding.row in ids), take.changes)
    return finding.kind == "added" and any(
        user.table in map(table_of, save) and _is_about_more(user, finding, take) for user in users
    )


def _is_about_more(user: Finding, finding: Finding, take: Take) -> bool:
    links = (one for one in user.values[0].values() if isinstance(one, RowLink))
    has_own_text = not set(_names(user.row, take)) <= set(_names(finding.row, take))
    return user.kind == "changed" or has_own_text or any(one.id != finding.id for one in links)


def _lookup_of(id: str, example: Finding | None, take: Take) -> Lookup | None:
    """If one value of the row was typed. A row of the start must hold no more than that."""
    table = table_of(id)
    row = take.end.rows[id]
    made_up = tuple(column for column in row if is_stamp(column) or column == _SLUG)
    content = row.keys() - {*made_up, *take.start.table(table).generated}
    names = set(_names(id, take))
    typed = [column for column in content if row[column] in names]
    if len(typed) != 1 or (example is None and len(content) > 1):
        return None
    return Lookup(table, typed[0], made_up, example)


def _names(id: str, take: Take) -> Iterator[str]:
    """The row's texts that were typed, alone or in a list. A chosen option cannot have a typo."""
    texts = [str(move.params.get("text", "")) for move in take.moves]
    for value in take.end.rows[id].values():
        if isinstance(value, str) and any(holds(text, value) for text in texts):
            yield value
