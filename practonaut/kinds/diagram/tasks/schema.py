"""`world.json` of a diagram task, with its goal spelt out, for the published JSON Schema."""

from typing import Annotated, Any

from pydantic import ConfigDict, WithJsonSchema

from practonaut.base.messages import schema_of
from practonaut.v1.goal_pb2 import Condition, Guard
from practonaut.worlds.formats import WorldFile


class DiagramWorldFile(WorldFile):
    """All that is public about a task. The start drawing lies beside it."""

    model_config = ConfigDict(title="WorldFile")

    conditions: list[Annotated[dict[str, Any], WithJsonSchema(schema_of(Condition.DESCRIPTOR))]]
    guard: Annotated[dict[str, Any], WithJsonSchema(schema_of(Guard.DESCRIPTOR))] = {}
