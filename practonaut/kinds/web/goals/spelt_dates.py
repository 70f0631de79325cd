"""Whether a prompt, or any other text, gives a date or a time of day, in English or German."""

import re
from datetime import date

_MONTHS = (
    *("jan(uary?)?", "feb(ruary?)?", "mar(ch)?|mär(z)?", "apr(il)?", "ma[yi]", "jun[ei]?"),
    *("jul[yi]?", "aug(ust)?", "sep(t|tember)?", "o[ck]t(ober)?", "nov(ember)?", "de[cz](ember)?"),
)
_CLOCK = re.compile(
    r"(?<![\d:])(\d\d?)(?::(\d\d)(?::\d\d)?|(?= ?(?:[ap]\.?m|uhr)\b))(?: ?([ap])\.?m\b)?",
    re.IGNORECASE,
)
_DAYS_AHEAD = {
    "today|tonight|now|heute|heutige[mnrs]?|jetzt": 0,
    "tomorrow|morgen": 1,
    "yesterday|gestern": -1,
    "day after tomorrow|übermorgen": 2,
    "day before yesterday|vorgestern": -2,
}
_COUNTS = ("an?|one|eine[mnr]?", "two|zwei", "three|drei", "four|vier", "five|fünf", "six|sechs")
_SPAN = re.compile(r"\b(?:(vor) |in )?(\w+) (day|tag|week|woche)(?:s|e?n)?\b( ago)?", re.IGNORECASE)
_MINUTES = {"min": 1, "hour": 60, "stunde": 60, "day": 1440, "tag": 1440, "week": 10080}
_MINUTES["woche"] = _MINUTES["week"]
_DURATION = re.compile(rf"\b(\w+)[ -]({'|'.join(_MINUTES)})(?:ute)?(?:s|e?n?)\b")
_FROM_TODAY = re.compile(
    r"\b(?:with)?in \w+ (?:day|tag|week|woche)\w*|\w+ \w+ (?:from (?:today|now)|ab heute)\b"
    r"|\b(?:day after )?tomorrow\b|\b(?:über)?morgen\b"
)
_NOW = re.compile(r"\b(now|immediately|jetzt|sofort)\b")


def names_date(text: str, day: date) -> bool:
    """The year may be left out. Of "4/1/2027", both readings count."""
    d, m, name = f"0?{day.day}", f"0?{day.month}", f"({_MONTHS[day.month - 1]})"
    year = f"({day.year}|{day.year % 100:02})"
    nth = rf"{d}(st|nd|rd|th|\.)?"
    spellings = (
        rf"{day.year}[-/.]{m}[-/.]{d}",
        rf"({d}[-/. ]{m}|{m}[-/ ]{d})[-/. ] ?{year}",
        rf"{d}\.{m}\.(?! ?\d{{4}})|({d}/{m}|{m}/{d})(?!/)",
        rf"({nth} (of )?{name}|\b{name}\.? (the )?{nth})\b(?!\.?,? (?!{day.year})\d{{4}})",
    )
    pattern = rf"(?<![\d/.-])({'|'.join(spellings)})(?!\d)"
    return re.search(pattern, text, re.IGNORECASE) is not None


def clocks_in(text: str) -> set[tuple[int, int]]:
    """The hour and the minute of each time of day, such as "15:30" or "3 pm"."""
    return {
        (int(hour) % 12 + 12 * (half in "pP") if half else int(hour), int(minute or 0))
        for hour, minute, half in _CLOCK.findall(text)
    }


def days_ahead_in(text: str) -> set[int]:
    """How far from today the days are that it may speak of: "tomorrow", "in two weeks"."""
    found = {n for words, n in _DAYS_AHEAD.items() if re.search(rf"\b({words})\b", text.lower())}
    for vor, count, unit, ago in _SPAN.findall(text.lower()):
        if number := _number_of(count):
            found.add(number * (7 if unit in ("week", "woche") else 1) * (-1 if vor or ago else 1))
    return found


def days_from_today_in(text: str) -> set[int]:
    """Only those that it surely counts from today: "in 14 days", but not "add 14 days"."""
    return {days for words in _FROM_TODAY.findall(text.lower()) for days in days_ahead_in(words)}


def minutes_ahead_in(text: str) -> set[int]:
    """The spans that it names, such as "for 14 days". "Now" is 0."""
    spans = {_number_of(count) * _MINUTES[unit] for count, unit in _DURATION.findall(text.lower())}
    return spans - {0} | ({0} if _NOW.search(text.lower()) else set())


def _number_of(count: str) -> int:
    """0 for any other word."""
    spelt = (n for n, words in enumerate(_COUNTS, 1) if re.fullmatch(words, count))
    return int(count) if re.fullmatch("[0-9]{1,4}", count) else next(spelt, 0)
