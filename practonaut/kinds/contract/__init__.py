"""What a kind of app provides to the rest of the package.

Each process that needs more of a kind says so in its own `kinds` folder.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from practonaut.kinds.contract.agents import KindAgents
    from practonaut.kinds.contract.authoring import KindAuthoring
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
    # The ways in which an agent can work in it, as `--interface` names them.
    interfaces: tuple[str, ...]

    @property
    def has_files(self) -> bool:
        """Whether its state is a file, which it can export, load and draw."""
        return "file" in self.interfaces


class Kind(Protocol):
    """A family of apps that share their actions and their goals, such as diagram editors."""

    name: str

    @property
    def apps(self) -> tuple[str, ...]:
        """The names of those that can be opened now."""

    def facts(self, app: str) -> AppFacts:
        """It answers for an app that has been removed, too."""

    def version(self, app: str) -> str: ...

    def is_exposed(self, app: str) -> bool:
        """Whether other programs on this machine, such as an agent, can reach a session's app."""

    @property
    def tasks(self) -> "KindTasks": ...

    @property
    def authoring(self) -> "KindAuthoring": ...

    @property
    def tools(self) -> "KindTools": ...

    @property
    def agents(self) -> "KindAgents": ...

    @property
    def reports(self) -> "KindReports": ...
