"""Loosens the values that follow from the order of new rows: a place, a number, a running total.

Each may then be what any order would make it, and nothing else.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.ordering import Conditions
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.language import number_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Row, table_of

_TOTAL = re.compile(r"balance|running|cumul|remaining|saldo|bestand|_(after|before)$", re.I)
_IN_TURN = re.compile(
    r"(line|seq|sequence|entry|row|step|queue)_?(no|nr|num|number)|(\w+_)?(seq|position|place)",
    re.IGNORECASE,
)
_DIGITS = 6
# Every such row doubles the totals that there can be.
_MOST_ROWS = 12


def free_order(rows: Sequence[Finding], conditions: Conditions, take: Take) -> bool:
    """`rows` are one table's, as they were added. False if they have too many totals to list."""
    _share_places(rows, conditions, take)
    facts = take.start.table(rows[0].table)
    for group in _groups(rows, take):
        stored = [take.end.rows[one.row] for one in group]
        columns = sorted(stored[0].keys() - {*facts.links, *facts.generated})
        numbers = {c: found for c in columns if len(found := _numbers(stored, c)) == len(group)}
        for column, values in numbers.items():
            tests = [conditions[one.id]["values"] for one in group]
            is_entered = all(take.entered_in(row[column]) for row in stored)
            is_given = is_entered and not _TOTAL.search(column)
            if is_given or any(isinstance(one.get(column), dict) for one in tests):
                continue
            if _IN_TURN.fullmatch(column) and _steps(values) == [1] * (len(group) - 1):
                for one in tests:
                    one[column] = {"one_of": values}
            elif total := _total(column, numbers, rows[0].table, take):
                if len(group) > _MOST_ROWS:
                    return False
                for at, one in enumerate(tests):
                    one[column] = {"one_of": _reachable(values[at], at, total)}
    return True


def _share_places(rows: Sequence[Finding], conditions: Conditions, take: Take) -> None:
    lists: dict[object, list[dict[str, int]]] = {}
    for one in rows:
        for column, match in conditions[one.id]["values"].items():
            if isinstance(match, dict) and "rank" in match:
                owners = tuple(take.end.rows[one.row].get(c) for c in match.get("among", ()))
                lists.setdefault((column, owners), []).append(match)
    for matches in (one for one in lists.values() if len(one) > 1):
        places = [match["rank"] for match in matches]
        for match in matches:
            match.update(rank=min(places), up_to=max(places))


def _groups(rows: Sequence[Finding], take: Take) -> list[Sequence[Finding]]:
    """A total runs over the whole table, or over the rows that link to one record."""
    groups: dict[object, list[Finding]] = {}
    for link in take.start.table(rows[0].table).links:
        for one in rows:
            groups.setdefault((link, take.end.rows[one.row].get(link)), []).append(one)
    return [rows, *(one for one in groups.values() if 1 < len(one) < len(rows))]


def _total(column: str, numbers: dict[str, list[float]], table: str, take: Take) -> list[float]:
    """What each row adds to it, if the column is the total after, or before, each row's amount."""
    values = numbers[column]
    steps = _steps(values)
    for amounts in (one for name, one in numbers.items() if name != column):
        for is_after in True, False:
            known, edge = (amounts[1:], amounts[0]) if is_after else (amounts[:-1], amounts[-1])
            if not all(steps) or [*map(abs, steps)] != [*map(abs, known)]:
                continue
            # No two rows show the step at the edge. It most likely has the others' sign.
            likely = edge if steps[0] == known[0] else -edge
            for step in likely, -likely:
                ends = (
                    (values[0] - step, values[-1]) if is_after else (values[0], values[-1] + step)
                )
                if _is_borne_out(ends, table, column, take):
                    return [step, *steps] if is_after else [*steps, step]
            if _TOTAL.search(column):
                return [likely, *steps] if is_after else [*steps, likely]
    return []


def _is_borne_out(ends: tuple[float, float], table: str, column: str, take: Take) -> bool:
    """Another record went from the one total to the other, or an earlier row left off there."""
    first, last = (round(one, _DIGITS) for one in ends)
    for id, old in take.start.rows.items():
        if table_of(id) == table and _TOTAL.search(column) and _numbers([old], column) == [first]:
            return True
        new = take.changes.get(id) or {}
        if first != last and any(_numbers([old, new], one) == [first, last] for one in new):
            return True
    return False


def _reachable(value: float, at: int, steps: Sequence[float]) -> list[float]:
    """Each earlier row may come later instead, and each later one earlier."""
    totals = {value}
    for step in (*(-one for one in steps[:at]), *steps[at + 1 :]):
        totals |= {round(one + step, _DIGITS) for one in totals}
    return sorted(totals)


def _steps(values: Sequence[float]) -> list[float]:
    return [round(later - earlier, _DIGITS) for earlier, later in pairwise(values)]


def _numbers(rows: Sequence[Row], column: str) -> list[float]:
    found = (number_in(text_of(row.get(column))) for row in rows)
    return [one for one in found if one is not None]
