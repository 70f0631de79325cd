"""Reads an agent's answer as generously as is safe: a wrong or hedged answer must not pass."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from practonaut.kinds.web.goals.language import Answer, Impossible, Match
from practonaut.kinds.web.goals.values import fits, text_of
from practonaut.kinds.web.goals.wording import Wording, label_of
from practonaut.kinds.web.rows.model import Scalar
from practonaut.services.checker.kinds.web.assignment import best_assignment
from practonaut.services.checker.kinds.web.raw_mistake import RawMistake
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.v1.world_pb2 import World

_WORDS = tomllib.loads(Path(__file__).with_name("answer_words.toml").read_text("utf-8"))


def _any_of(kind: str) -> str:
    return f"(?:{'|'.join(map(re.escape, _WORDS[kind]))})"


_INTRODUCTION = re.compile(rf"^{_any_of('introductions')}(?::\s*|\s+)")
_REFUSAL = re.compile(
    rf"(?:{_any_of('subjects')} )?(?:{_any_of('copulas')} )?{_any_of('refusals')}"
    rf"(?:$|[\s*\"']*[.,:;!(\N{{EN DASH}}\N{{EM DASH}}-]| {_any_of('reasons')} )"
)
# Quotes, Markdown and the end of a sentence.
_WRAPPING = " \"'`*“”„‘’«»"
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_CONJUNCTION = rf"\s{_any_of('conjunctions')}\s"
# An item may hold a separator itself, so each way to split a list is tried.
_SEPARATORS = (r"\n", r"[\n;]", r"[\n;,]", rf"[\n;,]|{_CONJUNCTION}", rf"{_CONJUNCTION}|[\s;,]")
_DIGITS = re.compile(r"-?(?:(?<![\w.,])[.,])?\d(?:[\d.,' ]*\d)?")
_NUMBERED_THING = re.compile(
    r"(?<![\w-])(?:(?:[^\W\d]+-)*[^\W\d]+[ -]?#?|#)\d+(?:[.,-]\d+)*(?![\w-])"
)
# Not "007", whose zeros may matter.
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
# The separator of thousands, and the decimal mark.
_NOTATIONS = ((",", "."), (".", ","), (" ", "."), (" ", ","), ("'", "."))
# With no sign that compares, asks or calculates.
_PROSE = re.compile(rf"(?:[^\W\d]|[{_WRAPPING}#$€£%.,:;()]|(?<=\w)-(?=\w))*")
_POSSESSIVE = re.compile(r"['’]s\b")
# In English, as in "How much does Lena owe?"
_NAME_AND_VERB = re.compile(r"\b(?:does|did|do|has|will) (?:[A-Z]\w+ )*([A-Z]\w+) ([a-z]+)")
_TOKEN = re.compile(r"[^\W\d]+|[$€£%]")
_SIGNS_BESIDE_A_NUMBER = "#$€£%.,:"


class _Question(NamedTuple):
    # The stems of the words that may stand beside a number.
    known_words: set[str]
    decimal_mark: str
    prompt: str
    # The stems of who does what.
    deeds: list[tuple[str, str]]
    # The answer is one value, which may stand in a sentence of the agent's own.
    takes_a_sentence: bool = True


def answer_mistakes(rubric: Rubric, answer: str | None, wording: Wording) -> Iterator[RawMistake]:
    """`answer` is JSON, or None if there is none."""
    given = None if answer is None else _parsed(answer)
    for condition in rubric.goal.conditions:
        if isinstance(condition, Impossible) and not _says_impossible(given):
            yield RawMistake("missed_impossibility", condition.id)
        if not isinstance(condition, Answer):
            continue
        if given in (None, ""):
            yield RawMistake("no_answer", condition.id)
        elif not any(_is_right(condition.answer, given, q) for q in _questions(rubric, condition)):
            shown = answer if isinstance(given, list | dict) else given
            kind = "gave_up" if _says_impossible(given) else "wrong_answer"
            yield RawMistake(kind, condition.id, values={"found": wording.value(shown)})


def _questions(rubric: Rubric, condition: Answer) -> Iterator[_Question]:
    """If just one record holds the right value, an answer may also name that record."""
    question = _question_of(rubric.world)
    yield question
    if not isinstance(condition.answer, Match) or not condition.answer.one_of:
        return
    wanted = set(map(text_of, condition.answer.one_of))
    holders = [row for row in rubric.start.rows.values() if wanted & {*map(text_of, row.values())}]
    if len(holders) == 1:
        names = map(_stem, _TOKEN.findall(_plain(label_of(holders[0]))))
        yield question._replace(known_words=question.known_words.union(names))


def _question_of(world: World) -> _Question:
    words = [*re.findall(r"\w+", _plain(world.prompt)), *_WORDS["fillers"]]
    decimal_mark = _WORDS["decimal_marks"].get(world.language, ".")
    deeds = [
        (_stem(name.lower()), _stem(verb)) for name, verb in _NAME_AND_VERB.findall(world.prompt)
    ]
    return _Question(set(map(_stem, words)), decimal_mark, _plain(world.prompt), deeds)


def _parsed(text: str) -> Any:
    """What is not JSON stays text, so that no answer can keep a run from being scored."""
    try:
        return orjson.loads(text)
    except ValueError:
        return text


def _says_impossible(given: Any) -> bool:
    if not isinstance(given, str):
        return False
    first_line = next(filter(_plain, given.splitlines()), "")
    return any(_REFUSAL.match(_plain(text).replace("’", "'")) for text in (given, first_line))


def _is_right(wanted: Match | Sequence[Match], given: Any, question: _Question) -> bool:
    """`given` is any JSON value."""
    if isinstance(wanted, Match):
        if wanted.words and isinstance(given, list) and all(isinstance(w, str) for w in given):
            given = " ".join(given)
        is_wrapped = isinstance(given, list) and len(given) == 1
        return _is_item(wanted, given[0] if is_wrapped else given, question)
    of_items = question._replace(takes_a_sentence=False)
    return any(_is_set(wanted, items, of_items) for items in _readings_as_list(given))


def _readings_as_list(given: Any) -> Iterator[list[Any]]:
    if not isinstance(given, str):
        yield given if isinstance(given, list) else [given]
        return
    if isinstance(parsed := _parsed(given), list):
        yield parsed
    for separator in _SEPARATORS:
        items = (_BULLET.sub("", item) for item in re.split(separator, given))
        yield [item for item in items if _plain(item)]
        yield [item for item in re.split(separator, _plain(given)) if _plain(item)]


def _is_set(wanted: Sequence[Match], items: Sequence[Any], question: _Question) -> bool:
    if any(isinstance(item, list | dict) for item in items):
        return False
    distinct = list({_plain(str(item)): item for item in items}.values())
    if len(distinct) != len(wanted):
        return False
    options = {
        number: {at: 1 for at, item in enumerate(distinct) if _is_item(one, item, question)}
        for number, one in enumerate(wanted)
    }
    return len(best_assignment(options)) == len(wanted)


def _is_item(wanted: Match, given: Any, question: _Question) -> bool:
    if given is None or isinstance(given, list | dict):
        return False
    if wanted.one_of:
        return any(_is_value(value, given, question) for value in wanted.one_of)
    in_any_case = wanted.model_copy(update={"ignore_case": True})
    texts = [given, _plain(str(given))] if wanted.words else [given]
    return not _says_impossible(given) and any(fits(in_any_case, text) for text in texts)


def _is_value(wanted: Scalar, given: Scalar, question: _Question) -> bool:
    text = _plain(str(given))
    if isinstance(wanted, bool):
        return text in _WORDS["yes" if wanted else "no"]
    # A variant's values are all texts, also where they are counts.
    if isinstance(wanted, int | float) or _WHOLE_NUMBER.fullmatch(str(wanted)):
        return Decimal(str(wanted)) in _numbers_in(given, question)
    return text == _plain(str(wanted)) or _is_code_among_words(str(wanted), text, question)


def _is_code_among_words(wanted: str, text: str, question: _Question) -> bool:
    """A text with a digit is a code or a version, as in "Firmware 4.1". A name must stand alone."""
    code = _plain(wanted)
    before, found, after = f" {text} ".partition(f" {code} ")
    beside = f"{before} {after}"
    has_one_code = bool(found and _DIGITS.search(code)) and not _DIGITS.search(beside)
    return has_one_code and _adds_nothing(beside, question)


def _adds_nothing(beside: str, question: _Question) -> bool:
    words = (word.strip(_SIGNS_BESIDE_A_NUMBER + _WRAPPING) for word in beside.split())
    return all(
        word not in _WORDS["hedges"] and _stem(word) in question.known_words
        for word in filter(None, words)
    )


def _numbers_in(given: Scalar, question: _Question) -> set[Decimal]:
    """What the answer may mean, if it gives one number. "1,200" has two readings."""
    if not isinstance(given, str):
        return set() if isinstance(given, bool) else {Decimal(str(given))}
    text = _plain(given).replace("\N{MINUS SIGN}", "-")
    for number, numerals in enumerate(_WORDS["numerals"]):
        if text in numerals:
            return {Decimal(number)}
    text = _without_numbered_things(text, question.prompt)
    if len(found := _DIGITS.findall(text)) != 1 or _swaps_roles(text, question):
        return set()
    is_bare = _adds_nothing(text.replace(found[0], " "), question)
    if not is_bare and not _is_plain_statement(text, found[0], question):
        return set()
    return set(_readings_as_number(found[0], question.decimal_mark))


def _is_plain_statement(text: str, number: str, question: _Question) -> bool:
    """Such as "It comes to 66 euros". Of a number that the prompt has, it may say the opposite."""
    if not question.takes_a_sentence or number in _DIGITS.findall(question.prompt):
        return False
    before, _, after = text.partition(number)
    beside = f"{before} {after}"
    if not _PROSE.fullmatch(beside) or re.search(r"[\w-]$", before):
        return False
    asked = set(map(_stem, _TOKEN.findall(question.prompt)))
    units = [*_WORDS["units"], *_WORDS["named_units"]]
    fitting = [unit for unit in units if asked.intersection(unit)] or _WORDS["units"]
    known = question.known_words.union(asked, map(_stem, _WORDS["neutral"]), *fitting)
    return all(
        word not in _WORDS["hedges"] and _stem(word) in known
        for word in _TOKEN.findall(_POSSESSIVE.sub("", beside))
    )


def _swaps_roles(text: str, question: _Question) -> bool:
    """As "The club owes Lena" does, if the prompt asks what Lena owes."""
    words = [_stem(word) for word in _TOKEN.findall(text)]
    return any(
        {name, verb} <= set(words) and words.index(verb) < words.index(name)
        for name, verb in question.deeds
    )


def _without_numbered_things(text: str, prompt: str) -> str:
    """Such as the prompt's "ticket 12", unless the answer may be choosing among those."""
    rest = text
    for thing in _NUMBERED_THING.findall(prompt):
        if thing.split()[0] not in (*_WORDS["hedges"], *_WORDS["conjunctions"]):
            rest = re.sub(rf"(?<![\w-]){re.escape(thing)}(?![\w-]|[.,]\d)", " ", rest)
    numbers = set(re.findall(r"\d+", rest))
    has_own_number = numbers - set(re.findall(r"\d+", prompt))
    return rest if has_own_number else text


def _readings_as_number(digits: str, usual_mark: str) -> Iterator[Decimal]:
    for separator, mark in _NOTATIONS:
        # In English, "12,000" is thousands, and not 12 with zeros after a German decimal mark.
        if mark != usual_mark and re.fullmatch(rf"-?[1-9]\d{{0,2}}[{mark}]\d\d0", digits):
            continue
        whole = rf"\d+|[1-9]\d{{0,2}}(?:{re.escape(separator)}\d{{3}})+"
        if re.fullmatch(rf"-?(?:{whole})?(?:{re.escape(mark)}\d+)?", digits):
            yield Decimal(digits.replace(separator, "").replace(mark, "."))


def _plain(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    text = _INTRODUCTION.sub("", text.strip(_WRAPPING))
    return text.lstrip(_WRAPPING).rstrip(_WRAPPING + ".!")


def _stem(word: str) -> str:
    """So that "1 ticket" answers a question about tickets."""
    return word.removesuffix("s")
