"""Whether the prompt asks for an order among the new rows of a table, and how a goal checks it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import AFTER, POSITION

# These order only what stands on either side of them.
_THEN = re.compile(
    r"\b(then|afterwards?|after that|followed by|finally"
    r"|dann|danach|anschließend|gefolgt von|schließlich)\b"
)
_ORDER = re.compile(
    r"\b((first|second|last)(?![ -](name|aid|class|floor|week|month|year|night))"
    r"|(before|after|above|below|vor|nach)(?! (that\b|\W?\d))|ahead of|behind"
    r"|in (th(is|at) |the (given |following |same )?)?(order|sequence)(?! (to\b|#?\d))"
    r"|zuerst|zuletzt|erste[mnrs]?|letzte[mnrs]?|bevor|nachdem|davor|vorher|hinter|reihenfolge)\b"
)
# "Drop the first." only points back at one of them.
_POINTER = re.compile(r"(?<!\bbe )(?<!\bis )(?<!\bas )\bthe (first|second|last)( one\b|[.,])")
_ANY_ORDER = re.compile(
    r"\b(any|either) order|order (does not|doesn't) matter"
    r"|beliebiger reihenfolge|reihenfolge ist (egal|beliebig)"
)
_WORD = re.compile(r"\w+")
# Ids that are further apart may be random.
_MOST_IDS_SKIPPED = 1000

Conditions = Mapping[str, dict[str, Any]]


def runs_of(findings: Sequence[Finding], take: Take) -> list[list[Finding]]:
    """For each table with several of these new rows: those, in the order of their adding."""
    tables: dict[str, list[Finding]] = {}
    for one in sorted(findings, key=lambda one: (_save_of(one, take), _id_of(one, take) or 0)):
        tables.setdefault(one.table, []).append(one)
    return [rows for rows in tables.values() if len(rows) > 1]


def is_order_asked(rows: Sequence[Finding], take: Take, prompt: str) -> bool:
    text = prompt.lower()
    places = _places_in(text, rows, take)
    # A "first" in a title that is to be typed asks for nothing.
    for typed in take.entered:
        text = re.sub(rf"\b{re.escape(typed.lower())}\b", lambda one: " " * len(one[0]), text)
    is_one_save = bool(take.saves) and len({_save_of(one, take) for one in rows}) == 1
    # The app chooses the order of what one save adds unasked.
    if _ANY_ORDER.search(text) or (is_one_save and not places):
        return False
    between = text[min(places) : max(places)] if places else text
    return bool(_ORDER.search(_POINTER.sub("", text)) or _THEN.search(between))


def require_order(rows: Sequence[Finding], conditions: Conditions, take: Take) -> bool:
    """Ties each row's condition to the one before. False if nothing stored shows the order."""
    matches = [one for row in rows for one in conditions[row.id]["values"].values()]
    is_ranked = any(isinstance(one, dict) and "rank" in one for one in matches)
    if is_ranked or any({AFTER, POSITION} & set(one.columns) for one in rows):
        return True
    ids = [id for one in rows if (id := _id_of(one, take)) is not None]
    if len(ids) < len(rows) or not all(0 < b - a <= _MOST_IDS_SKIPPED for a, b in pairwise(ids)):
        return False
    (key,) = take.start.table(rows[0].table).key
    for earlier, later in pairwise(rows):
        name = conditions[earlier.id].setdefault("as", f"@{earlier.id}")
        conditions[later.id]["values"][key] = {"row": name, "after": True}
    return True


def _places_in(prompt: str, rows: Sequence[Finding], take: Take) -> list[int]:
    """Where it has a word that only one of the rows has. Empty unless it names each row so."""
    words = [_words_of(one, take) for one in rows]
    counts = Counter(word for own in words for word in own)
    places = [
        [one.start() for one in _WORD.finditer(prompt) if one[0] in own and counts[one[0]] == 1]
        for own in words
    ]
    return [at for own in places for at in own] if all(places) else []


def _words_of(row: Finding, take: Take) -> set[str]:
    """With those of the rows that it links to."""
    values = []
    for value in row.values[0].values():
        if isinstance(value, RowLink):
            linked = take.end.rows.get(value.id, {}).values()
            values += [one for one in linked if isinstance(one, str)]
        else:
            values.append(text_of(value))
    return set(_WORD.findall(" ".join(values).lower()))


def _save_of(row: Finding, take: Take) -> int:
    """The step that added it."""
    return next((at for at, save in enumerate(take.saves) if row.row in save), 0)


def _id_of(row: Finding, take: Take) -> int | None:
    facts = take.start.table(row.table)
    is_made_up = len(facts.key) == 1 and facts.key[0] in facts.generated
    id = take.end.rows[row.row].get(facts.key[0]) if is_made_up else None
    return id if isinstance(id, int) else None
