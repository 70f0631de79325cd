"""The engine's table of the kinds of app. The rest of the engine reaches a kind only through it."""

from practonaut.kinds import kind_of
from practonaut.services.engine.kinds.contract import EngineKind
from practonaut.services.engine.kinds.diagram.provider import DiagramEngine

_KINDS: dict[str, EngineKind] = {"diagram": DiagramEngine()}


def engine_kind_of(app: str) -> EngineKind:
    return _KINDS[kind_of(app).name]
