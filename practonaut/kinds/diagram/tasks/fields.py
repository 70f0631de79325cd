"""Reads a hand-written condition or guard, with errors in the terms of `world.json`."""

import json
from typing import Any

from google.protobuf import json_format

from practonaut.base.errors import BadInput
from practonaut.base.messages import schema_of, spelling
from practonaut.base.suggestions import did_you_mean

_WANTED = {
    "string": "a text in quotes",
    "number": "a number",
    "integer": "a whole number from 0",
    "boolean": "true or false",
}


def parse_into(message: Any, data: Any, where: str) -> None:
    """Raises `BadInput` with the path of the field at fault, which starts with `where`."""
    if not isinstance(data, dict):
        raise _wrong_type(where, "an object in { }", data)
    fields = message.DESCRIPTOR.fields
    by_key = {key: field for field in fields for key in (field.name, field.json_name)}
    for key, value in data.items():
        if (field := by_key.get(key)) is None:
            raise BadInput(f"{where}: {_unknown(key, [*map(spelling, fields)])}")
        if value is None:
            continue
        oneof = field.containing_oneof
        if oneof and (other := message.WhichOneof(oneof.name)) not in (None, field.name):
            raise BadInput(f'{where} has both "{other}" and "{key}". Give each its own condition.')
        _parse_field(message, field, value, f"{where}.{key}")


def _parse_field(message: Any, field: Any, value: Any, where: str) -> None:
    if field.is_repeated and not isinstance(value, list):
        raise _wrong_type(where, "a list in [ ]", value)
    for number, one in enumerate(value if field.is_repeated else [value]):
        path = f"{where}[{number}]" if field.is_repeated else where
        target = getattr(message, field.name)
        if field.message_type:
            inner = target.add() if field.is_repeated else target
            inner.SetInParent()
            parse_into(inner, one, path)
            continue
        try:
            data = {field.name: [one] if field.is_repeated else one}
            message.MergeFrom(json_format.ParseDict(data, type(message)()))
        except json_format.ParseError:
            schema = schema_of(message.DESCRIPTOR)["properties"][spelling(field)]
            raise _wrong_type(path, _WANTED[schema.get("items", schema)["type"]], one) from None


def _unknown(key: str, names: list[str]) -> str:
    if key in ("id", "stays"):
        return f'"{key}" belongs to a condition itself, beside its kind.'
    choices = f" It takes: {', '.join(names)}." if names else " It takes none."
    return f'there is no field "{key}".{did_you_mean(key, names) or choices}'


def _wrong_type(where: str, wanted: str, found: Any) -> BadInput:
    return BadInput(f"{where} should be {wanted}, not {json.dumps(found, ensure_ascii=False):.60}.")
