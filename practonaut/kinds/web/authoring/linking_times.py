"""Finds times such as `registered_at`, in rows that only tie records together.

Apps change such a row, or undo its removal, by making it again, which gives it a new time.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import is_current_time
from practonaut.kinds.web.authoring.stamps import is_stamp, is_stamp_of_creating
from practonaut.kinds.web.authoring.takes import Take

_OF_LINKING = re.compile(
    r"(date_?)?(added|joined|assigned|registered|enrolled|linked|tagged|subscribed|scheduled|booked)"
    r"(_?(at|on))?",
    re.IGNORECASE,
)
_OF_THE_TIE = re.compile(r"role|qty|quantity|position", re.IGNORECASE)
# There, the time says whose turn it is.
_QUEUE = re.compile(r"wait|queue|hold|reserv|request|warte", re.IGNORECASE)

Cell = tuple[str, str]


def linking_times(
    content: Sequence[Finding],
    takes: Sequence[Take],
    columns_of: Callable[[str], set[str]],
    now_by_default: Collection[Cell],
) -> set[Cell]:
    """Their tables and columns."""
    by_the_app = {*now_by_default, *_set_to_now(content, takes[0])}
    entered = {(o.table, c) for o in content for c in o.columns if o.surely_entered_in(takes, c)}
    found = set()
    for table, columns in _ties(takes[0], columns_of):
        times = {
            (table, column)
            for column in columns
            if is_stamp_of_creating(column)
            or (_OF_LINKING.fullmatch(column) and (table, column) in by_the_app)
        }
        others = (column for column in columns if (table, column) not in times)
        if all(is_stamp(column) or _OF_THE_TIE.fullmatch(column) for column in others):
            found |= times
    return found - entered


def _ties(take: Take, columns_of: Callable[[str], set[str]]) -> Iterator[tuple[str, set[str]]]:
    """The tables that link to two records and that nothing links to, with their other columns."""
    start = take.start
    for table, facts in start.tables.items():
        if len(facts.links) > 1 and not start.is_linked_to(table) and not _QUEUE.search(table):
            yield table, columns_of(table) - facts.links.keys()


def _set_to_now(content: Sequence[Finding], take: Take) -> Iterator[Cell]:
    for one in content:
        if one.kind == "added" and 0 in one.values:
            row = take.end.rows[one.row]
            yield from ((one.table, c) for c in row if is_current_time(row[c], take.time))
