"""The BPMN schema as the pinned bpmn-js knows it. The build writes it down."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import orjson

from practonaut.kinds.diagram.traits import app_folder

# The type of a property that takes any element of an unknown namespace.
ANY_ELEMENT = "Element"
SIMPLE_TYPES = ("String", "Boolean", "Integer", "Real")


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    qualified_name: str
    type: str
    default: str | None = None
    is_attribute: bool = False
    is_body: bool = False
    is_many: bool = False
    is_reference: bool = False
    is_virtual: bool = False


@dataclass(frozen=True, eq=False)
class Type:
    name: str
    supertypes: frozenset[str]
    # By both the plain and the qualified name, in the schema's order.
    properties: dict[str, Property]
    has_body: bool


@lru_cache(maxsize=512)
def type_named(name: str) -> Type | None:
    """For a name such as "bpmn:Task"."""
    if not (found := _schema()["types"].get(name)):
        return None
    properties = [Property(**one) for one in found["properties"]]
    by_name = {name: one for one in properties for name in (one.name, one.qualified_name)}
    return Type(name, frozenset(found["supertypes"]), by_name, any(p.is_body for p in properties))


@lru_cache(maxsize=512)
def qualified(name: str) -> str:
    """Turns "{namespace}task" into "bpmn:task". A name of no known namespace stays as it is."""
    namespace, _, local = name[1:].partition("}")
    prefix = _schema()["prefixes"].get(namespace)
    return f"{prefix}:{local}" if prefix else name


def property_names() -> set[str]:
    return {one["name"] for type in _schema()["types"].values() for one in type["properties"]}


@cache
def _schema() -> dict[str, Any]:
    schema: dict[str, Any] = orjson.loads((app_folder("bpmn") / "dist/schema.json").read_bytes())
    return schema
