"""Whether a column's value is what a goal asks for."""

import re
import unicodedata
from decimal import Decimal

from practonaut.base.mentions import mentions
from practonaut.kinds.web.goals.dates import moment_in, moments_in
from practonaut.kinds.web.goals.language import Match
from practonaut.kinds.web.goals.passwords import is_hash_of
from practonaut.kinds.web.goals.serials import follows
from practonaut.kinds.web.rows.model import Scalar

_NUMBER = re.compile(r"-?\d{1,40}(\.\d{1,40})?")
_FOLDER_SEPARATOR = re.compile(r"[/\\]")
_WORD_SEPARATORS = re.compile(r"[\s,;]+")


def text_of(value: Scalar) -> str:
    """Apps store one value in several ways: null as "", true as 1, and 12 as "12"."""
    if value is None:
        return ""
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return str(value)


def is_blank(value: Scalar) -> bool:
    """What a column of a new row holds if nobody has filled it in or switched it on."""
    return value in (None, "", 0)


def fits(match: Match, value: Scalar) -> bool:
    """For any match but a link, which only the row that it points at can settle."""
    if match.any:
        return True
    text = _tidy(text_of(value), ignore_case=match.ignore_case)
    if match.filled:
        return bool(text)
    if match.in_days is not None or match.in_minutes is not None:
        # Only a run has a time, and `world_at` then makes this a `between`.
        return False
    if match.in_order:
        # The order is judged for the list as a whole.
        return isinstance(value, int)
    if match.rank:
        # Only the other rows of its list can settle it.
        return False
    if match.between:
        ends = [moment_in(end).timestamp() for end in match.between]
        spans = list(zip(ends[::2], ends[1::2], strict=True))
        return any(a <= moment <= b for moment in moments_in(text_of(value)) for a, b in spans)
    if match.password:
        return is_hash_of(text, match.password)
    if match.serial:
        return follows(text, _tidy(match.serial, ignore_case=match.ignore_case))
    if match.one_of:
        return any(_is(wanted, text, ignore_case=match.ignore_case) for wanted in match.one_of)

    def tidied(texts: list[str] | None) -> list[str]:
        return [_tidy(one, ignore_case=match.ignore_case) for one in texts or ()]

    if match.words:
        return _words(text) == _words(" ".join(tidied(match.words)))
    has_all = all(mentions(text, part) for part in tidied(match.contains))
    return has_all and not any(mentions(text, part) for part in tidied(match.lacks))


def fits_after(match: Match, old: Scalar, value: Scalar) -> bool:
    """For a column that held `old` at the start."""
    return fits(match, value) and not (match.differs and text_of(value) == text_of(old))


def names_file(value: Scalar, path: Scalar) -> bool:
    """Whether a name, a path or a URL ends in the file's name, its stem or one of its folders."""
    name = _FOLDER_SEPARATOR.split(text_of(value).partition("?")[0])[-1]
    parts = _FOLDER_SEPARATOR.split(text_of(path))
    return bool(name) and name in (*parts, parts[-1].partition(".")[0])


def lookup_key(value: Scalar) -> str | Decimal:
    """Equal for a wanted value and each value that fits it, so rows can be indexed by it."""
    text = _tidy(text_of(value), ignore_case=True)
    return Decimal(text) if _NUMBER.fullmatch(text) else text


def _is(wanted: Scalar, text: str, *, ignore_case: bool) -> bool:
    if isinstance(wanted, int | float) and _NUMBER.fullmatch(text):
        return Decimal(text) == Decimal(text_of(wanted))
    return text == _tidy(text_of(wanted), ignore_case=ignore_case)


def _tidy(text: str, *, ignore_case: bool) -> str:
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()
    return text.casefold() if ignore_case else text


def _words(text: str) -> set[str]:
    return set(_WORD_SEPARATORS.split(text)) - {""}
