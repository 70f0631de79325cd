"""Finds what a goal on rows demands, though neither the prompt nor the start gives it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property

from practonaut.base.mentions import mentions
from practonaut.kinds.contract.tasks import UngivenValue
from practonaut.kinds.web.goals.dates import clock_in, date_in, is_round_step
from practonaut.kinds.web.goals.language import Added, Changed, Match, Removed, number_in
from practonaut.kinds.web.goals.resolving import resolved_goal, subject_of
from practonaut.kinds.web.goals.sentences import GoalWording
from practonaut.kinds.web.goals.spelt_dates import clocks_in, names_date
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import POSITION, Scalar, table_of
from practonaut.kinds.web.rows.profile import covers
from practonaut.v1.world_pb2 import World

# An editor makes these around what is typed.
_TAG_OR_LINE_END = re.compile(r"<[^<>]*>|\n")
# Separators and bullets, which an agent copies from the text around.
_MARKS = " ,;*-"
_PHRASE_AND_NUMBER = re.compile(r"(\D+#)(\d+)")
_AMOUNT = re.compile(r"(?<![\d.,])(\d{1,15})[.,](\d\d?)(?![.,]?\d)")
_WHOLE_AMOUNT = re.compile(
    r"[$€£] ?(\d{1,15})(?![.,]?\d)"
    r"|(?<![\d.,])(\d{1,15}) ?(?:[$€£]|(?:eur|usd|gbp|chf|dollar|pound))",
    re.IGNORECASE,
)
_DECIMAL = re.compile(r"(?<![\w.,])(-?\d{1,15})[.,](\d{1,15})(?![.,]?\d)")
_PARTICIPLE = re.compile(r"[a-z]{3,}ed", re.IGNORECASE)
_IRREGULAR = {
    "paid": "pay",
    "sent": "send",
    "sold": "sell",
    "held": "hold",
    "hidden": "hide",
    "withdrawn": "withdraw",
    "frozen": "freeze",
    "lent": "lend",
}
_WORD_OR_OTHER = re.compile(r"\w+|\W")
# Comparing two texts word by word is quadratic.
_MOST_WORDS_COMPARED = 5_000


def ungiven_values(world: World, language: str) -> list[UngivenValue]:
    return list(_Search(world, language).all())


def ungiven_texts(world: World, texts: Iterable[str]) -> list[str]:
    """Those that an agent could not know to enter."""
    search = _Search(world, world.language)
    return [text for text in texts if not search.gives(text)]


class _Search:
    def __init__(self, world: World, language: str) -> None:
        self._prompt = world.prompt
        self._resolved = resolved_goal(world)
        self._start = self._resolved.start
        self._wording = GoalWording(self._resolved, language)

    def all(self) -> Iterator[UngivenValue]:
        """An answer is left out: the agent is meant to work it out."""
        say = self._wording.say
        for condition in self._resolved.goal.conditions:
            if not isinstance(condition, Added | Changed):
                continue
            table = table_of(subject_of(condition))
            targets = self._resolved.targets.get(condition.id)
            row = self._start.rows[targets[0]] if targets else {}
            for column, match in condition.values.items():
                rules = (
                    r for r in self._start.profile.text if covers(r.columns, f"{table}.{column}")
                )
                ignore_case = match.ignore_case or any(rule.ignore_case for rule in rules)
                old = text_of(row.get(column))
                if column in (POSITION, *condition.by_app) or match.as_of:
                    continue
                if self._is_a_tally(match, row.get(column)) or self._is_whole_money(column, match):
                    continue
                if not (missing := self._missing(match, old, ignore_case)):
                    continue
                is_case = not self._missing(match, old, ignore_case=True)
                advice = "unfair.case" if is_case else "unfair.free"
                value = self._wording.value(missing)
                yield UngivenValue(
                    condition.id,
                    column,
                    missing,
                    say("unfair.demand", condition=condition.id, column=column, value=value),
                    say(advice, condition=condition.id, column=f"{table}.{column}"),
                )

    def gives(self, text: str) -> bool:
        return any(self._is_given(one, "", True) for one in (text, number_in(text) or text))

    def _is_whole_money(self, column: str, match: Match) -> bool:
        """The prompt's "fee 420" has no currency, but `fee_cents` says how it is stored."""
        cents = match.one_of[0] if match.one_of else None
        if not column.endswith("_cents") or not isinstance(cents, int) or cents % 100:
            return False
        return self.gives(column.removesuffix("_cents")) and self.gives(str(cents // 100))

    def _is_a_tally(self, match: Match, old: Scalar) -> bool:
        """Such as a stock, which changes by what a new row books, or a count of rows."""
        new = match.one_of[0] if match.one_of else None
        return isinstance(old, int) and isinstance(new, int) and abs(new - old) in self._bookings

    @cached_property
    def _bookings(self) -> set[int]:
        conditions = self._resolved.goal.conditions
        added = [one for one in conditions if isinstance(one, Added)]
        removed = (one for one in conditions if isinstance(one, Removed))
        gone = (id for one in removed for id in self._resolved.targets[one.id])
        counts = Counter([*(one.added for one in added), *map(table_of, gone)])
        values = (v for one in added for match in one.values.values() for v in match.one_of or ())
        return {*counts.values(), *(abs(value) for value in values if isinstance(value, int))}

    def _missing(self, match: Match, old: str, ignore_case: bool) -> str:
        """A value that the match needs and that is not given, if there is one."""
        if match.one_of:
            is_given = any(self._is_given(one, old, ignore_case) for one in match.one_of)
            return "" if is_given else text_of(match.one_of[0])
        needed = match.contains or match.words or ([match.password] if match.password else ())
        return next((one for one in needed if not self._is_given(one, old, ignore_case)), "")

    def _is_given(self, value: Scalar, old: str, ignore_case: bool) -> bool:
        # A switch is on or off, whatever the prompt calls that.
        if value in (None, True, False) or self._is_mentioned(text_of(value), ignore_case):
            return True
        if not isinstance(value, str):
            is_grouped = self._is_mentioned(f"{abs(value):,}", ignore_case)
            return is_grouped or self._is_in_cents(value) or self._is_a_decimal(value)
        if self._is_spelt_date(value) or self._follows_from_a_date(value):
            return True
        if any(mentions(self._prompt, verb, ignore_case=True) for verb in _verbs_of(value)):
            return True
        pieces = (piece for new in _insertions(old, value) for piece in _TAG_OR_LINE_END.split(new))
        return all(self._is_typable(piece.strip(_MARKS), ignore_case) for piece in pieces)

    def _is_spelt_date(self, value: Scalar) -> bool:
        """The prompt's "10 February at 3:30 pm" is stored as 2027-02-10T15:30."""
        day, clock = date_in(value), clock_in(value)
        has_clock = not clock or (clock.hour, clock.minute) in clocks_in(self._prompt)
        return bool(day and has_clock and names_date(self._prompt, day))

    def _follows_from_a_date(self, value: str) -> bool:
        """Such as a reminder on the day before a given time that another row must have."""
        day = date_in(value)
        conditions = (c for c in self._resolved.goal.conditions if isinstance(c, Added | Changed))
        rows = ([v for m in one.values.values() for v in m.one_of or ()] for one in conditions)
        return any(
            day and clock_in(other) == clock_in(value) and is_round_step(day, origin)
            for row in rows
            if value not in row
            for other in row
            if (origin := date_in(other)) and self._is_spelt_date(other)
        )

    def _is_in_cents(self, value: float) -> bool:
        """The prompt's 31.50 is stored as 3150, and its 25 EUR as 2500."""
        amounts = _AMOUNT.findall(self._prompt)
        amounts += [("".join(groups), "") for groups in _WHOLE_AMOUNT.findall(self._prompt)]
        return any(int(whole + cents.ljust(2, "0")) == abs(value) for whole, cents in amounts)

    def _is_a_decimal(self, value: float) -> bool:
        """The prompt's 1.020 is stored as 1.02."""
        return any(float(".".join(parts)) == value for parts in _DECIMAL.findall(self._prompt))

    def _is_typable(self, text: str, ignore_case: bool) -> bool:
        """It may be a phrase of the prompt with a number to look up, as in "See #41"."""
        if self._is_mentioned(text, ignore_case):
            return True
        phrase = _PHRASE_AND_NUMBER.fullmatch(text)
        return bool(
            phrase
            and mentions(self._prompt, phrase[1], ignore_case=ignore_case)
            and phrase[2] in self._start_values
        )

    def _is_mentioned(self, text: str, ignore_case: bool) -> bool:
        return (
            text in self._start_values
            or mentions(self._prompt, text, ignore_case=ignore_case)
            or mentions(self._start_text, text, ignore_case=ignore_case)
        )

    @cached_property
    def _start_values(self) -> set[str]:
        return {text_of(value) for row in self._start.rows.values() for value in row.values()}

    @cached_property
    def _start_text(self) -> str:
        return "\0".join(self._start_values)


def _verbs_of(status: str) -> set[str]:
    """The verbs that may give it, as "close" gives "closed" and "cancel" gives "cancelled"."""
    if not _PARTICIPLE.fullmatch(status):
        return {_IRREGULAR[status.lower()]} if status.lower() in _IRREGULAR else set()
    stem = status[:-2].lower()
    return {stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem)}


def _insertions(old: str, new: str) -> list[str]:
    """What has to be typed to edit one text into another. Texts that are unlike are retyped."""
    before, after = _WORD_OR_OTHER.findall(old), _WORD_OR_OTHER.findall(new)
    if old and old in new:
        return new.split(old)
    if max(len(before), len(after)) > _MOST_WORDS_COMPARED:
        return [line for line in new.splitlines() if line not in old]
    edits = SequenceMatcher(None, before, after)
    if edits.ratio() < 1 / 2:
        return [new]
    return ["".join(after[a:b]) for kind, _, _, a, b in edits.get_opcodes() if kind != "equal"]
