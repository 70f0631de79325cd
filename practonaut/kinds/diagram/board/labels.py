"""When two labels are the same, and how one is shown in a sentence."""

import json
import unicodedata


def comparable(label: str) -> str:
    """NFC, with each run of whitespace as one space. Case counts."""
    return " ".join(unicodedata.normalize("NFC", label).split())


def quoted(label: str) -> str:
    return json.dumps(comparable(label), ensure_ascii=False)
