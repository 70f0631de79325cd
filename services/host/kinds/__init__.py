"""The host's table of the kinds of app. The rest of the host reaches a kind only through it."""

from typing import Any

from practonaut.kinds import kind_of
from practonaut.services.host.kinds.contract import HostKind
from practonaut.services.host.kinds.diagram.provider import DiagramHost

_KINDS: dict[str, HostKind[Any]] = {"diagram": DiagramHost()}


def host_kind_of(app: str) -> HostKind[Any]:
    return _KINDS[kind_of(app).name]
