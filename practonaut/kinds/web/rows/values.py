"""Turns what a store holds into JSON values, and tidies text."""

import math
import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import orjson

from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows.model import Scalar
from practonaut.kinds.web.rows.profile import TextRule

# Up to here, a float holds every whole number.
_EXACT_FLOATS = 2**53


def text_of(data: bytes) -> str | None:
    """None unless these bytes are text of a size to show."""
    if len(data) > limits.TEXT_BYTES or b"\0" in data:
        return None
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def blob_value(data: bytes) -> str:
    text = text_of(data)
    return f"sha256:{sha256(data).hexdigest()}" if text is None else text


def opened(value: Any) -> Any:
    """A value with one spelling: bytes as text, JSON text as what it holds, 2.0 as 2."""
    if isinstance(value, bytes):
        value = blob_value(value)
    if isinstance(value, str):
        return _parsed(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value)
        if value.is_integer() and abs(value) < _EXACT_FLOATS:
            return int(value)
    return value


def _parsed(text: str) -> Any:
    if not text.lstrip().startswith(("{", "[")):
        return text
    try:
        value = orjson.loads(text)
        # What is nested too deeply to be written again stays text.
        orjson.dumps([[value]])
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return text
    return value


def is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def canonical(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def as_text(value: Scalar) -> str:
    """As ids and row filters spell a value."""
    if value is None:
        return ""
    return value if isinstance(value, str) else canonical(value)


def tidied(text: str, rules: Iterable[TextRule]) -> str:
    """Forms turn line ends into CRLF and strip outer spaces, so neither ever counts."""
    text = text.replace("\r\n", "\n").strip()
    for rule in rules:
        for pattern in rule.remove:
            text = re.sub(pattern, "", text)
        if rule.collapse_spaces:
            text = " ".join(text.split())
        if rule.ignore_case:
            text = text.casefold()
        if rule.set_of is not None:
            members = {match[0].strip() for match in re.finditer(rule.set_of, text)}
            text = " ".join(sorted(members - {""}))
    return text.strip()
