"""Recognises a message that an app writes about a record, such as "You were assigned Lager".

It quotes the record as it was at that moment, so its text depends on the order of the edits.
"""

import re
from collections.abc import Sequence
from typing import Any

from practonaut.base.mentions import as_whole_words, mentions
from practonaut.kinds.web.authoring.leeway import FILLED
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.subjects import plain
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.dates import date_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Scalar

_MARKUP = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"\w+")
_NAME = re.compile(r"[^\W\d_].{2}")
# From a verb of telling to the end of its clause.
_TELLING = re.compile(
    r"\b(?:text|tell|e?-?mail|notify|inform|message|let \w+(?: \w+)? know|teile|informiere"
    r"|benachrichtige|schreibe?)\b(?:, dass|(?! and\b| und\b)[^,;.])*",
    re.IGNORECASE,
)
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


def quoting_match(
    texts: Sequence[Scalar], findings: Sequence[Finding], take: Take, prompt: str
) -> Any:
    """For such a text: it names the same records, and says what the prompt has it say."""
    rows = [take.start.rows[one.row] for one in findings if one.row in take.start.rows]
    changed = _changed_values(findings, take)
    values = {value for row in rows for value in row.values() if isinstance(value, str)} - changed
    wanted = values | _to_be_told(changed, prompt)
    names = (one for one in wanted if _NAME.search(one) and not date_in(one))
    shared = sorted(one for one in names if all(mentions(text_of(text), one) for text in texts))
    return {"contains": shared} if shared else FILLED


def steady_match(
    texts: Sequence[Scalar], findings: Sequence[Finding], take: Take, prompt: str
) -> Any:
    """For such a text, as the takes had it: all of it but the values that the take changed."""
    changed = _changed_values(findings, take)
    pieces = [text_of(texts[0])]
    for value in sorted(changed - _to_be_told(changed, prompt), key=len, reverse=True):
        pieces = [one for piece in pieces for one in re.split(as_whole_words(value.split()), piece)]
    if pieces == list(texts):
        return plain(texts[0])
    parts = [one.strip() for one in pieces if _LETTERS.search(one)]
    shared = [part for part in parts if all(mentions(text_of(text), part) for text in texts)]
    return {"contains": shared} if shared else FILLED


def _changed_values(findings: Sequence[Finding], take: Take) -> set[str]:
    """Before and after."""
    return {
        text_of(state.rows[one.row].get(column))
        for one in findings
        if one.kind == "changed"
        for column in one.values.get(0, ())
        for state in (take.start, take.end)
    } - {""}


def _to_be_told(values: set[str], prompt: str) -> set[str]:
    """As "ready" is in "text the customer that it is ready"."""
    clauses = _TELLING.findall(prompt)
    return {value for value in values if any(holds(clause, value) for clause in clauses)}


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
