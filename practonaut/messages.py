"""Protobuf messages as the plain JSON of our files and replies."""

from typing import Any


def schema_of(message: Any) -> dict[str, Any]:
    """The JSON Schema of a protobuf message, with its fields as our files spell them."""
    properties = {}
    for field in message.fields:
        kinds = {
            field.TYPE_STRING: "string",
            field.TYPE_BOOL: "boolean",
            field.TYPE_DOUBLE: "number",
        }
        one = (
            schema_of(field.message_type)
            if field.message_type
            else {"type": kinds.get(field.type, "integer")}
        )
        properties[spelling(field)] = {"type": "array", "items": one} if field.is_repeated else one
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
