"""Recognises a message that an app writes about a record, such as "You were assigned Lager".

It quotes the record as it was at that moment, so its text depends on the order of the edits.
"""

import re
from collections.abc import Sequence

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.values import text_of

_MARKUP = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"\w+")
_LETTERS = re.compile(r"[^\W\d_]{3}")


def is_composed(finding: Finding, column: str, findings: Sequence[Finding], take: Take) -> bool:
    """It quotes a record that the take edited. All that was typed into it is kept elsewhere too."""
    text = finding.values.get(0, {}).get(column)
    if finding.kind != "added" or not isinstance(text, str):
        return False
    text = _MARKUP.sub(" ", text).strip()
    records = [
        one.row
        for one in findings
        if one.table != finding.table and not all(map(is_stamp, one.values.get(0, ())))
    ]
    states = (take.start.rows, take.end.rows)
    rows = [state[id] for id in records for state in states if id in state]
    values = {text_of(value) for row in rows for value in row.values()}
    quoted = [one for one in values if _LETTERS.search(one) and holds(text, one)]
    words = _words(text)
    has_own_words = " " in text and bool(words - _words(" ".join(quoted)))
    only_here = (line for line in take.entered if line not in values)
    is_typed = any(words & _words(line) for line in only_here)
    return bool(quoted) and has_own_words and not is_typed


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
