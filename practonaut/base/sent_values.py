"""Values in the forms in which clients and Python programs send them."""

from contextlib import suppress
from numbers import Integral, Real

import orjson

# How an action is written, for error messages.
FORM = '{"name": ..., "params": {...}}'
_LONGEST_QUOTE = 80


def unstringed(value: object) -> object:
    """Some clients send an object, a list or a number as JSON text. Never use it on a text."""
    if isinstance(value, str):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return value


def native(value: object) -> object:
    """Python's own number for any real one, such as numpy's. All else stays as it is."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return value
    return int(value) if isinstance(value, Integral) else float(value)


def quotable(value: object) -> str:
    """The start of a name that a caller sent, as valid Unicode, for a reply to quote."""
    return str(value)[:_LONGEST_QUOTE].encode(errors="replace").decode()
