"""Reads the protobuf JSON that a bench wrote.

`json_format.ParseDict` walks every value in Python, and was most of the time that a large bench
took to read. A message's own constructor does that in C. It lacks only the values that JSON spells
as strings, so just those are converted here.
"""

from base64 import b64decode
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

M = TypeVar("M", bound=Message)
Converter = Callable[[Any], Any]

_SPELT_AS_STRINGS: Mapping[int, Converter] = {
    FieldDescriptor.TYPE_INT64: int,
    FieldDescriptor.TYPE_UINT64: int,
    FieldDescriptor.TYPE_BYTES: b64decode,
    # Only "NaN" and the infinities are strings.
    FieldDescriptor.TYPE_DOUBLE: float,
    FieldDescriptor.TYPE_FLOAT: float,
}


def message_from(fields: Any, kind: type[M]) -> M:
    """`fields` has the fields' own names. Raises `ValueError` if it is not such a message."""
    try:
        return kind(**_converted(kind.DESCRIPTOR, fields))
    except (TypeError, OverflowError, RecursionError) as error:
        raise ValueError(str(error)) from None


def _converted(descriptor: Any, fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise ValueError(f"a {descriptor.name} must be an object")
    converters = _converters(descriptor)
    return fields | {name: converters[name](fields[name]) for name in fields.keys() & converters}


@cache
def _converters(descriptor: Any) -> dict[str, Converter]:
    """For the fields that the constructor cannot be trusted to take as they are."""
    found: dict[str, Converter] = {}
    for field in descriptor.fields:
        convert = _SPELT_AS_STRINGS.get(field.type)
        if field.message_type:
            convert = partial(_converted, field.message_type)
        if field.is_repeated:
            convert = partial(_listed, convert)
        if convert:
            found[field.name] = convert
    return found


def _listed(convert: Converter | None, values: Any) -> list[Any]:
    if not isinstance(values, list):
        raise ValueError("a repeated field must be a list")
    return [*map(convert, values)] if convert else values
