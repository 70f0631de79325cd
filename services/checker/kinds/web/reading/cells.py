"""Flattens a record into columns."""

import math
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import orjson

from practonaut.kinds.web.rows.limits import TEXT_BYTES
from practonaut.kinds.web.rows.model import AFTER, PARENT, POSITION
from practonaut.kinds.web.rows.profile import Profile, TextRule, covers, fits


def flat_cells(table: str, record: dict[str, Any], profile: Profile) -> dict[str, Any]:
    """Those that are not empty. A list of objects, or a map, is left whole."""
    cells: dict[str, Any] = {}
    for column, value in _leaves(table, (), record, profile):
        while column in cells or column in {PARENT, AFTER, POSITION}:
            column = f"{column}'"
        cells[column] = value
    return cells


def _leaves(
    table: str, keys: tuple[str, ...], record: dict[str, Any], profile: Profile
) -> Iterator[tuple[str, Any]]:
    for key, raw in sorted(record.items()):
        column = ".".join((*keys, key))
        value = decoded(raw)
        if isinstance(value, dict) and not fits(profile.maps, f"{table}.{column}"):
            yield from _leaves(table, (*keys, key), value, profile)
            continue
        if isinstance(value, list) and not holds_objects(value):
            value = json_text(value)
        if isinstance(value, str):
            value = value.replace("\r\n", "\n").strip()
            for rule in profile.text:
                if covers(rule.columns, f"{table}.{column}"):
                    value = _after_rule(rule, value)
            value = value.strip()
        if value or isinstance(value, int | float):
            yield column, value


def decoded(value: Any) -> Any:
    """What a stored value stands for."""
    match value:
        case bytes():
            return decoded(_blob_text(value))
        case float() if math.isinf(value) or math.isnan(value):
            return repr(value)
        case float() if value == int(value) and -(2**53) < value < 2**53:
            return int(value)
        case str() if value.lstrip()[:1] in ("[", "{"):
            try:
                inner = orjson.loads(value)
                json_text([[inner]])
            except (ValueError, TypeError):
                return value
            return inner
    return value


def holds_objects(value: Any) -> bool:
    return type(value) is list and set(map(type, value)) <= {dict}


def json_text(value: Any) -> str:
    return str(orjson.dumps(value, option=orjson.OPT_SORT_KEYS), "utf-8")


def _blob_text(blob: bytes) -> str:
    text = blob.decode(errors="replace")
    is_text = len(blob) <= TEXT_BYTES and "\0" not in text and text.encode() == blob
    return (
        text.removeprefix("\N{BYTE ORDER MARK}")
        if is_text
        else "sha256:" + sha256(blob).hexdigest()
    )


def _after_rule(rule: TextRule, text: str) -> str:
    for unwanted in rule.remove:
        text = re.compile(unwanted).sub("", text)
    text = " ".join(text.split()) if rule.collapse_spaces else text
    text = text.casefold() if rule.ignore_case else text
    if rule.set_of is None:
        return text
    members = (found.group().strip() for found in re.compile(rule.set_of).finditer(text))
    return " ".join(sorted(set(filter(None, members))))
