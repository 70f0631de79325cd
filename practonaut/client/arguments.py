"""Checks a Python caller's arguments, so that a wrong one is named in the caller's words."""

import reprlib
from collections.abc import Callable
from typing import Any, TypeVar

from practonaut.base.errors import BadInput
from practonaut.base.sent_values import native

Message = TypeVar("Message")


def whole(name: str, value: object, *, least: int = 0, below: int = 2**31) -> int:
    number = native(value)
    if type(number) is not int or not least <= number < below:
        raise BadInput(
            f"{name} is a whole number from {least} to {below - 1:,}, not {reprlib.repr(value)}."
        )
    return number


def one_of(name: str, value: object, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        listed = " or ".join(f'"{choice}"' for choice in choices)
        raise BadInput(f"{name} is {listed}, not {reprlib.repr(value)}.")
    return value


def message(message_class: Callable[..., Message], **fields: Any) -> Message:
    """Builds a protobuf message, and names a wrong field, which protobuf's own errors do not."""
    try:
        return message_class(**fields)
    except (TypeError, ValueError):
        for name, value in fields.items():
            try:
                message_class(**{name: value})
            except (TypeError, ValueError):
                raise BadInput(f"{name} cannot be {reprlib.repr(value)}.") from None
        raise
