"""Diagram editors as a `Kind`. Each part is imported on first use, so commands start quickly."""

from functools import cached_property
from typing import TYPE_CHECKING

from practonaut.kinds.contract import AppFacts

if TYPE_CHECKING:
    from practonaut.kinds.contract.agents import KindAgents
    from practonaut.kinds.contract.authoring import KindAuthoring
    from practonaut.kinds.contract.reports import KindReports
    from practonaut.kinds.contract.tools import KindTools
    from practonaut.kinds.diagram.tasks.provider import DiagramTasks

APPS = ("excalidraw", "bpmn")
_INTERFACES = ("actions", "pixels", "file")


class Diagram:
    """Editors of boxes and arrows, whose documents are read as boards."""

    name = "diagram"
    apps: tuple[str, ...] = APPS

    def facts(self, app: str) -> AppFacts:
        from practonaut.kinds.diagram.traits import traits_of

        traits = traits_of(app)
        return AppFacts(traits.extension, traits.needs_browser, _INTERFACES)

    def version(self, app: str) -> str:
        from practonaut.kinds.diagram.traits import traits_of

        return traits_of(app).version

    def is_exposed(self, app: str) -> bool:
        """An editor has no server: its document lives in the engine's own browser."""
        return False

    @cached_property
    def tasks(self) -> "DiagramTasks":
        from practonaut.kinds.diagram.tasks.provider import DiagramTasks

        return DiagramTasks()

    @cached_property
    def authoring(self) -> "KindAuthoring":
        from practonaut.kinds.diagram.authoring.provider import DiagramAuthoring

        return DiagramAuthoring()

    @cached_property
    def tools(self) -> "KindTools":
        from practonaut.kinds.diagram.tools.provider import DiagramTools

        return DiagramTools()

    @cached_property
    def agents(self) -> "KindAgents":
        from practonaut.kinds.diagram.agents.provider import DiagramAgents

        return DiagramAgents()

    @cached_property
    def reports(self) -> "KindReports":
        from practonaut.kinds.diagram.reports.provider import DiagramReports

        return DiagramReports()
