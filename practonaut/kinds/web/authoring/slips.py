"""Finds the rows that a take added by mistake, and that the app then only marked as deleted."""

import re

from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.dates import date_in
from practonaut.kinds.web.goals.soft_deletes import marks_of, with_parts
from practonaut.kinds.web.goals.spelt_dates import names_date
from practonaut.kinds.web.rows.model import Row, table_of

_DELETING = re.compile(
    r"delet|remov|trash|discard|\bbin\b|cancel|\bvoid|revok|withdraw|retract|call\w* (\w+ )?off"
    r"|lösch|entfern|papierkorb|verw[ei]rf|storn|widerruf|ab(ge)?sag|\b(sag|zieh).* (ab|zurück)\b",
    re.IGNORECASE,
)


def slips_of(take: Take, prompt: str) -> set[str]:
    """Their ids, with those of their parts. None is one that the job is to add and delete."""
    new = {id: row for id, row in take.changes.items() if row and id not in take.start.rows}
    slips = []
    for id, row in new.items():
        # A row that was written just once was made with its mark.
        if not marks_of(row) or sum(id in ids for ids in take.saves) == 1:
            continue
        alike = (one for other, one in new.items() if table_of(other) == table_of(id))
        live = [one for one in alike if not marks_of(one)]
        own = _entered_in(row, take).difference(*(_entered_in(one, take) for one in live))
        is_given = any(_gives(prompt, text) for text in own)
        if not is_given and (live or not _DELETING.search(prompt)):
            slips.append(id)
    return with_parts(slips, take.changes, take.start)


def _gives(prompt: str, text: str) -> bool:
    day = date_in(text)
    return holds(prompt, text) or bool(day and names_date(prompt, day))


def _entered_in(row: Row, take: Take) -> set[str]:
    return {text for value in row.values() for text in take.entered_in(value)}
