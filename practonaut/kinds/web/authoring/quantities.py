"""Finds the quantities that may as well be entered in several lines: "2 breakfasts", 1 and 1."""

import re
from collections.abc import Sequence

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.rows.model import Row

_QUANTITY = re.compile(r"(qty|quantity|delta|menge|anzahl)(_(?!cents)[a-z]+)?", re.IGNORECASE)
_TOTAL = re.compile(r"total|amount|sum", re.IGNORECASE)
_IN_ONE = re.compile(
    r"\b(one|single|einer?|einem|einzigen?) (line|entry|item|row|booking|zeile|position)\b", re.I
)


def split_columns(
    finding: Finding, content: Sequence[Finding], take: Take, prompt: str
) -> list[str]:
    """The quantity and the line's totals. None if the take itself has split a quantity."""
    rows = [one for one in content if one.table == finding.table and one.kind == "added"]
    is_linked = take.start.is_linked_to(finding.table)
    if is_linked or _IN_ONE.search(prompt) or not all(0 in one.values for one in rows):
        return []
    links = {frozenset(_links_of(one).items()) for one in rows}
    if len(links) < len(rows) or not all(links):
        return []
    first, *others = (_amounts(take.end.rows[one.row]) for one in rows)
    return first if all(one == first for one in others) else []


def _links_of(finding: Finding) -> dict[str, RowLink]:
    return {c: value for c, value in finding.values[0].items() if isinstance(value, RowLink)}


def _amounts(row: Row) -> list[str]:
    numbers = sorted(column for column, value in row.items() if isinstance(value, int | float))
    quantities = [column for column in numbers if _QUANTITY.fullmatch(column)]
    return [*quantities, *filter(_TOTAL.search, numbers)] if len(quantities) == 1 else []
