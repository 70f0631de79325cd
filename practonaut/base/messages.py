"""Protobuf messages as the plain JSON of our files and replies."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor

_TYPES = {
    FieldDescriptor.TYPE_BOOL: "boolean",
    FieldDescriptor.TYPE_DOUBLE: "number",
    FieldDescriptor.TYPE_UINT32: "integer",
}


def schema_of(message: Any, *, own_names: bool = False) -> dict[str, Any]:
    """The JSON Schema of a protobuf message. Enums, bytes and 64-bit integers are strings."""
    properties = {}
    for field in message.fields:
        one: dict[str, Any] = {"type": _TYPES.get(field.type, "string")}
        if field.message_type:
            one = schema_of(field.message_type, own_names=own_names)
        name = field.name if own_names else spelling(field)
        properties[name] = {"type": "array", "items": one} if field.is_repeated else one
    return {"type": "object", "properties": properties, "additionalProperties": False}


def plain(message: Any) -> dict[str, Any]:
    """A protobuf message of scalars and messages as JSON data, with whole numbers as integers."""

    def value_of(value: Any) -> Any:
        if isinstance(value, float):
            return int(value) if value.is_integer() else value
        return plain(value) if hasattr(value, "ListFields") else value

    return {
        spelling(field): [*map(value_of, value)] if field.is_repeated else value_of(value)
        for field, value in message.ListFields()
    }


def spelling(field: Any) -> str:
    """Its own name, unless that was chosen to avoid a keyword such as "from"."""
    return str(field.name if "_" in field.name else field.json_name)
