"""Whether a prompt, or any other text, gives a value."""

import re
import unicodedata
from collections.abc import Sequence

# Thai, Lao, kana and Han have no spaces between words, so a word may end at any of their letters.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_PART_OF_A_WORD = rf"[^\W{_UNSPACED}]"


def mentions(text: str, value: str, *, ignore_case: bool = False) -> bool:
    """As whole words: "Export" does not give "port". Any run of whitespace is one space."""
    words = unicodedata.normalize("NFC", value).split()
    if not words:
        return True
    flags = re.IGNORECASE if ignore_case else 0
    return re.search(as_whole_words(words), unicodedata.normalize("NFC", text), flags) is not None


def as_whole_words(words: Sequence[str]) -> str:
    """A regular expression for these words in a row."""
    before = f"(?<!{_PART_OF_A_WORD})" if re.match(_PART_OF_A_WORD, words[0][0]) else ""
    after = f"(?!{_PART_OF_A_WORD})" if re.match(_PART_OF_A_WORD, words[-1][-1]) else ""
    return before + r"\s+".join(map(re.escape, words)) + after
