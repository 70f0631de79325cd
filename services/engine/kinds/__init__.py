"""The engine's table of the kinds of app. The rest of the engine reaches a kind only through it.

Each is imported on first use, so that an engine does not pay for a kind that it never runs.
"""

from collections.abc import Callable, Mapping

from practonaut.services.engine.kinds.contract import Engine, EngineKind


def _diagram(engine: Engine) -> EngineKind:
    from practonaut.services.engine.kinds.diagram.provider import DiagramEngine

    return DiagramEngine(engine)


def _web(engine: Engine) -> EngineKind:
    from practonaut.services.engine.kinds.web.provider import WebEngine

    return WebEngine(engine)


ENGINE_KINDS: Mapping[str, Callable[[Engine], EngineKind]] = {"diagram": _diagram, "web": _web}
