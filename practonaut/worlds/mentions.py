"""Whether a prompt, or any other text, gives a value."""

import re
import unicodedata


def mentions(text: str, value: str, *, ignore_case: bool = False) -> bool:
    """As whole words: "Export" does not give "port". Any run of whitespace is one space."""
    words = unicodedata.normalize("NFC", value).split()
    if not words:
        return True
    before = r"(?<!\w)" if words[0][0].isalnum() else ""
    after = r"(?!\w)" if words[-1][-1].isalnum() else ""
    pattern = before + r"\s+".join(map(re.escape, words)) + after
    flags = re.IGNORECASE if ignore_case else 0
    return re.search(pattern, unicodedata.normalize("NFC", text), flags) is not None
