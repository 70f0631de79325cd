"""The sentences that pages make from data. Pages are in English."""

import json
from pathlib import Path

from practonaut.base.catalogue import Catalogue

say = Catalogue("en", Path(__file__).with_name("sentences"))
_LONGEST_QUOTE = 120


def quote(text: str) -> str:
    """In quotation marks, on one line, and cut short if it is long."""
    if len(text) > _LONGEST_QUOTE:
        text = f"{text[:_LONGEST_QUOTE]}…"
    return json.dumps(" ".join(text.split()), ensure_ascii=False)
