"""Finds the number by which an app puts a new row last in its list, or counts it there.

A row that came and went leaves a gap in these numbers, so only their order counts.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take, holds, label_of
from practonaut.kinds.web.rows.model import Row, Scalar, table_of

_POSITION = re.compile(
    r"((sort|display|list|item|row|line)_?)?(order|ordering|ordinal|index|idx)"
    r"|\w*position|(\w+_)?pos|(queue|wait\w*|list)_?(place|rank)"
    r"|sort(_?key)?|sequence",
    re.IGNORECASE,
)
# Such as an offer's version, which starts at 1 for each candidate.
_RUNNING = re.compile(
    r"(\w+_)?(version|revision|rev|round|attempt|seq|no|nr|num)|\w*number", re.IGNORECASE
)


def rank_match(finding: Finding, column: str, take: Take, prompt: str) -> dict[str, Any] | None:
    """The list is that of a link within which the numbers count up, or else the table."""
    is_a_place = _POSITION.fullmatch(column) is not None
    if finding.kind != "added" or not (is_a_place or _is_running(finding, column, take, prompt)):
        return None
    row = take.end.rows[finding.row]
    if str(row.get(column)) in take.entered or holds(prompt, f"{column} {row.get(column)}"):
        return None
    links = (link for link in take.start.table(finding.table).links if link in row)
    ranks = {link: rank for link in links if (rank := _rank(finding, column, link, take))}
    likely = [link for link in ranks if _is_shared(finding, link, take)] or ranks
    matches: list[dict[str, Any]] = [{"rank": ranks[link], "among": [link]} for link in likely]
    rank = _rank(finding, column, "", take) if len(matches) != 1 else None
    # The only number in a table may as well be a default.
    if rank and (is_a_place or rank > 1):
        return {"rank": rank}
    return max(matches, key=lambda one: one["rank"], default=None)


def renumberings(content: Sequence[Finding], take: Take) -> list[dict[str, Any]]:
    """Allowances for the lists that the job adds to or takes from, but does not renumber."""
    moved = {(one.table, c) for one in content if one.kind == "changed" for c in one.columns}
    allowed = []
    for table in sorted({one.table for one in content if one.kind != "changed"}):
        columns = {c for id, row in take.start.rows.items() if table_of(id) == table for c in row}
        for column in sorted(filter(_POSITION.fullmatch, columns)):
            # The longest lists in which the numbers are distinct. With no link, the table is one.
            owners = ["", *take.start.table(table).links]
            links = [one for one in owners if _are_distinct(take, table, column, one)]
            links.sort(key=lambda one: len(_lists(take.start.rows, table, column, one)))
            if links and (table, column) not in moved:
                match = {"in_order": True, "among": links[:1] if links[0] else []}
                allowed.append({"changed": table, "values": {column: match}})
    return allowed


def _are_distinct(take: Take, table: str, column: str, link: str) -> bool:
    lists = _lists(take.start.rows, table, column, link).values()
    return bool(lists) and all(len(set(one)) == len(one) for one in lists)


def _is_shared(finding: Finding, link: str, take: Take) -> bool:
    """With another new row, as in a list to which several were added."""
    new = (id for id, row in take.changes.items() if row and id not in take.start.rows)
    owners = [take.end.rows[id].get(link) for id in new if table_of(id) == finding.table]
    return owners.count(take.end.rows[finding.row][link]) > 1


def _is_running(finding: Finding, column: str, take: Take, prompt: str) -> bool:
    """A seat's number may be the next one too, but somebody has picked it."""
    number = str(take.end.rows[finding.row].get(column))
    words = "|".join(re.findall(r"[a-z]+", f"{column} v", re.IGNORECASE))
    return (
        _RUNNING.fullmatch(column) is not None
        and not re.search(rf"(\b({words})\.? ?|#){re.escape(number)}\b", prompt, re.IGNORECASE)
        and not any(
            holds(f"{label_of(move)} {move.params.get('option', '')}", number)
            for move in take.moves_up_to(finding.row)
            if move.name != "fill"
        )
    )


def _rank(finding: Finding, column: str, link: str, take: Take) -> int | None:
    """None unless each list's numbers are distinct, and the row got the next one of its list."""
    row = take.end.rows[finding.row]
    number = row.get(column)
    lists = _lists(take.end.rows, finding.table, column, link)
    if not isinstance(number, int) or any(len(set(one)) < len(one) for one in lists.values()):
        return None
    lower = [one for one in lists[row.get(link)] if one < number]
    at_start = _lists(take.start.rows, finding.table, column, link)[row.get(link)]
    is_next = number - 1 in (max(lower, default=0), max(at_start, default=0))
    is_last = not any(one > number for one in set(at_start) & set(lists[row.get(link)]))
    return len(lower) + 1 if is_next and is_last else None


def _lists(rows: Mapping[str, Row], table: str, column: str, link: str) -> dict[Scalar, list[int]]:
    lists = defaultdict(list)
    for id, row in rows.items():
        if table_of(id) == table and isinstance(number := row.get(column), int):
            lists[row.get(link)].append(number)
    return lists
