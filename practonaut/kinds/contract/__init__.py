"""What a kind of app provides to the rest of the package.

Each process that needs more of a kind says so in its own `kinds` folder.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from practonaut.kinds.contract.agents import KindAgents
    from practonaut.kinds.contract.reports import KindReports
    from practonaut.kinds.contract.tasks import KindTasks
    from practonaut.kinds.contract.tools import KindTools


@dataclass(frozen=True)
class AppFacts:
    """What every part may know of an app."""

    version: str
    # Of the app's own files, with the dot.
    extension: str
    # Without a browser, an app that needs none runs model-only.
    needs_browser: bool


class Kind(Protocol):
    """A family of apps that share their actions and their goals, such as diagram editors."""

    name: str
    apps: tuple[str, ...]

    def facts(self, app: str) -> AppFacts: ...

    @property
    def tasks(self) -> "KindTasks": ...

    @property
    def tools(self) -> "KindTools": ...

    @property
    def agents(self) -> "KindAgents": ...

    @property
    def reports(self) -> "KindReports": ...
