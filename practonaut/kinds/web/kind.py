"""Web apps as a `Kind`. Each part is imported on first use, so commands start quickly."""

from functools import cached_property
from typing import TYPE_CHECKING

from practonaut.kinds.contract import AppFacts

if TYPE_CHECKING:
    from practonaut.kinds.contract.authoring import KindAuthoring
    from practonaut.kinds.contract.reports import KindReports
    from practonaut.kinds.contract.tools import KindTools
    from practonaut.kinds.web.agents.provider import WebAgents
    from practonaut.kinds.web.tasks.provider import WebTasks

_FACTS = AppFacts(extension=".json", needs_browser=True, interfaces=("actions", "pixels", "url"))


class Web:
    """Any local web app that has a manifest. Its state is read as rows."""

    name = "web"

    @property
    def apps(self) -> tuple[str, ...]:
        from practonaut.kinds.web.apps.registry import app_names

        return tuple(app_names())

    def facts(self, app: str) -> AppFacts:
        return _FACTS

    def version(self, app: str) -> str:
        from practonaut.kinds.web.apps.registry import app_named

        return app_named(app).version

    def is_exposed(self, app: str) -> bool:
        from practonaut.kinds.web.apps.sandbox import can_isolate

        return not can_isolate()

    @cached_property
    def tasks(self) -> "WebTasks":
        from practonaut.kinds.web.tasks.provider import WebTasks

        return WebTasks()

    @cached_property
    def authoring(self) -> "KindAuthoring":
        from practonaut.kinds.web.authoring.provider import WebAuthoring

        return WebAuthoring()

    @cached_property
    def tools(self) -> "KindTools":
        from practonaut.kinds.web.tools.provider import WebTools

        return WebTools()

    @cached_property
    def agents(self) -> "WebAgents":
        from practonaut.kinds.web.agents.provider import WebAgents

        return WebAgents()

    @cached_property
    def reports(self) -> "KindReports":
        from practonaut.kinds.web.reports.provider import WebReports

        return WebReports()
