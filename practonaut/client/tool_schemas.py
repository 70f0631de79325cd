"""The JSON Schemas of the tools' arguments, in the plain form that every client can read.

Every value has one type and every object lists its properties. There are no references or unions,
because clients strip what they do not know, and then a model can send nothing there.
"""

from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]


def schema_for(arguments: type[BaseModel]) -> Schema:
    schema = arguments.model_json_schema()
    return _plain(schema, schema.get("$defs", {}))


def strict(schema: Schema) -> Schema:
    """As OpenAI's strict mode wants it: all properties are required, and may be null instead."""
    if schema["type"] == "array":
        return schema | {"items": strict(schema["items"])}
    if schema["type"] != "object":
        return schema
    properties = {
        name: strict(one)
        if name in schema.get("required", ())
        else {"anyOf": [strict(one), {"type": "null"}]}
        for name, one in schema["properties"].items()
    }
    return schema | {
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _plain(schema: Schema, definitions: Schema) -> Schema:
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        # A union's first type is its usual one. Null means the same as leaving the value out.
        return _plain(schema["anyOf"][0], definitions)
    plain: Schema = {key: schema[key] for key in ("type", "enum", "required") if key in schema}
    if "items" in schema:
        plain["items"] = _plain(schema["items"], definitions)
    if "properties" in schema:
        plain["properties"] = {
            name: _plain(one, definitions) for name, one in schema["properties"].items()
        }
    return plain
