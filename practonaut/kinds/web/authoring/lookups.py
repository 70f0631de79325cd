"""Finds look-up tables such as tags, to which an app adds a row when a name is first used.

A corrected typo leaves its row there. A new record with its parts has the same links as a record
with a new tag, so a table is content unless more than links shows it to be a look-up.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.references import is_table_of
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.rows.model import table_of

_SLUG = "slug"
_VOCABULARY = re.compile(
    r"(tag|label|categor(y|ie)|keyword|topic|genre|term|author|skill|ingredient)s?$", re.IGNORECASE
)
_TICKED = ("checkbox", "radio", "option", "switch", "menuitemcheckbox")


@dataclass(frozen=True)
class Lookup:
    table: str
    # The column that holds the name.
    label: str
    # The columns that the app fills in for each name.
    made_up: tuple[str, ...]
    # A row that the take made there, which shows the defaults of the other columns.
    example: Finding | None


def lookups_in(findings: Sequence[Finding], takes: Sequence[Take], prompt: str) -> list[Lookup]:
    typed = _typed_into(findings, takes[0], prompt)
    settled = {one.table for one in findings} | {one.table for one in typed}
    return typed + [one for one in _offered_by_a_field(takes) if one.table not in settled]


def _offered_by_a_field(takes: Sequence[Take]) -> Iterator[Lookup]:
    """A form that was saved has a text field such as "Tags", and a table of names is called so."""
    words = {word for one in takes for label in one.text_fields for word in label.split()[:1]}
    take = takes[0]
    examples = {table_of(id): id for id in take.end.rows if _VOCABULARY.search(table_of(id))}
    for table, id in sorted(examples.items()):
        content = _content_of(id, take)
        if len(content) == 1 and any(is_table_of(word.strip(":*"), table) for word in words):
            yield Lookup(table, content.pop(), tuple(filter(_is_made_up, take.end.rows[id])), None)


def _typed_into(findings: Sequence[Finding], take: Take, prompt: str) -> list[Lookup]:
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
        if not all(_is_side_effect(one, users.get(one.row, ()), take) for one in edits):
            continue
        ids = [one.row for one in edits] or [id for id in users if table_of(id) == table]
        lookups = (
            _lookup_of(id, next(iter(edits), None), take)
            for id in ids
            if _VOCABULARY.search(table) or _describes_a_given_record(id, users[id], take, prompt)
        )
        found += [one for one in lookups if one][:1]
    return found


def _is_side_effect(finding: Finding, users: Sequence[Finding], take: Take) -> bool:
    """It came with a save of another record, and not with parts of its own, such as an owner."""
    save = next((ids for ids in take.saves if finding.row in ids), take.changes)
    return (
        finding.kind == "added"
        and _is_a_bare_name(finding, take)
        and any(
            user.table in map(table_of, save) and _is_about_more(user, finding, take)
            for user in users
        )
    )


def _is_a_bare_name(finding: Finding, take: Take) -> bool:
    """Nothing else was typed or picked for it."""
    first = replace(finding, values={0: finding.values[0]})
    entered = set(first.surely_entered([take]))
    return len(entered) <= 1 and not any(_is_picked(one, take) for one in _links_of(finding))


def _is_about_more(user: Finding, finding: Finding, take: Take) -> bool:
    """What was picked in the new row's own form, such as a tick, is a part of that row."""
    others = (one for one in _links_of(user) if one.id != finding.id)
    has_own_text = not set(_names(user.row, take)) <= set(_names(finding.row, take))
    return user.kind == "changed" or has_own_text or any(not _is_picked(o, take) for o in others)


def _describes_a_given_record(id: str, users: Sequence[Finding], take: Take, prompt: str) -> bool:
    """The row is just a name, for a record of the start that the prompt speaks of."""
    records = [one.row for one in users if one.kind == "changed"]
    links = (link for one in users for link in _links_of(one))
    records += [one.id for one in links if one.id != id and not _is_picked(one, take)]
    typed = {text.casefold() for text in take.entered}
    texts = (text for one in records for text in _texts_at_start(one, take))
    is_given = any(holds(prompt, text) and text.casefold() not in typed for text in texts)
    return is_given and len(_content_of(id, take)) == 1


def _is_picked(link: RowLink, take: Take) -> bool:
    """By choosing or ticking a row of the start."""
    labels = [str(move.params["option"]) for move in take.moves if "option" in move.params]
    for move in take.moves:
        ref = move.params.get("ref")
        if move.name == "check" or (isinstance(ref, dict) and ref.get("role") in _TICKED):
            labels.append(str(ref.get("name", "") if isinstance(ref, dict) else ref))
    return any(holds(label, text) for text in _texts_at_start(link.id, take) for label in labels)


def _links_of(finding: Finding) -> list[RowLink]:
    return [one for one in finding.values[0].values() if isinstance(one, RowLink)]


def _texts_at_start(id: str, take: Take) -> list[str]:
    return [one for one in take.start.rows.get(id, {}).values() if isinstance(one, str)]


def _content_of(id: str, take: Take) -> set[str]:
    columns = take.end.rows[id].keys() - take.start.table(table_of(id)).generated
    return {column for column in columns if not _is_made_up(column)}


def _is_made_up(column: str) -> bool:
    return is_stamp(column) or column == _SLUG


def _lookup_of(id: str, example: Finding | None, take: Take) -> Lookup | None:
    """If one value of the row was typed. A row of the start must hold no more than that."""
    table = table_of(id)
    row = take.end.rows[id]
    made_up = tuple(filter(_is_made_up, row))
    content = _content_of(id, take)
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
