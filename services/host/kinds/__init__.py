"""The host's table of the kinds of app. The rest of the host reaches a kind only through it."""

from functools import cache

from practonaut.kinds import kind_of
from practonaut.services.host.kinds.contract import HostKind
from practonaut.services.host.kinds.diagram.provider import DiagramHost


@cache
def _web_host() -> HostKind:
    # Imported on first use, so that a host with only diagrams does not pay for it.
    from practonaut.services.host.kinds.web.provider import WebHost

    return WebHost()


_KINDS = {"diagram": cache(DiagramHost), "web": _web_host}


def host_kind_of(app: str) -> HostKind:
    return _KINDS[kind_of(app).name]()
