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

    # Of the app's own files, with the dot.
    extension: str
    # Without a browser, an app that needs none runs model-only.
    needs_browser: bool


class Kind(Protocol):
    """A family of apps that share their actions and their goals, such as diagram editors."""

    name: str

    @property
    def apps(self) -> tuple[str, ...]:
        """The names of those that can be opened now."""

    def facts(self, app: str) -> AppFacts:
        """It answers for an app that has been removed, too."""

    def version(self, app: str) -> str: ...

    @property
    def tasks(self) -> "KindTasks": ...

    @property
    def tools(self) -> "KindTools": ...

    @property
    def agents(self) -> "KindAgents": ...

    @property
    def reports(self) -> "KindReports": ...
