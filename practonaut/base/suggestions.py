"""The "did you mean" of error messages."""

from collections.abc import Iterable
from difflib import get_close_matches

# difflib is quadratic in the length, and the start of a label is enough to go by.
_COMPARED_CHARACTERS = 60


def closest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    """The choice that is most like the word, if it has at least that likeness, from 0 to 1."""
    by_start = {choice[:_COMPARED_CHARACTERS].casefold(): choice for choice in choices}
    matches = get_close_matches(
        word[:_COMPARED_CHARACTERS].casefold(), by_start, n=1, cutoff=likeness
    )
    return by_start[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence with a space before it, or nothing."""
    match = closest(word, choices)
    return f' Did you mean "{match}"?' if match else ""
