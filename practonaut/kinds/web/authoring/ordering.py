"""Whether the prompt asks for an order among the new rows of a table, and how a goal checks it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take, label_of
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import AFTER, POSITION
from practonaut.worlds.formats import Move

# These order only what stands on either side of them.
_THEN = re.compile(
    r"\b(then|afterwards?|after that|followed by|finally"
    r"|dann|danach|anschließend|gefolgt von|schließlich)\b"
)
_IN_ORDER = re.compile(
    r"\bin (th(is|at) |the (given |following |same )?)?(order|sequence)\b(?! (to\b|#?\d))"
    r"|\breihenfolge\b"
)
# These, and the ordinals, are also said of other things: "after lunch", "the first floor".
_RELATION = re.compile(
    r"\b(before|after|above|below|ahead of|behind|vor|nach|bevor|nachdem|hinter)\b(?! \W?\d)"
)
_ORDINAL = re.compile(
    r"\b(first|second|third|(four|fif|six|seven|eigh|nin|ten)th|last|zuerst|zuletzt|davor|vorher"
    r"|(ers|zwei|drit|vier|fünf|sechs|sieb|ach|neun|zehn|letz)te[mnrs]?)\b"
    r"(?![ -](name|aid|class|floor|week|month|year|night|thing))"
)
_NAMED_PLACE = re.compile(
    r"\b((place|position|spot|rank|platz|stelle|rang) (no\. |nr\. |number |#)?\d+"
    r"|(at|to|on) (the )?(very )?(end|top|bottom|front|back)(?! of the (day|week|month|year|term))"
    r"|(has|gets|takes) (priority|precedence)(?! \w)"
    r"|ganz (oben|unten|vorn|hinten)|(am|ans) ende|vorrang)\b"
)
# Before an ordinal that belongs to the next noun, as in "on the first day".
_OF_ANOTHER_THING = re.compile(
    r"\b(of|for|from|on|in|at|to|by|with|since|until|before|after|für|vo[nm]|[aib]m|seit|nach|vor)"
    r" ((the|our|your|their|his|her|de[mnrs]|die|das) )?$"
)
_A_PLACE = re.compile(r" (place|position|row|line|spot|stelle|platz|zeile)\b")
_A_ROW_AGAIN = re.compile(r" (it|him|her|them|that|the others?( one)?|ih[mr]|ihnen)( ein)?")
# What may lead from "after" to a row: "after you have added Ida", but not "after lunch add Ida".
_LEAD = re.compile(r"( (\w+ing|you|du|sie)\b.*| (the|de[mnr]))?\W*")
_CLAUSE_END = re.compile(r"[.,;:!?](?!\S)|\n| (and|und|but|aber)\b|$")
_SENTENCE_END = re.compile(r"[.!?](?!\S)|\n")
_FILLERS = {"an", "the", "and", "of", "for", "to", "in", "on", "at", "der", "die", "das", "und"}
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
# For each place in a prompt whose word tells the new rows apart: the rows that have this word.
Names = Mapping[int, frozenset[str]]


def runs_of(findings: Sequence[Finding], take: Take) -> list[list[Finding]]:
    """For each table with several of these new rows: those, in the order of their adding."""
    tables: dict[str, list[Finding]] = {}
    for one in sorted(findings, key=lambda one: (_save_of(one, take), _id_of(one, take) or 0)):
        tables.setdefault(one.table, []).append(one)
    return [rows for rows in tables.values() if len(rows) > 1]


def is_order_asked(rows: Sequence[Finding], take: Take, prompt: str) -> bool:
    text = prompt.lower()
    names = _names_in(text, rows, take)
    own = {at: named for at, named in names.items() if len(named) == 1}
    is_each_named = len(set(own.values())) == len(rows)
    # A "first" in a title that is to be typed asks for nothing.
    for typed in take.entered:
        text = re.sub(rf"\b{re.escape(typed.lower())}\b", lambda one: "_" * len(one[0]), text)
    is_one_save = bool(take.saves) and len({_save_of(one, take) for one in rows}) == 1
    if is_one_save and _are_told_apart_by_fields(rows, take, prompt):
        return True
    # The app chooses the order of what one save adds unasked.
    if _ANY_ORDER.search(text) or (is_one_save and not is_each_named):
        return False
    between = text[min(own) : max(own)] if is_each_named else text
    text = _POINTER.sub(lambda one: ".".rjust(len(one[0])), text)
    return (
        bool(_IN_ORDER.search(text) or _THEN.search(between))
        or any(_relates_rows(word, names) for word in _RELATION.finditer(text))
        or any(_places_a_row(word, names) for word in _ORDINAL.finditer(text))
        or any(_gives_one_row_a_place(word, names) for word in _NAMED_PLACE.finditer(text))
    )


def _are_told_apart_by_fields(rows: Sequence[Finding], take: Take, prompt: str) -> bool:
    """As a speaker and a co-speaker are, whose rows differ only in who they are and in order."""
    words = [_words_of(one, take) for one in rows]
    labels = []
    for own in words:
        chosen = (move for move in take.moves if _gives_only(move, own, words))
        labels.append(next((_letters(label_of(move)) for move in chosen), ""))
    columns = {c for one in rows for c in one.columns if not isinstance(one.values[0].get(c), int)}
    differing = [c for c in columns if len({repr(one.values[0].get(c)) for one in rows}) > 1]
    telling = (label for label in labels if not all(label in other for other in labels))
    return all(labels) and len(differing) == 1 and any(one in _letters(prompt) for one in telling)


def _gives_only(move: Move, own: set[str], words: Sequence[set[str]]) -> bool:
    """Whether what it chooses or types is in this row alone."""
    given = move.params.get("option") or move.params.get("text") or ""
    entered = set(_WORD.findall(str(given).lower()))
    return [one for one in words if entered <= one] == [own]


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))


def _relates_rows(word: re.Match[str], names: Names) -> bool:
    """As in "Ida before Max", or "After adding Ida, add Max"."""
    text = word.string
    start, end = _around(word, _SENTENCE_END)[0], _around(word, _CLAUSE_END)[1]
    earlier = [at for at in names if start <= at < word.start()]
    later = [at for at in names if word.end() <= at < end]
    if not later:
        return bool(earlier and _A_ROW_AGAIN.fullmatch(text[word.end() : end]))
    if earlier:
        return any(names[earlier[-1]].isdisjoint(names[at]) for at in later)
    return _LEAD.fullmatch(text[word.end() : later[0]].rstrip("_ ")) is not None


def _places_a_row(word: re.Match[str], names: Names) -> bool:
    """As in "Ida must be first": its clause singles out a row."""
    text = word.string
    start, end = _around(word, _CLAUSE_END)
    if _OF_ANOTHER_THING.search(text[: word.start()]) and not _A_PLACE.match(text, word.end()):
        return False
    if text[start:end].strip() == word[0]:
        # The comma in "First, add Ida" ends nothing.
        end = next(_CLAUSE_END.finditer(text, end + 1)).start()
    return any(start <= at < end for at in names)


def _gives_one_row_a_place(place: re.Match[str], names: Names) -> bool:
    """As in "Ida goes at the end", but not in "Add Ida and Max at the end"."""
    start, end = _around(place, _CLAUSE_END)
    ends_a_list = place.string.endswith((" and", " und"), 0, start) and start + 1 in names
    return not ends_a_list and any(start <= at < end for at in names)


def _around(word: re.Match[str], limit: re.Pattern[str]) -> tuple[int, int]:
    """Where its clause, or its sentence, starts and ends."""
    text = word.string
    starts = (one.end() for one in limit.finditer(text) if one.end() <= word.start())
    end = limit.search(text, word.end())
    return max(starts, default=0), end.start() if end else len(text)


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


def _names_in(prompt: str, rows: Sequence[Finding], take: Take) -> Names:
    words = {one.id: _words_of(one, take) - _FILLERS for one in rows}
    names = {
        word.start(): frozenset(id for id, own in words.items() if word[0] in own)
        for word in _WORD.finditer(prompt)
    }
    return {at: named for at, named in names.items() if 0 < len(named) < len(rows)}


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
