"""Finds the new rows that an app has only marked as deleted or cancelled, and so are void."""

import re
from collections.abc import Iterable, Mapping

from practonaut.kinds.web.goals.outputs import is_sent
from practonaut.kinds.web.goals.row_index import RowIndex
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import AFTER, Row, Scalar, Snapshot, table_of

_GONE = (
    "deleted|removed|trashed|discarded|destroyed|in_?trash"
    "|cancell?ed|void(ed)?|revoked|withdrawn|retracted|storniert"
)
# Not `payment_status` or `old_status`, which tell of something other than the row.
_STATUS = ("status", "state")
_MARK = re.compile(
    rf"_?((is|date|time)_?)?(soft_?)?({_GONE}"
    r"|(delete|deletion)(?=_?(time|date|flag)))(_?(at|on|date|time|timestamp|ts|utc|flag))?",
    re.IGNORECASE,
)
# A switch that is on, or a moment. Live rows may hold a year such as 1970 or 9999.
_SET = re.compile(
    r"1|t|true|y|yes|20\d\d-\d\d-\d\d[T ]\d.*|(1\d|20)\d{8}(\d{3}){0,3}(\.\d+)?", re.IGNORECASE
)
_AUTHOR = re.compile(r"(user|author|creator|\w+_?by)(_?id)?", re.IGNORECASE)


def marks_of(row: Row) -> list[str]:
    """The columns which say that it is deleted."""
    return [column for column, value in row.items() if _is_a_mark(column, value)]


def _is_a_mark(column: str, value: Scalar) -> bool:
    if column.lower() in _STATUS:
        return re.fullmatch(_GONE, text_of(value), re.IGNORECASE) is not None
    return bool(_MARK.fullmatch(column) and _SET.fullmatch(text_of(value)))


def with_parts(ids: Iterable[str], changes: Mapping[str, Row | None], start: Snapshot) -> set[str]:
    """These new rows, and the new rows that only hang on them."""
    gone = set(ids)
    if not gone:
        return gone
    new = RowIndex({id: row for id, row in changes.items() if row and id not in start.rows})
    owners = sorted(gone)
    while owners:
        owner = owners.pop()
        for table in new.tables:
            for column, link in start.table(table).links.items():
                if link.table not in ("", table_of(owner)):
                    continue
                key = text_of(new.value(owner, link.column))
                linking = new.alike(table, column, key) if key else ()
                parts = {id for id in linking if text_of(new.value(id, column)) == key} - gone
                if parts and _leads_to_an_owner(table, column, start):
                    gone |= parts
                    owners += parts
    return gone


def _leads_to_an_owner(table: str, column: str, start: Snapshot) -> bool:
    """A mail stays sent, and a ticket stays when its category goes."""
    rows = (row for id, row in start.rows.items() if table_of(id) == table)
    if column == AFTER or is_sent(table) or any(column not in row for row in rows):
        return False
    links = start.table(table).links
    others = [one for one in links if one not in (column, AFTER) and not _AUTHOR.fullmatch(one)]
    is_linked_to = start.is_linked_to(table)
    return not others or not is_linked_to
