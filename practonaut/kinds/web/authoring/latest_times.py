"""Finds times such as a member's `last_booked_at`, which only follow from another change.

They are safe to free, since that change itself is judged.
"""

import re
from collections.abc import Sequence

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import is_current_time
from practonaut.kinds.web.authoring.subjects import Subjects
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.dates import clock_in

_LATEST = re.compile(r"(last|latest)_?\w+", re.IGNORECASE)
_OF_A_CHANGE = re.compile(
    r"(\w+_(changed|updated|modified)|last_\w+|moved|relocated|transferred|reassigned)"
    r"_?(at|on)",
    re.IGNORECASE,
)


def latest_times(content: Sequence[Finding], take: Take) -> set[tuple[str, str]]:
    """Their tables and columns."""
    shown = [one for one in content if 0 in one.values]
    values = (value for one in shown if one.kind == "added" for value in one.values[0].values())
    parents = {value.id for value in values if isinstance(value, RowLink) and not value.is_new}
    edited_alone = {id for save in take.saves if take.start.rows.keys() >= set(save) for id in save}
    return {
        (one.table, column)
        for one in shown
        if one.kind == "changed" and one.row in parents and one.row not in edited_alone
        for column in filter(_LATEST.fullmatch, one.values[0])
        if is_current_time(take.end.rows[one.row].get(column), take.time)
    }


def times_of_change(
    content: Sequence[Finding], take: Take, subjects: Subjects
) -> set[tuple[str, str]]:
    """Such as `moved_at` beside a new location, which stays when a wrong move is taken back."""
    changed = [one for one in content if one.kind == "changed" and 0 in one.values]
    links = ((one.row, link) for one in changed for link in take.start.table(one.table).links)
    parents = {subjects.target_of(id, link) for id, link in links}
    found = set()
    for one in changed:
        row = take.end.rows[one.row]
        times = {column for column in one.values[0] if is_current_time(row.get(column), take.time)}
        if one.row in parents or one.values[0].keys() - times:
            # A time that the app overwrites is no date to keep.
            renewed = {c for c in times if take.start.rows[one.row].get(c) and clock_in(row[c])}
            named = renewed.union(filter(_OF_A_CHANGE.fullmatch, times))
            kept = (c for c in named if not take.entered_in(row[c]) and "passw" not in c.lower())
            found |= {(one.table, column) for column in kept}
    return found
